"""A loaded shader, as a material for objects and as a subject for the lab."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from lightlab.base.arguments import brief
from lightlab.rendering.passes import CustomShader, Pass
from lightlab.rendering.rig import Rig
from lightlab.shading.model import Model
from lightlab.shading.parameters import Parameter
from lightlab.shading.program import MATERIAL
from lightlab.shading.trace import uniform
from lightlab.unity.forward.passes import ForwardPasses
from lightlab.unity.forward.state import queue_number
from lightlab.unity.material import UnityMaterial
from lightlab.unity.response import Response
from lightlab.unity.tuning import tuned_text


class UnityShader(CustomShader):
    """What `ll.unity.load` gives. An `Object` takes it as its material.

    `shader(_Gloss=50)` is a copy with other properties. It takes what `load` takes.
    """

    material: UnityMaterial

    def __init__(self, material: UnityMaterial) -> None:
        self._store(material=material, tessellation=material.tessellation())

    @property
    def name(self) -> str:
        """The name on its first line."""
        return self.material.plan.document.name

    @property
    def keywords(self) -> frozenset[str]:
        """The keywords that were asked for by name. Toggles turn on others."""
        return self.material.keywords

    @cached_property
    def queue(self) -> int:
        """Its place in the drawing order."""
        return queue_number(self.material.plan.queue)

    @cached_property
    def declared(self) -> Mapping[str, Parameter]:
        """Each property's default and range."""
        plan, settings = self.material[:2]
        return MappingProxyType({name: settings[name] for name in plan.document.properties})

    @cached_property
    def parameters(self) -> Mapping[str, Any]:
        """Each property's value, as the Inspector shows it. A texture that is not set is None."""
        return MappingProxyType({name: self.material.values[name] for name in self.declared})

    @property
    def source(self) -> str:
        """Its text, with the present numbers and colours as the properties' defaults."""
        return tuned_text(self.material)

    @property
    def includes(self) -> dict[str, str]:
        """The text of each file that it includes, by the path that it would have beside it."""
        return dict(self.material.plan.project.beside)

    def __call__(self, /, **properties: Any) -> Self:
        """A copy with other properties, uniforms or `keywords`."""
        return self.replace(**properties)

    def replace(self, /, **changes: Any) -> Self:
        """The same as calling it."""
        return type(self)(self.material.changed(changes))

    def changes(self) -> dict[str, Any]:
        """The values that differ from the defaults in its text."""
        _, settings, values, keywords = self.material
        changed = {
            name: value
            for name, value in values.items()
            if name not in settings or value != settings[name].default
        }
        return changed | ({"keywords": sorted(keywords)} if keywords else {})

    def as_model(self) -> Model:
        """Its response to one directional light, with its properties as the parameters.

        Its colours are its own, so the model ignores `albedo`.
        """
        return self._model

    @cached_property
    def _model(self) -> Model:
        response = Response(self.material)
        model = Model(
            response.direct, indirect=response.indirect, name=self.name, declared=self.declared
        )(**self.parameters)
        model.trace()  # An unlit shader is refused now.
        return model

    @cached_property
    def signature(self) -> Hashable:
        """Equal for copies that differ in their numbers alone."""
        return self.material.signature()

    def numbers(self, gamma: bool) -> Sequence[float]:
        """The uniforms that sliders change."""
        return self._numbers

    @cached_property
    def _numbers(self) -> list[float]:
        return [number for _, numbers in self.material.uniforms() for number in numbers]

    def passes(self, rig: Rig) -> Sequence[Pass]:
        """What the camera sees, in order."""
        return self._forward(rig).visible()

    def casters(self, rig: Rig) -> Sequence[Pass]:
        """What is drawn into shadow maps."""
        return self._forward(rig).casters()

    def _forward(self, rig: Rig) -> ForwardPasses:
        traced, start = {}, 0
        for name, numbers in self.material.uniforms():
            traced[name] = tuple(uniform(MATERIAL, start + k) for k in range(len(numbers)))
            start += len(numbers)
        return ForwardPasses(self.material.plan, *self.material.inputs(traced), rig)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={brief(value)}" for name, value in self.changes().items())
        return f"{self.name}({shown})" if shown else self.name
