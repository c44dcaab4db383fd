"""Materials from what files describe: numbers, each perhaps times a texture."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lightlab import models
from lightlab.scene.geometry import Array
from lightlab.scene.material import Material
from lightlab.scene.mesh import Mesh
from lightlab.scene.render_state import OPAQUE, TRANSPARENT, RenderState
from lightlab.shading.functions import vec
from lightlab.shading.model import model
from lightlab.shading.texture import Texture


class Input(NamedTuple):
    """`factor`, times `texture` where the 2×3 matrix `placement` takes (u, v, 1).

    Each method gives the plainest form that serves: a constant, a texture or a function of `s`.
    """

    factor: Any
    texture: Texture | None = None
    placement: Array | None = None

    def color(self) -> Any:
        """As a colour."""
        return self._value(None)

    def fraction(self, channel: str) -> Any:
        """As a number from 0 to 1, from one channel."""
        return self._replace(factor=float(np.clip(self.factor, 0, 1)))._value(channel)

    def normal(self) -> Any:
        """As a tangent-space normal map whose slopes are scaled by `factor`."""
        if self.texture is None:
            return None
        plain = Input(1, self.texture.replace(srgb=False), self.placement).color()
        if self.factor == 1 and isinstance(plain, Texture):
            return plain
        lookup, strength = _function(plain), self.factor

        def normal(s: Any) -> Any:
            bent = 2 * lookup(s) - 1
            return strength * (bent.x * s.tangent + bent.y * s.bitangent) + bent.z * s.normal

        return normal

    def _value(self, channel: str | None) -> Any:
        factor = self.factor
        if self.texture is None or not np.any(factor):
            return factor
        texture = self.texture.replace(channel=channel)
        if self.placement is not None:
            (uu, uv, du), (vu, vv, dv) = self.placement.tolist()
            if uv or vu:
                return lambda s: (
                    factor * texture(vec(uu, vu) * s.uv.x + vec(uv, vv) * s.uv.y + vec(du, dv))
                )
            texture = texture.replace(tiling=(uu, vv), offset=(du, dv))
        return texture if np.all(np.equal(factor, 1)) else lambda s: texture(s.uv) * factor


def _function(value: Any) -> Callable[[Any], Any]:
    if isinstance(value, Texture):
        return lambda s: value(s.uv)
    return value if callable(value) else lambda s: value


def assemble(
    model: Any,
    *,
    albedo: Input,
    emission: Input,
    normal: Input,
    alpha: Input,
    cutoff: float | None = None,
    blends: bool | None = None,
    two_sided: bool = True,
    alpha_channel: str | None = None,
) -> Material:
    """A material. With a `cutoff`, alpha cuts holes; otherwise it `blends`, by default if under 1.

    An alpha texture without alpha is read as grey.
    """
    has_alpha = alpha.texture is not None and alpha.texture.has_alpha
    opacity = alpha.fraction(alpha_channel or ("a" if has_alpha else "r"))
    blends = cutoff is None and (opacity != 1 if blends is None else blends)
    state = (TRANSPARENT if blends else OPAQUE).replace(cull="off" if two_sided else "back")
    coverage = _function(opacity)
    return Material(
        model,
        albedo=albedo.color(),
        emission=emission.color(),
        normal=normal.normal(),
        alpha=opacity if blends else 1,
        clip=None if cutoff is None else lambda s: coverage(s) * s.color.a - cutoff,
        state=state,
    )


@model(indirect=lambda s, ambient: s.albedo)
def unlit(s: Any, light: Any) -> Any:
    """Shows the albedo as it is. It is a model so that `Scene.with_model` can replace it."""
    return 0


def classic(specular: Input, gloss: float) -> Any:
    """Blinn-Phong, or Lambert where there would be no highlight to speak of."""
    if gloss <= 1 or not np.any(specular.factor):
        return models.lambert
    return models.blinn_phong(specular=specular.color(), gloss=min(gloss, 1024))


def if_normal_map(bump: Input) -> Input:
    """Exporters list normal maps and height maps alike as bumps. Only the first are mostly blue."""
    if bump.texture is not None and bump.texture.image.shape[2] >= 3:
        red, green, blue = bump.texture.image[::4, ::4, :3].mean((0, 1))
        if blue > 1.2 * max(red, green):
            return bump
    return Input(1)


def plain(mesh: Mesh, texture: Texture | None = None) -> Material:
    """The material of a mesh that names none: two-sided, and grey unless it has colours."""
    if texture is not None:
        return _plain(1).replace(albedo=texture)
    return _plain(0.8 if mesh.colors is None else 1)


@functools.cache
def _plain(albedo: float) -> Material:
    return Material(albedo=albedo, state=RenderState(cull="off"))
