"""Allocations that fail, leaks, and how much memory a large job takes."""

import gc
import itertools
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from core_scenes import SUN, everything
from numpy.testing import assert_array_equal

import lightlab as ll
from lightlab import _core

SIZE = (130, 40)
NORMALS = np.random.default_rng(0).normal(size=(20_000, 3))


def blocks_in_use():
    gc.collect()
    return _core.fail_allocation(-1)


def from_scratch(number=0.5):
    """Makes, draws and drops a mesh, a texture, a ramp, a model and a renderer."""

    @ll.model
    def tinted(s, light, *, ramp=ll.Ramp([0, number])):  # noqa: B008
        return s.albedo * light.color * ramp(light.n_dot_l)

    cube = ll.meshes.cube()
    material = ll.Material(
        tinted,
        normal=ll.Texture(np.full((4, 4, 3), 0.6 + number / 4)),
        displace=0.1,
        tessellation=ll.Tessellation(edge_length=20),
    )
    item = ll.Object(ll.Mesh(cube.positions, cube.faces, uvs=cube.uvs), material)
    scene = ll.Scene(item, lights=SUN.replace(shadows=True, shadow_size=16))
    return ll.Renderer((16, 16)).render(scene).color


@pytest.fixture
def one_thread():
    ll.set_threads(1)
    yield
    _core.fail_allocation(-1)
    ll.set_threads(None)


def failures_of(job, expected):
    """Fails each of the job's allocations in turn, and counts them."""
    for successes in itertools.count():
        _core.fail_allocation(successes)
        try:
            result = job()
        except MemoryError:
            _core.fail_allocation(-1)
            continue
        # The job got through: by doing without, or because it needs no more.
        assert_array_equal(result, expected)
        try:
            for _ in range(successes + 1):
                _core.rows_table(np.zeros((1, 1)))
        except MemoryError:
            return successes


SCENE = everything()
JOBS = {
    "render": lambda: ll.render(SCENE, SIZE).color,
    "buffers": lambda: ll.render(SCENE.replace(lights=[]), SIZE).position,
    "from scratch": from_scratch,
    "evaluate": lambda: ll.models.ggx.evaluate(NORMALS, NORMALS[::-1], (0, 0, 1)),
}


@pytest.mark.usefixtures("one_thread")
@pytest.mark.parametrize("name", JOBS)
def test_a_failed_allocation_raises_and_leaks_nothing(name):
    expected = np.array(JOBS[name]())
    JOBS[name]()
    before = blocks_in_use()
    assert failures_of(JOBS[name], expected) > 1
    assert_array_equal(JOBS[name](), expected)
    assert blocks_in_use() == before


@pytest.mark.usefixtures("one_thread")
@pytest.mark.parametrize("threads", [1, 3])
def test_a_renderer_recovers_from_a_failed_allocation(threads):
    scenes = [SCENE, SCENE.replace(objects=SCENE.objects[:3])]
    expected = [ll.render(scene, SIZE).color for scene in scenes]
    renderer, failures = ll.Renderer(SIZE), 0
    ll.set_threads(threads)
    for successes in range(0, 150, 3):
        scene, picture = scenes[successes % 2], expected[successes % 2]
        _core.fail_allocation(successes)
        try:
            assert_array_equal(renderer.render(scene).color, picture)
        except MemoryError:
            failures += 1
        _core.fail_allocation(-1)
        assert_array_equal(renderer.render(scene).color, picture)
    assert failures > 5


@pytest.mark.usefixtures("one_thread")
def test_a_program_that_cannot_be_stored_raises():
    before = blocks_in_use()
    assert failures_of(lambda: len(_core.Program(*[b""] * 7)), 0) > 3
    assert blocks_in_use() == before


@pytest.mark.parametrize("cycles", [40, pytest.param(3000, marks=pytest.mark.slow)])
def test_cycles_leave_memory_and_reference_counts_flat(cycles):
    shared = _core.Table, _core.Program, _core.Visibility, np.dtype(np.float32)

    def after(count):
        for cycle in range(count):
            from_scratch(0.25 + cycle / count / 2)
        return blocks_in_use(), *map(sys.getrefcount, shared), sys.getallocatedblocks()

    # Python's own free lists and this package's bounded caches fill first.
    *counts, objects = after(cycles // 3)
    *later_counts, later_objects = after(cycles)
    assert later_counts == counts
    assert later_objects - objects < 1000


def test_evaluate_needs_no_full_size_temporaries():
    normals = np.ones((300_000, 3), np.float32)
    ll.models.ggx.evaluate(normals[:9], normals[:9], normals[:9])
    tracemalloc.start()
    try:
        ll.models.ggx.evaluate(normals, normals[::-1], normals)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1.1 * normals.nbytes


PEAK = """
import pathlib, re
import numpy as np
import lightlab as ll

def megabytes(field):
    status = pathlib.Path("/proc/self/status").read_text()
    return int(re.search(field + r":\\s*(\\d+)", status)[1]) / 1024

mesh = ll.meshes.torus_knot(segments=4000, sides=125)
assert len(mesh.faces) == 10**6
normals = np.ones((4 * 10**6, 3), np.float32)
pathlib.Path("/proc/self/clear_refs").write_text("5")
before = megabytes("VmRSS")
%s
print(megabytes("VmHWM") - before)
"""


@pytest.mark.plain_build
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("job", "most"),
    [
        ("ll.render(ll.Object(mesh, ll.models.blinn_phong), (1920, 1080))", 250),
        ("ll.models.ggx.evaluate(normals, normals, normals)", 48 + 10),
    ],
    ids=["a million triangles", "evaluate"],
)
def test_peak_memory(job, most):
    assert float(subprocess.check_output([sys.executable, "-c", PEAK % job])) < most
