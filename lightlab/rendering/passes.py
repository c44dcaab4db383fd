"""A pass is graphs and state. Compiled, it is what the C rasterizer draws a mesh with."""

import struct
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from lightlab import _core
from lightlab.rendering import space
from lightlab.rendering.rig import Rig
from lightlab.scene import render_state
from lightlab.scene.material import Shader
from lightlab.scene.render_state import RenderState, Stencil, both
from lightlab.shading.cache import Cache
from lightlab.shading.graph import Value, lift, rewrite
from lightlab.shading.program import compile_program
from lightlab.shading.stages import FRONT, PIXEL, varying

_PLACES = 16  # see csrc/raster/pipeline.h
_ATTRIBUTES = {attribute.serial: index for index, attribute in enumerate(space.ATTRIBUTES)}


class Pass(NamedTuple):
    """One drawing of a mesh.

    `position`, in clip space, is computed per vertex, from the attributes in `space`. The other
    graphs are computed per pixel, from `PIXEL`, `FRONT`, and attributes wrapped in `varying`.
    """

    position: Value
    color: Value | None  # RGBA; None in a shadow map
    state: RenderState
    discard: Value | None = None  # true where the pixel is dropped
    normal: Value | None = None  # for `frame.normal`, if it is not the mesh's
    moves: bool = False  # vertices may leave the mesh's box


class CustomShader(Shader):
    """A shader that builds its own passes, such as one loaded from a file.

    Both methods run inside a trace of the `MATERIAL` bank, which starts with `numbers`. What they
    give is kept for all shaders of one `signature`, and all frames of one layout.
    """

    @property
    def signature(self) -> Hashable:
        """Equal for shaders whose passes differ in their `numbers` alone."""
        return self

    def numbers(self, gamma: bool) -> Sequence[float]:
        """The uniforms that sliders change."""
        return ()

    def passes(self, rig: Rig) -> Sequence[Pass]:
        """What the camera sees, in order."""
        raise NotImplementedError

    def casters(self, rig: Rig) -> Sequence[Pass]:
        """What is drawn into shadow maps."""
        raise NotImplementedError


class Variant(NamedTuple):
    """All about an object that its compiled passes depend on."""

    has_uvs: bool
    has_colors: bool
    mirrored: bool
    receives_shadows: bool
    off_center: bool  # the mesh lies far from its own origin


class Compiled:
    """A pass, and in `core` the form that `_core.render` takes."""

    def __init__(self, source: Pass, variant: Variant) -> None:
        self.source, self.variant = source, variant
        self._varyings: dict[tuple[int, int], int] = {}
        self._outputs: list[Value] = []
        self._absent = {} if variant.has_uvs else {space.UV.serial: lift((0, 0))}
        self._absent |= {} if variant.has_colors else {space.COLOR.serial: lift((1, 1, 1, 1))}
        self.derived: dict[str, Compiled] = {}  # the same pass, drawing another buffer

        position, in_position = _vertex_program(self._present([source.position]))
        discard, color = (
            None if root is None else self._fragment_program(root)
            for root in (source.discard, source.color if source.state.color_mask else None)
        )
        varyings, in_varyings = _vertex_program(self._outputs) if self._outputs else (None, False)
        self.reads_tangents = in_position or in_varyings
        self.core = position, varyings, discard, color, _packed(source.state, variant.mirrored)

    def _present(self, roots: Sequence[Value]) -> list[Value]:
        """Puts constants in the place of attributes that the mesh lacks."""

        def rule(value: Value) -> Value:
            if value.op == "varying":
                return varying(value.args[0], value.attr)
            return self._absent.get(value.serial, value)

        return rewrite(roots, rule)

    def _fragment_program(self, root: Value) -> _core.Program:
        return compile_program(self._present([root]), self._fragment_input, has_pixels=True)

    def _fragment_input(self, leaf: Value, component: int) -> int:
        if leaf is PIXEL or leaf is FRONT:
            return component if leaf is PIXEL else 2
        if leaf.op != "varying":
            raise ValueError(f"{leaf.attr} has no value at a pixel")
        source = leaf.args[0]
        index = self._varyings.setdefault((source.serial, component), len(self._outputs))
        if index == len(self._outputs):
            self._outputs.append(source[component])
        return (1 + index) * _PLACES + leaf.attr


# Passes share these, so that a `Renderer` can tell that another material has the same positions.
_vertex_programs = Cache[tuple[_core.Program, bool, Any]](256)


def _vertex_program(roots: Sequence[Value]) -> tuple[_core.Program, bool]:
    """The program, and whether it reads tangents."""
    key = tuple(root.serial for root in roots)
    entry = _vertex_programs.get(key)
    if entry is None:
        read = set()

        def input_code(leaf: Value, component: int) -> int:
            if leaf.serial not in _ATTRIBUTES:
                raise ValueError(f"{leaf!r} has no value at a vertex")
            read.add(leaf.serial)
            return 4 * _ATTRIBUTES[leaf.serial] + component

        program = compile_program(roots, input_code)
        entry = _vertex_programs.add(key, (program, space.TANGENT.serial in read, roots))
    return entry[:2]


def _packed(state: RenderState, mirrored: bool) -> bytes:
    """The `State` of csrc/raster/pipeline.h."""
    comparison, operation = render_state.COMPARISONS.index, render_state.OPERATIONS.index
    stencil = state.stencil or _NO_STENCIL
    sides = [
        code
        for compare, *operations in zip(
            *map(both, (stencil.compare, stencil.on_pass, stencil.on_fail, stencil.on_depth_fail)),
            strict=True,
        )
        for code in (comparison(compare), *map(operation, operations))
    ]
    factors = [*(state.blend or ("one", "zero")), "one", "oneminussrcalpha"][:4]
    color_op, alpha_op = map(render_state.BLEND_OPS.index, both(state.blend_op))
    source, target, alpha_source, alpha_target = map(render_state.FACTORS.index, factors)
    if isinstance(state.blend_op, str) and len(state.blend or ()) < 4:
        alpha_op = 0
    return struct.pack(
        "2f24B",
        *(min(max(offset, -1e30), 1e30) for offset in state.depth_offset),
        render_state.CULLS.index(state.cull),
        comparison(state.depth_test),
        state.depth_write,
        sum(1 << "rgba".index(letter) for letter in state.color_mask),
        state.blend is not None or state.blend_op != "add",
        state.stencil is not None,
        stencil.ref,
        stencil.read_mask,
        stencil.write_mask,
        *sides,
        *(source, target, color_op, alpha_source, alpha_target, alpha_op),
        mirrored,
    )


_NO_STENCIL = Stencil()

# Both sides cast, since a mesh need not be closed. The offset covers the 4×4 filter on a slope.
CASTER = RenderState(cull="off", depth_offset=(2.5, 4))
