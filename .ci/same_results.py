"""`save FILE` on one platform, then `compare FILE` on another, where every tier must agree."""

import sys
from pathlib import Path

import numpy as np

import lightlab as ll
from lightlab import _core

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "core"))
from core_scenes import assert_alike, everything


def results():
    frame = ll.render(everything(), (300, 200))
    yield "color", frame.color, {"strays": 0.003}
    yield "buffers", np.dstack([frame.object_id, frame.stencil, frame.uv]), {"strays": 0.001}
    for dtype, tolerance in ((np.float32, 1e-4), (np.float64, 1e-12)):
        numbers = np.random.default_rng(0).uniform(0.2, 0.9, (8, 999)).astype(dtype)
        for name, term in _core.TERMS.items():
            limits = {"tolerance": tolerance, "strays": 0}
            yield f"{name} {dtype.__name__}", np.arcsinh(term(*numbers[: term.nin])), limits


def main(action, path):
    if action == "save":
        np.savez(path, **{name: values for name, values, _ in results()})
        return
    assert ll.info().lanes > 1, "this build has no vector tier"
    expected = np.load(path)
    for tier in _core.TIERS:
        _core.set_tier(tier)
        for name, values, limits in results():
            assert_alike(values, expected[name], **limits)
        print(f"{sys.platform}, {tier}: {len(expected)} results agree")


if __name__ == "__main__":
    main(*sys.argv[1:])
