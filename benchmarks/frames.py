"""Whole frames, and relighting, against Mesa's llvmpipe drawing the same picture into NumPy.

python benchmarks/frames.py [CASE ...]
"""

import statistics
import sys

import numpy as np
from llvmpipe import Peer, context
from scenes import CASES
from timing import race, report

import lightlab as ll

RELIT = "defaults", "defaults_1080p", "own_ggx", "subpixel", "trilinear", "objects_3000"
ROUNDS = 7


def share_unlike(ours, theirs):
    """The share of pixels with a channel more than 8 levels off."""
    scale = 1 if ours.dtype == np.uint8 else 255
    return np.mean(
        np.abs(ours[..., :3] * float(scale) - theirs[..., :3] * float(scale)).max(-1) > 8
    )


def from_scratch(case, peer):
    views = [
        case.scene.replace(camera=case.scene.camera.orbit(0.05 * step))
        for step in range(2 * ROUNDS)
    ]

    def ours(step):
        return ll.render(views[step], case.size, samples=case.samples, dtype=case.dtype).color

    return ours, lambda step: peer.draw(views[step])


def relit(case, peer):
    sun, renderer = (
        case.scene.lights[0],
        ll.Renderer(case.size, samples=case.samples, dtype=case.dtype),
    )
    lights = [
        sun.replace(direction=np.add(sun.direction, 0.002 * step)) for step in range(2 * ROUNDS)
    ]
    views = [case.scene.replace(lights=[light]) for light in lights]
    return lambda step: renderer.render(views[step]).color, lambda step: peer.draw(views[step])


def run(title, names, runners):
    ratios = []
    for name in names:
        case = CASES[name]()
        with Peer(case) as peer:
            ours, theirs = runners(case, peer)
            unlike = share_unlike(ours(1), theirs(1))
            times = race(ours, theirs, rounds=ROUNDS)
        report(f"{title} {name} ({unlike:.1%} unlike)", *times, "llvmpipe")
        ratios.append(times[1] / times[0])
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"{title}: {mean:.2f}x on average, {min(ratios):.2f}x at worst")


def main(names):
    gl = context()[0]
    print(gl.info["GL_RENDERER"], gl.info["GL_VERSION"], ll.info())
    run("frame", names, from_scratch)
    run("relit", [name for name in names if name in RELIT], relit)


if __name__ == "__main__":
    main(sys.argv[1:] or list(CASES))
