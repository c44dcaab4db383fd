"""Shapes a material's graphs for a GPU: what runs per vertex, per pixel and per light."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lightlab.scene.material import LIT, Material
from lightlab.shading.functions import saturate
from lightlab.shading.graph import Value, lift, node, rewrite, symbol, walk, with_args
from lightlab.shading.inputs import LIGHT, S, Surface
from lightlab.unity.exporting import names
from lightlab.unity.exporting.graphs import Graphs, attributes, is_constant
from lightlab.unity.exporting.handedness import left_handed
from lightlab.unity.exporting.lowering import lowered
from lightlab.unity.exporting.printer import noun

CARRIED = "carried "  # starts the role of a value that `Surface` gains as a field

_COLORS = ("direct", "indirect", "emission", "alpha", "final")
_PER_PIXEL = ("s.pixel", "s.screen_uv", "s.front", "light.shadow", LIT.attr)
_LINEAR_IN_TRIANGLE = ("s.uv", "s.position", "s.object_position", "s.color", "s.time")
_TAKEN = (*vars(Surface), "pos", "world", "fog", "fogCoord", "instanceID")
_TOO_EARLY = {
    "albedo": ("s.albedo",),
    "normal": ("s.albedo",),
    "displace": ("s.pixel", "s.screen_uv"),
}


class Staged(NamedTuple):
    """Graphs that are ready to print. `is_additive` if `final` can take one light at a time."""

    graphs: Graphs
    is_additive: bool


def staged(graphs: Graphs, material: Material, pipeline: str) -> Staged:
    """A captured material in Unity's axes, with only the roles that show in the picture."""
    _check_inputs(graphs)
    roots = dict(graphs.roots)
    roots["albedo"] = roots["albedo"] * S.color
    roots["alpha"] = saturate(roots["alpha"] * S.color.a)
    if not material.render_state.blend:
        del roots["alpha"]
    if is_constant(roots["emission"], 0):
        del roots["emission"]
    if "normal_map" in roots:
        roots["normal_map"] = _unpacked(roots["normal_map"])
    graphs = Graphs(roots, graphs.names).rewritten(_tiled)
    if "displace" in roots:
        graphs = _changed(graphs, ["displace"], _without_pixels)
    is_additive = "final" not in roots or _degree(roots["final"]) <= 1
    if material.shading == "vertex":
        per_pixel = ["texture", "ramp", "ddx", "ddy"]
        if pipeline == "urp" and "direct" in roots:  # it finds lights and probes by the pixel
            graphs.roots["further"] = graphs.roots["direct"]
            per_pixel.append("reflection")
        graphs = left_handed(_from_the_mesh(graphs, material.render_state.cull))
        graphs = _carrying(graphs, _COLORS, _last_per_vertex(graphs, per_pixel))
    else:
        graphs = left_handed(graphs)
        graphs = _carrying(graphs, ("direct", "indirect"), _lookups_for_all_lights(graphs))
    graphs = lowered(graphs)
    if "s.albedo" not in graphs.attributes("symbol"):
        del graphs.roots["albedo"]
    return Staged(graphs, is_additive)


def _check_inputs(graphs: Graphs) -> None:
    for role, root in graphs.roots.items():
        for name in attributes([root], "symbol"):
            if name in _TOO_EARLY.get(role, ()) or (name.startswith("light.") and role != "direct"):
                raise ValueError(f"{name} has no value in the material's {role}")


def _unpacked(normal: Value) -> Value:
    """Unity stores a normal map in a form of its own."""
    for texel in walk([normal]):
        if texel.op == "texture" and not texel.attr.is_srgb:
            picture = dataclasses.replace(texel.attr, is_normal_map=True)
            return node("unpack_normal", [node("texture", texel.args, 4, picture)], 3)
    return normal


def _tiled(value: Value) -> Value:
    """A texture that lies on the mesh takes the Inspector's tiling, before any of its own."""
    if value.op != "texture" or attributes(value.args[:1], "symbol", "texture") != ["s.uv"]:
        return value
    tiled = node("tiled", [S.uv], 2, value.attr)
    (uv,) = rewrite(value.args[:1], lambda part: tiled if part is S.uv else part)
    return with_args(value, [uv, *value.args[1:]])


def _without_pixels(value: Value) -> Value:
    if value.op in ("ddx", "ddy"):
        return lift([0.0] * value.width)
    if value.op == "texture" and len(value.args) == 1:
        return with_args(value, [*value.args, lift(0.0)])
    return S.color if value is S.albedo else lift(True) if value is S.front else value


