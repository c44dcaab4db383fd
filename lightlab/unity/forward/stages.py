"""Runs a vertex function and a fragment function, joining them by their semantics."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from lightlab.shading.graph import Value
from lightlab.unity.forward.samplers import Parts
from lightlab.unity.forward.variants import Pragma
from lightlab.unity.hlsl import types
from lightlab.unity.hlsl.arithmetic import div, equals, mul
from lightlab.unity.hlsl.conversions import change_kind, zero
from lightlab.unity.hlsl.expressions import Callee, is_input, is_output
from lightlab.unity.hlsl.interpreter import Interpreter
from lightlab.unity.hlsl.types import Data, Problem, Type

_ALIASES = {"SV_POSITION0": "POSITION0", "VPOS0": "POSITION0", "WPOS0": "POSITION0"}


class Shaded(NamedTuple):
    """What a pass computes: a clip-space position, a colour, and whether it discards."""

    position: Parts
    color: Parts
    discarded: Any
    normal: Parts = ()  # In the world, if the pass has one of its own.


class Slot(NamedTuple):
    """A number or a vector that crosses into or out of a stage."""

    name: str
    semantic: str
    type: Type
    modifiers: frozenset[str]
    start: int


def slots(name: str, semantic: str, type: Type, modifiers: frozenset[str]) -> Iterator[Slot]:
    """The leaves of a parameter or a result, each with its semantic spelled in full."""
    if isinstance(type, types.Structure):
        for field_name, field in type.fields.items():
            for slot in slots(field_name, field.semantic, field.type, modifiers | field.modifiers):
                yield slot._replace(start=slot.start + field.start)
    elif type.size:
        if semantic and not re.search(r"\d$", semantic):
            semantic += "0"
        yield Slot(name, _ALIASES.get(semantic, semantic), type, modifiers, 0)


def padded(parts: Parts) -> Parts:
    """A short vector filled up as a GPU does it: (x, 0, 0, 1)."""
    return parts + (0.0, 0.0, 0.0, 1.0)[len(parts) :]


def fill(type: Type, found: Iterable[Slot], source: Callable[[Slot], Parts]) -> Data:
    """A value made of its slots."""
    parts: list[Any] = []
    for slot in found:
        given = padded(source(slot))
        if len(given) < slot.type.size:
            raise Problem(
                f"{slot.name} is a {slot.type}, but {slot.semantic} has {len(given)} numbers"
            )
        parts += map(
            change_kind, given, ["float"] * len(given), types.kinds(slot.type), strict=False
        )
    return Data(type, tuple(parts))


def entry_point(interpreter: Interpreter, name: str, role: str) -> Callee:
    """The function that a pragma names."""
    found = interpreter.overloads(name)
    if not found:
        raise interpreter.unknown(f"{role} function", name)
    return found[0]


def run(
    interpreter: Interpreter, callee: Callee, source: Callable[[Slot], Parts]
) -> list[tuple[Slot, Parts]]:
    """Calls an entry point with what `source` gives each input, and returns its outputs."""
    node = callee.node
    interpreter.where = interpreter.where if callee.in_library else node.where
    arguments = []
    for parameter, type in zip(node.parameters, callee.types, strict=True):
        if "uniform" in parameter.modifiers or isinstance(type, types.Opaque):
            given = interpreter.host.uniform(parameter.name, type, False)
            arguments.append(given or zero(type))
        elif is_input(parameter):
            found = slots(parameter.name, parameter.semantic, type, parameter.modifiers)
            arguments.append(fill(type, found, source))
        else:
            arguments.append(zero(type))
    result, finals = interpreter.invoke(callee, arguments)
    outputs = [(node.result, result)]
    outputs += [pair for pair in zip(node.parameters, finals, strict=True) if is_output(pair[0])]
    return [
        (slot, data.parts[slot.start : slot.start + slot.type.size])
        for variable, data in outputs
        for slot in slots(variable.name, variable.semantic, data.type, variable.modifiers)
    ]


def attribute(attributes: Mapping[str, Parts], slot: Slot) -> Parts:
    """A vertex input. A mesh has one set of uvs, which serves for all."""
    semantic = slot.semantic
    if not semantic:  # Cg took these from the name.
        names = {"vertex": "POSITION", "normal": "NORMAL", "tangent": "TANGENT", "color": "COLOR"}
        semantic = "TEXCOORD0" if slot.name.startswith("texcoord") else f"{names.get(slot.name)}0"
    if semantic.startswith("TEXCOORD"):
        return attributes["TEXCOORD0"]
    if semantic == "SV_INSTANCEID0":
        return (0.0,)
    if semantic not in attributes:
        what = f"the vertex input {slot.semantic.removesuffix('0') or slot.name}"
        raise Problem(f"{what} is not supported: use POSITION, NORMAL, TANGENT, TEXCOORDn or COLOR")
    return attributes[semantic]


def same(these: Parts, those: Parts) -> bool:
    """Whether two values are one expression."""
    pairs = zip(these, those, strict=False)
    return all(a is b or (type(b) is not Value and equals(a, b)) for a, b in pairs)


def vertex_stage(
    interpreter: Interpreter, pragma: Pragma, attributes: Mapping[str, Parts]
) -> dict[str, Parts]:
    """The vertex function's outputs, by semantic or, if they have none, by name."""
    with interpreter.reporting(pragma.where):
        callee = entry_point(interpreter, pragma.words[0], "vertex")
        found = run(interpreter, callee, lambda slot: attribute(attributes, slot))
        outputs: dict[str, Parts] = {}
        for slot, parts in found:
            if slot.semantic.startswith(("SV_CLIP", "SV_CULL", "SV_RENDER", "SV_VIEW")):
                raise Problem(f"the vertex output {slot.semantic[:-1]} is not supported")
            if (slot.semantic or slot.name) in outputs:
                raise Problem(f"two vertex outputs have the semantic {slot.semantic or slot.name}")
            outputs[slot.semantic or slot.name] = parts
        if len(outputs.get("POSITION0", ())) != 4:
            raise Problem(f"{pragma.words[0]} must output a float4 with the semantic SV_POSITION")
    return outputs


