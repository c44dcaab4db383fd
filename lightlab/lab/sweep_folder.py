"""A sweep's folder: a manifest, and a file for each frame."""

import json
import os
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lightlab.base import images
from lightlab.base.saving import PathLike, replacing

MANIFEST = "manifest.json"
FORMAT, VERSION = "lightlab sweep", 1
SUFFIXES = {"uint8": ".png", "float32": ".exr"}
_PNG_END = b"IEND\xaeB`\x82"


class Folder:
    """`settings` holds all that the frames depend on. Its "axes" are [name, labels] pairs."""

    def __init__(self, path: PathLike, settings: dict[str, Any]) -> None:
        self.path, self.settings = Path(path).expanduser().resolve(), settings
        self.labels: dict[str, list[Any]] = dict(settings["axes"])
        self.shape = tuple(map(len, self.labels.values()))
        self._suffix = SUFFIXES[settings["dtype"]]
        self._checked: tuple[int, int] | None = None  # The manifest's time and inode, when read.

    @classmethod
    def open(cls, path: PathLike) -> Self:
        """The sweep that is in a folder."""
        file = Path(path).expanduser() / MANIFEST
        try:
            manifest = json.loads(file.read_bytes())
            found = manifest["format"], manifest["version"]
            if found == (FORMAT, VERSION):
                return cls(path, manifest["settings"])
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"{file} is damaged, or is not a sweep's manifest") from error
        raise ValueError(
            f"{file} is version {found[1]!r} of {found[0]!r}, and this lightlab reads only "
            f"version {VERSION} of {FORMAT!r}"
        )

    def begin(self) -> list[int]:
        """Makes the folder, or checks that it holds this very sweep. Gives the missing frames."""
        self.path.mkdir(parents=True, exist_ok=True)
        names = [self.name(number) for number in range(np.prod(self.shape))]
        held = {file.name for file in self.path.iterdir()}
        if (self.path / MANIFEST).exists():
            self._check_manifest()
        elif strays := held.intersection(names):
            raise ValueError(
                f"{self.path} holds {min(strays)} but no {MANIFEST} to say how it was made; "
                "name another folder"
            )
        else:
            manifest = {"format": FORMAT, "version": VERSION, "settings": self.settings}
            with replacing(self.path / MANIFEST) as scratch:
                scratch.write_bytes(json.dumps(manifest, indent=1).encode())
        return [at for at, name in enumerate(names) if not (name in held and self._is_whole(at))]

    def _check_manifest(self) -> None:
        """Done for each frame too, since another sweep may have taken the folder's place."""
        found = (self.path / MANIFEST).stat()
        if (stamp := (found.st_mtime_ns, found.st_ino)) == self._checked:
            return
        held = self.open(self.path).settings
        if changed := [
            name
            for name, value in self.settings.items()
            if json.dumps(value) != json.dumps(held.get(name))
        ]:
            raise ValueError(
                f"{self.path} holds a sweep with other settings ({', '.join(changed)}); "
                "name another folder, or delete that one"
            )
        self._checked = stamp

    def _is_whole(self, number: int) -> bool:
        """A power cut, or a copy that was stopped, can leave a file in place but short."""
        if self._suffix == ".png":  # Its last chunk tells, with no need to decode it.
            with (self.path / self.name(number)).open("rb") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - len(_PNG_END), 0))
                return file.read() == _PNG_END
        try:
            self.read(number)
        except ValueError:
            return False
        return True

    def name(self, number: int) -> str:
        """A frame's place on each axis, padded so that the names sort in order."""
        places = zip(np.unravel_index(number, self.shape), self.shape, strict=True)
        return "_".join(f"{at:0{len(str(length - 1))}}" for at, length in places) + self._suffix

    def write(self, number: int, data: bytes) -> None:
        """A frame's file appears whole or not at all."""
        self._check_manifest()
        with replacing(self.path / self.name(number)) as scratch:
            scratch.write_bytes(data)

    def read(self, number: int) -> NDArray[Any]:
        """A frame's pixels."""
        self._check_manifest()
        return images.load_image(self.path / self.name(number))
