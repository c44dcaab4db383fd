"""Images that shading can look up: flat textures and cube maps."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lightlab import _core
from lightlab.base import arguments, images, limits
from lightlab.base.frozen import Frozen
from lightlab.shading import mipmaps
from lightlab.shading.apply import apply
from lightlab.shading.graph import Value, lift, node
from lightlab.shading.trace import active


def checked_image(name: str, image: Any) -> NDArray[Any]:
    """A path, a PIL image, a frame or an array, as an owned `(height, width, 1 to 4)` array."""
    given = isinstance(image, list | tuple) or hasattr(image, "__array__")
    pixels = arguments.numeric(name, image) if given else images.load_image(image)
    shape = pixels.shape
    if pixels.ndim not in (2, 3) or not pixels.size or (pixels.ndim == 3 and shape[2] > 4):
        raise ValueError(
            f"{name} must have shape (height, width) or (height, width, 1 to 4), not {shape}"
        )
    arguments.size(name, shape[1::-1], limits.TEXTURE_SIDE)
    is_encoded = pixels.dtype.type in (np.uint8, np.uint16)
    if pixels.dtype.kind in "iu" and not is_encoded and pixels.max() > 1:
        raise TypeError(
            f"{name} holds {pixels.dtype} values up to {pixels.max()}, whose scale is unclear; "
            "give uint8 or uint16 for an image, or floats for linear values"
        )
    dtype = pixels.dtype.type if is_encoded else np.float32
    return arguments.array(name, np.atleast_3d(pixels), (None, None, None), dtype)


class _Sampler(Frozen):
    filter: str
    srgb: bool | None
    _layers: NDArray[Any]
    _tables: dict[Any, _core.Table]  # shared by copies that have the same pixels

    def _store_sampling(self, filter: str, srgb: bool | None) -> None:
        self._store(
            filter=arguments.word("filter", filter, mipmaps.FILTERS),
            srgb=None if srgb is None else arguments.flag("srgb", srgb),
        )

    def is_srgb(self, is_color: bool = True) -> bool:
        """Whether a linear scene decodes the pixels when it reads them as a colour, or as data."""
        return (is_color and self._layers.dtype.kind == "u") if self.srgb is None else self.srgb

    def _lookup(self, args: list[Value], is_color: bool, wrap: tuple[str, str] | None) -> Value:
        trace = active()
        decode = self.is_srgb(is_color) and not trace.gamma
        key = decode, self.filter, wrap
        if key not in self._tables:
            rgba = mipmaps.to_rgba(self._layers, decode)
            levels = mipmaps.pyramid(rgba) if self.filter == "trilinear" else [rgba]
            self._tables[key] = (
                mipmaps.image_table(levels, self.filter, wrap)
                if wrap
                else mipmaps.cube_table(levels, self.filter)
            )
        if self.filter != "trilinear":  # there is one level, so no derivative is needed
            args = [args[0], lift(0)]
        return node("texture", args, 4, trace.slot(self._tables[key], (self, decode)))


class Texture(_Sampler):
    """An image to look up by uv, with v = 0 at the bottom row.

    `image` is an array, a path or a PIL image. `wrap` is "repeat", "clamp" or "mirror", or one for
    u and one for v. `filter` is "trilinear", which uses mipmaps, "bilinear" or "nearest". With
    `srgb=None` an 8- or 16-bit image is decoded as a colour, but not as a normal map or a scalar.
    It is read at `uv * tiling + offset`. `channel` ("r", "g", "b" or "a") makes it a scalar.
    """

    image: NDArray[Any]
    wrap: str | tuple[str, str]
    tiling: tuple[float, ...]
    offset: tuple[float, ...]
    channel: str | None

    def __init__(
        self,
        image: Any,
        *,
        wrap: str | tuple[str, str] = "repeat",
        filter: str = "trilinear",
        srgb: bool | None = None,
        tiling: float | tuple[float, float] = (1, 1),
        offset: tuple[float, float] = (0, 0),
        channel: str | None = None,
    ) -> None:
        self._store_sampling(filter, srgb)
        if isinstance(wrap, tuple | list) and len(wrap) == 2:
            wrap_u, wrap_v = (arguments.word("wrap", mode, mipmaps.WRAPS) for mode in wrap)
            wrap = wrap_u, wrap_v
        else:
            wrap = arguments.word("wrap", wrap, mipmaps.WRAPS)
        if not arguments.is_sequence(tiling):
            tiling = (arguments.number("tiling", tiling),) * 2
        shared = isinstance(image, Texture)
        pixels = image.image if shared else checked_image("image", image)
        self._store(
            image=pixels,
            wrap=wrap,
            tiling=arguments.numbers("tiling", tiling, 2),
            offset=arguments.numbers("offset", offset, 2),
            channel=None if channel is None else arguments.word("channel", channel, tuple("rgba")),
            _layers=pixels[None],
            _tables=image._tables if shared else {},
        )

    def replace(self, **changes: Any) -> Self:
        """A copy with the given constructor arguments changed. It shares the pixels."""
        return super().replace(**{"image": self} | changes)

    @property
    def has_alpha(self) -> bool:
        """Whether the image has an alpha channel."""
        return self.image.shape[2] in (2, 4)

    def __call__(self, uv: Any, *, level: Any = None) -> Any:
        """The colour at `uv`, or its one `channel`. `level` picks a mipmap."""
        return self._apply(self.color, uv, level)

    def rgba(self, uv: Any, *, level: Any = None) -> Any:
        """All four channels at `uv`."""
        return self._apply(self.sample, uv, level)

    @staticmethod
    def _apply(lookup: Any, uv: Any, level: Any) -> Any:
        return apply(lookup, {"uv": (uv, 2)} | ({} if level is None else {"level": (level, 1)}))

    def color(self, uv: Value, *level: Value) -> Value:
        """While tracing: the texture as an input that takes a colour."""
        return self.scalar(uv, *level) if self.channel else self.sample(uv, *level).rgb

    def scalar(self, uv: Value, *level: Value, default: str = "r") -> Value:
        """While tracing: the texture as an input that takes one number."""
        return getattr(self.sample(uv, *level, is_color=False), self.channel or default)

    def sample(self, uv: Value, *level: Value, is_color: bool = True) -> Value:
        """While tracing: all four channels."""
        if self.tiling != (1, 1) or self.offset != (0, 0):
            uv = uv * active().uniform(self.tiling) + active().uniform(self.offset)
        wrap = (self.wrap, self.wrap) if isinstance(self.wrap, str) else self.wrap
        return self._lookup([uv, *level], is_color, wrap)


class CubeMap(_Sampler):
    """Six square images to look up by direction: +X, -X, +Y, -Y, +Z, -Z, as OpenGL has them.

    `filter` and `srgb` are as for a `Texture`. Filtering crosses the edges without a seam.
    """

    faces: NDArray[Any]

    def __init__(self, faces: Any, *, filter: str = "trilinear", srgb: bool | None = None) -> None:
        self._store_sampling(filter, srgb)
        if not arguments.is_sequence(faces) or len(faces) != 6:
            raise ValueError(f"faces must be six images, not {arguments.describe(faces)}")
        sides = [checked_image(f"faces[{index}]", face) for index, face in enumerate(faces)]
        kinds = sorted({(side.shape, side.dtype.name) for side in sides})
        if len(kinds) > 1 or sides[0].shape[0] != sides[0].shape[1]:
            raise ValueError(f"faces must be squares of one size and type, not {kinds}")
        stacked = arguments.read_only(np.stack(sides))
        self._store(faces=stacked, _layers=stacked, _tables={})

    def __call__(self, direction: Any, *, level: Any = None) -> Any:
        """The colour in `direction`. `level` picks a mipmap."""
        inputs = {"direction": (direction, 3)} | ({} if level is None else {"level": (level, 1)})
        return apply(lambda *args: self.sample(*args).rgb, inputs)

    def sample(self, direction: Value, *level: Value) -> Value:
        """While tracing: all four channels."""
        return self._lookup([direction, *level], True, None)
