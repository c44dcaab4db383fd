"""Runs one pass of a shader under one light."""

from collections.abc import Collection
from typing import NamedTuple

from lightlab.base import limits
from lightlab.scene.render_state import RenderState
from lightlab.shading.graph import Value, walk
from lightlab.shading.state import state as tracing
from lightlab.unity.forward import stages
from lightlab.unity.forward.engine import Engine
from lightlab.unity.forward.inputs import Inputs
from lightlab.unity.forward.plan import Step
from lightlab.unity.forward.samplers import Parts
from lightlab.unity.forward.stages import Shaded
from lightlab.unity.forward.state import StateReader
from lightlab.unity.forward.surface import Surface
from lightlab.unity.forward.variables import Lighting
from lightlab.unity.forward.variants import SHADOW_KEYWORDS
from lightlab.unity.forward.worlds import World
from lightlab.unity.hlsl.arithmetic import apply, either
from lightlab.unity.hlsl.types import floats
from lightlab.unity.source import ShaderError

# The long ways to write UnityObjectToClipPos, as functions of the library.
_SAME_AS_AT_REST = [f"ll_longWay{number}" for number in range(1, 5)]


class Runner(NamedTuple):
    """A material in a world. `keywords` are those that the material turns on."""

    world: World
    inputs: Inputs
    keywords: Collection[str]

    def run(self, step: Step, lighting: Lighting) -> tuple[Shaded, RenderState]:
        """What the pass computes, and its state."""
        reader = StateReader(step.commands, self.inputs.number)
        state = reader.state()
        always = [f"UNITY_PASS_{step.mode.upper()}"] * (step.mode not in ("always", "vertex"))
        always += ["UNITY_COLORSPACE_GAMMA"] * tracing.gamma
        variant = step.variants.variant([*self.keywords, *_keywords(lighting)], always)
        cull = "off" if step.mode == "shadowcaster" else state.cull
        engine = Engine(self.world, self.inputs, lighting, variant, cull)
        if step.surface:
            shaded = Surface(engine, step.surface, step.mode).shade()
        else:
            shaded = self._vertex_and_fragment(engine, step)
        if reader.is_on("alphatomask", False) and len(shaded.color) == 4:
            faint = apply("lt", shaded.color[3], 0.5)
            shaded = shaded._replace(discarded=either(shaded.discarded, faint))
        try:
            walk(x for x in (*shaded.position, *shaded.color, shaded.discarded) if type(x) is Value)
        except ValueError:
            problem = (
                f"with its loops unrolled this pass has over {limits.GRAPH_NODES:,} operations"
            )
            raise ShaderError(step.variants.where, problem) from None
        return shaded, state

    def _vertex_and_fragment(self, engine: Engine, step: Step) -> Shaded:
        vertex, fragment = map(step.variants.entry, ("vertex", "fragment"))
        outputs = stages.vertex_stage(engine.interpreter(), vertex, self.world.attributes)
        clip = outputs["POSITION0"] = self._simplest(engine, outputs["POSITION0"])
        engine.begin_fragments(clip)
        code = engine.interpreter()
        color = stages.fragment_stage(
            code, fragment, outputs, engine.system(clip), self.world.interpolate
        )
        return Shaded(clip, color, code.discarded)

    def _simplest(self, engine: Engine, clip: Parts) -> Parts:
        """Vertices that have not moved get the one formula on which all passes' depths agree."""
        code, vertex = engine.interpreter(), floats(*self.world.attributes["POSITION0"])
        ways = (
            code.invoke(code.overloads(name)[-1], [vertex])[0].parts
            for name in ("ll_objectToClip", *_SAME_AS_AT_REST)
        )
        at_rest = next(ways)
        if stages.same(clip, at_rest) or any(stages.same(clip, way) for way in ways):
            return at_rest
        return clip


def _keywords(lighting: Lighting) -> list[str]:
    light, keywords = lighting.light, ["LIGHTPROBE_SH"]
    keywords += ["VERTEXLIGHT_ON"] * bool(lighting.per_vertex)
    if light:
        keywords += [light.kind.upper()] + [SHADOW_KEYWORDS[light.kind]] * light.has_shadow
    return keywords
