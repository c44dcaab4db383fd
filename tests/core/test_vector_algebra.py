"""Regrouped, fused and steady code means what was written: over arrays, and at pixels."""

import numpy as np
import pytest
from core_scenes import centres, head_on, pick, quick_then_slow, rgb
from numpy.testing import assert_allclose

import lightlab as ll
from lightlab.shading.apply import apply

RAMP = ll.Ramp(["navy", "orange", "white"])
IMAGE = ll.Texture(np.random.default_rng(0).random((3, 3, 3)), filter="bilinear")
SKY = ll.SH9(np.random.default_rng(1).normal(size=(9, 3)))
ASIDE = np.array([0.3, -0.2, 9.0])  # keeps a vector away from zero


def column(x):
    """A number per sample, in the shape that NumPy broadcasts over vectors."""
    return x[..., None] if isinstance(x, np.ndarray | np.floating) else x


def whole(x):
    return x * np.ones(3)


ALGEBRA = [
    lambda a, b, c: a * b,
    lambda a, b, c: a * b * c,
    lambda a, b, c: a + b,
    lambda a, b, c: a - b,
    lambda a, b, c: -a,
    lambda a, b, c: -a * b - c,
    lambda a, b, c: (a * b + c) * a,
    lambda a, b, c: (a + -b * 0.5) * c * 2,
    lambda a, b, c: a * 0.3 + b * c + c * -0.7,
    lambda a, b, c: column(ll.dot(whole(a), -whole(b))) * 0.3,
    lambda a, b, c: whole(a)[..., 1:2],
    lambda a, b, c: whole(a)[..., ::-1],
    lambda a, b, c: ll.cross(whole(-a), whole(b)),
    lambda a, b, c: ll.normalize(np.sin(a) + (np.cos(b) - ASIDE)),
    lambda a, b, c: ll.reflect(whole(-a), ll.normalize(np.sin(b) + ASIDE)),
    lambda a, b, c: np.where(a < b + 0.12345, -b, c),
    lambda a, b, c: ll.lerp(a, b, ll.saturate(c)),
    lambda a, b, c: np.minimum(-a, b) / 4,
    lambda a, b, c: np.sin(a),
    lambda a, b, c: (1.5 + np.sin(a)) ** np.cos(b),
    lambda a, b, c: ll.terms.fresnel_schlick(ll.saturate(a), b),
    lambda a, b, c: ll.terms.blinn_phong(ll.saturate(a), 2 + np.cos(b)),
    lambda a, b, c: RAMP(whole(a)[..., 0]),
    lambda a, b, c: IMAGE(whole(a)[..., :2]),
    lambda a, b, c: SKY(np.sin(a) + ASIDE),
]


def expression(seed, leaves):
    """A colour from scalars and vectors. Most results are read once, which lets them be fused."""
    random, unused, values = np.random.default_rng(seed), [], [*leaves, 1.0, -2.0, ASIDE / 9]

    def take():
        return unused.pop() if unused and random.random() < 0.45 else pick(random, values)

    for _ in range(2 + seed % 14):
        unused.append(pick(random, ALGEBRA)(take(), take(), take()))
        if random.random() < 0.3:
            values.append(unused[-1])
    return whole(sum(unused))


@pytest.mark.parametrize("first_seed", quick_then_slow(range(0, 3000, 100), 1))
def test_vector_expressions_over_arrays(first_seed):
    for seed in range(first_seed, first_seed + 100):
        random = np.random.default_rng(seed)
        given = [random.uniform(-1, 1, shape) for shape in [(40, 3), (40, 1), 3, 1] * 2]
        inputs = {
            f"x{k}": (x, 3) if x.shape[-1] == 3 else (x[..., 0], 1) for k, x in enumerate(given)
        }
        got = apply(lambda *leaves, seed=seed: expression(seed, leaves), inputs)
        expected = expression(seed, given)
        assert_allclose(*np.broadcast_arrays(got, expected), 1e-6, 1e-6, err_msg=f"seed {seed}")


@pytest.mark.parametrize("first_seed", quick_then_slow(range(0, 1000, 25), 1))
def test_vector_expressions_on_a_flat_face(tier, first_seed):
    """The normal, the colour and z are the same all over the face, and x and y are not."""
    size, normal, color = (72, 40), np.array([0.36, 0.48, 0.8]), np.array([0.2, 0.9, 0.5])
    corners = [(-9, -9, 0.25), (9, -9, 0.25), (0, 9, 0.25)]
    mesh = ll.Mesh(corners, [(0, 1, 2)], normals=[normal] * 3, colors=[color] * 3)
    position = np.dstack([*centres(size), np.full(size[::-1], 0.25)])
    for seed in range(first_seed, first_seed + 25):

        def shade(position, normal, color, time, seed=seed):
            scalars = position[..., :1], position[..., 2:], color[..., :1]
            return expression(seed, [position, normal, color, time, *scalars])

        material = ll.Material(
            None, emission=lambda s: shade(s.position, s.normal, s.color, s.time)
        )
        got = rgb(head_on(ll.Object(mesh, material), time=0.4), size, (1, 4)[seed % 2])
        is_right = np.isclose(got, shade(position, normal, color, 0.4), 1e-3, 1e-3)
        assert is_right.mean() > 0.999, f"seed {seed}"
