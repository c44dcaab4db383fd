"""A panorama that lights a scene, shows in its reflections and stands behind it."""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments
from lightlab.shading import panorama, prefilter
from lightlab.shading.ambient import Ambient
from lightlab.shading.functions import ddx, ddy, dot, lerp, vec
from lightlab.shading.graph import Value, lift
from lightlab.shading.sh9 import SH9, checked_rotation
from lightlab.shading.texture import CubeMap, Texture
from lightlab.shading.trace import active

# Radians. On a silhouette a pixel spans far more, but one way only: a round blur that wide would
# pick up lights that the pixel does not see.
_MOST_SPREAD = 0.08
_BRIGHTEST = 1e20  # sums over the sphere stay within float32


class Environment(Ambient):
    """Ambient light from a panorama: SH9 diffuse, GGX reflections, and a background.

    `image` is an equirectangular array, path or PIL image, or a `CubeMap`; `ll.sky()` makes one.
    `rotation` is degrees about +Y, or a matrix. `blur`, a roughness, softens the background alone.
    With `srgb=None`, 8- and 16-bit images are decoded. `.replace` reuses the prefiltering.
    """

    is_scenery = True

    image: NDArray[Any]
    rotation: float | NDArray[np.float64]
    intensity: float
    blur: float
    srgb: bool | None
    _turn: NDArray[np.float64]
    _texture: Texture
    _filtered: dict[bool, _Filtered]  # by whether the image is decoded; shared by copies

    def __init__(
        self,
        image: Any,
        *,
        rotation: float | ArrayLike = 0.0,
        intensity: float = 1.0,
        blur: float = 0.0,
        srgb: bool | None = None,
    ) -> None:
        if isinstance(rotation, list | tuple) or getattr(rotation, "ndim", 0) > 0:
            turn = rotation = checked_rotation("rotation", rotation)
        else:
            rotation = arguments.number("rotation", rotation)
            sine, cosine = math.sin(math.radians(rotation)), math.cos(math.radians(rotation))
            turn = np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])
        self._store(
            rotation=rotation,
            intensity=arguments.number("intensity", intensity, 0),
            blur=arguments.number("blur", blur, 0, 1),
            _turn=turn,
            _filtered=image._filtered if isinstance(image, Environment) else {},
        )
        if isinstance(image, CubeMap):
            side = image.faces.shape[1]
            image = image(panorama.directions(4 * side, 2 * side))
        source = image._texture if isinstance(image, Environment) else image
        texture = Texture(source, wrap=("repeat", "clamp"), srgb=srgb)
        if source is image:  # another Environment's image has been checked
            most = max(texture.image.max().item(), -texture.image.min().item())
            if most > _BRIGHTEST:
                raise ValueError(f"image must hold values up to {_BRIGHTEST:g}, not {most:g}")
        self._store(image=texture.image, srgb=texture.srgb, _texture=texture)

    def replace(self, **changes: Any) -> Self:
        """A copy with the given constructor arguments changed. It shares the prefiltering."""
        return super().replace(**{"image": self} | changes)

    @property
    def sh9(self) -> SH9:
        """Its diffuse light: de-ringed, turned and scaled."""
        return self._prepared(False).sh9.rotated(self._turn) * self.intensity

    def diffuse(self, normal: Value) -> Value:
        """While tracing: the call, for a unit normal."""
        return self._scaled(self._prepared(active().gamma).sh9.diffuse(self._local(normal)))

    def glossy(self, direction: Value, roughness: Value) -> Value:
        """While tracing: `reflection`, for a unit direction."""
        uv, spread, alpha = self._uv(direction), _spread(direction), roughness * roughness
        # A lobe is 2.6 alpha wide. One that is much narrower than a pixel would sparkle.
        blurred = self._prepared(active().gamma).reflections(uv, np.maximum(alpha, spread / 2.6))
        return self._scaled(self._sharpened(blurred, uv, spread, alpha))

    def backdrop(self, direction: Value) -> Value:
        """While tracing: what the eye sees in a unit direction."""
        trace, uv, alpha = active(), self._uv(direction), self.blur**2
        if not alpha:
            return self._scaled(self._sharp(uv, _spread(direction)))
        seen = self._prepared(trace.gamma).backdrop(alpha).color(uv, lift(0))
        if alpha < prefilter.LEAST_ALPHA:
            seen = self._sharpened(seen, uv, _spread(direction), trace.uniform([alpha]))
        return self._scaled(seen)

    def _sharpened(self, blurred: Value, uv: Value, spread: Value, alpha: Value) -> Value:
        """Below the least prefiltered alpha, a mipmap gives the lobe's core, and the blurred
        panorama its tails, which fade as alpha squared."""
        tails = np.minimum(alpha / prefilter.LEAST_ALPHA, 1) ** 2
        return lerp(self._sharp(uv, np.maximum(spread, 1.5 * alpha)), blurred, tails)

    def _sharp(self, uv: Value, spread: Any) -> Value:
        texels = spread * active().uniform([len(self.image) / math.pi])
        return self._texture.color(uv, lift(np.log2(np.maximum(texels, 1))))

    def _uv(self, direction: Value) -> Value:
        return panorama.uv(self._local(direction))

    def _local(self, direction: Value) -> Value:
        return vec(*(dot(direction, active().uniform(axis)) for axis in self._turn.T.tolist()))

    def _scaled(self, light: Value) -> Value:
        return light * active().uniform([self.intensity])

    def _prepared(self, gamma: bool) -> _Filtered:
        decode = self._texture.is_srgb() and not gamma
        if decode not in self._filtered:
            self._filtered[decode] = _Filtered(panorama.radiance("image", self.image, decode))
        return self._filtered[decode]


def _spread(direction: Value) -> Value:
    """The angle between neighbouring pixels' directions; 0 outside a picture."""
    across, down = ddx(direction), ddy(direction)
    return np.minimum(np.sqrt((dot(across, across) + dot(down, down)) / 2), _MOST_SPREAD)


class _Filtered:
    """What is worked out from a panorama, each part when it is first needed."""

    def __init__(self, pixels: NDArray[Any]) -> None:
        self.sh9 = SH9.from_environment(pixels).deringed()
        self._gathered = prefilter.gather(pixels)
        self._backdrops: dict[float, Texture] = {}

    @cached_property
    def reflections(self) -> prefilter.Reflections:
        return prefilter.Reflections(self._gathered)

    def backdrop(self, alpha: float) -> Texture:
        """A background fills many more pixels than a reflection, so it gets finer texels."""
        texture = self._backdrops.get(alpha)
        if texture is None:
            pixels = prefilter.blur(self._gathered, max(alpha, prefilter.LEAST_ALPHA), detail=4)
            texture = Texture(pixels, wrap=("repeat", "clamp"), filter="bilinear")
            self._backdrops = {alpha: texture}
        return texture
