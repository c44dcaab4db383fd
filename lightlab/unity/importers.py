"""The textures that Unity's .meta files assign to a shader, with their import settings."""

import re
from pathlib import Path

import numpy as np

from lightlab.shading.texture import CubeMap, Texture
from lightlab.unity import source
from lightlab.unity.project import Project
from lightlab.unity.source import ShaderError, Where, unsupported

_ASSIGNED = re.compile(r"^[ \t]*- (\w+): \{[^{}]*?guid: ([0-9a-f]{32})", re.MULTILINE)
_WRAPS = {-1: "repeat", 0: "repeat", 1: "clamp", 2: "mirror"}
_NORMAL_MAP, _FLAT, _CUBE = 1, 1, 2


def default_textures(
    shader: Path, project: Project, wanted: set[str]
) -> dict[str, Texture | CubeMap]:
    """The `wanted` properties' textures, as the Inspector of the .shader file has them."""
    meta = shader.with_name(f"{shader.name}.meta")
    text = source.read(meta) if meta.is_file() else ""
    textures = {}
    for match in _ASSIGNED.finditer(text):
        name, guid = match.groups()
        if name in wanted and not guid.startswith("0" * 16):  # Those are Unity's own resources.
            found = (
                path for path in project.files(".meta") if f"guid: {guid}\n" in source.read(path)
            )
            if not (settings := next(found, None)):
                raise ShaderError(
                    Where(str(meta), text.count("\n", 0, match.start()) + 1),
                    f"no .meta file in {project.folder} belongs to the texture of {name}. Copy the "
                    f"image and its .meta file there, or pass {name}=...",
                )
            textures[name] = imported(settings.with_suffix(""))
    return textures


def imported(image: Path) -> Texture | CubeMap:
    """An image file, with the import settings of the .meta file beside it if there is one."""
    meta = image.with_name(f"{image.name}.meta")
    if not meta.is_file():
        return Texture(image)
    found = re.findall(r"^[ \t]*(\w+): (-?\d{1,9})[ \t]*$", source.read(meta), re.MULTILINE)
    settings = {name: int(value) for name, value in reversed(found)}
    wraps = [settings.get(name, settings.get("wrapMode", 0)) for name in ("wrapU", "wrapV")]
    shape = settings.get("textureShape", _FLAT)
    if shape not in (_FLAT, _CUBE) or not all(wrap in _WRAPS for wrap in wraps):
        advice = "pass an ll.Texture or an ll.CubeMap for this property"
        raise unsupported(Where(str(meta), 1), "This texture shape or wrap mode", advice)
    smooth = "trilinear" if settings.get("enableMipMap", 1) else "bilinear"
    is_color = settings.get("sRGBTexture", 1) and settings.get("textureType") != _NORMAL_MAP
    texture = Texture(
        image,
        wrap=(_WRAPS[wraps[0]], _WRAPS[wraps[1]]),
        filter="nearest" if settings.get("filterMode") == 0 else smooth,
    )
    srgb = bool(is_color) and texture.image.dtype.kind == "u"
    if shape == _FLAT:
        return texture.replace(srgb=srgb)
    height, width, _ = texture.image.shape
    if width != 6 * height:
        advice = "lay the six faces in a row, or pass an ll.CubeMap or an ll.Environment"
        raise unsupported(Where(str(meta), 1), "This layout of a cube map", advice)
    # From Unity's axes to ours, +X and -X change places and each face is mirrored.
    faces = np.stack(np.hsplit(texture.image, 6))[[1, 0, 2, 3, 4, 5], :, ::-1]
    return CubeMap(faces, filter=texture.filter, srgb=srgb)
