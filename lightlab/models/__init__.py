"""The catalogue. Each model is written just as a user would write it."""

from lightlab.models.combining import layer, mix
from lightlab.models.diffuse import (
    burley,
    eon,
    half_lambert,
    lambert,
    minnaert,
    oren_nayar,
    ramp,
    wrapped,
)
from lightlab.models.highlights import (
    blinn_phong,
    normalized_blinn_phong,
    normalized_phong,
    phong,
    ward,
)
from lightlab.models.layers import clear_coat, fresnel_rim, sheen
from lightlab.models.microfacet import cook_torrance, ggx, ggx_anisotropic, ggx_multiscatter
from lightlab.models.principled import disney
from lightlab.models.stylized import gooch, matcap, mtoon, toon
from lightlab.models.valve import team_fortress

__all__ = [
    "blinn_phong",
    "burley",
    "clear_coat",
    "cook_torrance",
    "disney",
    "eon",
    "fresnel_rim",
    "ggx",
    "ggx_anisotropic",
    "ggx_multiscatter",
    "gooch",
    "half_lambert",
    "lambert",
    "layer",
    "matcap",
    "minnaert",
    "mix",
    "mtoon",
    "normalized_blinn_phong",
    "normalized_phong",
    "oren_nayar",
    "phong",
    "ramp",
    "sheen",
    "team_fortress",
    "toon",
    "ward",
    "wrapped",
]


def __dir__() -> list[str]:
    return __all__
