"""The functions and methods that sample textures."""

import re
from collections.abc import Sequence
from typing import Any

from lightlab.unity.hlsl import types
from lightlab.unity.hlsl.arithmetic import add, apply, div, dot, mul
from lightlab.unity.hlsl.conversions import convert
from lightlab.unity.hlsl.types import Data, Problem, floats

FUNCTION = re.compile(r"tex(1D|2D|3D|CUBE)(lod|bias|proj|grad)?")
_METHODS = {".Sample": 0, ".SampleLevel": 1, ".SampleBias": 1, ".SampleGrad": 2}


class Sampler:
    """What a sampler or texture variable holds."""

    size: tuple[int, int] = (1, 1)

    def sample(self, at: Sequence[Any], level: Any, state: Sampler | None) -> tuple[Any, ...]:
        """RGBA at two or three coordinates. With no level, the derivatives choose one."""
        raise NotImplementedError


def _sampler(data: Data) -> Sampler:
    if len(data.parts) != 1 or not isinstance(data.parts[0], Sampler):
        raise Problem(f"expected a texture or a sampler that has been set, not {data.type}")
    return data.parts[0]


def _floats(data: Data, count: int) -> tuple[Any, ...]:
    return convert(data, types.vector("float", count)).parts


def _level(sampler: Sampler, steps: Sequence[Sequence[Any]], at: Sequence[Any]) -> Any:
    """The mip level for these steps across a pixel (OpenGL 4.6, section 8.14.1)."""
    scales: Sequence[Any] = sampler.size
    if len(at) == 3:
        scales = [div(sampler.size[0] / 2, apply("sqrt", dot(at, at)))] * 3
    texels = [list(map(mul, step, scales, strict=False)) for step in steps]
    return mul(0.5, apply("log2", apply("fmax", *(dot(step, step) for step in texels))))


def _sample(
    sampler: Sampler, state: Sampler | None, at: Sequence[Any], how: str, extra: Sequence[Data]
) -> Data:
    level = None
    if how == "grad":
        level = _level(sampler, [_floats(step, len(at)) for step in extra], at)
    elif how == "bias":
        steps = [[apply(op, x) for x in at] for op in ("ddx", "ddy")]
        level = add(_level(sampler, steps, at), *_floats(extra[0], 1))
    elif how == "lod":
        (level,) = _floats(extra[0], 1)
    return floats(*sampler.sample((*at, 0.5) if len(at) == 1 else at, level, state))


def call_function(name: str, arguments: Sequence[Data]) -> Data:
    """tex2D and its relatives."""
    shape, how = name[3:5].replace("CU", "3D"), name.lstrip("tex123DCUBE")
    how = "grad" if not how and len(arguments) == 4 else how
    if len(arguments) != (4 if how == "grad" else 2):
        raise Problem(f"{name} takes {4 if how == 'grad' else 2} arguments, not {len(arguments)}")
    sampler, count = _sampler(arguments[0]), int(shape[0])
    if how in ("", "grad"):
        return _sample(sampler, None, _floats(arguments[1], count), how, arguments[2:])
    if how == "proj" and arguments[1].type.size == count + 1:  # Cg's short form
        *at, last = _floats(arguments[1], count + 1)
    else:
        *at, last = _floats(arguments[1], 4)
    at = [div(x, last) if how == "proj" else x for x in at[:count]]
    return _sample(sampler, None, at, how, [floats(last)])


def dimensions(arguments: Sequence[Data]) -> list[Data]:
    """What GetDimensions gives: width and height or, after a level, that level's and the count."""
    size = _sampler(arguments[0]).size
    if len(arguments) == 3:
        return [floats(float(side)) for side in size]
    if len(arguments) != 5:
        raise Problem(f"GetDimensions takes 2 or 4 arguments, not {len(arguments) - 1}")
    shrink = apply("round", apply("exp2", *_floats(arguments[1], 1)))
    sides = [apply("fmax", apply("floor", div(side, shrink)), 1.0) for side in size]
    return [*map(floats, sides), floats(float(max(size).bit_length()))]


def call_method(name: str, arguments: Sequence[Data]) -> Data:
    """texture.Sample and its relatives."""
    texture, *rest = arguments
    sampler = _sampler(texture)
    if name == ".Load" and len(rest) == 1:
        x, y, level = _floats(rest[0], 3)
        shrink = apply("exp2", level)
        at = [
            mul(add(c, 0.5), div(shrink, side))
            for c, side in zip((x, y), sampler.size, strict=True)
        ]
        return floats(*sampler.sample(at, level, None))
    if name not in _METHODS:
        raise Problem(f"the texture method {name[1:]} is not supported")
    if len(rest) - _METHODS[name] not in (2, 3):
        raise Problem(f"{name[1:]} takes {2 + _METHODS[name]} arguments, not {len(rest)}")
    state, coordinates, *extra = rest
    at = list(_floats(coordinates, 2 if str(texture.type) == "Texture2D" else 3))
    if len(extra) > _METHODS[name]:
        at = list(
            map(
                add, at, map(div, _floats(extra.pop(), 2), sampler.size, strict=False), strict=False
            )
        )
    how = name.removeprefix(".Sample").lower().replace("level", "lod")
    return _sample(sampler, _sampler(state), at, how, extra)
