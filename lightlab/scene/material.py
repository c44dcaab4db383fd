"""Materials: a lighting model, and all that is put into it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from lightlab import models
from lightlab.base import arguments
from lightlab.base.color import color, rgb
from lightlab.base.frozen import Frozen
from lightlab.scene.render_state import OPAQUE, TRANSPARENT, RenderState
from lightlab.scene.tessellation import Tessellation
from lightlab.shading.graph import Value, lift, symbol, widen
from lightlab.shading.inputs import S
from lightlab.shading.model import Model
from lightlab.shading.parameters import Parameter, is_function
from lightlab.shading.program import MATERIAL
from lightlab.shading.texture import Texture
from lightlab.shading.trace import Trace

LIT = symbol("material.lit", 3)  # the colour that `final` is given


class Shader(Frozen):
    """What an `Object` is drawn with: a `Material`, or a loaded shader."""

    tessellation: Tessellation | None = None

    @property
    def queue(self) -> int:
        """Its place in the drawing order."""
        raise NotImplementedError

    @property
    def parameters(self) -> Mapping[str, Any]:
        """The values that calling it with keywords changes, and that sliders show."""
        raise NotImplementedError

    @property
    def declared(self) -> Mapping[str, Parameter]:
        """Each parameter's default and range."""
        raise NotImplementedError

    def __call__(self, **parameters: Any) -> Shader:
        """A copy with other parameters."""
        raise NotImplementedError

    def as_model(self) -> Model:
        """How it responds to light, for plots, checks and fits."""
        raise NotImplementedError


class Inputs(NamedTuple):
    """A material's inputs as graphs over `S`. `final` is over `LIT` too."""

    albedo: Value
    emission: Value
    alpha: Value
    normal_map: Value | None  # in tangent space
    normal: Value | None  # in world space
    clip: Value | None
    displace: Value | None  # a world offset
    final: Value | None


class Material(Shader):
    """A pixel is emission + Σ model(s, light) + indirect(s, ambient), then `final(s, rgb)`.

    Each input is a constant, a `Texture` or a function of `s`. `model=None` is unlit. `normal` is a
    tangent-space map, or a function that gives a world normal. `clip` discards where it is
    negative, or where a texture is under one half. `displace` is a world offset for each vertex; a
    scalar moves along the normal. `shading` is "pixel", "vertex" or "flat". An `alpha` other than 1
    blends, unless a `state` is given.
    """

    model: Model | None
    albedo: Any
    emission: Any
    alpha: Any
    normal: Any
    clip: Any
    displace: Any
    final: Callable[[Any, Any], Any] | None
    shading: str
    state: RenderState | None
    render_state: RenderState  # `state`, or the one that `alpha` calls for
    has_functions: bool  # so it must be traced again for each frame

    def __init__(
        self,
        model: Model | None = models.lambert,
        *,
        albedo: Any = 0.8,
        emission: Any = 0.0,
        alpha: Any = 1.0,
        normal: Any = None,
        clip: Any = None,
        displace: Any = None,
        final: Callable[[Any, Any], Any] | None = None,
        shading: str = "pixel",
        state: RenderState | None = None,
        tessellation: Tessellation | None = None,
    ) -> None:
        if model is not None and not isinstance(model, Model):
            hint = " Put @ll.model above the function." if is_function(model) else ""
            raise TypeError(
                f"model must be a lighting model or None, not {arguments.describe(model)}.{hint}"
            )
        if final is not None and not is_function(final):
            raise TypeError(f"final must be a function f(s, rgb), not {arguments.describe(final)}")
        if state is not None:
            arguments.instance("state", state, RenderState)
        if tessellation is not None:
            arguments.instance("tessellation", tessellation, Tessellation)
        inputs = {
            "albedo": _input("albedo", albedo, color),
            "emission": _input("emission", emission, color),
            "alpha": _input(
                "alpha", alpha, lambda name, value: arguments.number(name, value, 0, 1)
            ),
            "normal": None if normal is None else _input("normal", normal, arguments.direction),
            "clip": None if clip is None else _input("clip", clip, arguments.number),
            "displace": None if displace is None else _input("displace", displace, _offset),
        }
        self._store(
            model=model,
            final=final,
            shading=arguments.word("shading", shading, ("pixel", "vertex", "flat")),
            state=state,
            tessellation=tessellation,
            render_state=state or (OPAQUE if inputs["alpha"] == 1 else TRANSPARENT),
            has_functions=final is not None or any(map(is_function, inputs.values())),
            **inputs,
        )

    @property
    def queue(self) -> int:
        """Its place in the drawing order."""
        return self.render_state.queue

    @property
    def parameters(self) -> Mapping[str, Any]:
        """Its model's parameters."""
        return self.model.parameters if self.model else {}

    @property
    def declared(self) -> Mapping[str, Parameter]:
        """The default and range of each of its model's parameters."""
        return self.model.declared if self.model else {}

    def __call__(self, **parameters: Any) -> Material:
        """A copy whose model has other parameters."""
        return self.replace(model=self.as_model()(**parameters)) if parameters else self

    def with_state(self, **changes: Any) -> Material:
        """A copy with some of its `RenderState` changed: `material.with_state(cull="off")`."""
        return self.replace(state=self.render_state.replace(**changes))

    def as_model(self) -> Model:
        """Its model."""
        if self.model is None:
            raise ValueError("this material is unlit: it has no lighting model")
        return self.model

    def trace(self, gamma: bool = False) -> tuple[Inputs, Trace]:
        """Runs the inputs' functions now. Constants become uniforms."""
        with Trace(MATERIAL, gamma) as trace:
            albedo = _traced_color("albedo", self.albedo, trace)
            dark = self.emission == 0
            emission = lift((0, 0, 0)) if dark else _traced_color("emission", self.emission, trace)
            alpha = _traced_number("alpha", self.alpha, trace)
            normal_map = normal = clip = displace = final = None
            if isinstance(self.normal, Texture):
                normal_map = self.normal.sample(S.uv, is_color=False).rgb * 2 - 1
            elif isinstance(self.normal, tuple):
                normal_map = trace.uniform(self.normal, "normal")
            elif self.normal is not None:
                normal = widen("normal", self.normal(S), 3)
            if self.clip is not None:
                clip = _traced_clip(self.clip, trace)
            if self.displace is not None:
                displace = _traced_offset(self.displace, trace)
            if self.final is not None:
                final = widen("what final returns", self.final(S, LIT), 3)
        return Inputs(albedo, emission, alpha, normal_map, normal, clip, displace, final), trace

    def __repr__(self) -> str:
        changed = [
            f"{name}={arguments.describe(value)}"
            for name, value in self._arguments().items()
            if name != "model" and value != getattr(_PLAIN, name)
        ]
        return f"Material({', '.join([repr(self.model), *changed])})"


