"""Turntables and light orbits."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.lab import stage, sweep_plan
from lightlab.lab.movie import FPS, Animation, checked_fps
from lightlab.lab.sweeps import sweep
from lightlab.rendering.renderer import Renderer, Size
from lightlab.scene.camera import Camera
from lightlab.scene.lights import LightSource
from lightlab.scene.scene import Object, Scene
from lightlab.scene.transforms import transform

FRAMES = 75
_SIZE = 384


def turntable(
    subject: Any,
    *,
    mesh: Any = None,
    scene: Any = None,
    move: str = "objects",
    frames: int = FRAMES,
    fps: float = FPS,
    size: Size = _SIZE,
    **options: Any,
) -> Animation:
    """One turn of the objects about their upright axis, under lights that stay where they are.

    `move="camera"` walks around them instead. `subject`, `mesh` and `scene` are as for `ll.sweep`,
    and so are the options `samples`, `exposure`, `tone_map`, `executor` and `progress`.
    """
    move = arguments.word("move", move, ("objects", "camera"))
    still = _still(subject, mesh, scene)
    center = _center(still)
    width, height = Renderer(size).size
    camera = still.camera_for(width / height)
    # What was framed from one side is framed again from all of them.
    if not any(isinstance(one, Scene) and one._given["camera"] for one in (subject, scene, mesh)):
        shown = [item for item in _actors(still) if len(item.mesh.faces)]
        points = np.vstack([item.to_world(item.mesh.extremes) for item in shown] or [center])
        turns = [_turn(center, degrees) for degrees in range(0, 360, 10)]
        swept = np.vstack([points @ turn[:3, :3].T + turn[:3, 3] for turn in turns])
        camera = Camera.framing(swept, aspect=width / height)
    still = still.replace(camera=camera, lights=still.lights)

    def turned(degrees: float) -> Scene:
        if move == "camera":
            return still.replace(camera=_moved(camera, _turn(center, -degrees)))
        turn = _turn(center, degrees)
        return still.replace(
            objects=[
                item
                if isinstance(item, stage.Prop)
                else item.replace(transform=turn @ item.transform)
                for item in still.objects
            ]
        )

    return _loop(turned, frames, fps, size, options)


def light_orbit(
    subject: Any,
    *,
    mesh: Any = None,
    scene: Any = None,
    light: int = 0,
    frames: int = FRAMES,
    fps: float = FPS,
    size: Size = _SIZE,
    **options: Any,
) -> Animation:
    """One trip of a light around the objects, at its own height, while all else stays still.

    `light` is its place among the scene's lights. The rest is as for `ll.turntable`.
    """
    still = _still(subject, mesh, scene)
    if not still.lights:
        raise ValueError("the scene has no light to orbit; give it one, such as a DirectionalLight")
    light = arguments.integer("light", light, 0, len(still.lights) - 1)
    center = _center(still)

    def lit(degrees: float) -> Scene:
        lights = list(still.lights)
        lights[light] = _moved(lights[light], _turn(center, degrees))
        return still.replace(lights=lights)

    return _loop(lit, frames, fps, size, options)


def _still(subject: Any, mesh: Any, scene: Any) -> Scene:
    return sweep_plan.as_scene(subject, sweep_plan.setting(mesh, scene))


def _actors(scene: Scene) -> list[Object]:
    return [item for item in scene.objects if not isinstance(item, stage.Prop)]


def _center(scene: Scene) -> NDArray[np.float64]:
    corners = np.vstack([item.corners for item in _actors(scene)] or [np.zeros(3)])
    return (corners.min(0) + corners.max(0)) / 2


def _turn(center: NDArray[np.float64], degrees: float) -> NDArray[np.float64]:
    """About the upright line through `center`."""
    turn = transform(rotate=(0, degrees, 0))
    turn[:3, 3] = center - turn[:3, :3] @ center
    return turn


def _moved(item: LightSource | Camera, turn: NDArray[np.float64]) -> Any:
    """Points take the whole of `turn`, and directions only its rotation."""
    weights = {"position": 1, "target": 1, "direction": 0, "up": 0}
    return item.replace(
        **{
            name: turn[:3] @ (*getattr(item, name), weight)
            for name, weight in weights.items()
            if name in item._fields
        }
    )


def _loop(
    scene_at: Callable[[float], Scene], frames: int, fps: float, size: Size, options: dict[str, Any]
) -> Animation:
    known = "samples", "exposure", "tone_map", "executor", "progress"
    for name in options.keys() - known:
        raise TypeError(
            f"an animation has no option {name!r}; it takes {', '.join(known)}."
            f"{arguments.suggest(name, known)}"
        )
    frames, fps = arguments.integer("frames", frames, 1, sweep_plan.FRAMES), checked_fps(fps)
    degrees = np.linspace(0, 360, frames, endpoint=False)
    pixels = sweep(scene_at, degrees=degrees, size=size, dtype=np.uint8, **options).values
    return Animation(pixels, fps=fps)
