"""A surface shader's `tessellate:` and `tessphong:` options, as lightlab's own tessellation."""

import math
from typing import Any

from lightlab.scene.tessellation import Tessellation
from lightlab.shading.graph import Value
from lightlab.unity.forward import stages
from lightlab.unity.forward.engine import BY_EDGE_LENGTH, Engine
from lightlab.unity.forward.plan import Step
from lightlab.unity.forward.running import Runner
from lightlab.unity.forward.variables import Lighting
from lightlab.unity.hlsl.types import Problem

_MOST_PARTS = 64  # Direct3D's limit


def tessellation_of(step: Step, runner: Runner) -> Tessellation:
    """Runs the function that gives the factors, which must not depend on the triangle."""
    assert step.surface
    options, variant = step.surface.options, step.variants.variant(runner.keywords, ())
    engine = Engine(runner.world, runner.inputs, Lighting(), variant, "back")
    code, attributes = engine.interpreter(), runner.world.attributes

    def known(part: Any, low: float, high: float) -> float:
        number = engine.exact(part) if type(part) is Value else part
        if number is None or math.isnan(number):
            raise Problem(
                "this tessellation function is not supported: return a constant, a property, "
                "UnityEdgeLengthBasedTess(...) or UnityDistanceBasedTess(...)"
            )
        return min(max(number, low), high)

    with code.reporting(step.surface.where):
        callee = stages.entry_point(code, options["tessellate"], "tessellation")
        outputs = stages.run(code, callee, lambda slot: stages.attribute(attributes, slot))
        factors = [part for _, parts in outputs for part in parts]
        phong = options.get("tessphong")
        smoothing = known(engine.numbers(phong).parts[0], 0, 1) if phong else 0
        if factors and all(factor is BY_EDGE_LENGTH for factor in factors):
            length = known(engine.edge_length, 1, 1e6)
            return Tessellation(factor=_MOST_PARTS, edge_length=length, smoothing=smoothing)
        most = max((known(factor, 1, _MOST_PARTS) for factor in factors), default=1)
        return Tessellation(factor=math.ceil(most), smoothing=smoothing)
