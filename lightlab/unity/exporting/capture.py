"""Traces a model or a material into graphs that refer to no bank."""

from collections.abc import Mapping
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from lightlab.base.arguments import describe
from lightlab.scene.material import Material
from lightlab.shading import arrays
from lightlab.shading.graph import Value, lift, node, rewrite, symbol, walk, with_args
from lightlab.shading.inputs import AMBIENT, DERIVED, LIGHT, S
from lightlab.shading.model import Model
from lightlab.shading.parameters import Parameter
from lightlab.shading.program import MODEL, OBJECT
from lightlab.shading.ramp import Ramp
from lightlab.shading.sh9 import polynomials
from lightlab.shading.texture import CubeMap, Texture
from lightlab.shading.trace import Trace
from lightlab.unity.exporting.graphs import OBJECT_ROWS, Graphs, Knob, Picture
from lightlab.unity.exporting.variables import Variables

_INPUTS = {
    "albedo": Parameter(0.8, color=True),
    "emission": Parameter(0.0, color=True),
    "alpha": Parameter(1.0, 0, 1),
    "normal": Parameter((0.0, 0.0, -1.0)),
    "clip": Parameter(0.0),
    "displace": Parameter(0.0),
}
# Cosines and the like become local variables. The light's colour stays an input.
_LOCALS = {name: name.partition(".")[2] for name in DERIVED if name != "light.color"}
_LOCALS["light.half"] = "halfway"


class Captured(NamedTuple):
    """The roles are "direct", "indirect", and the fields of a material's `Inputs`."""

    graphs: Graphs
    summary: str  # the model, and which of its parameters cannot be changed any more


class _ModelTrace(Trace):
    """Notes the uniforms that Python itself reads: the graph holds for their values only."""

    def __init__(self, gamma: bool) -> None:
        super().__init__(MODEL, gamma)
        self.read: set[int] = set()

    def number(self, value: Value) -> float:
        self.read.update(part.serial for part in walk([value]))
        return super().number(value)


def capture(material: Material, gamma: bool) -> Captured:
    """Runs the material's functions and its model's now."""
    model, model_trace = material.model, _ModelTrace(gamma)
    given: dict[str, Value] = {}
    with Variables() as variables:
        inputs, material_trace = material.trace(gamma)
        roots = {role: root for role, root in inputs._asdict().items() if root is not None}
        if model:
            with model_trace:
                for name, value in model.parameters.items():
                    declared = model.declared[name]
                    traced = declared.traced(name, _for_picker(declared, value), model_trace)
                    given |= {name: traced} if isinstance(traced, Value) else {}
                roots["direct"] = model(S, LIGHT, **given)
                roots["indirect"] = model.ambient(S, AMBIENT, **given)

    owners = {name: getattr(material, name) for name in _INPUTS} | dict(material.parameters)
    loose = _Loosener({trace.index: trace for trace in (material_trace, model_trace)})
    for value in walk(roots.values()):
        is_own = value.op == "uniform" and value.attr[0] == material_trace.index
        if is_own and (label := material_trace.names.get(value.attr[1])):
            plain = _INPUTS["albedo" if label.endswith("color") else "normal"]  # an effect's
            is_input = label in _INPUTS and not callable(getattr(material, label))
            loose.keep(value, label, _INPUTS[label] if is_input else plain)
    fixed: dict[str, Any] = {}
    for name, setting in material.parameters.items():
        declared = material.declared[name]
        if name not in given:
            fixed |= {name: setting} if isinstance(setting, bool | str) else {}
        elif given[name].op == "uniform" and given[name].serial in model_trace.read:
            fixed[name] = setting
        elif given[name].op == "uniform":
            loose.keep(given[name], name, declared)

    used = {value.serial for value in walk(roots.values())}
    names = [(value, name) for name, value in given.items()] + variables.names()
    derived = [(symbol(key, DERIVED[key].width), name) for key, name in _LOCALS.items()]
    derived.append((DERIVED["light.n_cross_h_squared"].args[0], "n_cross_h"))
    graphs = Graphs(roots, derived + [item for item in names if item[0].serial in used])
    graphs = graphs.rewritten(loose.rule)
    for picture in graphs.attributes("texture", "ramp"):
        picture.name = _owner(picture, owners) or variables.name_of(picture.source) or picture.name
    return Captured(_sharing_alpha(graphs), _summary(model, fixed))


def _for_picker(declared: Parameter, value: Any) -> Any:
    """A grey that may be any colour up to white is exported as a colour."""
    is_grey = declared.color and isinstance(value, int | float) and (declared.high or 1) <= 1
    return (value,) * 3 if is_grey else value


