"""Whole frames against pyrender, on the same llvmpipe. Both draw glTF's BRDF."""

import os

import numpy as np
from scenes import CAMERA, SUN, crowd, scene, staged
from timing import race, report

import lightlab as ll

os.environ["PYOPENGL_PLATFORM"] = "egl"
import pyrender

ALBEDO = 0.7, 0.4, 0.25
MATERIAL = ll.Material(ll.models.ggx(roughness=0.4), albedo=ALBEDO)


def pose(camera):
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([*camera.axes, camera.position])
    return matrix


def translated(world):
    theirs, meshes = pyrender.Scene(ambient_light=[0.1] * 3, bg_color=[0, 0, 0, 1.0]), {}
    material = pyrender.MetallicRoughnessMaterial(
        baseColorFactor=[*ALBEDO, 1], metallicFactor=0, roughnessFactor=0.4
    )
    for item in world.objects:
        if (mesh := item.mesh) not in meshes:
            part = pyrender.Primitive(
                mesh.positions, mesh.normals, indices=mesh.faces, material=material
            )
            meshes[mesh] = pyrender.Mesh([part])
        theirs.add(meshes[mesh], pose=item.transform)
    lens = pyrender.PerspectiveCamera(np.radians(CAMERA.fov), CAMERA.near, CAMERA.far)
    theirs.add(lens, pose=pose(CAMERA))
    theirs.add(pyrender.DirectionalLight(SUN.color, np.pi), pose=pose(ll.Camera(SUN.direction)))
    return theirs


def measure(name, world, size):
    """pyrender always takes four samples, and gives sRGB bytes."""
    world = world.replace(ambient=0.1, color_space="linear")
    theirs, renderer = translated(world), pyrender.OffscreenRenderer(*size)
    times = race(
        lambda _: ll.render(world, size, dtype=np.uint8),
        lambda _: renderer.render(theirs),
        rounds=5,
    )
    renderer.delete()
    report(name, *times, "pyrender")


if __name__ == "__main__":
    measure("the showpiece, 512x512", staged(MATERIAL), (512, 512))
    measure("the showpiece, 1080p", staged(MATERIAL), (1920, 1080))
    balls = [ball.replace(material=MATERIAL) for ball in crowd(300)]
    measure("300 objects, 1080p", scene(balls), (1920, 1080))
