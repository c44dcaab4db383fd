"""Traces each shader once a frame, and finds or compiles its passes."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from lightlab.rendering.materials import MaterialPasses
from lightlab.rendering.passes import Compiled, CustomShader, Pass, Variant
from lightlab.rendering.rig import Layout, Rig
from lightlab.scene.material import Inputs, Material, Shader
from lightlab.shading.cache import Cache
from lightlab.shading.graph import Value
from lightlab.shading.model import Model, Traced
from lightlab.shading.program import MATERIAL, NO_BANK, Bank
from lightlab.shading.trace import Trace, pack


class Passes:
    """A shader's passes for one kind of object, each compiled when it is first drawn."""

    def __init__(
        self, visible: Sequence[Pass], casters: Sequence[Pass], variant: Variant, keeps: Any
    ) -> None:
        self._sources, self._variant = (visible, casters), variant
        self.keeps = keeps  # the graphs whose serials are its key, or a custom shader's trace

    @cached_property
    def visible(self) -> list[Compiled]:
        """What the camera sees."""
        return [Compiled(source, self._variant) for source in self._sources[0]]

    @cached_property
    def casters(self) -> list[Compiled]:
        """What is drawn into shadow maps."""
        return [Compiled(source, self._variant) for source in self._sources[1]]


class Bound(NamedTuple):
    """Passes, and the data that they read in this frame."""

    passes: Passes
    material_bank: Bank
    model_bank: Bank


class _TracedMaterial(NamedTuple):
    inputs: Inputs
    key: Hashable
    bank: Bank


_passes = Cache[Passes](512)
# A custom shader's passes hold its textures, so few may outlive it. Each shader keeps its own too.
_textured_passes = Cache[Passes](16)


class Shaders:
    """The shaders of one frame."""

    def __init__(
        self, layout: Layout, surroundings: Sequence[Value], brightest: int | None
    ) -> None:
        self._layout, self._surroundings, self._brightest = layout, surroundings, brightest
        self._bound: dict[tuple[int, Variant], Bound] = {}
        self._models: dict[int, tuple[Traced, Bank]] = {}
        self._by_signature: dict[Hashable, Traced] = {}
        self._materials: dict[int, _TracedMaterial] = {}
        self._kinds: dict[Hashable, tuple[Passes, Bank]] = {}
        self._found: dict[Hashable, Passes] = {}

    def rig(self, variant: Variant, brightest: int | None = None) -> Rig:
        """The frame, as graphs for one kind of object."""
        receives, off_center = variant.receives_shadows, variant.off_center
        return Rig(self._layout, self._surroundings, receives, brightest, off_center)

    def bind(self, shader: Shader, variant: Variant) -> Bound:
        """The passes and the data with which to draw one kind of object."""
        key = id(shader), variant
        bound = self._bound.get(key)
        if bound is None:
            if isinstance(shader, Material):
                bound = self._bound[key] = self._material(shader, variant)
            elif isinstance(shader, CustomShader):
                bound = self._bound[key] = self._custom(shader, variant)
            else:
                raise TypeError(f"a {type(shader).__name__} cannot be drawn")
        return bound

    def _material(self, material: Material, variant: Variant) -> Bound:
        traced = self._traced(material)
        kind = traced.key, variant, id(material.model)  # thousands of objects may be of one
        found = self._kinds.get(kind)
        if found is None:
            found = self._kinds[kind] = self._material_passes(material, traced, variant)
        return Bound(found[0], traced.bank, found[1])

    def _material_passes(
        self, material: Material, traced: _TracedMaterial, variant: Variant
    ) -> tuple[Passes, Bank]:
        """The passes, and the model's bank."""
        model, model_bank = self._model(material.model) if material.model else (None, NO_BANK)
        key = traced.key, variant, model and (model.direct.serial, model.indirect.serial)
        passes = self._found.get(key) or _passes.get((self._layout, key))
        if passes is None:
            rig = self.rig(variant)
            lowered = MaterialPasses(material, traced.inputs, model, rig)
            casters = lowered.casters() if rig.has_shadows else []
            keeps = traced.inputs, model and model[:2], self._surroundings
            passes = _passes.add(
                (self._layout, key), Passes(lowered.passes(), casters, variant, keeps)
            )
        self._found[key] = passes
        return passes, model_bank

    def _traced(self, material: Material) -> _TracedMaterial:
        gamma = self._layout.gamma
        # A material without functions has no globals to look at again, so it keeps its trace.
        store: Any = self._materials if material.has_functions else material.__dict__
        name = id(material) if material.has_functions else ("_linear", "_gamma")[gamma]
        traced = store.get(name)
        if traced is None:
            inputs, trace = material.trace(gamma)
            serials = [-1 if value is None else value.serial for value in inputs]
            key = material.shading, material.render_state.key, *serials
            traced = store[name] = _TracedMaterial(inputs, key, trace.bank())
        return traced

    def _model(self, model: Model) -> tuple[Traced, Bank]:
        found = self._models.get(id(model))
        if found is None:
            gamma = self._layout.gamma
            if self._models and (traced := self._by_signature.get(model.signature)):
                found = traced, (pack(model.numbers(gamma)), ())
            else:
                traced = model.trace(gamma)
                found = traced, traced.trace.bank()
                if self._models and _depends_on_numbers_alone(traced.trace, model.numbers(gamma)):
                    self._by_signature[model.signature] = traced
            self._models[id(model)] = found
        return found

    def _custom(self, shader: CustomShader, variant: Variant) -> Bound:
        numbers = list(shader.numbers(self._layout.gamma))
        own = shader.__dict__.get("_drawn") or shader.__dict__.setdefault("_drawn", Cache(16))
        use = self._layout, self._brightest, variant
        passes = own.get(use) or own.add(use, self._custom_passes(shader, variant, numbers))
        trace = passes.keeps[0]
        bank = pack(numbers + trace.numbers[len(numbers) :]), tuple(trace.tables)
        return Bound(passes, bank, NO_BANK)

    def _custom_passes(
        self, shader: CustomShader, variant: Variant, numbers: list[float]
    ) -> Passes:
        key = self._layout, self._brightest, shader.signature, variant
        for cache in (_passes, _textured_passes):
            if passes := cache.get(key) or cache.get((key, *numbers)):
                return passes
        rig = self.rig(variant, self._brightest)
        with Trace(MATERIAL, rig.gamma) as trace:
            trace.numbers += numbers
            visible = shader.passes(rig)
            casters = shader.casters(rig) if rig.has_shadows else []
        passes = Passes(visible, casters, variant, (trace, self._surroundings))
        cache = _textured_passes if trace.tables else _passes
        return cache.add((key, *numbers) if trace.specialized else key, passes)


def _depends_on_numbers_alone(trace: Trace, numbers: list[float]) -> bool:
    """Then copies of a model that differ in their parameters' numbers can share the trace."""
    return not (trace.specialized or trace.tables) and len(trace.numbers) == len(numbers)
