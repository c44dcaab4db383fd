"""A shader and its images as files of a Unity project, with their import settings."""

import contextlib
import math
import re
import uuid
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import images, limits
from lightlab.base.color import decode_srgb, encode_srgb
from lightlab.base.saving import replacing
from lightlab.shading import mipmaps
from lightlab.shading.functions import normalize
from lightlab.shading.ramp import Ramp
from lightlab.shading.texture import CubeMap, Texture
from lightlab.unity import source as shader_source
from lightlab.unity.exporting import layout, names
from lightlab.unity.exporting.graphs import Picture
from lightlab.unity.exporting.shader import Written

RAMP_SIZE = 1024, 4  # wide enough to put a hard edge within a twentieth of a degree

_TEXTURE_2D, _CUBE_MAP = 2800000, 8900000  # Unity's fileID for each kind of asset


def save(path: Path, written: Written, gamma: bool) -> None:
    """Writes every file aside, and only then puts them all in place."""
    files: dict[Path, str | NDArray[Any]] = {}
    assigned, scope = [], names.Scope()
    for name, picture in written.pictures.items():
        pixels, is_srgb = _pixels(picture, gamma)
        suffix = ".png" if pixels.dtype.kind == "u" else ".exr"
        image = path.with_name(f"{path.stem}_{scope.claim(name.lower().strip('_'))}{suffix}")
        guid = _guid(image)
        files |= {image: pixels, _meta(image): _import_settings(picture, guid, pixels, is_srgb)}
        kind = _CUBE_MAP if isinstance(picture.source, CubeMap) else _TEXTURE_2D
        assigned.append(f"- {name}: {{fileID: {kind}, guid: {guid}, type: 3}}")
    flags = ["textures"] if assigned else []
    settings = layout.fill("meta", "shader", flags, guid=_guid(path), textures="\n".join(assigned))
    files |= {_meta(path): settings + "\n", path: written.text}
    for place, text in written.includes.items():
        if not (include := path.parent / place).exists():
            files[include] = text
        elif shader_source.read(include) != text:
            raise FileExistsError(
                f"cannot export {path}: it includes {place}, and another file of that name is "
                "there. Remove that, or export to another folder."
            )

    with contextlib.ExitStack() as stack:
        for target, content in files.items():
            if target.is_dir():
                raise IsADirectoryError(f"cannot save {target}: it is a folder")
            if target.parent != path.parent:  # an include's own folder
                target.parent.mkdir(parents=True, exist_ok=True)
            scratch = stack.enter_context(replacing(target))
            if isinstance(content, str):
                scratch.write_text(content, encoding="utf-8", newline="\n")
            else:
                images.save_image(scratch, content)


def _meta(asset: Path) -> Path:
    return asset.with_name(f"{asset.name}.meta")


def _guid(asset: Path) -> str:
    """The one it has, since materials refer to an asset by that, or else a new one."""
    text = _meta(asset).read_bytes() if _meta(asset).is_file() else b""
    found = re.search(rb"(?m)^guid: ([0-9a-f]{32})\b", text)
    return found[1].decode() if found else uuid.uuid4().hex


def _pixels(picture: Picture, gamma: bool) -> tuple[NDArray[Any], bool]:
    """What the file holds, and whether Unity is to decode it."""
    source = picture.source
    if isinstance(source, Ramp):
        return _strip(source, gamma)
    if isinstance(source, CubeMap):  # mirrored in x, and laid side by side
        pixels = np.hstack(list(source.faces[[1, 0, 2, 3, 4, 5], :, ::-1]))
    else:
        pixels = source.image
    if picture.is_normal_map:
        return _unit_normals(pixels), False
    if pixels.dtype == np.uint8:
        return pixels, picture.is_srgb
    # Unity decodes only 8-bit images, and would take an EXR's colours without dividing by alpha.
    values = _fractions(pixels)
    if picture.is_srgb and not gamma:
        values[..., :3] = decode_srgb(values[..., :3])
    if (values[..., 3] == 1).all():
        return values[..., :3], False
    if values.min() < 0 or values.max() > 1:
        raise ValueError(
            f"cannot export the texture {picture.name}: it has both an alpha channel and values "
            "outside 0 to 1. Make the alpha a texture of its own."
        )
    return _whole(values, np.uint16), False


def _fractions(pixels: NDArray[Any]) -> NDArray[Any]:
    rgba = mipmaps.to_rgba(pixels, decode=False)
    return rgba.astype(np.float32) / (65535 if rgba.dtype.kind == "u" else 1)


def _whole(fractions: NDArray[Any], dtype: Any = np.uint8) -> NDArray[Any]:
    return np.rint(fractions * np.iinfo(dtype).max).astype(dtype)


def _strip(ramp: Ramp, gamma: bool) -> tuple[NDArray[Any], bool]:
    *channels, positions = ramp.stops(gamma).T
    width = min(max(RAMP_SIZE[0], _power_of_two(len(positions))), limits.TEXTURE_SIDE)
    centres = np.broadcast_to((np.arange(width) + 0.5) / width, (RAMP_SIZE[1], width))
    colors = np.stack([np.interp(centres, positions, channel) for channel in channels], -1)
    if colors.min() < 0 or colors.max() > 1:
        return colors, False
    return _whole(colors if gamma else encode_srgb(colors)), True


def _unit_normals(pixels: NDArray[Any]) -> NDArray[Any]:
    """Unity keeps only x and y, and works out z for a length of 1."""
    return _whole(normalize(_fractions(pixels)[..., :3] * 2 - 1) / 2 + 0.5)


def _power_of_two(least: int) -> int:
    return 2 ** math.ceil(math.log2(least))


def _import_settings(picture: Picture, guid: str, pixels: NDArray[Any], is_srgb: bool) -> str:
    source = picture.source
    wrap = source.wrap if isinstance(source, Texture) else "clamp"
    wrap_u, wrap_v = (wrap, wrap) if isinstance(wrap, str) else wrap
    if isinstance(source, Ramp):
        filter = "nearest" if source.interpolation == "constant" else "bilinear"
    else:
        filter = source.filter
    numbers = {
        "mipmaps": filter == "trilinear",
        "srgb": is_srgb,
        "size": min(max(32, _power_of_two(max(pixels.shape[:2]))), limits.TEXTURE_SIDE),
        "filter": mipmaps.FILTERS.index(filter),
        "wrap_u": mipmaps.WRAPS.index(wrap_u),
        "wrap_v": mipmaps.WRAPS.index(wrap_v),
        "type": picture.is_normal_map,
        "shape": 2 if isinstance(source, CubeMap) else 1,
    }
    values = {name: str(int(number)) for name, number in numbers.items()}
    return layout.fill("meta", "texture", (), guid=guid, **values) + "\n"
