"""How a pass tests and writes pixels. The words are Unity's, in any letter case."""

import re
from functools import cached_property
from typing import Any

from lightlab.base import arguments
from lightlab.base.frozen import Record

# Each list is in the order of its codes in csrc/raster/pipeline.h.
COMPARISONS = ("never", "less", "equal", "lequal", "greater", "notequal", "gequal", "always")
OPERATIONS = ("keep", "zero", "replace", "incrsat", "decrsat", "invert", "incrwrap", "decrwrap")
CULLS = ("off", "back", "front")
FACTORS = (
    "zero", "one", "dstcolor", "srccolor", "oneminusdstcolor", "srcalpha", "oneminussrccolor",
    "dstalpha", "oneminusdstalpha", "srcalphasaturate", "oneminussrcalpha",
)  # fmt: skip
BLEND_OPS = ("add", "sub", "revsub", "min", "max")

QUEUES = {
    "background": 1000, "geometry": 2000, "alphatest": 2450, "transparent": 3000, "overlay": 4000,
}  # fmt: skip
LAST_OPAQUE_QUEUE = 2500


class Stencil(Record):
    """The test `(ref & read_mask) compare (stored & read_mask)`, and what it then stores.

    `on_fail` applies when that test fails, `on_depth_fail` when it passes but the depth test fails,
    and `on_pass` when both pass. Each word may be a pair, for front faces and for back faces.
    """

    ref: int
    compare: str | tuple[str, str]
    on_pass: str | tuple[str, str]
    on_fail: str | tuple[str, str]
    on_depth_fail: str | tuple[str, str]
    read_mask: int
    write_mask: int

    def __init__(
        self,
        *,
        ref: int = 0,
        compare: str | tuple[str, str] = "always",
        on_pass: str | tuple[str, str] = "keep",
        on_fail: str | tuple[str, str] = "keep",
        on_depth_fail: str | tuple[str, str] = "keep",
        read_mask: int = 255,
        write_mask: int = 255,
    ) -> None:
        self._store(
            ref=arguments.integer("ref", ref, 0, 255),
            compare=_word_or_pair("compare", compare, COMPARISONS),
            on_pass=_word_or_pair("on_pass", on_pass, OPERATIONS),
            on_fail=_word_or_pair("on_fail", on_fail, OPERATIONS),
            on_depth_fail=_word_or_pair("on_depth_fail", on_depth_fail, OPERATIONS),
            read_mask=arguments.integer("read_mask", read_mask, 0, 255),
            write_mask=arguments.integer("write_mask", write_mask, 0, 255),
        )


class RenderState(Record):
    """A pass's place in the drawing order, its tests, and how it writes colour.

    `queue` is a number or a name with an offset, such as "geometry-1". `blend` is the source's and
    the target's factor, and may go on with the two for alpha; without those, alpha builds up as
    coverage. `blend_op` may be a pair, for colour and alpha. `depth_offset` is (factor, units), and
    negative is nearer.
    """

    queue: int
    cull: str
    depth_test: str
    depth_write: bool
    depth_offset: tuple[float, ...]
    color_mask: str
    blend: tuple[str, ...] | None
    blend_op: str | tuple[str, str]
    stencil: Stencil | None

    def __init__(
        self,
        *,
        queue: int | str = 2000,
        cull: str = "back",
        depth_test: str = "lequal",
        depth_write: bool | str = True,
        depth_offset: tuple[float, float] = (0, 0),
        color_mask: str = "rgba",
        blend: tuple[str, ...] | str | None = None,
        blend_op: str | tuple[str, str] = "add",
        stencil: Stencil | None = None,
    ) -> None:
        if isinstance(depth_write, str):
            depth_write = arguments.word("depth_write", depth_write, ("on", "off")) == "on"
        test = arguments.word("depth_test", depth_test, (*COMPARISONS, "off"))
        self._store(
            queue=_queue(queue),
            cull=arguments.word("cull", cull, CULLS),
            depth_test="always" if test == "off" else test,
            depth_write=arguments.flag("depth_write", depth_write),
            depth_offset=arguments.numbers("depth_offset", depth_offset, 2),
            color_mask=_color_mask(color_mask),
            blend=_blend(blend),
            blend_op=_word_or_pair("blend_op", blend_op, BLEND_OPS),
            stencil=None if stencil is None else arguments.instance("stencil", stencil, Stencil),
        )

    @cached_property
    def key(self) -> str:
        """Equal for equal states, and quick to hash."""
        return repr(self._arguments() | {"stencil": self.stencil and self.stencil._arguments()})


def both(words: str | tuple[str, str]) -> tuple[str, str]:
    """A word that may be a pair, as a pair."""
    return (words, words) if isinstance(words, str) else words


def _word_or_pair(name: str, value: Any, allowed: tuple[str, ...]) -> str | tuple[str, str]:
    if isinstance(value, tuple | list) and len(value) == 2:
        return arguments.word(name, value[0], allowed), arguments.word(name, value[1], allowed)
    return arguments.word(name, value, allowed)


def _queue(value: Any) -> int:
    if isinstance(value, str):
        name, offset = re.findall(r"(?s)\A(.*?)([+-]\d{1,9})?\Z", value.replace(" ", ""))[0]
        value = QUEUES[arguments.word("queue", name, QUEUES)] + int(offset or 0)
    return arguments.integer("queue", value, 0, 5000)


def _color_mask(value: Any) -> str:
    if not isinstance(value, str) or (value != "0" and set(value.lower()) - set("rgba")):
        raise (ValueError if isinstance(value, str) else TypeError)(
            f"color_mask must be some of the letters of 'rgba', or '', not {value!r}"
        )
    return "".join(letter for letter in "rgba" if letter in value.lower())


def _blend(value: Any) -> tuple[str, ...] | None:
    if value is None or (isinstance(value, str) and value.lower() == "off"):
        return None
    if not isinstance(value, tuple | list) or len(value) not in (2, 4):
        raise ValueError(
            f"blend must be None, or two or four of {', '.join(FACTORS)}, "
            f"not {arguments.describe(value)}"
        )
    return tuple(arguments.word("blend", factor, FACTORS) for factor in value)


OPAQUE = RenderState()
TRANSPARENT = RenderState(
    queue="transparent", depth_write=False, blend=("srcalpha", "oneminussrcalpha")
)
