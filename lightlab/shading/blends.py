"""Models made of other models. Each class is the function, for one light, of such a model."""

import itertools
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from lightlab.base.arguments import brief
from lightlab.shading.functions import lerp, saturate
from lightlab.shading.graph import Value, lift, rewrite, walk
from lightlab.shading.inputs import AMBIENT, LIGHT, AmbientLight, Light, S, Surface
from lightlab.shading.parameters import Parameter, param
from lightlab.shading.parts import diffuse_ambient

if TYPE_CHECKING:
    from lightlab.shading.model import Model

Values = Mapping[str, Any]
_COUNT = re.compile(r"_\d+$")


class Blend:
    """Gathers its parts' parameters. A name that is taken gains a count: `gloss`, `gloss_2`."""

    def __init__(self, name: str, *parts: Model) -> None:
        self.name, self._models = name, parts
        self.declared: dict[str, Parameter] = {}
        self.values: dict[str, Any] = {}
        self._aliases = [
            {
                own: self._declare(own, item, part.parameters[own])
                for own, item in part.declared.items()
            }
            for part in parts
        ]

    def _declare(self, name: str, declared: Parameter, value: Any) -> str:
        counted = (f"{_COUNT.sub('', name)}_{count}" for count in itertools.count(2))
        alias = next(free for free in itertools.chain([name], counted) if free not in self.declared)
        self.declared[alias], self.values[alias] = declared, declared.checked(name, value)
        return alias

    def parts(self, values: Values) -> list[Model]:
        """The parts, each configured with its share of `values`."""
        return [
            part(**{own: values[alias] for own, alias in aliases.items()})
            for part, aliases in zip(self._models, self._aliases, strict=True)
        ]

    def __call__(self, s: Surface, light: Light, /, **values: Any) -> Value:
        return self._combined(self.parts(values), lambda part: part(s, light), values)

    def indirect(self, s: Surface, ambient: AmbientLight, /, **values: Any) -> Value:
        """The indirect light: the parts', combined as their direct light is."""
        return self._combined(self.parts(values), lambda part: part.ambient(s, ambient), values)

    def _combined(self, parts: list[Model], light: Callable[[Model], Value], values: Values) -> Any:
        raise NotImplementedError

    def formula(self, values: Values) -> str:
        """How a user would write it."""
        raise NotImplementedError


class Sum(Blend):
    """The sum of two models."""

    def __init__(self, a: Model, b: Model) -> None:
        super().__init__(f"{a.name}_plus_{b.name}", a, b)

    def _combined(self, parts: list[Model], light: Callable[[Model], Value], values: Values) -> Any:
        return light(parts[0]) + light(parts[1])

    def indirect(self, s: Surface, ambient: AmbientLight, /, **values: Any) -> Value:
        """The indirect light: the parts', of which a bare highlight has none."""
        a, b = self.parts(values)
        return _added_ambient(a, s, ambient) + _added_ambient(b, s, ambient)

    def formula(self, values: Values) -> str:
        """How a user would write it."""
        return " + ".join(map(repr, self.parts(values)))


class Scaled(Blend):
    """A model times a weight."""

    def __init__(self, part: Model, weight: Any) -> None:
        super().__init__(f"scaled_{part.name}", part)
        declared = param(1.0, 0, 2, color=True)
        if isinstance(number := declared.checked("weight", weight), int | float):
            declared = param(1.0, min(0, 2 * number), max(2, 2 * number))
        self._weight = self._declare("weight", declared, weight)

    def _combined(self, parts: list[Model], light: Callable[[Model], Value], values: Values) -> Any:
        return values[self._weight] * light(parts[0])

    def formula(self, values: Values) -> str:
        """How a user would write it."""
        (part,) = self.parts(values)
        inner = f"({part!r})" if isinstance(part.function, Sum) else repr(part)
        return f"{brief(values[self._weight])} * {inner}"


class Mix(Blend):
    """One model at t = 0, and another at t = 1."""

    def __init__(self, a: Model, b: Model, t: Any) -> None:
        super().__init__(f"{a.name}_mixed_with_{b.name}", a, b)
        self._t = self._declare("t", param(0.5, 0, 1), t)

    def _combined(self, parts: list[Model], light: Callable[[Model], Value], values: Values) -> Any:
        return lerp(light(parts[0]), light(parts[1]), values[self._t])

    def formula(self, values: Values) -> str:
        """How a user would write it."""
        a, b = self.parts(values)
        return f"mix({a!r}, {b!r}, {brief(values[self._t])})"


class Layer(Blend):
    """One model over another, which gets the light that the top one does not reflect."""

    def __init__(self, base: Model, top: Model) -> None:
        super().__init__(f"{base.name}_under_{top.name}", base, top)

    def __call__(self, s: Surface, light: Light, /, **values: Any) -> Value:
        base, top = self.parts(values)
        return base(s, light) * _unreflected(_added_ambient(top, s)) + top(s, light)

    def indirect(self, s: Surface, ambient: AmbientLight, /, **values: Any) -> Value:
        """The indirect light: the top's, and what it leaves of the base's."""
        base, top = self.parts(values)
        reflected = _added_ambient(top, s, ambient)
        return base.ambient(s, ambient) * _unreflected(reflected) + reflected

    def formula(self, values: Values) -> str:
        """How a user would write it."""
        return "layer({!r}, {!r})".format(*self.parts(values))


def _added_ambient(part: Model, s: Surface, ambient: AmbientLight = AMBIENT) -> Value:
    return lift(0) if _is_highlight(part) else part.ambient(s, ambient)


def _is_highlight(part: Model) -> bool:
    """Whether it ignores the albedo, and yet would light it with the default ambient."""
    if isinstance(part.function, Scaled | Mix):
        return all(map(_is_highlight, part.function.parts(part.parameters)))
    return part.indirect is diffuse_ambient and not any(
        value is S.albedo for value in walk([part(S, LIGHT)])
    )


def _unreflected(indirect: Value) -> Any:
    """1 less the albedo, which is the indirect light in white surroundings."""
    white = lift((1, 1, 1))
    (albedo,) = rewrite([indirect], lambda v: white if v.op in ("ambient", "reflection") else v)
    return saturate(1 - np.max(albedo))
