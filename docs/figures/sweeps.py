"""Draws the picture of docs/sweeps.md."""

from pathlib import Path

import numpy as np

import lightlab as ll

IMAGES = Path(__file__).resolve().parent.parent / "images"


def main():
    grid = ll.sweep(ll.models.ggx, metallic=[0, 1], roughness=np.linspace(0.2, 1, 5), size=160)
    grid.save(IMAGES / "sweep.jpg")


if __name__ == "__main__":
    main()
