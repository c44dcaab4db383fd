"""Ready-made techniques. Each is a short model, material or function of `s`."""

from lightlab.effects.classic import four_terms, power_albedo
from lightlab.effects.cutting import checker_cutout, cutaway
from lightlab.effects.decals import cross, decal, ring
from lightlab.effects.outlines import outline
from lightlab.effects.relief import displaced, height_normal
from lightlab.effects.rims import planet_rim, sunlit_rim

__all__ = [
    "checker_cutout",
    "cross",
    "cutaway",
    "decal",
    "displaced",
    "four_terms",
    "height_normal",
    "outline",
    "planet_rim",
    "power_albedo",
    "ring",
    "sunlit_rim",
]


def __dir__() -> list[str]:
    return __all__
