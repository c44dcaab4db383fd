"""The C core. Users reach it through the rest of the package."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

_Bank = tuple[bytes, tuple[Table, ...]]
_Pass = tuple[Program, Program | None, Program | None, Program | None, bytes]
_Geometry = tuple[NDArray[np.int32], tuple[NDArray[np.float32] | None, ...]]

TIERS: tuple[str, ...]  # those that run here, fastest first
OPCODES: dict[str, tuple[int, int, int]]  # number, outputs, inputs
TERMS: dict[str, np.ufunc]
TERM_SOURCE: str  # the text of csrc/shading/terms.h

def set_threads(count: int, /) -> None: ...
def set_tier(name: str, /) -> None: ...
def settings() -> tuple[str, int, int]:
    """The tier, its lanes, and the number of threads."""

def fail_allocation(successes: int, /) -> int:
    """Fails the allocation after this many more (-1: none). Returns the blocks in use."""

@final
class Program:
    """Verified bytecode, as csrc/shading/program.h describes it. Its length is its body's."""

    def __new__(
        cls,
        constants: bytes,
        loads: bytes,
        inputs: bytes,
        setup: bytes,
        uniforms: bytes,
        body: bytes,
        outputs: bytes,
        head: int = 0,
        /,
    ) -> Program: ...
    def __len__(self) -> int: ...

@final
class Table:
    """Data that a program looks up, as csrc/shading/table.h describes it."""

def rows_table(rows: NDArray[np.float64], /) -> Table: ...
def depth_table(nearness: NDArray[np.float32], /) -> Table: ...
def image_table(
    texels: NDArray[Any],
    width: int,
    height: int,
    layers: int,
    levels: int,
    filter: int,
    wrap_u: int,
    wrap_v: int,
    /,
) -> Table: ...
def empty(shape: tuple[int, ...], dtype: np.dtype[Any], /) -> NDArray[Any]:
    """As np.empty, but large arrays reuse the memory of ones that were dropped."""

def evaluate(
    program: Program,
    banks: tuple[_Bank, ...],
    inputs: tuple[NDArray[Any], ...],
    output: NDArray[Any],
    /,
) -> None: ...

# These fill arrays that the caller makes, as csrc/geometry/geometry.h describes.
_Array = NDArray[Any]
_Triangles = tuple[_Array, _Array]  # positions, faces

def mesh_bounds(mesh: _Triangles, box: _Array, /) -> None: ...
def weld(rows: _Array, firsts: _Array, /) -> None: ...
def smooth_normals(mesh: _Triangles, normals: _Array, /) -> None: ...
def creased_normals(mesh: _Triangles, least_cosine: float, /, *results: _Array) -> int: ...
def make_tangents(mesh: _Triangles, /, *inputs_and_results: _Array | None) -> int: ...
def edge_factors(
    mesh: _Triangles,
    has_eye: bool,
    eye: tuple[float, float, float],
    parts_per_unit: float,
    most: int,
    factors: _Array,
    /,
) -> None: ...
def tessellate(
    mesh: _Triangles,
    factors: _Array,
    smoothing: float,
    sealed: bool,
    most_triangles: int,
    channels: tuple[_Array, ...],
    /,
) -> tuple[int, list[_Array]] | None: ...

@final
class Visibility:
    """Carries one frame's fragments to the next."""

def render(
    target: NDArray[Any],
    draws: tuple[tuple[_Pass, _Geometry, _Bank, _Bank, _Bank], ...],
    frame_bank: _Bank,
    samples: int,
    background: tuple[float, float, float, float],
    encodes_srgb: bool,
    visibility: Visibility | None,
    /,
) -> bool:
    """Fills `target` with colour (height, width, 4), or with nearness or stencil (height, width).

    Returns whether `visibility` still held. If so, only a colour target has been written.
    """
