"""Image files as (height, width, channels) arrays, with row 0 on top and values as stored."""

import io
import os
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments, limits, optional
from lightlab.base.saving import PathLike, replacing

if TYPE_CHECKING:
    from PIL.Image import Image

# What each kind of file that we write is given beside the pixels. Chroma subsampling would smear
# coloured highlights, and exact keeps the colour of transparent pixels.
_JPEG = {"quality": 95, "subsampling": 0}
_SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    ".png": {},
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".webp": {"lossless": True, "exact": True},
    ".tga": {},
    ".bmp": {},
    ".tif": {"compression": "tiff_adobe_deflate"},
    ".tiff": {"compression": "tiff_adobe_deflate"},
    ".exr": {},
}
# Pillow opens more, and some of those, such as EPS, by running another program.
_PILLOW_FORMATS = "PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF", "DDS", "PSD", "PPM", "TGA"
_WITHOUT_ALPHA = (".jpg", ".jpeg", ".bmp")
_CHANNEL_NAMES = {1: "Y", 2: "YA", 3: "RGB", 4: "RGBA"}


def load_image(source: "PathLike | Image") -> NDArray[Any]:  # noqa: UP037 (PIL loads late)
    """The pixels of an image file or a PIL image, as (height, width, channels), upright.

    Channels are grey, grey and alpha, RGB or RGBA; alpha is straight. Values are as stored: uint8,
    uint16, or linear float32 from Radiance HDR and EXR.
    """
    if isinstance(source, str | os.PathLike):
        return decode_image(Path(source).expanduser().read_bytes(), os.fspath(source))
    from PIL.Image import Image

    if not isinstance(source, Image):
        raise TypeError(f"an image must be a path or a PIL image, not {arguments.describe(source)}")
    return _from_pillow(source)


def decode_image(data: bytes, name: str) -> NDArray[Any]:
    """`load_image` for the contents of a file. Errors call it `name`."""
    try:
        refuse_stand_in(data)
        if data.startswith(b"#?"):
            return _decode_radiance(data)
        if data.startswith(b"v/1\x01"):
            return _decode_exr(data)
        return _decode_with_pillow(data)
    except ImportError, MemoryError:
        raise
    except ValueError as error:
        raise ValueError(f"cannot read the image {name}: {error}") from error
    except Exception as error:  # Each codec has error types of its own.
        raise ValueError(
            f"cannot read the image {name}: it is cut short or damaged ({error})"
        ) from error


def refuse_stand_in(data: bytes) -> None:
    """Names what a failed download leaves in the place of an image or a model."""
    if not data:
        raise ValueError("it is empty, and may be cut short")
    if data.startswith(b"version https://git-lfs"):
        raise ValueError("it is a Git LFS pointer; `git lfs pull` fetches the file itself")
    if re.match(rb"(?i)\s*<(!doctype )?html", data):
        raise ValueError("it is a web page; download the file itself")


def _check_size(width: int, height: int) -> None:
    if max(width, height) > limits.TEXTURE_SIDE:
        raise ValueError(f"it is {width}×{height}, over the limit of {limits.TEXTURE_SIDE} a side")


def _decode_with_pillow(data: bytes) -> NDArray[Any]:
    from PIL import Image, UnidentifiedImageError

    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        try:
            image = Image.open(io.BytesIO(data), formats=_PILLOW_FORMATS)
        except UnidentifiedImageError:
            raise ValueError(
                "it is damaged, or not PNG, JPEG, TGA, WebP, TIFF, BMP, Radiance HDR or EXR"
            ) from None
        _check_size(*image.size)
        # Pillow would drop the low byte of 16-bit colour.
        deep = image.mode in ("RGB", "RGBA") and ";16" in str(image.tile)
        if not (deep and image.format in ("PNG", "TIFF")):
            return _from_pillow(image)
    codecs = optional.require("imagecodecs", "Reading 16-bit colour images")
    pixels = codecs.png_decode(data) if image.format == "PNG" else codecs.tiff_decode(data)
    return _upright(pixels, image)


def _from_pillow(image: Image) -> NDArray[Any]:
    if image.mode.startswith("I"):
        pixels = np.clip(np.asarray(image), 0, 65535).astype(np.uint16)
        if (clear := image.info.get("transparency")) is not None:
            pixels = np.dstack([pixels, (pixels != clear) * np.uint16(65535)])
    elif image.mode == "F":
        pixels = np.array(image)
    else:
        mode = "L" if image.mode in ("1", "L", "LA", "La") else "RGB"
        mode += "A" if image.has_transparency_data else ""
        pixels = np.array(image if image.mode == mode else image.convert(mode))
    return _upright(np.atleast_3d(pixels), image)


def _upright(pixels: NDArray[Any], image: Image) -> NDArray[Any]:
    """Applies the EXIF orientation, tag 0x0112."""
    orientation = image.getexif().get(0x0112)
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    rows = -1 if orientation in (3, 4, 7, 8) else 1
    columns = -1 if orientation in (2, 3, 6, 7) else 1
    return np.ascontiguousarray(pixels[::rows, ::columns])


