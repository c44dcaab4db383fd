"""What a shader's samplers read: images, ramps, cube maps, and Unity's default textures."""

from collections.abc import Callable, Sequence
from typing import Any

from lightlab.base.color import decode_srgb
from lightlab.shading.graph import Value, lift
from lightlab.shading.ramp import Ramp
from lightlab.shading.texture import CubeMap, Texture
from lightlab.unity.hlsl.arithmetic import neg, pack, unpack
from lightlab.unity.hlsl.bounds import Bounds
from lightlab.unity.hlsl.textures import Sampler
from lightlab.unity.hlsl.types import Problem

Parts = tuple[Any, ...]

_DEFAULTS = {
    "white": (1.0, 1.0, 1.0, 1.0),
    "black": (0.0, 0.0, 0.0, 0.0),
    "red": (1.0, 0.0, 0.0, 0.0),
    "bump": (0.5, 0.5, 1.0, 1.0),
    "lineargrey": (0.5, 0.5, 0.5, 0.5),
}


def mirror(parts: Sequence[Any]) -> Parts:
    """A point or a direction, from our world to Unity's or back: x is negated."""
    return (neg(parts[0]), *parts[1:])


class Formula(Sampler):
    """A texture whose texel is a function of the coordinates and the mip level."""

    def __init__(self, texel: Callable[[Sequence[Any], Any], Sequence[Any]]) -> None:
        self._texel = texel

    def sample(self, at: Sequence[Any], level: Any, state: Sampler | None) -> Parts:
        """The function's value."""
        return tuple(self._texel(at, level))


def default_sampler(name: str, gamma: bool) -> Sampler:
    """The texture that a default such as "white" names. Any other name is mid grey."""
    grey = 0.5 if gamma else float(decode_srgb(0.5))  # type: ignore[arg-type]
    sampler = Formula(lambda at, level: _DEFAULTS.get(name, (grey, grey, grey, 0.5)))
    sampler.size = 4, 4
    return sampler


def ramp_sampler(ramp: Ramp) -> Sampler:
    """A ramp, lying along u."""
    sampler = Formula(lambda at, level: (*unpack(ramp(lift(at[0]))), 1.0))
    sampler.size = 256, 1
    return sampler


class State(Sampler):
    """A SamplerState whose name spells its settings, as in sampler_linear_clamp."""

    def __init__(self, name: str) -> None:
        name = name.lower()
        filters = {"trilinear": "trilinear", "linear": "trilinear", "point": "nearest"}
        self.filter = next((filters[word] for word in filters if word in name), None)
        modes = [mode for mode in ("clamp", "repeat", "mirror") if mode in name]
        if not (self.filter and modes) or "mirroronce" in name:
            raise Problem(
                f"the SamplerState {name} must be named after a texture, as in sampler_MainTex, "
                "or after a filter and a wrap mode, as in sampler_linear_clamp"
            )
        self.wrap = tuple(next((m for m in modes if m + axis in name), modes[-1]) for axis in "uv")


class Image(Sampler):
    """A texture or a cube map. `undecoded` leads from each texel to the same one read as data."""

    def __init__(
        self,
        image: Texture | CubeMap,
        is_color: bool,
        bounds: Bounds,
        undecoded: dict[Value, Callable[[], Value]],
    ) -> None:
        if isinstance(image, Texture):
            image = image.replace(tiling=(1, 1), offset=(0, 0))  # The shader applies these itself.
        self._image, self._is_color = image, is_color
        self._bounds, self._undecoded = bounds, undecoded
        pixels = image.image if isinstance(image, Texture) else image.faces[0]
        self._is_unit = pixels.dtype.kind == "u" or bool(0 <= pixels.min() <= pixels.max() <= 1)
        self.size = pixels.shape[1], pixels.shape[0]

    def sample(self, at: Sequence[Any], level: Any, state: Sampler | None) -> Parts:
        """The texel."""
        image, levels = self._image, [] if level is None else [lift(level)]
        if len(at) != (3 if isinstance(image, CubeMap) else 2):
            raise Problem(f"a {type(image).__name__} cannot be sampled with {len(at)} coordinates")
        if isinstance(image, CubeMap):
            return unpack(image.sample(pack(mirror(at)), *levels))
        settings = state._image if isinstance(state, Image) else state
        if isinstance(settings, State | Texture) and settings is not image:
            image = image.replace(filter=settings.filter, wrap=settings.wrap)
        texture = image
        texel = texture.sample(pack(at), *levels, is_color=self._is_color)
        self._undecoded[texel] = lambda: texture.sample(pack(at), *levels, is_color=False)
        parts = unpack(texel)
        for part in parts if self._is_unit else ():
            self._bounds.assume(part, 0.0, 1.0)
        return parts
