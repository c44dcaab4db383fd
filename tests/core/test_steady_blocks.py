"""On a flat face the normal is the same for a whole block, and what follows from it runs once."""

import numpy as np
import pytest

import lightlab as ll

RAMP = ll.Ramp(["red", "teal", "white"])
TEXTURE = ll.Texture(np.random.default_rng(0).random((8, 8, 3)))
SKY = ll.SH9.from_light((0.2, 0.5, 1), color=(1, 0.6, 0.3))
FROM_THE_NORMAL = {
    "arithmetic": lambda n: np.sin(3 * n) * n.yzx + 0.5,
    "sh9": lambda n: SKY(n.yzx + 0.5),
    "ramp": lambda n: RAMP(n.z * 0.7),
    "texture": lambda n: TEXTURE(n.xy * 0.7 + 0.2),
    "negative_power": lambda n: (n - 2) ** (n.x * 0 + 2),
    "cross": lambda n: abs(ll.cross(n * 2, n.zxy + 1)),
    "term": lambda n: ll.terms.ggx_distribution(n.z * 0.9, 0.5) * n,
}


@pytest.mark.parametrize("name", FROM_THE_NORMAL)
def test_a_flat_face_shades_as_its_normal_does_in_an_array(tier, name):
    function, normal = FROM_THE_NORMAL[name], np.array([0.36, 0.48, 0.8])
    wall = ll.meshes.quad(size=40).replace(normals=np.tile(normal, (4, 1)))
    material = ll.Material(None, emission=lambda s: function(s.normal) * (1 + s.pixel.x / 64))
    scene = ll.Scene([ll.Object(wall, material)], camera=ll.Camera((9, -3, 2), (9, -3, 0)))

    once = ll.model(lambda s, light: function(s.normal)).evaluate(normal, normal, normal)
    expected = np.broadcast_to(once * (1 + (np.arange(64)[:, None] + 0.5) / 64), (32, 64, 3))
    drawn = ll.render(scene, (64, 32), samples=1).color[..., :3]
    np.testing.assert_allclose(drawn, expected, rtol=1e-4)
