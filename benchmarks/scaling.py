"""How a frame's time and memory grow, what threads gain, and what Python costs. Linux only."""

import functools
import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from scenes import CASES, CLAY, crowd, lamps, scene, staged
from timing import race, report

import lightlab as ll
from lightlab import _core

HD = 1920, 1080
GROWING = {
    "million triangles": (
        1,
        lambda n: (staged(mesh=ll.meshes.sphere(segments=round(1000 * n**0.5))), HD),
    ),
    "megapixels": (4, lambda n: (staged(), (round(1000 * n**0.5),) * 2)),
    "objects": (1000, lambda n: (scene(crowd(n)), HD)),
    "lights": (16, lambda n: (staged(lights=lamps(n)), HD)),
}


def peak_megabytes():
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def grown(name, count):
    """Runs in a process of its own: a frame's time, and the most memory that it added."""
    world, size = GROWING[name][1](count)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = peak_megabytes()
    (best,) = race(lambda _: ll.render(world, size, samples=1, dtype=np.uint8), rounds=3)
    return best, peak_megabytes() - before


def growth():
    for name, (usual, _) in GROWING.items():
        for count in (usual, 10 * usual):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                best, memory = pool.apply(grown, (name, count))
            report(f"{count:,} {name} ({memory:.0f} MB)", best)


def draw(case, threads, _):
    ll.set_threads(threads)
    ll.render(case.scene, case.size, samples=case.samples, dtype=case.dtype)


def threads():
    for name in ("defaults", "defaults_1080p", "subpixel", "sun_shadow", "objects_3000"):
        case = CASES[name]()
        one, two = race(*(functools.partial(draw, case, count) for count in (1, 2)))
        report(f"{name}, two threads", two, one, "one thread")


def python_share(world):
    """A frame's time outside the C core."""
    inside, render = [], _core.render

    def timed(*arguments):
        start = time.perf_counter()
        render(*arguments)
        inside.append(time.perf_counter() - start)

    def once():
        inside.clear()
        start = time.perf_counter()
        ll.render(world, 8)
        return time.perf_counter() - start - sum(inside)

    _core.render = timed
    try:
        return min(once() for _ in range(30)) * 1e3
    finally:
        _core.render = render


def new_model(step):
    def lit(s, light):
        lobe = ll.terms.ggx_distribution(light.n_dot_h, 0.3) * ll.saturate(light.n_dot_l)
        return light.color * (s.albedo * ll.saturate(light.n_dot_l + step / 100) + 0.05 * lobe)

    ll.render(ll.Object(BALL, ll.model(lit)))


BALL = ll.meshes.sphere()


def overheads():
    for model in (CLAY.model, ll.models.ggx):
        report(
            f"Python's share, one {model.name} object",
            python_share(scene([ll.Object(BALL, model)])),
        )
    report("Python's share, each of 1,000 objects", python_share(scene(crowd(1000, 3))) / 1000)
    report("a new model to its first 512x512 frame", *race(new_model))
    timer = "import numpy, timeit; print(timeit.timeit('import lightlab', number=1))"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    imports = [float(subprocess.check_output([sys.executable, "-c", timer])) for _ in range(5)]
    report("import, beyond NumPy's", min(imports) * 1e3)


if __name__ == "__main__":
    overheads()
    threads()
    growth()
