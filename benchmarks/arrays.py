"""Users' own models over arrays, against the same formulas in float32 NumPy and parallel Numba."""

import numba
import numpy as np
from scenes import own_ggx, velvet
from timing import race, report

import lightlab as ll

F = np.float32
ALBEDO = F([0.7, 0.4, 0.25])


@ll.model
def toon(s, light, *, gloss=24.5):
    wrapped = ll.saturate(light.n_dot_l * 0.5 + 0.5)
    return light.color * (s.albedo * wrapped * wrapped + ll.saturate(light.n_dot_h) ** gloss)


# Each gives the factor of the albedo, and what is added. NumPy and Numba run this same text.
def toon_formula(nl, nv, nh, vh):
    wrapped = np.minimum(np.maximum(nl * F(0.5) + F(0.5), F(0)), F(1))
    return wrapped * wrapped, np.minimum(np.maximum(nh, F(0)), F(1)) ** F(24.5)


def ggx_formula(nl, nv, nh, vh):
    nl, nv, x = np.maximum(nl, F(0)), np.abs(nv), F(1) - vh
    spread = F(1) - nh * nh * F(0.96)
    masking = nl * np.sqrt(nv * nv * F(0.96) + F(0.04)) + nv * np.sqrt(nl * nl * F(0.96) + F(0.04))
    fresnel = F(0.04) + F(0.96) * x * (x * x) * (x * x)
    return nl * (F(1) - fresnel), nl * F(0.02) * fresnel / (spread * spread * masking + F(1e-9))


def velvet_formula(nl, nv, nh, vh):
    angle = np.arccos(np.minimum(np.maximum(nh, F(-1)), F(1)))
    bands = F(0.75) + F(0.25) * np.sin(F(9) * angle) * np.cos(F(3) * nv)
    rim = np.minimum(np.maximum(F(1) - nv, F(0)), F(1)) ** F(3.3)
    soft = np.log(F(1) + np.exp(F(6) * nl)) / F(6)
    return soft * bands, soft * F(0.3) * (np.exp(F(-6) * angle * angle) + F(0.6) * rim)


def with_numpy(formula, *directions):
    def dot(a, b):
        return np.einsum("ij,ij->i", a, b)

    def unit(v):
        return v / np.sqrt(dot(v, v))[:, None]

    normal, light, eye = map(unit, directions)
    half = unit(light + eye)
    matte, added = formula(dot(normal, light), dot(normal, eye), dot(normal, half), dot(eye, half))
    return ALBEDO * matte[:, None] + added[:, None]


def with_numba(formula):
    inline = numba.njit(fastmath=True, inline="always", error_model="numpy")
    formula = inline(formula)
    dot = inline(lambda a, b: a[0] * b[0] + a[1] * b[1] + a[2] * b[2])

    @inline
    def unit(v):
        scale = F(1) / np.sqrt(dot(v, v))
        return v[0] * scale, v[1] * scale, v[2] * scale

    @numba.njit(fastmath=True, parallel=True, error_model="numpy")
    def run(normals, lights, eyes):
        out = np.empty_like(normals)
        for i in numba.prange(len(normals)):
            n = unit((normals[i, 0], normals[i, 1], normals[i, 2]))
            w = unit((lights[i, 0], lights[i, 1], lights[i, 2]))
            v = unit((eyes[i, 0], eyes[i, 1], eyes[i, 2]))
            h = unit((w[0] + v[0], w[1] + v[1], w[2] + v[2]))
            matte, added = formula(dot(n, w), dot(n, v), dot(n, h), dot(v, h))
            for k in range(3):
                out[i, k] = ALBEDO[k] * matte + added
        return out

    return run


def measure(model, formula, compiled, count):
    given = F(np.random.default_rng(0).normal(size=(3, count, 3)) + np.array([0, 0, 2]))
    runners = (
        lambda _: model.evaluate(*given, albedo=ALBEDO),
        lambda _: with_numpy(formula, *given),
        lambda _: compiled(*given),
    )
    ours, *others = (run(0) for run in runners)
    assert all(np.isclose(ours, other, rtol=1e-3, atol=1e-3).mean() > 0.999 for other in others)
    ours, *others = race(*runners, rounds=5)
    for theirs, peer in zip(others, ("NumPy", "Numba"), strict=True):
        report(f"{model.name}, {count:,} samples", ours, theirs, peer)


def main():
    for model, formula in ((toon, toon_formula), (own_ggx, ggx_formula), (velvet, velvet_formula)):
        compiled = with_numba(formula)
        for count in (1_000, 100_000, 3_000_000):
            measure(model, formula, compiled, count)


if __name__ == "__main__":
    main()
