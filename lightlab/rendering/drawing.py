"""One frame's work: everything traced and laid out, ready for the rasterizer."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab import _core
from lightlab.base.color import rgb
from lightlab.rendering import rig, space
from lightlab.rendering.draws import Draw, geometry, items_in_order
from lightlab.rendering.lens import LENS_NUMBERS, camera_lens
from lightlab.rendering.passes import Compiled, Pass, Variant
from lightlab.rendering.shaders import Shaders
from lightlab.rendering.shadow_fit import Fit, Stage
from lightlab.rendering.shadow_lookup import SHADOW_NUMBERS
from lightlab.rendering.shadows import BLANK, ShadowMap, extent_of
from lightlab.scene.lights import DirectionalLight
from lightlab.scene.mesh import Mesh
from lightlab.scene.render_state import OPAQUE
from lightlab.scene.scene import Scene
from lightlab.shading.ambient import Ambient
from lightlab.shading.cache import Cache
from lightlab.shading.functions import vec
from lightlab.shading.program import NO_BANK, Bank
from lightlab.shading.trace import pack

_backdrops = Cache[tuple[Compiled, Any]](16)


class Drawing:
    """Holds users' functions as they were traced, so buffers drawn later still match the colour."""

    def __init__(self, scene: Scene, size: tuple[int, int], samples: int = 1) -> None:
        self._samples = samples
        self.size, self.gamma = size, scene.color_space == "gamma"
        self.lens = camera_lens(scene, size[0] / size[1])
        self._lights, background = scene.lights, scene.background
        self._backdrop = background if isinstance(background, Ambient) else None
        self._clear = 0.0, 0.0, 0.0, float(background is not None)
        if background is not None and not isinstance(background, Ambient):
            self._clear = (*rgb(background, self.gamma), 1.0)
        self._shadowed = [index for index, light in enumerate(self._lights) if light.shadows]
        self._around = rig.surroundings(
            scene.ambient, self._backdrop, self.gamma, len(self._lights), len(self._shadowed)
        )
        self._numbers = rig.camera_numbers(self.lens, size, scene.time)
        for light in self._lights:
            self._numbers += rig.light_numbers(light, self.gamma)
        self._shadow_numbers = [0.0] * (SHADOW_NUMBERS * len(self._shadowed))

        # A map's kind decides the passes, and the passes decide where objects are: guess, then fit.
        self._fits: dict[int, Fit] = {}
        self._lay_out(scene)
        if self._shadowed:
            guessed = self._layout
            self._fit_shadows()
            if self._layout_now() != guessed:
                self._lay_out(scene)

    def _layout_now(self) -> rig.Layout:
        def shadow(index: int) -> str | None:
            if index in self._fits:
                return self._fits[index].kind
            light = self._lights[index]
            guess = "orthographic" if isinstance(light, DirectionalLight) else "perspective"
            return guess if light.shadows else None

        lights = tuple([rig.light_layout(light, shadow(i)) for i, light in enumerate(self._lights)])
        return rig.Layout(self.gamma, self.lens.orthographic, lights, self._around.serials)

    def _lay_out(self, scene: Scene) -> None:
        self._layout = self._layout_now()
        suns = [
            (-sum(rgb(light.color, self.gamma)) * light.intensity, index)
            for index, light in enumerate(self._lights)
            if isinstance(light, DirectionalLight)
        ]
        self._shaders = Shaders(self._layout, self._around.graphs, min(suns)[1] if suns else None)
        self.items = items_in_order(scene.objects, self._shaders, self.lens, self.size[1])

    def _fit_shadows(self) -> None:
        extents = [extent_of(item, self.bank) for item in self.items]
        if not any(extent.casts for extent in extents):
            self._shadow_numbers = [*self.lens.numbers(), 4, 4] * len(self._shadowed)
            return
        lights = [self._lights[index] for index in self._shadowed]
        stage = Stage(extents, lights, self.lens, self.size[1], self._samples > 1)
        self._fits = {index: stage.fit(self._lights[index]) for index in self._shadowed}
        self._shadow_numbers = [
            number for fit in self._fits.values() for number in (*fit.lens.numbers(), *fit.size)
        ]

    def bank(self, lens: Sequence[float] | None = None, maps: Sequence[_core.Table] = ()) -> Bank:
        """The frame's bank, with the camera's lens unless given another."""
        lens = lens or self.lens.numbers()
        assert len(lens) == LENS_NUMBERS
        numbers = [*lens, *self._numbers, *self._shadow_numbers, *self._around.numbers]
        return pack(numbers), (*(maps or [BLANK] * len(self._shadowed)), *self._around.tables)

    def color(
        self,
        dtype: np.dtype[Any],
        shadow_map: Callable[[int], ShadowMap],
        visibility: _core.Visibility | None,
    ) -> NDArray[Any]:
        """Draws the shadow maps, and then the picture."""
        maps = [shadow_map(i).draw(fit, self.items, self.bank) for i, fit in self._fits.items()]
        draws = [self._backdrop_draw()] if self._backdrop else []
        draws += [
            item.draw(compiled) for item in self.items for compiled in item.bound.passes.visible
        ]
        target = _core.empty((self.size[1], self.size[0], 4), dtype)
        bank, encodes = self.bank(maps=maps), not self.gamma
        _core.render(target, tuple(draws), bank, self._samples, self._clear, encodes, visibility)
        return target

    def _backdrop_draw(self) -> Draw:
        entry = _backdrops.get(self._layout)
        if entry is None:
            variant = Variant(*[False] * 5)
            frame = self._shaders.rig(variant)
            color = vec(frame.backdrop(-frame.pixel_to_eye()), 1)
            compiled = Compiled(Pass(vec(space.POSITION, 1), color, OPAQUE), variant)
            entry = _backdrops.add(self._layout, (compiled, self._around.graphs))
        return entry[0].core, geometry(_screen()), NO_BANK, NO_BANK, NO_BANK


@functools.cache
def _screen() -> Mesh:
    """Covers the view, on the far plane."""
    return Mesh([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [(0, 1, 2), (0, 2, 3)])
