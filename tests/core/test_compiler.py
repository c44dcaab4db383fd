"""Traced, optimised and interpreted expressions give what NumPy gives."""

import math

import numpy as np
import pytest
from core_scenes import CUBE, head_on, pick, placed, quick_then_slow, rgb, unlit
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll
from lightlab.shading.apply import apply
from lightlab.shading.graph import NUMPY

# Each keeps numbers moderate and has no steep slope, so that rounding cannot build up.
STEPS = [
    lambda a, b, c: a + b,
    lambda a, b, c: a - b,
    lambda a, b, c: np.sin(a * b + c),
    lambda a, b, c: np.cos(a * b - c),
    lambda a, b, c: np.arctan(c - a * b),
    lambda a, b, c: np.tanh(a * b * c * 0.5),
    lambda a, b, c: a / (1 + b * b),
    lambda a, b, c: -a / 4 + 0 * b + 1 * c,
    lambda a, b, c: np.sqrt(abs(a) + 1),
    lambda a, b, c: np.log(1 + a**2),
    lambda a, b, c: np.exp(-abs(a)) ** 3,
    lambda a, b, c: (1.5 + np.sin(a)) ** np.cos(b),
    lambda a, b, c: np.minimum(a, b) + np.maximum(b, c),
    lambda a, b, c: np.where(a < b + 0.123, b, c),
    lambda a, b, c: np.where((a >= 0.321) & np.logical_not(b > c + 0.123), a, c),
    lambda a, b, c: ll.lerp(a, b, ll.saturate(c)),
    lambda a, b, c: ll.smoothstep(-1, 2, a) + np.clip(b, -1, 1),
]
RAMP = ll.Ramp([0.2, 0.9, 0.4], positions=[0, 0.3, 1])
TEXTURE = ll.Texture(np.random.default_rng(0).random((2, 2, 3)), filter="bilinear")
SKY = ll.SH9.from_light((0.2, 0.5, 1))
LOOKUPS = [
    lambda a, b, c: RAMP(a / 2)[..., 1],
    lambda a, b, c: TEXTURE(ll.vec(a, b) / 4)[..., 2],
    lambda a, b, c: SKY(ll.vec(a, b, 3))[..., 0],
]
CONSTANTS = 0.0, 1.0, 2.0, -0.5


def random_function(seed, steps, kinds=STEPS):
    """Three numbers from three: each step reads any earlier results, so lifetimes overlap."""

    def function(x, y, uniform, pack=ll.vec, unpack=tuple):
        random, values = np.random.default_rng(seed), [x, y, uniform, *CONSTANTS]
        for _ in range(steps):
            a, b, c, d, e, f = (pick(random, values) for _ in range(6))
            if random.random() < 0.8:
                values.append(pick(random, kinds)(a, b, c))
                continue
            u, v = pack(a + 0 * x, b, c), pack(d, e, 3.3 + np.sin(f + x))
            turned = ll.cross(u, ll.normalize(v))
            results = [*unpack(turned), np.sin(ll.dot(u, v) + a), ll.length(v) / 3]
            values += [value for value in results if random.random() < 0.5]
        return pack(values[-1] + 0 * x, sum(values), pick(random, values))

    return function


@pytest.mark.parametrize("first_seed", quick_then_slow(range(0, 600, 20), 1))
def test_random_expressions(tier, first_seed):
    for seed in range(first_seed, first_seed + 20):
        x, y = np.random.default_rng(seed).normal(size=(2, 301))
        function = random_function(seed, 2 + 3 * (seed % 20))
        expected = function(
            x, y, 0.7, lambda *parts: np.stack(np.broadcast_arrays(*parts), -1), np.transpose
        )
        assert_allclose(
            apply(function, {"x": (x, 1), "y": (y, 1), "u": (0.7, 1)}), expected, atol=1e-9
        )


@pytest.mark.parametrize("first_seed", quick_then_slow(range(0, 100, 5), 1))
def test_random_shaders_give_in_a_frame_what_they_give_on_arrays(tier, first_seed):
    """One input is the same all over a face, which the rasterizer takes advantage of."""

    def picture(emission):
        return rgb(head_on(placed(CUBE, unlit(emission), rotate=(20, 30, 0), scale=2)), (96, 40))

    inputs = picture(lambda s: (s.position.x, s.normal.y, 0))
    arrays = {"x": (inputs[..., 0], 1), "y": (inputs[..., 1], 1), "u": (0.7, 1)}
    for seed in range(first_seed, first_seed + 5):
        function = random_function(seed, 30, STEPS + 2 * LOOKUPS)
        drawn = picture(
            lambda s, function=function: function(s.position.x, s.normal.y, s.time + 0.7)
        )
        assert_allclose(drawn, apply(function, arrays), rtol=1e-3, atol=1e-3)


ELEMENTWISE = [
    function
    for function in NUMPY
    if isinstance(function, np.ufunc)
    and not function.signature
    and getattr(np, function.__name__, None) is function
    and "d" in "".join(function.types)
]


@pytest.mark.parametrize("function", ELEMENTWISE, ids=lambda function: function.__name__)
def test_each_ufunc_means_what_it_does_in_numpy(function):
    numbers = [-7.25, -2.5, -1, -0.3, -1e-9, 0, 1e-9, 0.05, 0.5, 1, 1.5, 3, 20.5, np.nan]
    if function in (np.remainder, np.fmod, np.floor_divide):
        numbers = [number for number in numbers if number % 0.25 == 0]
    if function in (np.power, np.float_power, np.heaviside):  # shaders leave these open for NaN
        numbers.pop()
    arrays = np.meshgrid(*[np.array(numbers)] * function.nin)
    with np.errstate(all="ignore"):
        expected = function(*arrays)
    got = apply(function, {f"x{index}": (values, 1) for index, values in enumerate(arrays)})
    assert_allclose(got, expected, rtol=1e-12, atol=1e-20)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_any_length_stride_and_broadcast(tier, dtype):
    base = np.random.default_rng(0).normal(size=(6, 700, 3)).astype(dtype)
    views = [base[0, :count] for count in (0, 1, 2, 7, 17, 127, 129, 257)]
    views += [base, base[::-1, ::3], base[..., ::-1], np.asfortranarray(base), base[:, :1]]
    views.append(np.frombuffer(b"." + base.tobytes(), dtype, offset=1).reshape(base.shape))
    views.append(base.astype(base.dtype.newbyteorder()))
    for view in views:
        other = base[1, : view.shape[-2]]
        got = apply(lambda a, b: a - b, {"a": (view, 3), "b": (other, 3)}, dtype)
        assert_array_equal(got, view - other)


def test_a_long_chain_needs_no_recursion():
    def chain(x):
        for _ in range(3000):
            x = x * 0.999 + 0.001
        return x

    x = np.linspace(-1, 1, 9)
    assert_allclose(apply(chain, {"x": (x, 1)}), chain(x))


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda v: 1 if v.x > 0 else 0, "np.where"),
        (lambda v: max(v.x, 0), "np.maximum"),
        (lambda v: math.sqrt(v.x), "np.sqrt"),
        (lambda v: np.array([v.x, v.y]), "ll.vec"),
        (lambda v: v + v.xy, "widths 2 and 3"),
        (lambda v: v.xy.z, "width 2"),
        (lambda v: np.sort(v), "sort cannot be used"),
    ],
)
def test_mistakes_get_errors_that_teach(mistake, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        apply(mistake, {"v": (np.ones((2, 3)), 3)})