def fragment_stage(
    interpreter: Interpreter,
    pragma: Pragma,
    outputs: Mapping[str, Parts],
    system: Mapping[str, Parts],
    interpolate: Callable[..., Parts],
) -> Parts:
    """The fragment function's colour. `system` holds what the rasterizer gives."""

    def source(slot: Slot) -> Parts:
        if slot.semantic in system:
            return system[slot.semantic]
        if (slot.semantic or slot.name) not in outputs:
            if slot.semantic.startswith("SV_"):
                raise Problem(f"the fragment input {slot.semantic[:-1]} is not supported")
            raise Problem(f"the vertex function has no output {slot.semantic} for {slot.name}")
        parts, w = outputs[slot.semantic or slot.name], outputs["POSITION0"][3]
        if "nointerpolation" in slot.modifiers or "float" not in types.kinds(slot.type):
            return interpolate(parts, at_corner=True)
        if "noperspective" in slot.modifiers:
            *scaled, divisor = interpolate((*(mul(x, w) for x in parts), w))
            return tuple(div(x, divisor) for x in scaled)
        return interpolate(parts)

    with interpreter.reporting(pragma.where):
        found = run(interpreter, entry_point(interpreter, pragma.words[0], "fragment"), source)
        for slot, _ in found:
            if re.match("(SV_)?(DEPTH|COVERAGE|STENCIL)", slot.semantic):
                raise Problem(f"the fragment output {slot.semantic[:-1]} is not supported")
        colors = [parts for slot, parts in found if slot.semantic in ("SV_TARGET0", "COLOR0")]
        if found and not colors:
            raise Problem(f"{pragma.words[0]} must output a colour with the semantic SV_Target")
    return colors[0] if colors else ()