def _changed(graphs: Graphs, roles: Iterable[str], rule: Callable[[Value], Value]) -> Graphs:
    """With `rule` applied to some roots only."""
    chosen = {role: graphs.roots[role] for role in roles if role in graphs.roots}
    new = Graphs(chosen, graphs.names).rewritten(rule)
    return Graphs(graphs.roots | new.roots, graphs.names + new.names)


def _degree(root: Value) -> int:
    """Of `final`, as a polynomial in the lit colour. 2 stands for anything higher or curved."""
    degrees: dict[int, int] = {}
    for value in walk([root]):
        found = [degrees[arg.serial] for arg in value.args]
        if value.op in ("add", "sub", "neg", "vec", "swizzle"):
            degree = max(found)
        elif value.op in ("mul", "dot", "cross"):
            degree = sum(found)
        elif value.op == "lerp":
            degree = max(found[:2]) + found[2]
        elif value.op in ("div", "where"):
            degree = max(*found, 2 * found[value.op == "div"])
        else:
            degree = 2 * any(found) + (value is LIT)
        degrees[value.serial] = min(degree, 2)
    return degrees[root.serial]


def _from_the_mesh(graphs: Graphs, cull: str) -> Graphs:
    """The colours over what a vertex knows. It cannot know which of its sides will be seen."""
    meanings = {
        S.albedo.serial: graphs.roots["albedo"],
        LIGHT.color.serial: LIGHT.unshadowed_color * LIGHT.shadow,
    }
    graphs = Graphs(graphs.roots, [*graphs.names, (graphs.roots["albedo"], "albedo")])
    front = _changed(graphs, _COLORS, lambda value: meanings.get(value.serial, value))
    if cull == "back":
        return front
    axes = {S.normal.serial, S.tangent.serial, S.bitangent.serial}
    back = _changed(front, _COLORS, lambda value: -value if value.serial in axes else value)
    if cull == "off":
        for role, root in front.roots.items():
            if root is not back.roots[role]:
                back.roots[role] = lift(np.where(S.front, root, back.roots[role]))
    return back


def _last_per_vertex(graphs: Graphs, per_pixel: Sequence[str]) -> list[Value]:
    """The values to interpolate: as `Material` has it, all that needs no lookup and no pixel."""
    roots = [root for role, root in graphs.roots.items() if role in _COLORS]
    order, late, linear = walk(roots), set(), set()
    for value in order:
        is_moved = value.op in ("tiled", "swizzle", "flip") and value.args[0].serial in linear
        if is_moved or value.attr in _LINEAR_IN_TRIANGLE:  # the pixel has these already
            linear.add(value.serial)
        is_source = value.op in per_pixel or value.attr in _PER_PIXEL
        if is_source or any(arg.serial in late for arg in value.args):
            late.add(value.serial)
    wanted = {root.serial for root in roots}
    found = []
    for value in reversed(order):
        if value.serial in wanted and value.varies:
            if value.serial in late or value.boolean:  # a truth value cannot be interpolated
                wanted.update(arg.serial for arg in value.args)
            elif value.serial not in linear:
                found.append(value)
    return found[::-1]


def _lookups_for_all_lights(graphs: Graphs) -> list[Value]:
    """A loop over lights should not sample a texture that no light affects."""
    return [
        value
        for value in walk([graphs.roots["direct"]] if "direct" in graphs.roots else [])
        if value.op == "texture"
        and not any(name.startswith("light.") for name in attributes([value], "symbol"))
    ]


def _carrying(graphs: Graphs, roles: Sequence[str], values: Sequence[Value]) -> Graphs:
    """`values` become roots of their own, and the roots in `roles` read them from `Surface`."""
    scope = names.Scope(_TAKEN)
    labels = {value.serial: name for value, name in reversed(graphs.names)}
    roots, done = dict(graphs.roots), {}
    for value in values:
        label = f"{value.attr.name}_texel" if value.op == "texture" else labels.get(value.serial)
        field = scope.claim(names.variable(label or noun(value)))
        roots[CARRIED + field], done[value.serial] = value, symbol(f"s.{field}", value.width)
    for value in walk(roots[role] for role in roles if role in roots):
        done.setdefault(value.serial, with_args(value, [done[arg.serial] for arg in value.args]))
    roots |= {role: done[roots[role].serial] for role in roles if role in roots}
    moved = [(done[value.serial], name) for value, name in graphs.names if value.serial in done]
    return Graphs(roots, graphs.names + moved)
