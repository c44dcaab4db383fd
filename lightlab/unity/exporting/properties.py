"""Knobs and pictures as a Unity shader's properties, and the variables that receive them."""

from collections.abc import Collection
from typing import Any

import numpy as np

from lightlab.base.color import encode_srgb
from lightlab.shading.texture import CubeMap
from lightlab.unity.exporting import names
from lightlab.unity.exporting.commands import decimal
from lightlab.unity.exporting.dialects import CG
from lightlab.unity.exporting.graphs import Knob, Picture

_LOG_SLIDER = 4  # Unity has no logarithmic slider, but one that follows a power comes near


class Properties:
    """Gathers the Properties block, the declarations, and what the code calls each item."""

    def __init__(self, pipeline: str, gamma: bool) -> None:
        self._is_urp, self._gamma = pipeline == "urp", gamma
        self._scope = names.Scope()
        self.lines: list[str] = []
        self.uniforms: list[str] = []
        self.samplers: list[str] = []
        self.spellings: dict[Any, str] = {}
        self.pictures: dict[str, Picture] = {}

    def add(self, item: Knob | Picture, tiled: Collection[Picture]) -> None:
        """`tiled` holds the pictures that take the Inspector's tiling and offset."""
        if isinstance(item, Picture):
            self._picture(item, item in tiled)
        elif item.is_color:
            self._color(item)
        elif len(item.numbers) == 1:
            kind = "Range({}, {})".format(*map(decimal, item.span)) if item.span else "Float"
            slider = f"[PowerSlider({_LOG_SLIDER})] " * (item.declared.log and bool(item.span))
            self.spellings[item] = self._uniform(item.name, 1, kind, decimal(*item.numbers), slider)
        else:
            value = _vector((*item.numbers, 0, 0)[:4])
            self.spellings[item] = self._uniform(item.name, len(item.numbers), "Vector", value)
            if item.axes == "ours":
                self.lines[-1] += "  // x is the opposite of Unity's"

    def _color(self, knob: Knob) -> None:
        """Past white, Unity's decoding depends on who set the colour. A factor is not decoded."""
        intensity = max(1, *knob.numbers)
        color = np.divide(knob.numbers, intensity)
        value = _vector((*(color if self._gamma else encode_srgb(color)).round(6), 1))
        main = "[MainColor] " * (knob.name == "albedo" and not self.lines)
        spelling = self._uniform(knob.name, 3, "Color", value, main)
        if intensity > 1:
            factor = self._uniform(f"{knob.name}_intensity", 1, "Float", decimal(intensity))
            spelling = f"({spelling} * {factor})"
        self.spellings[knob] = spelling

    def _picture(self, picture: Picture, is_tiled: bool) -> None:
        is_cube = isinstance(picture.source, CubeMap)
        attributes = "[MainTexture] " * (picture.name == "albedo" and not self.lines)
        attributes += "[NoScaleOffset] " * (not is_tiled) + "[Normal] " * picture.is_normal_map
        default = "" if is_cube else "bump" if picture.is_normal_map else "white"
        name = self._line(
            picture.name, "Cube" if is_cube else "2D", f'"{default}" {{}}', attributes
        )
        shape = "CUBE" if is_cube else "2D"
        self.samplers.append(
            f"TEXTURE{shape}({name}); SAMPLER(sampler{name});"
            if self._is_urp
            else f"sampler{shape} {name};"
        )
        self.uniforms += [f"float4 {name}_ST;"] * is_tiled
        self.spellings[picture], self.pictures[name] = name, picture

    def _uniform(self, word: str, width: int, kind: str, value: str, attributes: str = "") -> str:
        name = self._line(word, kind, value, attributes)
        self.uniforms.append(f"{CG.type(width)} {name};")
        return name

    def _line(self, word: str, kind: str, value: str, attributes: str) -> str:
        name = self._scope.claim(names.property_name(word))
        words = names.quotable(word.replace("_", " ")).split()
        label = " ".join(part[0].upper() + part[1:] if part.isascii() else part for part in words)
        self.lines.append(f'{attributes}{name} ("{label or name}", {kind}) = {value}')
        return name


def _vector(numbers: tuple[float, ...]) -> str:
    return f"({', '.join(map(decimal, numbers))})"
