"""What Unity keeps in a material: a shader, with values for its properties and its keywords."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from lightlab.base import arguments
from lightlab.scene.tessellation import Tessellation
from lightlab.shading.program import MATERIAL
from lightlab.shading.trace import Trace
from lightlab.unity.forward.inputs import Inputs
from lightlab.unity.forward.plan import Plan
from lightlab.unity.forward.running import Runner
from lightlab.unity.forward.tessellation import tessellation_of
from lightlab.unity.forward.worlds import PointWorld
from lightlab.unity.settings import Setting, checked_uniform


def settings_of(plan: Plan) -> dict[str, Setting]:
    """The properties of a shader and of those that it borrows passes from."""
    in_state = {
        item.text.strip()
        for step in plan.all_steps
        for items in step.commands.values()
        for item in items
        if item.kind == "reference"
    }
    return {name: Setting(source, name in in_state) for name, source in plan.properties.items()}


class UnityMaterial(NamedTuple):
    """`values` has every property, and then any other uniforms that have been set."""

    plan: Plan
    settings: Mapping[str, Setting]
    values: Mapping[str, Any]
    keywords: frozenset[str]

    def changed(self, changes: Mapping[str, Any]) -> UnityMaterial:
        """A copy with other values and, under the name "keywords", other keywords."""
        values, keywords = dict(self.values), self.keywords
        for name, value in changes.items():
            if name in self.settings and self.settings[name].kind in ("color", "vector"):
                values[name] = self.settings[name].four(name, value, values[name])
            elif name in self.settings:
                values[name] = self.settings[name].checked(name, value)
            elif name == "keywords":
                keywords = self._checked_keywords(value)
            else:
                self._check_uniform(name)
                values[name] = checked_uniform(name, value)
        return self._replace(values=values, keywords=keywords)

    def _checked_keywords(self, given: Any) -> frozenset[str]:
        words = given.split() if isinstance(given, str) else given
        if not isinstance(words, Iterable):
            raise TypeError(f"keywords must be a list of names, not {arguments.describe(given)}")
        words = list(words)
        known = sorted({word for step in self.plan.all_steps for word in step.variants.keywords})
        for word in words:
            if word not in known:
                raise ValueError(
                    f"{self.plan.document.name} has no keyword {arguments.describe(word)}; it has "
                    f"{', '.join(known) or 'none'}.{arguments.suggest(str(word), known)}"
                )
        return frozenset(words)

    def _check_uniform(self, name: str) -> None:
        known = {f"{key}_ST" for key, item in self.settings.items() if item.kind == "other"}
        if name not in known and name not in self.values:
            known |= {key for step in self.plan.all_steps for key in step.variants.uniforms()}
            if name not in known:
                own = [key for key in self.settings if key not in self.plan.borrowed]
                raise TypeError(
                    f"{self.plan.document.name} has no property {name!r}; it has "
                    f"{', '.join(own) or 'none'}.{arguments.suggest(name, [*own, *known])}"
                )

    def uniforms(self) -> Iterator[tuple[str, tuple[float, ...]]]:
        """The values that can change without a new program."""
        for name, value in self.values.items():
            if self.settings[name].is_uniform if name in self.settings else type(value) is tuple:
                yield name, value if isinstance(value, tuple) else (value,)

    def signature(self) -> Hashable:
        """Equal for materials that differ in their `uniforms` alone."""
        widths = {name: len(numbers) for name, numbers in self.uniforms()}
        forms = [(name, widths.get(name, value)) for name, value in self.values.items()]
        return self.plan, self.keywords, *forms

    def inputs(self, traced: Mapping[str, Any]) -> tuple[Inputs, set[str]]:
        """The program's inputs and the keywords that are on, given some values in traced form."""
        values = {**self.values, **traced}
        toggled = (setting.keyword(values[name]) for name, setting in self.settings.items())
        return Inputs(self.settings, values), {*self.keywords, *filter(None, toggled)}

    def tessellation(self) -> Tessellation | None:
        """How finely a surface shader asks for its triangles to be split."""
        for step in self.plan.steps:
            if step.surface and "tessellate" in step.surface.options:
                with Trace(MATERIAL):
                    return tessellation_of(step, Runner(PointWorld(False), *self.inputs({})))
        return None
