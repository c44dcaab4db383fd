"""Shares a frame's lights among a shader's passes, and hands those to the renderer."""

from collections.abc import Collection, Iterator

from lightlab.rendering.passes import CASTER, Pass
from lightlab.rendering.rig import Rig
from lightlab.scene.render_state import RenderState
from lightlab.shading.functions import saturate, vec
from lightlab.shading.graph import lift
from lightlab.unity.forward.inputs import Inputs
from lightlab.unity.forward.plan import Plan, Step
from lightlab.unity.forward.running import Runner
from lightlab.unity.forward.samplers import mirror
from lightlab.unity.forward.stages import Shaded, padded
from lightlab.unity.forward.variables import Lighting
from lightlab.unity.forward.worlds import FrameWorld
from lightlab.unity.hlsl.arithmetic import add, pack


class ForwardPasses:
    """A material under one rig."""

    def __init__(self, plan: Plan, inputs: Inputs, keywords: Collection[str], rig: Rig) -> None:
        self._plan, self._rig, self._world = plan, rig, FrameWorld(rig)
        self._runner = Runner(self._world, inputs, keywords)

    def visible(self) -> list[Pass]:
        """What the camera sees. A pass that only adds to the one before it joins that one."""
        drawn: list[tuple[Shaded, RenderState]] = []
        for step in self._plan.steps:
            for lighting in self._lightings(step):
                shaded, state = self._runner.run(step, lighting)
                shaded = shaded._replace(color=padded(shaded.color) if shaded.color else ())
                if drawn and self._adds_to(*drawn[-1], shaded, state):
                    first, state = drawn.pop()
                    shaded = first._replace(
                        color=tuple(map(add, first.color, shaded.color, strict=False))
                    )
                drawn.append((shaded, state))
        reads_alpha = any("dstalpha" in f for _, state in drawn for f in state.blend or ())
        return [self._pass(shaded, state, reads_alpha) for shaded, state in drawn]

    def casters(self) -> list[Pass]:
        """What is drawn into shadow maps."""
        if not self._plan.caster:
            return []
        shaded, state = self._runner.run(self._plan.caster, Lighting())
        state = CASTER.replace(cull="front") if state.cull == "front" else CASTER
        return [self._pass(shaded._replace(color=()), state, False)._replace(state=state)]

    def _lightings(self, step: Step) -> Iterator[Lighting]:
        """The brightest directional light is the base pass's. Every other one is per pixel if the
        shader has a ForwardAdd pass, and is otherwise offered per vertex."""
        lights, brightest = self._rig.lights, self._rig.brightest
        main = None if brightest is None else lights[brightest]
        modes = {other.mode for other in self._plan.steps}
        others = [light for light in lights if light is not main or "forwardbase" not in modes]
        if step.mode == "forwardadd":
            yield from map(Lighting, others)
        elif step.mode == "vertex":
            yield Lighting(None, lights)
        elif step.mode == "always":
            yield Lighting(is_set_up=False)
        elif "forwardadd" in modes or step.only_directional:
            yield Lighting(main)
        else:  # Unity's four vertex lights are points, but a surface shader takes any.
            yield Lighting(main, [x for x in others if step.surface or x.kind != "directional"])

    @staticmethod
    def _adds_to(first: Shaded, under: RenderState, second: Shaded, over: RenderState) -> bool:
        """Whether the second pass adds its colour to just the pixels that the first one sets."""
        return (
            bool(first.color and second.color)
            and pack(first.position) is pack(second.position)
            and first.discarded is second.discarded
            and (under.blend, under.stencil, under.depth_write) == (None, None, True)
            and under.depth_test in ("less", "lequal")
            and (over.blend, over.blend_op, over.stencil) == (("one", "one"), "add", None)
            and over.depth_test in ("equal", "lequal")
            and (over.cull, over.depth_offset) == (under.cull, under.depth_offset)
            and over.color_mask.rstrip("a") == under.color_mask.rstrip("a")
        )

    def _pass(self, shaded: Shaded, state: RenderState, keeps_alpha: bool) -> Pass:
        world, color = self._world, None
        if shaded.color:
            # A frame's alpha is coverage, so a pass that does not blend writes 1.
            kept = state.blend or keeps_alpha or state.color_mask == "a"
            color = vec(pack(shaded.color[:3]), saturate(lift(shaded.color[3])) if kept else 1)
        moves = not world.is_at_rest(shaded.position)
        return Pass(
            pack(shaded.position) if moves else world.at_rest,
            color,
            state if shaded.color else state.replace(color_mask=""),
            None if shaded.discarded is False else lift(shaded.discarded),
            pack(mirror(shaded.normal)) if shaded.normal else None,
            moves,
        )
