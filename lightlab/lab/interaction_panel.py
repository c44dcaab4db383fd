"""One picture of `ll.interact`: what it shows, and all that has been changed since."""

import contextlib
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from lightlab.lab import stage
from lightlab.rendering.frame import Frame
from lightlab.rendering.renderer import Renderer
from lightlab.scene.camera import Camera
from lightlab.scene.lights import DirectionalLight, LightSource, LocalLight, SpotLight
from lightlab.scene.material import Material, Shader
from lightlab.scene.scene import Object, Scene
from lightlab.scene.transforms import transform
from lightlab.shading.model import Model
from lightlab.shading.parameters import Parameter, param

Part = Model | Shader
Knobs = Mapping[str, tuple[Parameter, Any]]  # each one's declaration and its present value

_COLOR, _SHARE, _FLAG = param(1.0, color=True), param(1.0, 0, 1), param(False)
_MOST_ZOOM = 100.0


def knobs(part: Part) -> Knobs:
    """What can be set on a model or a shader: its parameters, and a material's own colours."""
    found = {name: (part.declared[name], value) for name, value in part.parameters.items()}
    if isinstance(part, Material):
        for name, declared, matters in [
            ("albedo", _COLOR, part.model),
            ("emission", _COLOR, True),
            ("alpha", _SHARE, part.render_state.blend),
        ]:
            if matters:
                found.setdefault(name, (declared, getattr(part, name)))
    return found


def light_knobs(light: LightSource) -> Knobs:
    """What can be set on a light."""
    intensity = param(1.0, 0, max(3 * light.intensity, 3))
    return {
        "intensity": (intensity, light.intensity),
        "color": (_COLOR, light.color),
        "shadows": (_FLAG, light.shadows),
    }


def changed(part: Part, values: Mapping[str, Any]) -> Part:
    """`part` with other values for some of its `knobs`."""
    own = {name: value for name, value in values.items() if name not in part.parameters}
    parameters = {name: value for name, value in values.items() if name not in own}
    part = part(**parameters) if parameters else part
    return part.replace(**own) if own else part


class Panel:
    """A subject on its stage. `parts` are its models or shaders, each once, as they are now."""

    def __init__(self, name: str, subject: Any, setting: Scene, renderer: Renderer) -> None:
        self._name = None if name == stage.label(subject) else name
        self._subject, self._setting, self._renderer = subject, setting, renderer
        self._staged = stage.staged(subject, setting)
        if isinstance(subject, Scene):
            given = [material for item in subject.objects for material in item.materials]
        else:
            given = list(subject) if isinstance(subject, list | tuple) else [subject]
        self._given: list[Part] = list({id(part): part for part in given}.values())
        self.parts = list(self._given)
        self._models: dict[int, Model | None] = {}
        self._frame: Frame | None = None
        self._first_camera = self._staged.camera_for(renderer.size[0] / renderer.size[1])
        self.camera, self.lights = self._first_camera, list(self._staged.lights)

    @property
    def caption(self) -> str:
        """The name that it was given, or else its subject with the values that it has now."""
        if isinstance(self._subject, Scene):
            return self._name or ""
        return self._name or stage.label(self.parts)

    def title(self, index: int) -> str:
        """A name for one of `parts` that tuning does not change."""
        part = self._given[index]
        named = part.model if isinstance(part, Material) else part
        own = "unlit" if named is None else str(getattr(named, "name", "shader"))
        if len(self.parts) == 1:
            return self._name or own
        return f"{self._name}, {index}: {own}" if self._name else f"{index}: {own}"

    def model(self, index: int) -> Model | None:
        """How one of `parts` responds to light; None if it is unlit."""
        part = self.parts[index]
        if isinstance(part, Model | Material):
            return part if isinstance(part, Model) else part.model
        # A loaded shader is slow to make into a model, so that is done once.
        if index not in self._models:
            self._models[index] = None
            with contextlib.suppress(ValueError):
                self._models[index] = part.as_model()
        model = self._models[index]
        return model and model(**part.parameters)

    @property
    def scene(self) -> Scene:
        """All that is shown."""
        return self._staged.replace(camera=self.camera, lights=self.lights)

    @property
    def frame(self) -> Frame:
        """The picture, drawn again only after a change."""
        if self._frame is None:
            self._frame = self._renderer.render(self.scene)
        return self._frame

    def forget_frame(self) -> None:
        """Makes the next `frame` a new one."""
        self._frame = None

    def put(self, index: int, part: Part) -> None:
        """Uses `part` wherever the one at `index` is used."""
        self.parts[index] = part
        pairs = zip(self._given, self.parts, strict=True)
        now = {id(old): new for old, new in pairs if old is not new}
        subject = self._subject
        if isinstance(subject, Scene):
            subject = subject.replace(objects=[_redressed(item, now) for item in subject.objects])
        elif isinstance(subject, list | tuple):
            subject = [now.get(id(old), old) for old in subject]
        else:
            subject = part
        self._staged, self._frame = stage.staged(subject, self._setting), None

    def set_light(self, index: int, **changes: Any) -> None:
        """Changes one light, if the scene has that many."""
        if index < len(self.lights):
            self.lights[index], self._frame = self.lights[index].replace(**changes), None

    def move_light(self, index: int, right: float, up: float) -> None:
        """Swings a light around the subject, by degrees about the camera's own axes."""
        if index < len(self.lights):
            axes = np.array(self.camera.axes)
            turn = axes.T @ transform(rotate=(-up, right, 0))[:3, :3] @ axes
            self.set_light(index, **_swung(self.lights[index], turn, self.camera.target))

    def orbit(self, yaw: float, pitch: float, zoom: float) -> None:
        """Moves the camera around its target."""
        closer = _view_height(self._first_camera) / _view_height(self.camera)
        zoom = min(max(closer * zoom, 1 / _MOST_ZOOM), _MOST_ZOOM) / closer
        self.camera, self._frame = self.camera.orbit(yaw, pitch, zoom=zoom), None

    def pan(self, right: float, up: float) -> None:
        """Slides the camera and its target, by shares of the picture's height."""
        camera = self.camera
        step = _view_height(camera) * np.array([right, up, 0]) @ np.array(camera.axes)
        self.camera = camera.replace(position=camera.position + step, target=camera.target + step)
        self._frame = None

    def reset_camera(self) -> None:
        """Puts the camera back where it began."""
        self.camera, self._frame = self._first_camera, None


def _view_height(camera: Camera) -> float:
    distance = math.dist(camera.position, camera.target)
    return camera.ortho_height or 2 * distance * math.tan(math.radians(camera.fov) / 2)


def _redressed(item: Object, now: Mapping[int, Part]) -> Object:
    if not any(id(material) in now for material in item.materials):
        return item
    materials = [now.get(id(material), material) for material in item.materials]
    return item.replace(material=materials if isinstance(item.material, tuple) else materials[0])


def _swung(light: LightSource, turn: Any, target: Any) -> dict[str, Any]:
    if isinstance(light, DirectionalLight):
        return {"direction": turn @ light.direction}
    assert isinstance(light, LocalLight)
    pivot = np.array(light.target if isinstance(light, SpotLight) else target)
    return {"position": pivot + turn @ (light.position - pivot)}
