"""What a model is given: `s`, `light` and `ambient`.

Their values are symbols, so one trace serves every use. Whoever runs or prints the graph gives the
basic symbols their meaning through `bind`; the derived ones follow from those.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from lightlab.base.arguments import suggest
from lightlab.shading.functions import cross, dot, normalize, vec
from lightlab.shading.graph import Value, node, rewrite, symbol, widen


class _Inputs:
    """Attributes that cannot be set, and that name their neighbours when misspelt."""

    __slots__ = ()
    _name: str

    def __getattr__(self, name: str) -> Value:
        if name.startswith("_"):
            raise AttributeError(name)
        known = [known for known in vars(type(self)) if not known.startswith("_")]
        other = next((other for other in (Surface, Light) if name in vars(other)), None)
        hint = f" Did you mean {other._name}.{name}?" if other else suggest(name, known)
        raise AttributeError(f"{self._name} has no {name!r}.{hint} It has {', '.join(known)}.")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{self._name}.{name} cannot be set; use a variable of your own")


class Surface(_Inputs):
    """`s`: the point being shaded, in world space unless its name says otherwise."""

    __slots__ = ()
    _name = "s"

    position = symbol("s.position", 3)
    object_position = symbol("s.object_position", 3)  # before the transform and any displacement
    normal = symbol("s.normal", 3)  # unit, and flipped on back faces
    tangent = symbol("s.tangent", 3)
    bitangent = symbol("s.bitangent", 3)
    to_eye = symbol("s.to_eye", 3)
    n_dot_v = symbol("s.n_dot_v")
    uv = symbol("s.uv", 2)
    color = symbol("s.color", 4).rgb  # of the vertices; it keeps its .a
    albedo = symbol("s.albedo", 3)
    front = symbol("s.front", boolean=True)
    pixel = symbol("s.pixel", 2)  # the centre, from the top left
    screen_uv = symbol("s.screen_uv", 2)  # 0 to 1, from the bottom left
    depth = symbol("s.depth")  # along the view axis
    pixel_size = symbol("s.pixel_size")  # the world length that a pixel spans, seen head-on
    time = symbol("s.time")
    view_normal = symbol("s.view_normal", 3)
    view_right = symbol("s.view_right", 3)  # the camera's axes
    view_up = symbol("s.view_up", 3)
    view_back = symbol("s.view_back", 3)


class Light(_Inputs):
    """`light`: one light, as seen from the point being shaded. No cosine is clamped."""

    __slots__ = ()
    _name = "light"

    direction = symbol("light.direction", 3)
    half = symbol("light.half", 3)
    n_dot_l = symbol("light.n_dot_l")
    n_dot_h = symbol("light.n_dot_h")
    v_dot_h = symbol("light.v_dot_h")
    r_dot_v = symbol("light.r_dot_v")
    n_cross_h_squared = symbol("light.n_cross_h_squared")  # 1 - n_dot_h², with all its digits
    color = symbol("light.color", 3)  # with falloff and shadow
    unshadowed_color = symbol("light.unshadowed_color", 3)
    shadow = symbol("light.shadow")  # 1 where lit


class AmbientLight:
    """`ambient`: the scene's ambient light, whatever its kind."""

    def __call__(self, normal: Any) -> Value:
        """The diffuse light on a surface that faces `normal`."""
        return node("ambient", (_unit("normal", normal),), 3)

    def reflection(self, direction: Any, roughness: Any = 0.0) -> Value:
        """The light from around `direction`, blurred as a surface of that roughness blurs it."""
        args = _unit("direction", direction), widen("roughness", roughness, 1)
        return node("reflection", args, 3)


S, LIGHT, AMBIENT = Surface(), Light(), AmbientLight()


def _unit(name: str, direction: Any) -> Value:
    value = widen(name, direction, 3)
    return value if value is S.normal or value.op == "normalize" else normalize(value)


_SINE = cross(S.normal, LIGHT.half)
_VIEW_AXES = S.view_right, S.view_up, S.view_back
DERIVED: dict[str, Value] = {
    "s.n_dot_v": dot(S.normal, S.to_eye),
    "s.view_normal": vec(*(dot(S.normal, axis) for axis in _VIEW_AXES)),
    "light.half": normalize(LIGHT.direction + S.to_eye),
    "light.n_dot_l": dot(S.normal, LIGHT.direction),
    "light.n_dot_h": dot(S.normal, LIGHT.half),
    "light.v_dot_h": dot(S.to_eye, LIGHT.half),
    "light.r_dot_v": 2 * LIGHT.n_dot_l * S.n_dot_v - dot(LIGHT.direction, S.to_eye),
    "light.n_cross_h_squared": dot(_SINE, _SINE),
    "light.color": LIGHT.unshadowed_color * LIGHT.shadow,
}


def bind(
    roots: Sequence[Value],
    meanings: Mapping[str, Value],
    *,
    where: str = "here",
    ambient: Callable[[Value], Value] | None = None,
) -> list[Value]:
    """`roots` with each symbol replaced by its meaning, and each use of `ambient` by its light."""

    def rule(value: Value) -> Value:
        if value.op in ("ambient", "reflection") and ambient:
            return ambient(value)
        if value.op != "symbol":
            return value
        if value.attr in meanings:
            return meanings[value.attr]
        if value.attr in DERIVED:
            return rewrite([DERIVED[value.attr]], rule)[0]
        raise ValueError(f"{value.attr} has no value {where}")

    return rewrite(roots, rule)