def _decode_radiance(data: bytes) -> NDArray[Any]:
    codecs = optional.require("imagecodecs", "Reading Radiance HDR images")
    header = re.search(rb"\n([-+])Y (\d+) ([-+])X (\d+)\r?\n", data[:65536])
    if header is None or b"32-bit_rle_xyze" in data[: header.start()]:
        raise ValueError("its header is cut short, or is not that of RGB stored in rows")
    height, width = int(header[2]), int(header[4])
    _check_size(width, height)
    # The library knows one orientation, and one kind of line ending.
    plain = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % (height, width)
    pixels = codecs.rgbe_decode(plain + data[header.end() :])
    rows, columns = 1 if header[1] == b"-" else -1, 1 if header[3] == b"+" else -1
    return np.ascontiguousarray(pixels[::rows, ::columns])


def _decode_exr(data: bytes) -> NDArray[Any]:
    exr = optional.require("OpenEXR", "Reading EXR images")
    low, high = exr.File(io.BytesIO(data), header_only=True).header()["dataWindow"]
    _check_size(*(high.astype(int) - low + 1).tolist())
    parts = exr.File(io.BytesIO(data), separate_channels=True).parts
    if not parts:
        raise ValueError("it is cut short or damaged")
    channels = parts[0].channels
    names = _exr_picture(list(channels))
    pixels = np.stack([channels[name].pixels for name in names], -1).astype(np.float32, copy=False)
    if len(names) % 2 == 0:  # EXR's colours are premultiplied.
        np.divide(pixels[..., :-1], pixels[..., -1:], pixels[..., :-1], where=pixels[..., -1:] > 0)
    return pixels


def _exr_picture(names: list[str]) -> list[str]:
    """The channels of the main layer, which Blender calls Combined, or else the first channel."""
    layers = {name[: name.rfind(".") + 1] for name in names}
    for layer in sorted(layers, key=lambda layer: (layer != "", "Combined" not in layer, layer)):
        for letters in ("RGBA", "RGB", "YA", "Y"):
            if set(wanted := [layer + letter for letter in letters]) <= set(names):
                return wanted
    return names[:1]


def is_float_format(path: PathLike) -> bool:
    """Whether `save_image` wants linear floats for this path, rather than encoded integers."""
    return _suffix(path) == ".exr"


def _suffix(path: PathLike) -> str:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file name, not {arguments.describe(path)}")
    suffix = Path(path).suffix.lower()
    if suffix not in _SAVE_OPTIONS:
        raise ValueError(f"cannot save {path}: its name must end in {', '.join(_SAVE_OPTIONS)}")
    return suffix


def save_image(path: PathLike, pixels: NDArray[Any]) -> None:
    """Writes `pixels` in the format that the path's suffix names.

    EXR takes floats, PNG takes uint8 or uint16, and the others uint8. Formats without alpha show
    the image over white. If saving fails, an earlier file of that name is left whole.
    """
    suffix = _suffix(path)
    pixels = _checked(pixels)
    kinds = {".exr": ("float16", "float32", "float64"), ".png": ("uint8", "uint16")}
    if pixels.dtype.name not in (allowed := kinds.get(suffix, ("uint8",))):
        raise TypeError(f"pixels for {path} must be {' or '.join(allowed)}, not {pixels.dtype}")
    with replacing(path) as scratch:
        scratch.write_bytes(_encoded(pixels, suffix))


def _encoded(pixels: NDArray[Any], suffix: str) -> bytes:
    if suffix == ".exr":
        return exr_bytes(pixels)
    if pixels.dtype == np.uint16:
        return optional.require("imagecodecs", "Saving 16-bit images").png_encode(pixels)
    # Given a real file, Pillow does not notice that a full disk took only part of its last write.
    stream = io.BytesIO()
    stream.name = f"image{suffix}"
    shown = _over_white(pixels) if suffix in _WITHOUT_ALPHA else pixels
    _to_pillow(shown).save(stream, **_SAVE_OPTIONS[suffix])
    return stream.getvalue()


def png_bytes(pixels: NDArray[np.uint8]) -> bytes:
    """A PNG of uint8 `pixels`, compressed lightly so that it is ready soon."""
    stream = io.BytesIO()
    _to_pillow(_checked(pixels)).save(stream, "PNG", compress_level=1)
    return stream.getvalue()


def _checked(pixels: NDArray[Any]) -> NDArray[Any]:
    given = arguments.numeric("pixels", pixels)
    if given.ndim not in (2, 3) or not given.size or np.atleast_3d(given).shape[2] > 4:
        raise ValueError(f"pixels must have shape (height, width, 1 to 4), not {given.shape}")
    return np.ascontiguousarray(np.atleast_3d(given))


def _to_pillow(pixels: NDArray[Any]) -> Image:
    from PIL import Image

    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def _over_white(pixels: NDArray[Any]) -> NDArray[Any]:
    if pixels.shape[2] % 2:
        return pixels
    darkness = (255 - pixels[..., :-1]) * pixels[..., -1:].astype(np.uint16)
    return (255 - (darkness + 127) // 255).astype(np.uint8)


def exr_bytes(pixels: NDArray[Any]) -> bytes:
    """An EXR of linear `(height, width, channels)` pixels, as float32."""
    exr = optional.require("OpenEXR", "Saving EXR images")
    planes = np.moveaxis(pixels, -1, 0).astype(np.float32, order="C")
    if len(planes) % 2 == 0:  # EXR's colours are premultiplied.
        planes[:-1] *= planes[-1]
    header = {"compression": exr.ZIP_COMPRESSION, "type": exr.scanlineimage}
    stream = io.BytesIO()
    exr.File(header, dict(zip(_CHANNEL_NAMES[len(planes)], planes, strict=True))).write(stream)
    return stream.getvalue()
