"""A loaded shader as a lighting model: what its lit passes give at one point."""

from collections.abc import Iterable, Mapping
from typing import Any

from lightlab.rendering.rig import RigLight
from lightlab.shading.cache import Cache
from lightlab.shading.graph import Value, lift, walk
from lightlab.shading.inputs import LIGHT, S
from lightlab.shading.state import state
from lightlab.shading.trace import active
from lightlab.unity.forward.plan import Step
from lightlab.unity.forward.running import Runner
from lightlab.unity.forward.samplers import Parts
from lightlab.unity.forward.stages import padded
from lightlab.unity.forward.variables import Lighting
from lightlab.unity.forward.worlds import PointWorld
from lightlab.unity.hlsl.arithmetic import add, pack, sub
from lightlab.unity.material import UnityMaterial

# Fits and sliders trace a model again and again, and only its numbers change.
_traced = Cache[tuple[Any, ...]](64)


class _Sun(RigLight):
    """The model's `light`, as a directional light."""

    def __init__(self, direction: Value, color: Any, shadow: Any) -> None:
        self.kind, self.place, self.color = "directional", direction, lift(color)
        self.has_shadow, self._shadow = True, lambda offset, normal: lift(shadow)


_LIT = _Sun(LIGHT.direction, LIGHT.unshadowed_color, LIGHT.shadow)
_DARK = _Sun(LIGHT.direction, (0, 0, 0), 1)
_DARK_ABOVE = _Sun(S.normal, (0, 0, 0), 1)


def _reads_light(parts: Iterable[Any]) -> bool:
    values = walk(part for part in parts if type(part) is Value)
    return any(value.op == "symbol" and value.attr.startswith("light.") for value in values)


class Response:
    """The two functions of the model. Their keywords are the shader's traced properties."""

    def __init__(self, material: UnityMaterial) -> None:
        self._material = material

    def direct(self, s: Any, light: Any, /, **properties: Any) -> Value:
        """What the shader gives under this light, less what it gives in the dark."""
        return self._cached(properties)[0]

    def indirect(self, s: Any, ambient: Any, /, **properties: Any) -> Value:
        """What the shader gives in the dark: ambient light, reflections and emission."""
        return self._cached(properties)[1]

    def _cached(self, properties: Mapping[str, Any]) -> tuple[Value, Value]:
        trace, (plan, _, values, keywords) = active(), self._material
        given = [value.serial if type(value) is Value else value for value in properties.values()]
        start, first_table = len(trace.numbers), len(trace.tables)
        given += [item for item in values.items() if item[0] not in properties]
        key = plan, keywords, trace.index, trace.gamma, start, tuple(trace.tables), *given
        entry = _traced.get(key) or _traced.get((key, *trace.numbers))
        if entry is None or state.on_node:  # Whoever watches the nodes must see them made.
            numbers = tuple(trace.numbers)
            colors = self._colors(properties)
            added = trace.numbers[start:], trace.tables[first_table:], trace.sources[first_table:]
            _traced.add(
                (key, *numbers) if trace.specialized else key,
                (colors, added, trace.specialized, properties),
            )
            return colors
        colors, added, specialized, _ = entry
        for held, more in zip((trace.numbers, trace.tables, trace.sources), added, strict=True):
            held += more
        trace.specialized |= specialized
        return colors

    def _colors(self, properties: Mapping[str, Any]) -> tuple[Value, Value]:
        plan = self._material.plan
        given = self._material.inputs(properties)
        bare, surrounded = Runner(PointWorld(False), *given), Runner(PointWorld(True), *given)
        has_base = any(step.mode == "forwardbase" for step in plan.steps)
        lit: Parts = ()
        steps: list[Step] = []
        for step in plan.steps:
            if step.mode == "always" or (step.mode == "forwardadd" and has_base):
                continue
            shaded, drawn = bare.run(step, _lighting(step.mode, _LIT))
            if drawn.cull == "front" or not drawn.color_mask or not _reads_light(shaded.color):
                continue
            if not (lit and drawn.blend and drawn.blend[1] == "one"):
                lit, steps = (0.0, 0.0, 0.0), []
            lit = tuple(map(add, lit, padded(shaded.color), strict=False))
            steps.append(step)
        if not steps:
            raise ValueError(f"{plan.document.name} is unlit: it has no lighting model")

        def total(runner: Runner, light: RigLight) -> Parts:
            color: Parts = (0.0, 0.0, 0.0)
            for step in steps:
                shaded, _ = runner.run(step, _lighting(step.mode, light))
                color = tuple(map(add, color, padded(shaded.color), strict=False))
            return color

        dark, ambient = total(bare, _DARK), total(surrounded, _DARK_ABOVE)
        if _reads_light(dark):  # It ignores the light's colour, so all of it counts as direct.
            return pack(lit), pack(list(map(sub, ambient, total(bare, _DARK_ABOVE), strict=True)))
        return pack(list(map(sub, lit, dark, strict=True))), pack(ambient)


def _lighting(mode: str, light: RigLight) -> Lighting:
    return Lighting(None, [light]) if mode == "vertex" else Lighting(light)
