"""A material's values, as a program's uniforms."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lightlab.shading import arrays
from lightlab.shading.ambient import Ambient
from lightlab.shading.functions import normalize
from lightlab.shading.graph import Value, with_args
from lightlab.shading.program import FRAME, NO_BANKS
from lightlab.shading.ramp import Ramp
from lightlab.shading.stages import LOOKUPS
from lightlab.shading.texture import CubeMap, Texture
from lightlab.shading.trace import Trace, active
from lightlab.unity.forward import samplers
from lightlab.unity.forward.samplers import Parts
from lightlab.unity.forward.variables import roughness_of
from lightlab.unity.hlsl import types
from lightlab.unity.hlsl.arithmetic import pack, unpack
from lightlab.unity.hlsl.bounds import Bounds
from lightlab.unity.hlsl.conversions import change_kind
from lightlab.unity.hlsl.textures import Sampler
from lightlab.unity.hlsl.types import Data, Problem, Type
from lightlab.unity.settings import IMAGES, Setting

_RENDERED = ("_Camera", "_LastCamera", "_GrabTexture", "_ShadowMapTexture")
_UNSET = {"unity_GUIZTestMode": 4.0}  # LEqual, as for a canvas that stands in the world


class Inputs:
    """`values` are traced: graph values for numbers that can change, and the rest as given."""

    def __init__(self, settings: Mapping[str, Setting], values: Mapping[str, Any]) -> None:
        self.settings, self._values, self._trace = settings, values, active()
        self.bounds = Bounds(self.exact)
        self.undecoded: dict[Value, Callable[[], Value]] = {}
        self._samplers: dict[str, Sampler] = {}
        self._known: dict[Value, Sequence[float] | None] = {}

    def uniform(self, name: str, type: Type) -> Data | None:
        """A uniform's value. Numbers that it lacks are 0, and a vector may be cut short."""
        if isinstance(type, types.Opaque):
            is_state = type.name.startswith("Sampler")
            return Data(type, (self._state(name) if is_state else self._sampler(name),))
        if (parts := self.numbers(name)) is None:
            return None
        if len(parts) > max(type.size, 4):
            raise Problem(f"{name} is a {type}, but has been given {len(parts)} numbers")
        parts += (0.0,) * (type.size - len(parts))
        return Data(
            type,
            tuple(map(change_kind, parts, ["float"] * len(parts), types.kinds(type), strict=False)),
        )

    def numbers(self, name: str) -> Parts | None:
        """The numbers of a property, or those that go with a texture."""
        value = self._values.get(name)
        if value is not None and not isinstance(value, IMAGES):
            setting = self.settings.get(name)
            return setting.parts(value, self._trace.gamma) if setting else value
        image, _, suffix = name.rpartition("_")
        if suffix == "ST" and (image in self.settings or image in self._values):
            texture = self._values.get(image)
            if isinstance(texture, Texture):
                return (*texture.tiling, *texture.offset)
            return 1.0, 1.0, 0.0, 0.0
        if suffix == "TexelSize":
            width, height = self._sampler(image).size
            return 1 / width, 1 / height, float(width), float(height)
        return (1.0, 1.0, 0.0, 0.0) if suffix == "HDR" and image in self.settings else None

    def number(self, name: str) -> float:
        """What `[name]` stands for in a render-state command."""
        first = (self.numbers(name) or [_UNSET.get(name, 0.0)])[0]
        return (self.exact(first) or 0.0) if type(first) is Value else first

    def _state(self, name: str) -> Sampler:
        image = name.removeprefix("sampler")
        if image in self.settings or image in self._values or image in self._samplers:
            return self._sampler(image)
        return samplers.State(name)

    def _sampler(self, name: str) -> Sampler:
        if name not in self._samplers:
            self._samplers[name] = self._new_sampler(name)
        return self._samplers[name]

    def _new_sampler(self, name: str) -> Sampler:
        image = self._values.get(name)
        source = self.settings[name].source if name in self.settings else None
        default = str(source.default) if source else ""
        if isinstance(image, Ramp):
            return samplers.ramp_sampler(image)
        if isinstance(image, Ambient):

            def texel(at: Sequence[Any], level: Any) -> Parts:
                if len(at) != 3:
                    raise Problem(f"{name} is an environment, so it needs three coordinates")
                direction = normalize(pack(samplers.mirror(at)))
                return (*unpack(image.glossy(direction, roughness_of(level))), 1.0)

            return samplers.Formula(texel)
        if isinstance(image, Texture | CubeMap):
            is_normal_map = default == "bump" or (source and "normal" in source.attributes)
            return samplers.Image(image, not is_normal_map, self.bounds, self.undecoded)
        if image is not None:
            raise Problem(f"{name} is a texture here, but has been given numbers")
        if name.startswith(_RENDERED) and not source:
            raise Problem(f"{name} is not supported: a shader cannot read what a camera has drawn")
        return samplers.default_sampler(default, self._trace.gamma)

    def exact(self, value: Value) -> float | None:
        """What `value` comes to, if it depends on properties alone.

        Each operation is run once and remembered, since a loop asks about a growing chain.
        """
        pending = [value]
        while pending:
            top = pending.pop()
            if top.varies:
                self._known[top] = None
            elif top not in self._known:
                if missing := [arg for arg in top.args if arg not in self._known]:
                    pending += [top, *missing]
                else:
                    self._known[top] = self._computed(top)
        numbers = self._known[value]
        return numbers[0] if numbers else None

    def _computed(self, value: Value) -> Sequence[float] | None:
        if value.op == "const":
            return value.attr
        if value.op == "uniform":
            bank, start = value.attr
            if bank != self._trace.index:
                return None
            self._trace.specialized = True
            return self._trace.numbers[start : start + value.width]
        given = [self._known[arg] for arg in value.args]
        if value.op in LOOKUPS or value.op in ("sh9", "ambient", "reflection") or None in given:
            return None
        scratch = Trace(FRAME)
        root = with_args(value, [scratch.uniform(numbers or ()) for numbers in given])
        return arrays.evaluate([root], {}, (scratch.bank(), *NO_BANKS[1:]), "float32").tolist()
