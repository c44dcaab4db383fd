"""What went into one pixel."""

import html
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.base.color import rgb
from lightlab.lab.pictures import LUMINANCE
from lightlab.rendering.frame import Frame
from lightlab.rendering.renderer import Renderer
from lightlab.scene.lights import DirectionalLight, LightSource
from lightlab.scene.material import Material, Shader
from lightlab.scene.render_state import LAST_OPAQUE_QUEUE
from lightlab.scene.scene import Object, Scene
from lightlab.shading.graph import Value, widen
from lightlab.shading.inputs import LIGHT, AmbientLight, Light, S, Surface
from lightlab.shading.model import Model, model

Array = NDArray[np.floating[Any]]

_SURFACE = ("position", "normal", "to_eye", "n_dot_v", "tangent", "uv", "albedo", "depth")
_LIGHT = ("direction", "color", "shadow", "n_dot_l", "n_dot_h", "v_dot_h", "r_dot_v")


@dataclass(frozen=True)
class Share:
    """One light at the probed pixel: the colour that it adds, and the fields of `light`."""

    light: LightSource
    color: Array
    inputs: Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Probe:
    """What `ll.probe` returns. It shows as a table.

    `color` is `emission` (or the background) + `ambient` + each of `lights` + `other`, which is
    what a `final` function or a blend makes of their sum. `inputs` are the fields of `s` on the
    nearest surface, that of `scene.objects[object_id]`; where there is none, `object_id` is -1.
    """

    pixel: tuple[int, int]
    object_id: int
    inputs: Mapping[str, Any]
    color: Array
    emission: Array
    ambient: Array
    lights: tuple[Share, ...]
    other: Array

    def _rows(self) -> list[tuple[str, str, str]]:
        """A name, a value, and the share of the pixel's luminance if it is one of the parts."""
        total = self.color @ LUMINANCE

        def part(name: str, color: Array) -> tuple[str, str, str]:
            known = total and np.isfinite(total)
            return name, _text(color), f"{color @ LUMINANCE / total:.0%}" if known else ""

        rows = [(f"s.{name}", _text(value), "") for name, value in self.inputs.items()]
        rows.append(part("background" if self.object_id < 0 else "emission", self.emission))
        rows.append(part("ambient", self.ambient))
        for index, share in enumerate(self.lights):
            rows.append(part(f"lights[{index}], {type(share.light).__name__}", share.color))
            rows += [(f"  light.{name}", _text(value), "") for name, value in share.inputs.items()]
        if abs(self.other).max() > 1e-5 * abs(self.color).max():
            rows.append(part("other", self.other))
        return [*rows, part("pixel", self.color)]

    def _title(self) -> str:
        shown = "nothing" if self.object_id < 0 else f"objects[{self.object_id}]"
        return f"Pixel {self.pixel} shows {shown}"

    def __repr__(self) -> str:
        lines = [f"  {name:30}{value:34}{share:>5}".rstrip() for name, value, share in self._rows()]
        return "\n".join([self._title(), *lines])

    def _repr_html_(self) -> str:
        style = 'style="text-align: left; white-space: pre"'
        rows = [
            "".join(f"<td {style}>{html.escape(cell)}</td>" for cell in row) for row in self._rows()
        ]
        head = f'<th colspan="3" {style}>{self._title()}</th>'
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in [head, *rows])}</table>"


def _text(value: Any) -> str:
    text = ", ".join(f"{number + 0:.4g}" for number in np.ravel(value))
    return f"({text})" if np.ndim(value) else text


def probe(frame: Frame, x: int, y: int) -> Probe:
    """The inputs, and each light's share, at column `x` and row `y` of a frame, from the top left.

    The frame's scene is drawn again in parts, so this works for any material or loaded shader. The
    values are those at the pixel's centre, before exposure and tone mapping.
    """
    scene, (width, height) = arguments.instance("frame", frame, Frame).scene, frame.size
    x, y = arguments.integer("x", x, 0, width - 1), arguments.integer("y", y, 0, height - 1)
    pixel = _Pixel(scene, Renderer(frame.size, samples=1), x, y)
    color, emission = pixel.color(), pixel.color(lights=[], ambient=0.0)
    ambient = pixel.color(lights=[]) - emission
    added = _added(pixel, emission)
    object_id, inputs, light_inputs = _inputs(pixel)
    shares = tuple(map(Share, scene.lights, added, light_inputs, strict=True))
    other = color - emission - ambient - sum(added)
    return Probe((x, y), object_id, inputs, color, emission, ambient, shares, other)


