"""Live sliders, an orbit camera and a light to drag, in Jupyter."""

import uuid
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.base.optional import require
from lightlab.lab import interaction_feed as feeds
from lightlab.lab import sheet, stage
from lightlab.lab.interaction_controls import Group, layout, widgets
from lightlab.lab.interaction_panel import Panel, changed, knobs, light_knobs
from lightlab.rendering import display
from lightlab.rendering.frame import Frame
from lightlab.rendering.renderer import Renderer, Size
from lightlab.scene.material import Shader
from lightlab.scene.scene import Scene, as_shader
from lightlab.shading.model import Model
from lightlab.shading.parameters import param

MOST_SUBJECTS, MOST_MATERIALS, MOST_CURVES, LARGEST_SIDE = 12, 24, 12, 2048
_DRAG_DEGREES = 180  # that a drag over the picture's height turns the camera or the light
_VIEW_ANGLE = param(30.0, 0, 89)


def interact(
    *subjects: Any,
    mesh: Any = None,
    scene: Any = None,
    labels: Sequence[str] | None = None,
    size: Size | None = None,
    samples: int = 4,
    curves: bool = True,
    exposure: float = 0.0,
    tone_map: str | None = None,
) -> Viewer:
    """Shows models, materials, loaded shaders or scenes, with a control for each parameter.

    They are staged as by `ll.compare`: on the showpiece, on a `mesh` or on a `scene`. Dragging
    orbits the camera or moves the light. `size` is that of one picture. The result's `model`,
    `material` and `scene` hold the values as they are tuned.
    """
    named = stage.labelled(subjects, labels)
    if len(named) > MOST_SUBJECTS:
        raise ValueError(f"interact shows at most {MOST_SUBJECTS} subjects, not {len(named)}")
    if mesh is not None and scene is not None:
        raise TypeError("give a mesh or a scene, not both")
    setting = stage.studio(scene if mesh is None else mesh)
    if size is None:
        size = {1: 512, 2: 400}.get(len(named), 280)
    look = display.checked(exposure, tone_map)
    dtype = np.uint8 if look == (0, "none") else np.float32
    renderer = partial(
        Renderer, arguments.size("size", size, LARGEST_SIDE), samples=samples, dtype=dtype
    )
    shared = renderer()  # models cover the same pixels, so one visibility buffer serves them all
    panels = [
        Panel(name, subject, setting, shared if isinstance(subject, Model) else renderer())
        for name, subject in named
    ]
    return Viewer(panels, look, arguments.flag("curves", curves))