def _summary(model: Model | None, fixed: Mapping[str, Any]) -> str:
    if model is None:
        return "Unlit."
    about = (model.__doc__ or "").strip().partition("\n\n")[0][:400]
    settings = ", ".join(f"{name}={describe(value)}" for name, value in fixed.items())
    summary = f"{model.name}: {about}" if about else f"{model.name}."
    return f"{summary} Built with {settings}." if settings else summary


def _owner(picture: Picture, owners: Mapping[str, Any]) -> str | None:
    """The input or the parameter that holds the picture."""
    holders = [name for name, value in owners.items() if value is picture.source]
    colors = [name for name in holders if name in ("albedo", "emission")]
    others = [name for name in holders if name not in colors]
    return next(iter(colors + others if picture.is_srgb else others + colors), None)


class _Loosener:
    """Turns uniforms into knobs or constants, tables into pictures, and cosines into formulas."""

    def __init__(self, traces: Mapping[int, Trace]) -> None:
        self._traces = traces
        self._pictures: dict[tuple[int, int], Picture] = {}
        self._knobs: dict[int, Knob] = {}
        self._alike: dict[tuple[Any, ...], Knob] = {}

    def keep(self, uniform: Value, name: str, declared: Parameter) -> None:
        """A setting that is read twice is still one knob."""
        knob = Knob(name, self._numbers(uniform), declared)
        key = uniform.attr[0], name, knob.numbers
        self._knobs[uniform.serial] = self._alike.setdefault(key, knob)

    def _numbers(self, uniform: Value) -> tuple[float, ...]:
        bank, start = uniform.attr
        return tuple(map(float, self._traces[bank].numbers[start : start + uniform.width]))

    def rule(self, value: Value) -> Value:
        if value.op == "symbol" and value.attr in _LOCALS:
            return rewrite([DERIVED[value.attr]], self.rule)[0]
        if value.op == "uniform" and value.attr[0] == OBJECT:
            return symbol(OBJECT_ROWS[value.attr[1] // 4], 4)
        if value.op == "uniform":
            knob = self._knobs.get(value.serial)
            return node("knob", (), value.width, knob) if knob else lift(self._numbers(value))
        if value.op == "sh9":
            return self._polynomial(value)
        if value.op in ("texture", "ramp"):
            if value.attr not in self._pictures:
                self._pictures[value.attr] = self._picture(value)
            picture = self._pictures[value.attr]
            has_levels = isinstance(picture.source, Ramp) or picture.source.filter == "trilinear"
            return node(value.op, value.args[: 1 + has_levels], value.width, picture)
        if value.op == "fetch":
            raise self._refusal(value)
        return value

    def _source(self, lookup: Value) -> Any:
        return self._traces[lookup.attr[0]].sources[lookup.attr[1]]

    def _picture(self, lookup: Value) -> Picture:
        match self._source(lookup):
            case Ramp() as ramp:
                return Picture("ramp", ramp, True)
            case (Texture() | CubeMap() as image, decoded):
                gamma = self._traces[lookup.attr[0]].gamma
                return Picture("map", image, decoded or (gamma and image.is_srgb()))
        raise self._refusal(lookup)

    def _refusal(self, lookup: Value) -> ValueError:
        return ValueError(
            f"cannot export a lookup in a {type(self._source(lookup)).__name__}: a shader gets "
            "ramps, textures and cube maps only. For measured data, ll.fit finds the nearest "
            "analytic model. For an Environment, call `ambient` in the model's indirect function."
        )

    def _polynomial(self, lookup: Value) -> Value:
        """Spherical harmonics written out. Their nine weights follow from their values."""
        places = np.random.default_rng(0).normal(size=(18, 3))
        probe = with_args(lookup, [symbol("direction", 3)])
        values = arrays.evaluate(
            [probe], {"direction": places}, self._traces[lookup.attr[0]].banks()
        )
        weights = np.linalg.lstsq(np.transpose(polynomials(*places.T)), values)[0].round(9)
        pairs = list(zip(weights, polynomials(*lookup.args[0]), strict=True))[1:]
        parts = (lift(weight) * polynomial for weight, polynomial in pairs if weight.any())
        return reduce(Value.__add__, parts, lift(weights[0]))


def _sharing_alpha(graphs: Graphs) -> Graphs:
    """Alpha is never decoded, so an image that is a colour and a mask needs only one file."""
    colors = {id(p.source): p for p in graphs.attributes("texture") if p.is_srgb}

    def rule(value: Value) -> Value:
        if value.op == "swizzle" and value.attr == (3,) and value.args[0].op == "texture":
            texel = value.args[0]
            return node("texture", texel.args, 4, colors.get(id(texel.attr.source), texel.attr)).a
        return value

    return graphs.rewritten(rule)
