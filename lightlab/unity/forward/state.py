"""From a pass's commands, and the properties that they name, to its render state."""

from collections.abc import Callable
from typing import Any

from lightlab.base.arguments import suggest
from lightlab.scene.render_state import (
    BLEND_OPS,
    COMPARISONS,
    FACTORS,
    OPERATIONS,
    QUEUES,
    RenderState,
    Stencil,
)
from lightlab.unity.shaderlab.commands import Commands
from lightlab.unity.shaderlab.document import number
from lightlab.unity.shaderlab.syntax import Item
from lightlab.unity.source import ShaderError, unsupported

# Unity's enumerations, each in the order of its numbers.
ENUMS = {
    "blendmode": FACTORS,
    "blendop": BLEND_OPS,
    "comparefunction": ("disabled", *COMPARISONS),
    "cullmode": ("off", "front", "back"),
    "stencilop": OPERATIONS,
}
_SWITCH = "off", "on"
_SYNONYMS = {"false": "off", "no": "off", "true": "on", "yes": "on"}


def queue_number(tag: Item | None) -> int:
    """Like Unity, takes a queue that it does not know for Geometry."""
    text = tag.text.strip() if tag else ""
    try:
        return RenderState(queue=int(text) if text.isdecimal() else text).queue
    except ValueError:
        return QUEUES["geometry"]


class StateReader:
    """`lookup` gives the number that a `[_Property]` stands for."""

    def __init__(self, commands: Commands, lookup: Callable[[str], float]) -> None:
        self._commands, self._lookup = commands, lookup

    def state(self) -> RenderState:
        """All but the queue, which is the shader's."""
        for name, label, usual in (
            ("zclip", "ZClip Off", True),
            ("conservative", "Conservative", False),
        ):
            if self.is_on(name, usual) != usual:
                raise unsupported(self._commands[name][0].where, label)
        blend, operations = self._blend(), self._words("blendop", BLEND_OPS) or ("add",)
        factor, units = (
            map(self._number, self._commands.get("offset", ()))
            if "offset" in self._commands
            else (0, 0)
        )
        return RenderState(
            cull=(*self._words("cull", ENUMS["cullmode"]), "back")[0],
            depth_test=self._comparison("ztest") or "lequal",
            depth_write=self.is_on("zwrite", True),
            depth_offset=(factor, units),
            color_mask=self._color_mask(),
            blend=blend,
            blend_op=(operations[0], operations[-1])
            if blend and operations[1:]
            else operations[0]
            if blend
            else "add",
            stencil=self._stencil(),
        )

    def is_on(self, name: str, default: bool) -> bool:
        """A command that is On or Off."""
        if name in self._commands and self._commands[name][0].kind != "word":
            return self._number(self._commands[name][0]) != 0
        return self._words(name, _SWITCH) == ("on",) if name in self._commands else default

    def _number(self, item: Item) -> float:
        return self._lookup(item.text.strip()) if item.kind == "reference" else number(item)

    def _words(self, name: str, allowed: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self._word(item, allowed) for item in self._commands.get(name, ()))

    def _word(self, item: Item, allowed: tuple[str, ...]) -> str:
        if item.kind == "word":
            word = _SYNONYMS.get(item.text.lower(), item.text.lower())
            word = "disabled" if word == "off" and "disabled" in allowed else word
            if word in allowed:
                return word
            problem = f"{item} is not one of {', '.join(allowed)}.{suggest(word, allowed)}"
        elif 0 <= (index := int(self._number(item))) < len(allowed):
            return allowed[index]
        else:
            problem = (
                f"{item} is {index}, but must be from 0 to {len(allowed) - 1}: {', '.join(allowed)}"
            )
        raise ShaderError(item.where, problem)

    def _comparison(self, name: str) -> str | None:
        found = self._words(name, ENUMS["comparefunction"])
        return found[0].replace("disabled", "always") if found else None

    def _blend(self) -> tuple[str, ...] | None:
        if len(self._commands.get("blend", ())) < 2:
            return None
        factors = self._words("blend", FACTORS)
        replaces = factors in (("one", "zero"), ("one", "zero") * 2)
        return None if replaces and set(self._words("blendop", BLEND_OPS)) <= {"add"} else factors

    def _color_mask(self) -> str:
        if "colormask" not in self._commands:
            return "rgba"
        (item,) = self._commands["colormask"]
        if item.kind != "word":
            bits = int(self._number(item))
            return "".join(letter for k, letter in enumerate("abgr") if bits >> k & 1)
        if set(item.text.lower()) - set("rgba"):
            raise ShaderError(item.where, f"ColorMask takes 0 or letters of RGBA, not {item}")
        return item.text

    def _stencil(self) -> Stencil | None:
        if not any(name.startswith("stencil") for name in self._commands):
            return None
        options: dict[str, Any] = {}
        for option in ("ref", "read_mask", "write_mask"):
            for item in self._commands.get(f"stencil {option.replace('_', '')}", ()):
                options[option] = int(self._number(item)) & 255
        options["compare"] = [self._comparison(name) or "always" for name in self._sides("comp")]
        for option, command in (
            ("on_pass", "pass"),
            ("on_fail", "fail"),
            ("on_depth_fail", "zfail"),
        ):
            options[option] = [
                (*self._words(name, OPERATIONS), "keep")[0] for name in self._sides(command)
            ]
        return Stencil(**options)

    def _sides(self, command: str) -> list[str]:
        """The commands that decide for front and back faces. The one for both wins."""
        name = f"stencil {command}"
        return [name if name in self._commands else name + side for side in ("front", "back")]
