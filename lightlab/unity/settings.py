"""A shader's properties as parameters, which take what Unity's Inspector takes."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from lightlab.base import arguments
from lightlab.base.color import color, decode_srgb, rgb
from lightlab.shading.ambient import Ambient
from lightlab.shading.functions import vec
from lightlab.shading.graph import Value
from lightlab.shading.parameters import Parameter
from lightlab.shading.ramp import Ramp
from lightlab.shading.texture import CubeMap, Texture
from lightlab.shading.trace import Trace
from lightlab.unity.forward.state import ENUMS
from lightlab.unity.hlsl.arithmetic import pack, unpack
from lightlab.unity.importers import imported
from lightlab.unity.shaderlab.document import TEXTURE_KINDS, Property

IMAGES = Texture, Ramp, CubeMap, Ambient


class Setting(Parameter):
    """One property. If it `sets_state`, as in `Cull [_Cull]`, it cannot be a uniform."""

    source: Property
    sets_state: bool

    def __init__(
        self,
        source: Property,
        sets_state: bool = False,
        *,
        low: float | None = None,
        high: float | None = None,
        log: bool = False,
    ) -> None:
        """`low` and `high` stand in for the property's own range."""
        attributes, named = source.attributes, _enum(source)
        limits = sorted(source.limits or named.values())
        if low is None and limits and limits[0] < limits[-1]:
            low, high = float(limits[0]), float(limits[-1])
            log = "powerslider" in attributes and low > 0
        kind, choices = source.kind, None
        if kind in TEXTURE_KINDS:
            kind = "other"
        elif kind not in ("color", "vector"):
            kind = "number"
            if words := attributes.get("keywordenum"):
                kind, choices = "choice", tuple(word.lower() for word in words)
            elif {"toggle", "toggleoff", "toggleui"} & attributes.keys():
                kind = "flag"
        self._store(
            source=source,
            sets_state=sets_state,
            kind=kind,
            low=low,
            high=high,
            log=log,
            color=kind == "color",
            choices=choices,
            _named=named,
        )
        default: Any = None if kind == "other" else source.default
        if choices:
            default = choices[int(default)] if 0 <= default < len(choices) else choices[0]
        self._store(default=self.checked(source.name, bool(default) if kind == "flag" else default))

    def __hash__(self) -> int:
        return hash(self.source.name)

    def __repr__(self) -> str:
        span = "" if self.low is None else f", {self.low:g}, {self.high:g}"
        return f"param({self.default!r}{span})"

    def checked(self, name: str, value: Any) -> Any:
        """`value` in its stored form. As with a script's SetFloat, a range is not enforced."""
        if isinstance(value, Value):
            return value
        if self.kind == "other":
            return None if value is None else checked_image(name, value, self.source.kind)
        if self.kind in ("color", "vector"):
            return self.four(name, value, self.source.default)
        if self.choices:
            if isinstance(value, str):
                return arguments.word(name, value, self.choices)
            return self.choices[round(arguments.number(name, value, 0, len(self.choices) - 1))]
        named: dict[str, float] = self.__dict__["_named"]
        if named and isinstance(value, str):
            value = named[arguments.word(name, value, named)]
        number = arguments.number(name, value)
        if self.kind == "flag":
            return number != 0
        is_whole = named or self.source.kind == "integer" or "intrange" in self.source.attributes
        return int(number) if is_whole and number.is_integer() else number

    def four(self, name: str, value: Any, old: Any) -> tuple[float, ...]:
        """A colour or a vector. What it leaves out, such as alpha, stays as it is in `old`."""
        if self.color and isinstance(value, str):
            from PIL import ImageColor

            value = [x / 255 for x in ImageColor.getrgb(str(color(name, value)).strip())]
        elif self.color and np.isscalar(value):
            value = rgb(arguments.number(name, value))
        count = len(value) if isinstance(value, tuple | list) else np.size(value)
        given = arguments.numbers(name, value, count if 2 + self.color <= count < 4 else 4)
        return (*given, *old[len(given) :])

    @property
    def is_uniform(self) -> bool:
        """Whether it can change without a new program."""
        return self.kind in ("number", "color", "vector") and not self.sets_state

    def numbers(self, value: Any, gamma: bool = False) -> tuple[float, ...] | None:
        """Those that a fit may change: all but a colour's alpha."""
        if not self.is_uniform or isinstance(value, Value):
            return None
        return value[: 4 - self.color] if isinstance(value, tuple) else (value,)

    def traced(self, name: str, value: Any, trace: Trace) -> Any:
        """A checked value, as the engine takes it."""
        if (numbers := self.numbers(value)) is None:
            return value
        uniform = trace.uniform(numbers, name)
        return vec(uniform, trace.uniform(value[3:])) if self.color else uniform

    def parts(self, value: Any, gamma: bool) -> tuple[Any, ...]:
        """What the program reads for a traced value. A linear scene decodes colours."""
        given = value if isinstance(value, tuple) else unpack(self.as_number(value))
        attributes = self.source.attributes
        if gamma or not ("gamma" in attributes or (self.color and "hdr" not in attributes)):
            return given
        encoded = pack(given[:3])  # Unity's curve is sRGB's below 1, and a plain power above.
        return (*unpack(np.where(encoded < 1, decode_srgb(encoded), encoded**2.2)), *given[3:])  # type: ignore[arg-type]

    def as_number(self, value: Any) -> Any:
        """What the program reads for a toggle or a choice. Other values stay as they are."""
        if self.choices:
            return float(self.choices.index(value))
        return float(value) if isinstance(value, bool | int) else value

    def keyword(self, value: Any) -> str | None:
        """The shader keyword that this value turns on."""
        name, attributes = self.source.name.upper(), self.source.attributes
        if self.choices:
            return f"{name}_{value.upper().replace(' ', '_')}"
        for attribute, suffix, when in (("toggle", "ON", True), ("toggleoff", "OFF", False)):
            if attribute in attributes and value is when:
                return (*attributes[attribute], f"{name}_{suffix}")[0]
        return None


