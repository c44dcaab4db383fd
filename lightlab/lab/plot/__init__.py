"""Plots of any model. Each takes `ax=`, draws there or on a new figure, and returns the axes.

Models, materials and loaded shaders are given one after another, in a list, or in a dict that
names them; `labels=` names them too. Left out, `albedo=` is a material's own.
"""

from lightlab.lab.plot.lines import albedo, curves, theta_d, theta_h
from lightlab.lab.plot.lobes import lobe, polar
from lightlab.lab.plot.swatches import brdf_slice, ramp, sh9, sphere

__all__ = [
    "albedo",
    "brdf_slice",
    "curves",
    "lobe",
    "polar",
    "ramp",
    "sh9",
    "sphere",
    "theta_d",
    "theta_h",
]


def __dir__() -> list[str]:
    return __all__
