"""A sweep's folder: a manifest, and a file for each frame."""

import json
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lightlab.base import images
from lightlab.base.saving import PathLike, replacing

MANIFEST = "manifest.json"
FORMAT, VERSION = "lightlab sweep", 1
SUFFIXES = {"uint8": ".png", "float32": ".exr"}


class Folder:
    """`settings` holds all that the frames depend on. Its "axes" are [name, labels] pairs."""

    def __init__(self, path: PathLike, settings: dict[str, Any]) -> None:
        self.path, self.settings = Path(path).expanduser().resolve(), settings
        self.labels: dict[str, list[Any]] = dict(settings["axes"])
        self.shape = tuple(map(len, self.labels.values()))
        self._suffix = SUFFIXES[settings["dtype"]]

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
        # A power cut can leave a file that is in place but empty.
        held = {file.name for file in self.path.iterdir() if file.is_file() and file.stat().st_size}
        if (self.path / MANIFEST).exists():
            earlier = self.open(self.path).settings
            if changed := [
                name
                for name, value in self.settings.items()
                if json.dumps(value) != json.dumps(earlier.get(name))
            ]:
                raise ValueError(
                    f"{self.path} holds a sweep with other settings ({', '.join(changed)}); "
                    "name another folder, or delete that one"
                )
        elif strays := held.intersection(names):
            raise ValueError(
                f"{self.path} holds {min(strays)} but no {MANIFEST} to say how it was made; "
                "name another folder"
            )
        else:
            manifest = {"format": FORMAT, "version": VERSION, "settings": self.settings}
            with replacing(self.path / MANIFEST) as scratch:
                scratch.write_bytes(json.dumps(manifest, indent=1).encode())
        return [number for number, name in enumerate(names) if name not in held]

    def name(self, number: int) -> str:
        """A frame's place on each axis, padded so that the names sort in order."""
        places = zip(np.unravel_index(number, self.shape), self.shape, strict=True)
        return "_".join(f"{at:0{len(str(length - 1))}}" for at, length in places) + self._suffix

    def write(self, number: int, data: bytes) -> None:
        """A frame's file appears whole or not at all."""
        with replacing(self.path / self.name(number)) as scratch:
            scratch.write_bytes(data)

    def read(self, number: int) -> NDArray[Any]:
        """A frame's pixels."""
        return images.load_image(self.path / self.name(number))
