"""Verdicts, SH9 projection, environments and measured BRDFs.

With --mitsuba, Mitsuba 3 races too. It needs a recent LLVM, which DRJIT_LIBLLVM_PATH can name.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import race, report

import lightlab as ll
from lightlab.files.measured import save_merl, save_rgl
from lightlab.shading.sh9 import BASIS, polynomials

SAMPLES = 1_000_000


def numpy_projection(image):
    """The usual way, in float32: the nine functions at every pixel, then a matrix product."""
    height, width, _ = image.shape
    down = ((np.arange(height, dtype=np.float32) + 0.5) * (np.pi / height))[:, None]
    around = (np.arange(width, dtype=np.float32) + 0.5) * (2 * np.pi / width) - np.pi
    x, y, z = np.sin(down) * np.sin(around), np.cos(down), -np.sin(down) * np.cos(around)
    basis = np.stack(np.broadcast_arrays(*polynomials(x, y, z))).reshape(9, -1)
    weighted = image * (np.sin(down) * (2 * np.pi**2 / (width * height)))[..., None]
    return BASIS[:, None] * (basis @ weighted.reshape(-1, 3))


def verdicts():
    views = np.linspace(0, 1, 24)
    for name, model in {
        "ggx": lambda n: ll.models.ggx(roughness=0.1 + n / 100),
        "a hard toon edge": lambda n: ll.model(lambda s, light: light.n_dot_l > n / 100),
        "a NaN": lambda n: ll.model(lambda s, light: np.sqrt(light.n_dot_l + n / 100)),
    }.items():
        report(f"check, {name}", *race(lambda n, model=model: ll.check(model(n))))
    report(
        "directional albedo, 24 views", *race(lambda _: ll.directional_albedo(ll.models.ggx, views))
    )


def ambient():
    report("sky, 1k", *race(lambda n: ll.sky(seed=n), rounds=3))
    image = ll.sky(2048)
    ours, theirs = ll.SH9.from_environment(image).coefficients, numpy_projection(image)
    assert np.allclose(ours, theirs, atol=5e-3)
    times = race(lambda _: ll.SH9.from_environment(image), lambda _: numpy_projection(image))
    report("SH9 of a 2k panorama", *times, "NumPy")
    times = race(lambda _: ll.Environment(image).reflection((0, 1, 0)), rounds=3)
    report("Environment, prefiltering 2k", *times)
    sky = ll.Environment(image)
    ball = ll.Object(ll.meshes.sphere(), ll.Material(ll.models.ggx(roughness=0.3, metallic=1)))

    def frame(n):
        ll.render(ll.Scene(ball, ambient=sky.replace(rotation=n)), (512, 512), dtype=np.uint8)

    report("Environment, metal ball and background, 512²", *race(frame))


def mitsuba_evaluation(path, lights, eyes):
    import drjit
    import mitsuba

    mitsuba.set_variant("llvm_ad_rgb")
    bsdf = mitsuba.load_dict({"type": "measured", "filename": str(path)})
    point = drjit.zeros(mitsuba.SurfaceInteraction3f)
    point.wi, to_light = mitsuba.Vector3f(eyes.T), mitsuba.Vector3f(lights.T)

    def run(_):
        result = bsdf.eval(mitsuba.BSDFContext(), point, to_light)
        drjit.eval(result)
        drjit.sync_thread()

    return run


def measured(folder):
    pairs = ll.normalize(np.random.default_rng(0).standard_normal((2, SAMPLES, 3), np.float32))
    pairs[..., 2] = abs(pairs[..., 2])
    for name, save in (("RGL", save_rgl), ("MERL", save_merl)):
        path = folder / name
        save(ll.models.ggx(roughness=0.3), path)
        report(f"{name}, loading", *race(lambda _, path=path: ll.load_brdf(path), rounds=3))
        model = ll.load_brdf(path)
        runners = [lambda _, model=model: model.evaluate((0, 0, 1), *pairs)]
        if name == "RGL" and "--mitsuba" in sys.argv:
            runners.append(mitsuba_evaluation(path, *pairs))
        report(f"{name}, a million pairs", *race(*runners, rounds=5), peer="Mitsuba")


def main():
    verdicts()
    ambient()
    with tempfile.TemporaryDirectory() as folder:
        measured(Path(folder))


if __name__ == "__main__":
    main()
