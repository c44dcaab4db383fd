"""Rewrites graphs for Unity's world, which is ours with x negated.

Each of our vectors is `flip` of Unity's. Most flips cancel, as in a dot product, and are pushed
outward until they do. Those that remain are printed.
"""

from lightlab.shading.graph import Value, lift, node, walk, with_args
from lightlab.unity.exporting.graphs import OBJECT_ROWS, Graphs

_VECTORS = frozenset([
    "s.position", "s.object_position", "s.normal", "s.tangent", "s.bitangent", "s.to_eye",
    "s.view_right", "s.view_up", "s.view_back", "light.direction",
])  # fmt: skip
_VECTOR_ROLES = ("normal", "displace")
_ODD = ("neg", "normalize", "ddx", "ddy")  # f(flip(v)) is flip(f(v))
# The arguments that must all be flipped for the result to be. Others scale, mix or choose.
_LINEAR = {"add": (0, 1), "sub": (0, 1), "lerp": (0, 1), "where": (1, 2)}


def left_handed(graphs: Graphs) -> Graphs:
    """The same picture from Unity's vectors. A knob that is a direction turns to Unity's axes."""
    graphs = graphs.rewritten(_rule)
    roots = {role: _flip(v) if role in _VECTOR_ROLES else v for role, v in graphs.roots.items()}
    names = [(_flip(v) if v.op == "flip" else v, name) for v, name in graphs.names]

    users = [(value.op, arg) for value in walk(roots.values()) for arg in value.args]
    users += [("root", root) for root in roots.values()]
    flipped = {arg.attr for op, arg in users if arg.op == "knob" and op == "flip"}
    turned = flipped - {arg.attr for op, arg in users if arg.op == "knob" and op != "flip"}
    for knob in flipped:
        knob.axes = "unity" if knob in turned else "ours"
    for knob in turned:
        knob.numbers = (0 - knob.numbers[0], *knob.numbers[1:])

    def without_turned(value: Value) -> Value:
        is_turned = (
            value.op == "flip" and value.args[0].op == "knob" and value.args[0].attr in turned
        )
        return value.args[0] if is_turned else value

    return Graphs(roots, names).rewritten(without_turned)


def _flip(value: Value, depth: int = 0) -> Value:
    if value.op == "flip":
        return value.args[0]
    if value.op == "const":
        return lift((0 - value.attr[0], *value.attr[1:]))
    if value.op in _ODD and not value.varies and depth < 4:  # on toward a knob
        return with_args(value, [_flip(value.args[0], depth + 1)])
    return _flipped(value)


def _flipped(value: Value) -> Value:
    return node("flip", (value,), 3)


def _rule(value: Value) -> Value:
    op, args = value.op, list(value.args)
    if op == "symbol" and value.attr in OBJECT_ROWS:  # the mesh is mirrored, and so is the world
        return value * ((1, -1, -1, -1) if value.attr == OBJECT_ROWS[0] else (-1, 1, 1, 1))
    if op == "symbol":
        return _flipped(value) if value.attr in _VECTORS else value
    if op in ("ambient", "reflection") or (op == "texture" and args[0].width == 3):
        return with_args(value, [_flip(args[0]), *args[1:]])
    flips = [index for index, arg in enumerate(args) if arg.op == "flip"]
    if not flips:
        return value

    def in_unity(indices: tuple[int, ...] | list[int]) -> Value:
        return with_args(value, [_flip(a) if k in indices else a for k, a in enumerate(args)])

    if op in ("length", "abs", "dot"):
        return in_unity((0, 1))
    if op == "cross":  # a mirror reverses it
        return _flipped(with_args(value, [_flip(args[1]), _flip(args[0])]))
    if op == "swizzle" and value.attr == (0,):
        return -in_unity(flips)
    if op == "swizzle" and 0 not in value.attr:
        return in_unity(flips)
    if op in _ODD or (op in ("mul", "div") and min(arg.width for arg in args) == 1):
        return _flipped(in_unity(flips))
    if op in _LINEAR and set(flips) <= set(_LINEAR[op]):
        pair = [args[index] for index in _LINEAR[op]]
        if all(arg.width == 3 and (arg.op == "flip" or not arg.varies) for arg in pair):
            return _flipped(in_unity(_LINEAR[op]))
    return value
