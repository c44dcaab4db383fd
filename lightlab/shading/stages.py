"""What a graph means per vertex and per pixel: interpolation, derivatives and mip levels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lightlab.shading.functions import ddx, ddy, length, vec
from lightlab.shading.graph import Value, lift, node, rewrite, symbol, walk, with_args

# What the rasterizer gives a fragment program beside its varyings.
PIXEL = symbol("raster.pixel", 2)  # the centre, from the top left
FRONT = symbol("raster.front", boolean=True)

# Where a varying is read: at the pixel, up to two pixels over (x + 3 y), or at a triangle's corner.
AT_PIXEL, AT_CORNER = 0, 9

LOOKUPS = frozenset(["texture", "ramp", "fetch", "shadow"])


def varying(value: Any, at: int = AT_PIXEL) -> Value:
    """`value`, computed per vertex and interpolated with perspective."""
    value = lift(value)
    return node("varying", (value,), value.width, at) if value.varies else value


def corners(value: Value) -> list[Value]:
    """The per-vertex `value` at each corner of the pixel's triangle."""
    return [varying(value, AT_CORNER + corner) for corner in range(3)]


def interpolate_late(roots: Sequence[Value]) -> list[Value]:
    """Runs per vertex all that needs no lookup, derivative or pixel, and interpolates that."""
    per_pixel: dict[int, Value] = {}

    def at_pixel(value: Value) -> Value:
        if value.serial in per_pixel:
            return per_pixel[value.serial]
        if value.boolean and value.varies:  # a truth value cannot be interpolated; its operands can
            return with_args(value, [at_pixel(arg) for arg in value.args])
        return varying(value)

    for value in walk(roots, ["varying"]):
        if value.op == "varying" or value is PIXEL or value is FRONT:
            per_pixel[value.serial] = value
        elif value.varies and (
            value.op in LOOKUPS
            or value.op in ("ddx", "ddy")
            or any(arg.serial in per_pixel for arg in value.args)
        ):
            per_pixel[value.serial] = with_args(value, [at_pixel(arg) for arg in value.args])
    return [at_pixel(root) for root in roots]


def resolve_derivatives(roots: Sequence[Value], has_pixels: bool) -> list[Value]:
    """Turns derivatives into differences, and textures into samples at a chosen mip level."""

    def rule(value: Value) -> Value:
        if value.op in ("ddx", "ddy"):
            source = value.args[0]
            if not (has_pixels and source.varies):
                return lift([0.0] * value.width)
            return _one_pixel_over(source, value.op == "ddy") - source
        if value.op != "texture":
            return value
        where, *chosen = value.args
        uv, layer, on_surface = _on_cube(where) if where.width == 3 else (where, lift(0.0), where)
        if chosen or not has_pixels:
            level = chosen[0] if chosen else lift(0.0)
        else:
            steps = [rule(ddx(on_surface)), rule(ddy(on_surface))]
            if where.width == 3:
                steps = [vec(length(step) / 2, 0) for step in steps]
            level = node("mip_level", steps, 1, value.attr)
        return node("sample", (uv, layer, level), 4, value.attr)

    return rewrite(roots, rule, ["varying"])


def _one_pixel_over(value: Value, down: bool) -> Value:
    def rule(leaf: Value) -> Value:
        if leaf is PIXEL:
            return PIXEL + ((0, 1) if down else (1, 0))
        if leaf.op == "varying" and leaf.attr < AT_CORNER:
            y, x = divmod(leaf.attr, 3)
            return varying(leaf.args[0], min(x + (not down), 2) + 3 * min(y + down, 2))
        return leaf

    return rewrite([value], rule, ["varying"])[0]


def cube_face(direction: Any) -> tuple[Any, Any, Any, Any]:
    """The face (+X, -X, +Y, -Y, +Z, -Z) that `direction` meets, and its right, up and forward
    components as that face's image has them (OpenGL 4.6, table 8.19)."""
    x, y, z = direction
    on_x = (abs(x) >= abs(y)) & (abs(x) >= abs(z))
    on_y = ~on_x & (abs(y) >= abs(z))
    major = np.where(on_x, x, np.where(on_y, y, z))
    sign = np.where(major < 0, -1.0, 1.0)
    face = np.where(on_x, 0.0, np.where(on_y, 2.0, 4.0)) + (major < 0)
    right = np.where(on_x, -sign * z, np.where(on_y, x, sign * x))
    return face, right, np.where(on_y, -sign * z, y), abs(major)


def _on_cube(direction: Value) -> tuple[Value, Value, Value]:
    face, right, up, forward = cube_face(direction)
    return vec(right, up) * (0.5 / forward) + 0.5, face, direction / forward
