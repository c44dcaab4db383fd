"""Draws docs/images/environment.jpg."""

from pathlib import Path

import lightlab as ll


def main():
    balls = [
        ll.Object(
            ll.meshes.sphere(),
            ll.Material(ll.models.ggx(roughness=roughness, metallic=1), albedo=(0.95, 0.9, 0.85)),
            transform=ll.transform(translate=(2.2 * (place - 2), 0, 0)),
        )
        for place, roughness in enumerate([0, 0.15, 0.3, 0.5, 0.8])
    ]
    sky = ll.Environment(ll.sky(2048), blur=0.12)
    camera = ll.Camera((0, -0.6, 18), (0, 0, 0), fov=9.5)
    frame = ll.render(ll.Scene(balls, lights=[], ambient=sky, camera=camera), (1200, 310))
    frame.save(Path(__file__).parents[1] / "images" / "environment.jpg")


if __name__ == "__main__":
    main()
