"""What docs/limits.md allows works, and what is past it is refused in little time and memory."""

import subprocess
import sys

import numpy as np
import pytest
from core_scenes import QUAD, SUN, head_on, rgb
from numpy.testing import assert_allclose

import lightlab as ll
from lightlab.base import limits

# Each maps what is too much to the number that its error must state.
TOO_MUCH = {
    "ll.render(quad, (16_385, 16_384))": limits.FRAME_SIDE,
    "ll.Renderer((10**6, 10**6))": limits.FRAME_SIDE,
    "ll.Texture(huge(10**5, 10**5, 3))": limits.TEXTURE_SIDE,
    "ll.CubeMap([huge(10**5, 10**5, 3)] * 6)": limits.TEXTURE_SIDE,
    "ll.Environment(huge(10**5, 2 * 10**5, 3))": limits.TEXTURE_SIDE,
    "ll.Ramp(huge(10**9, 3))": limits.RAMP_STOPS,
    "ll.DirectionalLight((0, 1, 0), shadow_size=10**5)": limits.SHADOW_SIDE,
    "ll.Mesh(quad.positions, huge(10**9, 3, dtype=int))": limits.MESH_TRIANGLES,
    "ll.Mesh(huge(10**10, 3), quad.faces)": limits.MESH_VERTICES,
    "ll.meshes.sphere(segments=10**6)": 4096,
    "ll.render([ll.Object(ll.meshes.quad(segments=300))] * 1200)": limits.FRAME_TRIANGLES,
    "ll.Scene(quad, lights=[ll.PointLight((0, 1, 0))] * 10**5)": limits.LIGHTS,
    "ll.Tessellation(factor=10**6)": 1024,
    "draw(ll.meshes.sphere(), tessellation=ll.Tessellation(factor=1024))": 20_000_000,
    "draw(quad, albedo=lambda s: chain(s.uv.x, 10**9))": limits.GRAPH_NODES,
    "ll.set_threads(10**6)": limits.THREADS,
}
UNDER_A_CAP = """
import resource, sys, time
import numpy as np
import lightlab as ll

def huge(*shape, dtype=np.float32):
    return np.broadcast_to(np.zeros((), dtype), shape)

def chain(x, length):
    for _ in range(length):
        x = np.sin(x)
    return x

def draw(mesh, **material):
    ll.render(ll.Object(mesh, ll.Material(**material)))

quad = ll.meshes.quad()
ll.set_threads(1)
ll.Environment
room = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + 2**29
resource.setrlimit(resource.RLIMIT_AS, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for call in sys.argv[1:]:
    start = time.process_time()
    try:
        eval(call)
        outcome = "accepted"
    except Exception as error:
        outcome = repr(error).replace(",", "")
    print(time.process_time() - start, outcome, flush=True)
"""


@pytest.fixture(scope="module")
def outcomes():
    command = [sys.executable, "-c", UNDER_A_CAP, *TOO_MUCH]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return dict(zip(TOO_MUCH, lines, strict=False))


@pytest.mark.plain_build
@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize("call", TOO_MUCH)
def test_too_much_is_refused_quickly(outcomes, call):
    seconds, outcome = outcomes[call].split(" ", 1)
    assert outcome.startswith("ValueError")
    assert str(TOO_MUCH[call]) in outcome
    assert float(seconds) < 5


@pytest.mark.slow
def test_the_most_lights_can_be_drawn():
    lamp = ll.SpotLight((0, 0, 1), (0, 0, 0), intensity=1 / limits.LIGHTS)
    scene = head_on(ll.Object(QUAD, ll.models.ggx), lights=[lamp] * limits.LIGHTS)
    one = scene.replace(lights=lamp.replace(intensity=1))
    assert_allclose(rgb(scene, (9, 9)), rgb(one, (9, 9)), rtol=1e-3)


@pytest.mark.slow
def test_the_widest_texture_and_the_largest_shadow_map_can_be_drawn():
    strip = np.linspace(0, 1, limits.TEXTURE_SIDE)[None]
    material = ll.Material(albedo=ll.Texture(strip))
    sun = SUN.replace(direction=(0, 0, 1), shadows=True, shadow_size=limits.SHADOW_SIDE)
    picture = rgb(head_on(ll.Object(QUAD, material), lights=sun), (4, 4))
    assert_allclose(picture[0, :, 0], [0.125, 0.375, 0.625, 0.875], atol=1e-3)