@dataclass
class _Pixel:
    scene: Scene
    renderer: Renderer
    x: int
    y: int

    def color(self, **changes: Any) -> Array:
        """Its colour when the scene is changed so. The background stays, whatever the ambient."""
        kept = {"lights": self.scene.lights, "background": self.scene.background}
        scene = self.scene.replace(**kept | changes)
        return self.renderer.render(scene).color[self.y, self.x, :3].copy()

    def object_id(self, objects: list[Object]) -> int:
        """Which of `objects` it shows, in place of the scene's own."""
        frame = self.renderer.render(self.scene.replace(objects=objects))
        return int(frame.object_id[self.y, self.x])


def _added(pixel: _Pixel, emission: Array) -> list[Array]:
    """What each light adds. The brightest directional one stays on while the others are measured,
    since a loaded shader treats whichever that is apart from the rest."""
    lights = pixel.scene.lights
    suns = [at for at, light in enumerate(lights) if isinstance(light, DirectionalLight)]
    main = sorted(suns, key=lambda at: -sum(rgb(lights[at].color)) * lights[at].intensity)[:1]

    def under(indices: list[int]) -> Array:
        return pixel.color(lights=[lights[at] for at in indices], ambient=0.0)

    base = under(main)
    return [
        base - emission if at in main else under([*main, at]) - base for at in range(len(lights))
    ]


def _inputs(pixel: _Pixel) -> tuple[int, dict[str, Any], list[dict[str, Any]]]:
    """Which object is nearest, the fields of `s` there, and those of each light."""
    scene = pixel.scene
    hit = pixel.object_id(_inspected(scene, _fields, -1))
    # A loaded shader's vertex function may have put it where its mesh is not.
    if hit < 0 or pixel.object_id(_inspected(scene, _fields, hit)) != hit:
        return hit, {}, [{} for _ in scene.lights]

    def read(field: Value, fields: Model, lights: list[LightSource]) -> Any:
        color = pixel.color(objects=_inspected(scene, fields, hit), lights=lights, ambient=0.0)
        return color[: field.width] if field.width > 1 else float(color[0])

    has_albedo = any(isinstance(item, Material) for item in scene.objects[hit].materials)
    surface = {
        name: read(getattr(S, name), _fields(of_surface=at), [])
        for at, name in enumerate(_SURFACE)
        if has_albedo or name != "albedo"
    }
    each = [(name, getattr(LIGHT, name), _fields(of_light=at)) for at, name in enumerate(_LIGHT)]
    lights = [
        {name: read(field, fields, [light]) for name, field, fields in each}
        for light in scene.lights
    ]
    return hit, surface, lights


def _field(source: Any, names: tuple[str, ...], index: Any) -> Any:
    """One field as a colour. The index is a uniform, so one program serves them all."""
    color: Any = 0.0
    for at, name in enumerate(names):
        value = getattr(source, name)
        color = np.where(
            index == at, value.xyy if value.width == 2 else widen(name, value, 3), color
        )
    return color


def _surface_field(s: Surface, ambient: AmbientLight, *, of_surface: Any = -1.0) -> Any:
    return _field(s, _SURFACE, of_surface)


@model(indirect=_surface_field)
def _fields(s: Surface, light: Light, *, of_light: Any = -1.0) -> Any:
    return _field(light, _LIGHT, of_light)


def _inspected(scene: Scene, fields: Model, hit: int) -> list[Object]:
    """The objects, opaque wherever they are visible, and drawn with `fields`.

    An opaque loaded shader may be a mask for others, so it stays unless its object is the `hit`.
    """

    def showing(shader: Shader, index: int) -> Shader:
        if not isinstance(shader, Material):
            stays = index != hit and shader.queue <= LAST_OPAQUE_QUEUE
            return shader if stays else Material(fields, tessellation=shader.tessellation)
        if not shader.render_state.color_mask:
            return shader
        state = shader.render_state.replace(blend=None, color_mask="rgba", depth_write=True)
        return shader.replace(model=fields, emission=0.0, final=None, state=state)

    return [
        item.replace(material=[showing(shader, index) for shader in item.materials])
        for index, item in enumerate(scene.objects)
    ]
