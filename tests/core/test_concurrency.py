"""Threads, processes and Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from core_scenes import BALL, QUAD, everything, head_on, placed, quick_then_slow, soup, unlit
from numpy.testing import assert_array_equal

import lightlab as ll
from lightlab.scene.tessellation import tessellate
from lightlab.shading.apply import apply

SCENE, SIZE = everything(), (260, 100)
NORMALS = np.random.default_rng(0).normal(size=(50_000, 3)).astype(np.float32)


@pytest.fixture(autouse=True)
def _several_threads():
    ll.set_threads(3)
    yield
    ll.set_threads(None)


def results():
    crowd = placed(soup(np.random.default_rng(0), 9000, size=0.05), ll.Material(alpha=0.5))
    frame = ll.render(SCENE.replace(objects=[*SCENE.objects, crowd]), SIZE)
    lit = ll.models.ggx.evaluate(NORMALS, NORMALS[::-1], (0, 0, 1))
    return [array.tobytes() for array in (frame.color, frame.depth, frame.stencil, lit)]


@pytest.mark.parametrize("threads", [2, 7, 64])
def test_any_thread_count_gives_the_same_bytes(threads):
    ll.set_threads(1)
    expected = results()
    ll.set_threads(threads)
    assert ll.info().threads == threads
    assert results() == expected


@pytest.mark.parametrize("switch_seconds", quick_then_slow([2e-3, 2e-5], 1))
def test_python_threads_trace_and_draw_at_once(switch_seconds):
    def draw(number, render=lambda scene: ll.render(scene, SIZE)):
        stripes = ll.Material(albedo=lambda s: np.sin(s.uv.x * number) ** 2)
        objects = [*SCENE.objects[:3], placed(BALL, stripes, translate=(1, 1, 1))]
        return render(SCENE.replace(objects=objects, lights=SCENE.lights[:1])).color

    shared, interval = ll.Renderer(SIZE), sys.getswitchinterval()
    sys.setswitchinterval(switch_seconds)
    try:
        with ThreadPoolExecutor(4) as pool:
            alone = pool.map(draw, range(8))
            together = pool.map(draw, range(8), [shared.render] * 8)
    finally:
        sys.setswitchinterval(interval)
    for number, pictures in enumerate(zip(alone, together, strict=True)):
        assert_array_equal(pictures, [draw(number)] * 2)


@pytest.mark.plain_build
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_child_processes_draw_while_the_parent_does(method):
    expected, done = ll.render(SCENE, SIZE).color, threading.Event()

    def keep_drawing():
        while not done.is_set():
            ll.render(SCENE, SIZE)

    busy = threading.Thread(target=keep_drawing)
    busy.start()
    try:
        with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
            frames = pool.map(ll.render, [SCENE] * 2, [SIZE] * 2, timeout=120)
            done.set()
            assert_array_equal([frame.color for frame in frames], [expected] * 2)
    finally:
        done.set()
        busy.join()


def costly(x):
    for _ in range(400):
        x = np.sin(x)
    return x


def copies(mesh, count):
    return mesh.replace(faces=np.tile(mesh.faces, (count, 1)))


def long_evaluation():
    x = np.broadcast_to(np.float32(1), 3 * 10**7)
    return lambda: apply(costly, {"x": (x, 1)})


def long_frame(mesh, material, size):
    scene = head_on(placed(mesh, material, scale=2))
    ll.render(scene.replace(objects=scene.objects[0].replace(mesh=QUAD)), (1, 1))  # compiles it
    return lambda: ll.render(scene, size)


def long_mesh_work(work):
    mesh = ll.meshes.quad(segments=1000).replace(normals=None, tangents=None)
    return lambda: work(mesh)


LONG_CALLS = {
    "tangents": lambda: long_mesh_work(lambda mesh: mesh.for_tangents),
    "tessellation": lambda: long_mesh_work(
        lambda mesh: tessellate(mesh, ll.Tessellation(factor=3))
    ),
    "evaluation": long_evaluation,
    "many pixels": lambda: long_frame(QUAD, unlit(lambda s: costly(s.position)), (3000, 3000)),
    "one deep tile": lambda: long_frame(copies(QUAD, 10**6), unlit(), (32, 32)),
    "blended layers": lambda: long_frame(
        copies(QUAD, 30_000),
        unlit(lambda s: costly(s.position), blend=("one", "one")),
        (32, 32),
    ),
    "many tiles to bin": lambda: long_frame(copies(QUAD, 20_000), unlit(), (4000, 4000)),
}


@pytest.mark.plain_build
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_long_call(name, threads):
    expected, call = ll.render(SCENE, SIZE).color, LONG_CALLS[name]()
    ll.set_threads(threads)
    # The timer and the limit count processor time, so that a busy machine does not matter.
    before = signal.signal(signal.SIGPROF, signal.default_int_handler)
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
    assert time.process_time() - start < 0.1 + 0.2 * threads
    assert_array_equal(ll.render(SCENE, SIZE).color, expected)


def in_new_python(code, **environment):
    inherited = {name: value for name, value in os.environ.items() if "LIGHTLAB" not in name}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=inherited | environment, capture_output=True, text=True)


@pytest.mark.plain_build
@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_the_default_thread_count_follows_affinity():
    code = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); import lightlab"
    assert in_new_python(f"{code}; print(lightlab.info().threads)").stdout == "1\n"


@pytest.mark.plain_build
def test_the_environment_chooses_tier_and_threads():
    code = "import lightlab; print(*lightlab.info()[:3])"
    assert (
        in_new_python(code, LIGHTLAB_TIER="scalar", LIGHTLAB_THREADS="5").stdout == "scalar 1 5\n"
    )
    assert "LIGHTLAB_TIER" in in_new_python(code, LIGHTLAB_TIER="mmx").stderr
