"""Lighting models: a function for each light, another for ambient light, and their parameters."""

import pickle
import sys
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, NamedTuple, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base.arguments import brief, positive, suggest
from lightlab.base.frozen import Frozen, by_value
from lightlab.shading import response
from lightlab.shading.blends import Blend, Scaled, Sum
from lightlab.shading.graph import Value, widen
from lightlab.shading.inputs import AMBIENT, LIGHT, AmbientLight, Light, S, Surface
from lightlab.shading.parameters import Parameter
from lightlab.shading.parts import Function, Part, diffuse_ambient, read_part
from lightlab.shading.program import MODEL
from lightlab.shading.trace import Trace, active


class Traced(NamedTuple):
    """A model's two colours as graphs over `S`, `LIGHT` and `AMBIENT`, and the data they read."""

    direct: Value
    indirect: Value
    trace: Trace


class Model(Frozen):
    """A lighting model, as `@ll.model` makes it.

    `model(gloss=50)` is a configured copy. Inside another model, `model(s, light)` is the colour
    that it adds for that light, and `model.ambient(s, ambient)` its indirect light. `a + b`
    and `weight * a` are models too.
    """

    name: str
    function: Function
    indirect: Function
    declared: Mapping[str, Parameter]
    parameters: Mapping[str, Any]
    _parts: tuple[Part, Part]

    def __init__(
        self,
        function: Function,
        *,
        indirect: Function | None = None,
        name: str | None = None,
        declared: Mapping[str, Parameter] | None = None,
    ) -> None:
        """`declared` adds parameters for a function that takes `**parameters`."""
        found = dict(declared or {})
        parts = (
            read_part(function, "light", found),
            read_part(indirect or diffuse_ambient, "ambient", found),
        )
        for part in parts:
            if missing := [taken for taken in part.takes if taken not in found]:
                raise TypeError(f"the parameter {missing[0]} needs a default: {missing[0]}=...")
        name = name or getattr(function, "__name__", "model")
        self._store(
            name="model" if name == "<lambda>" else name,
            function=function,
            indirect=parts[1].function,
            declared=MappingProxyType(found),
            parameters=MappingProxyType({name: item.default for name, item in found.items()}),
            _parts=parts,
            __doc__=function.__doc__,
        )

    @overload
    def __call__(self, /, **parameters: Any) -> Self: ...
    @overload
    def __call__(self, s: Surface, light: Light, /, **parameters: Any) -> Value: ...
    def __call__(self, /, *inputs: Any, **parameters: Any) -> Any:
        if not inputs:
            return self._configured(parameters)
        if len(inputs) != 2 or not isinstance(inputs[0], Surface):
            raise TypeError(
                f"set parameters by keyword ({', '.join(self.declared) or 'this model has none'}), "
                f"or call {self.name}.evaluate(normal, to_light, to_eye) for numbers"
            )
        return self._configured(parameters)._run(0, {})

    def ambient(self, s: Surface, ambient: AmbientLight, /, **parameters: Any) -> Value:
        """Inside another model's `indirect`: this model's indirect light."""
        return self._configured(parameters)._run(1, {})

    def _configured(self, changes: Mapping[str, Any]) -> Self:
        if not changes:
            return self
        values = dict(self.parameters)
        for name, value in changes.items():
            if name not in values:
                takes = f"it takes {', '.join(values)}" if values else "it takes none"
                raise TypeError(
                    f"{self.name} has no parameter {name!r}; {takes}.{suggest(name, values)}"
                )
            values[name] = self.declared[name].checked(name, value)
        copy = object.__new__(type(self))
        copy._store(**self.__dict__ | {"parameters": MappingProxyType(values)})
        copy.__dict__.pop("signature", None)
        return copy

    def replace(self, **changes: Any) -> Self:
        """A copy with other parameters, or another `name`, `function` or `indirect`."""
        own = {
            key: changes.pop(key) for key in self._fields if key in changes.keys() - self.declared
        }
        base = super().replace(**own) if own else self
        kept = {name: value for name, value in self.parameters.items() if name in base.declared}
        return base._configured(kept | changes)

    def __add__(self, other: Model) -> Model:
        return blended(Sum(self, other)) if isinstance(other, Model) else NotImplemented

    def __radd__(self, zero: int) -> Model:
        """For the built-in `sum`, which starts from 0."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __mul__(self, weight: Any) -> Model:
        return NotImplemented if isinstance(weight, Model) else blended(Scaled(self, weight))

    __rmul__ = __mul__
    __array_ufunc__ = None  # so that NumPy leaves `array * model` to `__rmul__`

    def __truediv__(self, divisor: float) -> Model:
        return self * (1 / positive("a model's divisor", divisor))

    def _run(self, which: int, given: dict[str, Any]) -> Value:
        function, takes = self._parts[which]
        trace = active()
        for name in takes:
            if name not in given:
                given[name] = self.declared[name].traced(name, self.parameters[name], trace)
        result = function(S, AMBIENT if which else LIGHT, **{name: given[name] for name in takes})
        return widen(f"the {('direct', 'indirect')[which]} light of {self.name}", result, 3)

    def trace(self, gamma: bool = False) -> Traced:
        """Runs both functions now, so they see the present values of their globals."""
        with Trace(MODEL, gamma) as trace:
            given = {
                name: self.declared[name].traced(name, value, trace)
                for name, value in self.parameters.items()
            }
            return Traced(self._run(0, given), self._run(1, given), trace)

    def numbers(self, gamma: bool = False) -> list[float]:
        """The numeric parameters, in the order in which `trace` lays them out."""
        found = (
            self.declared[name].numbers(value, gamma) for name, value in self.parameters.items()
        )
        return [number for numbers in found if numbers for number in numbers]

    @cached_property
    def signature(self) -> Hashable:
        """Equal for configured copies that differ in their numbers alone, while both exist."""
        forms = [
            -len(numbers) if (numbers := self.declared[name].numbers(value)) else id(value)
            for name, value in self.parameters.items()
        ]
        return id(self._parts), *forms

    def evaluate(
        self,
        normal: ArrayLike,
        to_light: ArrayLike,
        to_eye: ArrayLike,
        *,
        albedo: Any = 1.0,
        tangent: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        position: ArrayLike | None = None,
    ) -> NDArray[Any]:
        """The direct light under a unit white light, `(..., 3)`. The arrays broadcast.

        The result is float32 if the directions are, and float64 otherwise.
        """
        direct, _, trace = self.trace()
        return response.evaluate(
            direct, trace, normal, to_light, to_eye, albedo, tangent, uv, position
        )

    def brdf(
        self,
        normal: ArrayLike,
        to_light: ArrayLike,
        to_eye: ArrayLike,
        *,
        albedo: Any = 1.0,
        tangent: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        position: ArrayLike | None = None,
    ) -> NDArray[Any]:
        """`evaluate` over π·N·L, and 0 where the light is not above the surface."""
        direct, _, trace = self.trace()
        brdf = np.where(LIGHT.n_dot_l <= 0, 0, direct / (np.pi * LIGHT.n_dot_l))
        return response.evaluate(
            widen("brdf", brdf, 3), trace, normal, to_light, to_eye, albedo, tangent, uv, position
        )

    def changes(self) -> dict[str, Any]:
        """The parameters that differ from their defaults."""
        return {
            name: value
            for name, value in self.parameters.items()
            if value is not (default := self.declared[name].default)
            and not (
                isinstance(value, float | int | tuple | str) and np.array_equal(value, default)
            )
        }

    def __repr__(self) -> str:
        if isinstance(self.function, Blend) and self.name == self.function.name:
            return self.function.formula(self.parameters)
        changes = ", ".join(f"{name}={brief(value)}" for name, value in self.changes().items())
        return f"{self.name}({changes})" if changes else self.name

    def __reduce__(self) -> tuple[Any, ...]:
        home = getattr(self.function, "__module__", None) or ""
        original = getattr(sys.modules.get(home), self.name, None)
        if home.startswith("lightlab.") and getattr(original, "_parts", None) is self._parts:
            return _from_catalogue, (home, self.name, by_value(self.changes()))
        from lightlab.base import pickling

        arguments = self._arguments() | {"declared": dict(self.declared)}
        return _from_functions, (pickling.dumps((arguments, self.changes())),)


def blended(blend: Blend) -> Model:
    """A combination of models, as a model."""
    made = Model(blend, indirect=blend.indirect, name=blend.name, declared=blend.declared)
    return made(**blend.values)


def _from_catalogue(home: str, name: str, changes: dict[str, Any]) -> Model:
    return getattr(__import__(home, fromlist=[name]), name)(**changes)


def _from_functions(data: bytes) -> Model:
    arguments, changes = pickle.loads(data)
    return Model(**arguments)(**changes)


@overload
def model(function: Function, /, *, indirect: Function | None = None) -> Model: ...
@overload
def model(*, indirect: Function | None = None) -> Callable[[Function], Model]: ...
def model(function: Function | None = None, /, *, indirect: Function | None = None) -> Any:
    """Makes a lighting model of `f(s, light, *, parameters...)`, the colour that one light adds.

    `indirect`, a function `g(s, ambient, *, parameters...)`, gives what is added once per pixel.
    The two share parameters by name, and a shared one needs its default only in `f`.
    """
    return (
        partial(Model, indirect=indirect)
        if function is None
        else Model(function, indirect=indirect)
    )