def checked_image(name: str, value: Any, kind: str = "") -> Any:
    """What a sampler can read. `kind` is the property's type, if it is a property."""
    if isinstance(value, str | os.PathLike):
        value = imported(Path(value))
    elif kind == "2d" and (np.ndim(value) > 1 or hasattr(value, "getpixel")):
        value = Texture(value)
    allowed, wanted = {
        "": (IMAGES, "a Texture, a Ramp, a CubeMap or an Environment"),
        "2d": (Texture | Ramp, "a Texture, a Ramp, an image or its path"),
        "cube": (CubeMap | Ambient, "a CubeMap or an Environment"),
    }.get(kind, ((), "None, since 3D textures and texture arrays are not supported"))
    if not isinstance(value, allowed):
        raise TypeError(f"{name} must be {wanted}, not {arguments.describe(value)}")
    return value


def checked_uniform(name: str, value: Any) -> Any:
    """A value for a uniform that is not a property: an image, or numbers in a row."""
    if isinstance(value, (*IMAGES, str, os.PathLike)):
        return checked_image(name, value)
    flat = arguments.numeric(name, value).ravel()
    return arguments.numbers(name, flat, max(len(flat), 1))


def _enum(source: Property) -> dict[str, float]:
    """The names of an [Enum(...)]: Unity's own, or those written as name, number, ..."""
    words = source.attributes.get("enum", ())
    if len(words) == 1:
        names = ENUMS.get(words[0].rpartition(".")[2].lower(), ())
        return {name: number for number, name in reversed(list(enumerate(names)))}
    pairs = zip(words[::2], words[1::2], strict=False)
    return {name.lower(): int(text) for name, text in pairs if re.fullmatch(r"-?\d{1,9}", text)}
