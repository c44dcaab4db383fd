"""A model's two functions, and the parameters that their signatures declare."""

import annotationlib
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from lightlab.base.arguments import describe
from lightlab.base.frozen import Frozen
from lightlab.shading.inputs import LIGHT, AmbientLight, S, Surface
from lightlab.shading.parameters import Parameter, param

Function = Callable[..., Any]


class Part(NamedTuple):
    """One of a model's two functions, and the parameters that it takes."""

    function: Function
    takes: tuple[str, ...]


def diffuse_ambient(s: Surface, ambient: AmbientLight) -> Any:
    """The indirect light of a model that names none."""
    return s.albedo * ambient(s.normal)


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """A user's function's signature. Its annotations may name what is not defined."""
    return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)


def read_part(function: Function, second: str, found: dict[str, Parameter]) -> Part:
    """Reads a function's signature, and adds the parameters that it declares to `found`."""
    if not callable(function) or isinstance(function, Frozen):
        raise TypeError(f"a model is made from a function f(s, {second}), not {describe(function)}")
    signature = signature_of(function)
    try:
        bound = signature.bind_partial(S, LIGHT).arguments
    except TypeError:
        raise TypeError(
            f"a model's function takes (s, {second}, *, parameters...), not {signature}"
        ) from None
    takes: list[str] = []
    for name, item in signature.parameters.items():
        if item.kind is item.VAR_KEYWORD:
            takes += [known for known in found if known not in takes]
        elif name not in bound and item.kind is not item.VAR_POSITIONAL:
            takes.append(name)
            if item.default is not item.empty and name not in found:
                is_declared = isinstance(item.default, Parameter)
                found[name] = item.default if is_declared else param(item.default)
    return Part(function, tuple(takes))
