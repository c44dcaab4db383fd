"""The catalogue. Each model is written just as a user would write it."""

from lightlab.models.diffuse import half_lambert, lambert, ramp
from lightlab.models.highlights import blinn_phong, phong
from lightlab.models.microfacet import ggx

__all__ = ["blinn_phong", "ggx", "half_lambert", "lambert", "phong", "ramp"]
