"""HLSL's types. A value of any of them is a flat tuple of scalars, in declaration order."""

import functools
import re
from typing import Any, NamedTuple

KINDS = ("bool", "int", "uint", "float")  # An operator gives the later of its operands' kinds.

_NUMERIC = re.compile(
    r"(bool|u?int|dword|float|half|fixed|double|min1[026](?:float|u?int))(?:([1-4])(?:x([1-4]))?)?"
)
_OPAQUE = re.compile(
    r"sampler(?:1D|2D|3D|CUBE|RECT)?(?:_half|_float)?|Sampler(?:Comparison)?State"
    r"|Texture(?:1D|2D|3D|Cube)(?:Array)?(?:_half|_float)?"
)


class Problem(Exception):
    """A fault in a program, to which the interpreter adds the file and the line."""


class Numeric(NamedTuple):
    """A scalar, shape (); a vector, (n,); or a matrix, (rows, columns), stored row by row."""

    kind: str
    shape: tuple[int, ...]
    size: int

    def __str__(self) -> str:
        return self.kind + "x".join(map(str, self.shape))


class Opaque(NamedTuple):
    """void, a sampler or a texture."""

    name: str
    size: int

    def __str__(self) -> str:
        return self.name


class Array(NamedTuple):
    """A fixed number of one type."""

    element: Type
    length: int
    size: int

    def __str__(self) -> str:
        return f"{self.element}[{self.length}]"


class Field(NamedTuple):
    """A member of a structure, and where its scalars start."""

    type: Type
    start: int
    semantic: str
    modifiers: frozenset[str]


class Structure:
    """Named fields. Two structures are one type only if they are one definition."""

    def __init__(self, name: str, fields: dict[str, Field]) -> None:
        self.name, self.fields = name, fields
        self.size: int = sum(field.type.size for field in fields.values())

    def __str__(self) -> str:
        return self.name


type Type = Numeric | Opaque | Array | Structure


class Data(NamedTuple):
    """A value: Python numbers where it is known now, scalar graph values where it is not."""

    type: Type
    parts: tuple[Any, ...]


@functools.cache
def numeric(kind: str, *shape: int) -> Numeric:
    """The numeric type of this kind and shape."""
    rows, columns = (*shape, 1, 1)[:2]
    return Numeric(kind, shape, rows * columns)


def vector(kind: str, size: int) -> Numeric:
    """A vector type or, for one component, the scalar."""
    return numeric(kind) if size == 1 else numeric(kind, size)


def floats(*parts: Any) -> Data:
    """A float or a vector of floats."""
    return Data(vector("float", len(parts)), parts)


VOID = Opaque("void", 0)
BOOL, INT, FLOAT = numeric("bool"), numeric("int"), numeric("float")
NOTHING = Data(VOID, ())


@functools.lru_cache(maxsize=4096)
def named(name: str) -> Type | None:
    """The language's own type of this name. As on desktop GPUs, half and fixed are float."""
    if match := _NUMERIC.fullmatch({"vector": "float4", "matrix": "float4x4"}.get(name, name)):
        base = match[1].replace("dword", "uint")
        kind = next((kind for kind in ("bool", "uint", "int") if base.endswith(kind)), "float")
        return numeric(kind, *(int(size) for size in match.groups()[1:] if size))
    if _OPAQUE.fullmatch(name):
        return Opaque(re.sub("_half|_float", "", name), 1)
    return VOID if name == "void" else None


def kinds(type: Type) -> list[str]:
    """The kind of each scalar in a type; "opaque" for a sampler."""
    if isinstance(type, Numeric):
        return [type.kind] * type.size
    if isinstance(type, Array):
        return kinds(type.element) * type.length
    if isinstance(type, Structure):
        return [kind for field in type.fields.values() for kind in kinds(field.type)]
    return ["opaque"] * type.size
