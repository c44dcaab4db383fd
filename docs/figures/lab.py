"""Draws the README's picture, and those of docs/lab.md."""

from pathlib import Path

import matplotlib.pyplot as plt
from PIL import Image

import lightlab as ll
from lightlab import models
from lightlab.__main__ import main as command

IMAGES = Path(__file__).resolve().parent.parent / "images"


def plots():
    figure = plt.figure(figsize=(13, 8), dpi=100, layout="constrained")
    grid = figure.add_gridspec(3, 3, height_ratios=(1, 1.15, 0.6))
    glossy = {"blinn_phong": models.blinn_phong(gloss=40), "ggx": models.ggx(roughness=0.4)}

    def panel(name, place, projection=None):
        ax = figure.add_subplot(place, projection=projection)
        ax.set_title(f"ll.plot.{name}", family="monospace", pad=16)
        return ax

    ll.plot.curves(models.lambert, models.half_lambert, ax=panel("curves", grid[0, 0]))
    ll.plot.theta_h(glossy, albedo=0.05, ax=panel("theta_h", grid[0, 1]))
    ll.plot.albedo(glossy, albedo=0.8, ax=panel("albedo", grid[0, 2]))
    ll.plot.polar(glossy, albedo=0.5, ax=panel("polar", grid[1, 0], "polar"))
    ll.plot.lobe({"ggx": glossy["ggx"]}, albedo=0.5, ax=panel("lobe", grid[1, 1], "3d"))
    ll.plot.brdf_slice(glossy, albedo="#a04020", ax=panel("brdf_slice", grid[1, 2]))
    ll.plot.sphere(models.toon, models.gooch, models.ramp, ax=panel("sphere", grid[2, 0]))
    ll.plot.sh9(ll.sky(), ax=panel("sh9", grid[2, 1:]))
    figure.savefig(IMAGES / "plots.webp", pil_kwargs={"quality": 95})


def main():
    path = IMAGES / "headline.png"
    command(["--force", "--size", "312", "--output", str(path)])
    Image.open(path).convert("RGB").save(path, optimize=True)
    plots()


if __name__ == "__main__":
    main()