class Viewer(sheet.Picture):
    """What `ll.interact` returns. It shows itself in Jupyter; `widget` fits in your own layouts."""

    def __init__(self, panels: Sequence[Panel], look: tuple[float, str], curves: bool) -> None:
        self._panels, self._look = panels, look
        self._light, self._view_angle = 0, _VIEW_ANGLE.default
        self._still_class = f"lightlab-still-{uuid.uuid4().hex}"
        self._stills: list[Any] = []
        self._parts = [(panel, index) for panel in panels for index in range(len(panel.parts))]
        # A faulty model fails here, with its traceback.
        size = [panel.frame for panel in panels][-1].size
        setup = {"count": len(panels), "size": size, "still": self._still_class}
        chart = self._curves if curves and self._lit() else None
        self._feed = feeds.Feed(setup, self._pictures, chart, self._hear, self._keep_still)
        self._groups = [
            Group(panel.title(index), knobs(panel.parts[index]), partial(self._tune, panel, index))
            for panel, index in self._parts[:MOST_MATERIALS]
        ]
        viewing = Group("", {"view angle": (_VIEW_ANGLE, self._view_angle)}, self._look_from)
        self.widget = layout(
            self._feed.screen,
            [self._feed.chart, viewing.widget] if chart else [],
            self._groups,
            self._light_controls(),
            beside=len(panels) == 1,
        )

    @property
    def models(self) -> tuple[Model, ...]:
        """Each subject's tuned model. A scene gives one for each of its lit materials."""
        return tuple(model for _, model in self._lit())

    @property
    def model(self) -> Model:
        """The first of `models`."""
        if not (models := self.models):
            raise ValueError("nothing here has a lighting model; read .material or .scene")
        return models[0]

    @property
    def materials(self) -> tuple[Shader, ...]:
        """Each tuned material or loaded shader, once. A model comes as `Material(model)`."""
        return tuple(as_shader(panel.parts[index]) for panel, index in self._parts)

    @property
    def material(self) -> Shader:
        """The first of `materials`."""
        if not self._parts:
            raise ValueError("the scene has no objects, and so no material")
        return self.materials[0]

    @property
    def scenes(self) -> tuple[Scene, ...]:
        """What each picture shows now, with its camera and its lights."""
        return tuple(panel.scene for panel in self._panels)

    @property
    def scene(self) -> Scene:
        """The first of `scenes`."""
        return self._panels[0].scene

    @property
    def frames(self) -> tuple[Frame, ...]:
        """The pictures as they are now."""
        exposure, tone_map = self._look
        with self._feed.lock:
            return tuple(panel.frame.toned(tone_map, exposure=exposure) for panel in self._panels)

    def image(self) -> NDArray[np.uint8]:
        """The pictures with their captions, as `(height, width, 3)` sRGB bytes."""
        tiles = [sheet.Tile(pixels, caption) for caption, pixels in self._pictures()]
        return sheet.compose([tiles[start : start + 4] for start in range(0, len(tiles), 4)])

    def set(self, /, **values: Any) -> None:
        """Sets parameters on every subject that has them, and moves their controls."""
        with self._feed.changing():
            parts = [panel.parts[index] for panel, index in self._parts]
            known = dict.fromkeys(name for part in parts for name in knobs(part))
            if unknown := [name for name in values if name not in known]:
                raise TypeError(
                    f"nothing here has a parameter {unknown[0]!r}; there are "
                    f"{', '.join(known) or 'none'}.{arguments.suggest(unknown[0], known)}"
                )
            parts = [
                changed(part, {name: values[name] for name in values.keys() & knobs(part)})
                for part in parts
            ]
            for (panel, index), part in zip(self._parts, parts, strict=True):
                if part is not panel.parts[index]:
                    panel.put(index, part)
            for group, part in zip(self._groups, parts, strict=False):
                group.show(knobs(part))

    def orbit(self, yaw: float = 0.0, pitch: float = 0.0, *, zoom: float = 1.0) -> None:
        """Moves the camera around its target: degrees to the right and up, and `zoom` closer."""
        zoom = arguments.positive("zoom", zoom)
        with self._feed.changing(curves=False):
            for panel in self._panels:
                panel.orbit(yaw, pitch, zoom)

    def move_light(self, right: float = 0.0, up: float = 0.0) -> None:
        """Swings the chosen light around the subject, by degrees as the camera sees them."""
        right, up = arguments.number("right", right), arguments.number("up", up)
        with self._feed.changing(curves=False):
            for panel in self._panels:
                panel.move_light(self._light, right, up)

    def refresh(self) -> None:
        """Draws again, as is needed after a change to a global that a model reads."""
        with self._feed.changing():
            for panel in self._panels:
                panel.forget_frame()

    def _tune(self, panel: Panel, index: int, name: str, value: Any) -> None:
        with self._feed.showing_errors(), self._feed.changing():
            panel.put(index, changed(panel.parts[index], {name: value}))

    def _look_from(self, _: str, angle: float) -> None:
        with self._feed.changing():
            self._view_angle = angle

    def _hear(self, gesture: str, right: float, down: float) -> None:
        """The amounts are shares of the picture's height."""
        if gesture == "camera":
            self.orbit(-_DRAG_DEGREES * right, _DRAG_DEGREES * down)
        elif gesture == "light":
            self.move_light(_DRAG_DEGREES * right, -_DRAG_DEGREES * down)
        elif gesture == "zoom":
            self.orbit(zoom=2 ** -min(max(down, -4), 4))
        else:
            with self._feed.changing(curves=False):
                for panel in self._panels:
                    if gesture == "pan":
                        panel.pan(-right, down)
                    else:
                        panel.reset_camera()

    def _light_controls(self) -> list[Any]:
        lights = max((panel.lights for panel in self._panels), key=len)
        if not lights:
            return []

        def adjust(name: str, value: Any) -> None:
            with self._feed.changing(curves=False):
                for panel in self._panels:
                    panel.set_light(self._light, **{name: value})

        def choose(change: Any) -> None:
            self._light = change.new
            group.show(light_knobs(lights[self._light]))

        group = Group("light", light_knobs(lights[0]), adjust)
        if len(lights) == 1:
            return [group.titled()]
        names = [(f"{at}: {type(light).__name__}", at) for at, light in enumerate(lights)]
        menu = widgets().Dropdown(options=names, layout={"width": "auto"})
        menu.observe(choose, "value")
        return [group.titled(menu)]

    def _pictures(self) -> list[tuple[str, NDArray[np.uint8]]]:
        shown = zip(self._panels, self.frames, strict=True)
        return [(panel.caption, frame.image()) for panel, frame in shown]

    def _lit(self) -> list[tuple[str, Model]]:
        found = ((panel.title(index), panel.model(index)) for panel, index in self._parts)
        return [(title, model) for title, model in found if model]

    def _curves(self) -> tuple[list[tuple[str, Model]], float]:
        return self._lit()[:MOST_CURVES], self._view_angle

    def _keep_still(self) -> None:
        for output in self._stills:
            output.update(feeds.still(self.image(), self._still_class), raw=True)

    def _ipython_display_(self) -> None:
        # The still is an output of its own: a front end that knows widgets ignores all beside one.
        show = require("IPython.display", "ll.interact", package="ipywidgets").display
        show(self.widget)
        still = feeds.still(self.image(), self._still_class)
        self._stills.append(show(still, raw=True, display_id=True))

    def __repr__(self) -> str:
        return f"<Viewer of {arguments.describe([panel.caption for panel in self._panels])}>"
