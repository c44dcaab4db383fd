"""Comparisons, plots, probes and fits, small and large."""

import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from timing import race, report

import lightlab as ll
from lightlab import models
from lightlab.files.measured import save_rgl
from lightlab.lab import stage

THREE = models.lambert, models.half_lambert, models.ramp


def measure(name, run, rounds=5):
    report(name, *race(run, rounds=rounds))


def comparisons(folder):
    for side in (280, 1024):
        name = f"3 of {side}×{side}"
        measure(f"compare, {name}", lambda _, side=side: ll.compare(*THREE, size=side))
        shown = ll.compare(*THREE, size=side)
        measure(f"inline display, {name}", lambda _, shown=shown: shown._repr_png_())
        measure(f"save, {name}", lambda _, shown=shown: shown.save(folder / "grid.png"), 3)
        a, b, _ = shown
        measure(f"RMSE, {side}×{side}", lambda _, a=a, b=b: ll.difference(a, b).rmse)
        measure(f"FLIP, {side}×{side}", lambda _, a=a, b=b: ll.difference(a, b).flip, 1)
        measure(f"probe, {side}×{side}", lambda _, a=a, x=side // 2: ll.probe(a, x, x), 2)
    grid = {"metallic": [0, 0.3, 0.6, 1], "roughness": [n / 8 for n in range(1, 9)]}
    measure("compare, 32 of 280×280", lambda _: ll.compare(models.ggx, parameters=grid), 3)


def plot(name, function, subject, projection=None):
    blank = [Figure().add_subplot(projection=projection) for _ in range(6)]
    measure(f"{name}: data, artists", lambda turn: function(subject(turn), ax=blank[turn]), 3)
    measure(f"{name}: drawn", lambda turn: function(subject(turn)).figure.canvas.draw(), 2)
    plt.close("all")


def plots():
    plt.switch_backend("agg")
    for name in ll.plot.__all__:
        if name != "sh9":
            function, projection = (
                getattr(ll.plot, name),
                {"polar": "polar", "lobe": "3d"}.get(name),
            )
            plot(
                f"{name}, disney",
                function,
                lambda n: models.disney(roughness=0.2 + n / 99),
                projection,
            )
    for width in (512, 2048):
        sky = ll.sky((width, width // 2))
        plot(f"sh9, {width}×{width // 2}", ll.plot.sh9, lambda _, sky=sky: sky)


def fits(folder):
    target = models.half_lambert(scale=0.3, bias=0.6, power=2.2)
    measure("fit, 3 parameters", lambda _: ll.fit(models.half_lambert, target), 2)
    save_rgl(models.ggx(roughness=0.3, metallic=0.8), folder / "a.bsdf", albedo="gold")
    measured, names = ll.load_brdf(folder / "a.bsdf"), ["roughness", "metallic", "albedo"]
    measure("fit, 3 to a measurement", lambda _: ll.fit(models.ggx, measured, parameters=names), 2)
    measure("fit, all of disney", lambda _: ll.fit(models.disney, measured), 1)
    for side in (256, 1024):
        frame = ll.render(stage.staged(target), side)
        measure(f"fit, 3 to {side}×{side}", lambda _, f=frame: ll.fit(models.half_lambert, f), 1)
        ball = ll.compare(models.ramp, mesh=ll.meshes.sphere(), size=side)[0].image()
        measure(f"recover_ramp, {side}×{side}", lambda _, ball=ball: ll.recover_ramp(ball), 1)
    measure("bake_ramp", lambda _: ll.bake_ramp(models.disney))


def main():
    with tempfile.TemporaryDirectory() as folder:
        comparisons(Path(folder))
        plots()
        fits(Path(folder))


if __name__ == "__main__":
    main()