def _input(name: str, value: Any, constant: Callable[[str, Any], Any]) -> Any:
    if isinstance(value, Texture) or is_function(value):
        return value
    if getattr(value, "ndim", 0) > 1:
        raise TypeError(f"{name} is an image: wrap it as ll.Texture(image)")
    return constant(name, value)


def _offset(name: str, value: Any) -> Any:
    return (arguments.vector3 if arguments.is_sequence(value) else arguments.number)(name, value)


def _traced_color(name: str, value: Any, trace: Trace) -> Value:
    if isinstance(value, Texture):
        return widen(name, value.color(S.uv), 3)
    if callable(value):
        return widen(name, value(S), 3)
    return trace.uniform(rgb(value, trace.gamma), name)


def _traced_number(name: str, value: Any, trace: Trace) -> Value:
    if isinstance(value, Texture):
        return value.scalar(S.uv, default="a" if name == "alpha" and value.has_alpha else "r")
    return widen(name, value(S), 1) if callable(value) else trace.uniform((value,), name)


def _traced_clip(value: Any, trace: Trace) -> Value:
    if isinstance(value, Texture):  # no texel is negative, so a mask is cut at one half
        return value.scalar(S.uv, default="a" if value.has_alpha else "r") - 0.5
    result = lift(value(S)) if callable(value) else _traced_number("clip", value, trace)
    if result.boolean:
        raise TypeError(
            "clip discards where it is negative, which a comparison never is: "
            "write np.where(keep, 1, -1), or a difference such as s.position.y - 0.5"
        )
    return lift(np.min(result))


def _traced_offset(value: Any, trace: Trace) -> Value:
    if isinstance(value, tuple):
        return trace.uniform(value, "displace")
    offset = value(S) if is_function(value) else _traced_number("displace", value, trace)
    along_normal = offset is not None and lift(offset).width == 1
    return widen("displace", offset * S.normal if along_normal else offset, 3)


_PLAIN = Material()
