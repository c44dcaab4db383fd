"""Render state as ShaderLab commands."""

import numpy as np

from lightlab.scene.render_state import QUEUES, RenderState, Stencil, both

_SPELLINGS = {
    word.lower(): word
    for word in """LEqual GEqual NotEqual IncrSat DecrSat IncrWrap DecrWrap DstColor SrcColor
    SrcAlpha DstAlpha OneMinusDstColor OneMinusSrcColor OneMinusDstAlpha OneMinusSrcAlpha
    SrcAlphaSaturate RevSub AlphaTest""".split()  # noqa: SIM905
}
_STENCIL_WORDS = {"compare": "Comp", "on_pass": "Pass", "on_fail": "Fail", "on_depth_fail": "ZFail"}
_STENCIL_NUMBERS = {"ref": "Ref", "read_mask": "ReadMask", "write_mask": "WriteMask"}
_NO_STENCIL = Stencil()


def decimal(number: float) -> str:
    """A number as ShaderLab reads it: with no exponent."""
    return np.format_float_positional(number + 0.0, 7, fractional=False, trim="-")


def _spelt(*words: str) -> str:
    return " ".join(_SPELLINGS.get(word, word.capitalize()) for word in words)


def queue_name(queue: int) -> str:
    """2001 as Geometry+1."""
    name = min(QUEUES, key=lambda name: abs(QUEUES[name] - queue))
    return _spelt(name) + (f"{queue - QUEUES[name]:+}" if queue != QUEUES[name] else "")


def commands(state: RenderState) -> str:
    """A line for each setting that is not the default."""
    lines = []
    if state.cull != "back":
        lines.append(f"Cull {_spelt(state.cull)}")
    if state.depth_test != "lequal":
        lines.append(f"ZTest {_spelt(state.depth_test)}")
    if not state.depth_write:
        lines.append("ZWrite Off")
    if any(state.depth_offset):
        lines.append(f"Offset {', '.join(map(decimal, state.depth_offset))}")
    if state.color_mask != "rgba":
        lines.append(f"ColorMask {state.color_mask.upper() or 0}")
    if state.blend or state.blend_op != "add":
        factors = [*(state.blend or ("one", "zero")), "one", "oneminussrcalpha"]
        lines.append(f"Blend {_spelt(*factors[:2])}, {_spelt(*factors[2:4])}")
    if state.blend_op != "add":
        color, alpha = both(state.blend_op)
        is_coverage = isinstance(state.blend_op, str) and len(state.blend or ()) < 4
        lines.append(f"BlendOp {_spelt(color)}, {_spelt('add' if is_coverage else alpha)}")
    if state.stencil and state.stencil != _NO_STENCIL:
        lines += ["Stencil", "{", *(f"    {line}" for line in _stencil(state.stencil)), "}"]
    return "\n".join(lines)


def _stencil(stencil: Stencil) -> list[str]:
    lines = []
    for name, command in (_STENCIL_NUMBERS | _STENCIL_WORDS).items():
        value = getattr(stencil, name)
        if isinstance(value, tuple):
            lines += [f"{command}Front {_spelt(value[0])}", f"{command}Back {_spelt(value[1])}"]
        elif value != getattr(_NO_STENCIL, name):
            lines.append(f"{command} {_spelt(str(value))}")
    return lines


def added_light(state: RenderState) -> RenderState | None:
    """The state of a pass that adds one more light where a pass with `state` has drawn.

    None if no second pass can do that.
    """
    source, target = (state.blend or ("one", "zero"))[:2]
    operation = both(state.blend_op)[0]
    is_sum = source in ("zero", "one", "srcalpha", "oneminussrcalpha") and "srccolor" not in target
    if not is_sum or operation in ("min", "max"):
        return None
    stencil, test = state.stencil, state.depth_test
    if state.depth_write and test != "lequal":
        test = "equal"
    if stencil and _writes(stencil):  # so its test may not give the same answer again
        if state.depth_write:
            test = "equal"
        elif both(stencil.compare) != ("always", "always"):
            return None
        stencil = None
    return state.replace(
        depth_test=test,
        depth_write=False,
        blend=(source, "one", "zero", "one"),
        blend_op=("revsub", "add") if operation == "revsub" else "add",
        stencil=stencil,
    )


def _writes(stencil: Stencil) -> bool:
    operations = {*both(stencil.on_pass), *both(stencil.on_fail), *both(stencil.on_depth_fail)}
    return bool(stencil.write_mask) and operations != {"keep"}
