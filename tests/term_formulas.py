"""The terms in NumPy, as their papers print them, and inputs for which those forms hold."""

import inspect
from math import pi

import numpy as np


def sat(x):
    return np.clip(x, 0, 1)


def tan2(cosine):
    return (1 - cosine**2) / cosine**2


def ggx_lambda(cosine, alpha):
    return (np.sqrt(1 + alpha**2 * tan2(cosine)) - 1) / 2


def beckmann_lambda(cosine, alpha):
    a = 1 / (alpha * np.sqrt(tan2(cosine)))
    return np.where(a < 1.6, (1 + 2.276 * a + 2.577 * a**2) / (3.535 * a + 2.181 * a**2) - 1, 0)


def charlie_lambda(cosine, alpha):
    rough = 21.5473, 3.82987, 0.19823, -1.97760, -4.32054
    smooth = 25.3245, 3.32435, 0.16801, -1.27393, -4.85967
    a, b, c, d, e = (x + (y - x) * (1 - alpha) ** 2 for x, y in zip(rough, smooth, strict=True))

    def fit(x):
        return a / (1 + b * x**c) + d * x + e

    return np.exp(np.where(cosine < 0.5, fit(cosine), 2 * fit(0.5) - fit(1 - cosine)))


def correlated(lambda_l, lambda_v, nl, nv):
    return 1 / ((1 + lambda_l + lambda_v) * 4 * nl * nv)


def separable(lambda_l, lambda_v, nl, nv):
    return 1 / ((1 + lambda_l) * (1 + lambda_v) * 4 * nl * nv)


def azimuth_cosine(nl, nv, lv):
    return (lv - nl * nv) / np.sqrt((1 - nl**2) * (1 - nv**2))


def polar_angles(nl, nv):
    return np.arccos(np.minimum(nl, nv)), np.arccos(np.maximum(nl, nv))


def oren_nayar(nl, nv, lv, sigma):
    (a, b), s2 = polar_angles(nl, nv), sigma**2
    back = np.maximum(azimuth_cosine(nl, nv, lv), 0) * np.sin(a) * np.tan(b)
    return 1 - s2 / (2 * (s2 + 0.33)) + 0.45 * s2 / (s2 + 0.09) * back


def oren_nayar_single(nl, nv, lv, sigma):
    (a, b), s2, turn = polar_angles(nl, nv), sigma**2, azimuth_cosine(nl, nv, lv)
    c1 = 1 - s2 / (2 * (s2 + 0.33))
    c2 = 0.45 * s2 / (s2 + 0.09) * (np.sin(a) - (turn < 0) * (2 * b / pi) ** 3)
    c3 = s2 / (8 * (s2 + 0.09)) * (4 * a * b / pi**2) ** 2
    return np.maximum(c1 + c2 * turn * np.tan(b) + c3 * (1 - abs(turn)) * np.tan((a + b) / 2), 0)


def oren_nayar_double(nl, nv, lv, sigma):
    _, b = polar_angles(nl, nv)
    return (
        0.17 * sigma**2 / (sigma**2 + 0.13) * (1 - azimuth_cosine(nl, nv, lv) * (2 * b / pi) ** 2)
    )


def fujii(nl, nv, lv, roughness):
    s = lv - nl * nv
    return (1 + roughness * np.where(s > 0, s / np.maximum(nl, nv), s)) / (
        1 + 0.2877934092 * roughness
    )


def fujii_albedo(nv, roughness):
    angle = np.arccos(nv)
    sine = np.sin(angle)
    g = sine * (angle - sine * nv) + 2 / 3 * (np.tan(angle) * (1 - sine**3) - sine)
    return (1 + roughness * g / pi) / (1 + 0.2877934092 * roughness)


def at_both_edges(nl, nv, f90):
    return (1 + (f90 - 1) * (1 - nl) ** 5) * (1 + (f90 - 1) * (1 - nv) ** 5)


def fresnel(cosine, index):
    """Fresnel's amplitudes, for a real or a complex index."""
    inside = np.sqrt(1 - (1 - cosine**2) / index**2)
    across = (cosine - index * inside) / (cosine + index * inside)
    along = (index * cosine - inside) / (index * cosine + inside)
    return (abs(across) ** 2 + abs(along) ** 2) / 2


def ggx(nh, alpha):
    return alpha**2 / (pi * (nh**2 * (alpha**2 - 1) + 1) ** 2)


def beckmann(nh, alpha):
    return np.exp(-tan2(nh) / alpha**2) / (pi * alpha**2 * nh**4)


def blinn(nh, alpha):
    return nh ** (2 / alpha**2 - 2) / (pi * alpha**2)


def banded(x, bands, width):
    edges = np.arange(bands.max() - 1, dtype=x.dtype)[:, None]
    steps = sat((x - edges / (bands - 1)) / width + 0.5) * (edges < bands - 1)
    return steps.sum(0) / (bands - 1)


# An argument's name says which of `inputs` it takes.
FORMULAS = {
    "lambert": lambda x: np.maximum(x, 0),
    "half_lambert": lambda x: sat(x / 2 + 0.5),
    "wrapped": lambda x, roughness: sat((x + roughness) / (1 + roughness)),
    "phong": lambda x, gloss: sat(x) ** gloss,
    "blinn_phong": lambda x, gloss: sat(x) ** gloss,
    "rim": lambda x, k: sat(1 - x) ** k,
    "banded": banded,
    "minnaert": lambda nl, nv, k: (nl * nv) ** (k - 1),
    "azimuth_cosine": azimuth_cosine,
    "oren_nayar": oren_nayar,
    "oren_nayar_single": oren_nayar_single,
    "oren_nayar_double": oren_nayar_double,
    "fujii": fujii,
    "fujii_albedo": fujii_albedo,
    "burley": lambda nl, nv, vh, roughness: at_both_edges(nl, nv, 0.5 + 2 * roughness * vh**2),
    "burley_subsurface": lambda nl, nv, vh, roughness: (
        1.25 * (at_both_edges(nl, nv, roughness * vh**2) * (1 / (nl + nv) - 0.5) + 0.5)
    ),
    "phong_normalization": lambda gloss: (gloss + 2) / (2 * pi),
    "blinn_phong_normalization": lambda gloss: (
        (gloss + 2) * (gloss + 4) / (8 * pi * (gloss + 2 ** (-gloss / 2)))
    ),
    "fresnel_schlick": lambda vh, f0: f0 + (1 - f0) * (1 - vh) ** 5,
    "fresnel_dielectric": lambda nv, ior: fresnel(nv, ior),
    "fresnel_conductor": lambda nv, alpha, k: fresnel(nv, alpha + 1j * k),
    "ggx_distribution": ggx,
    "ggx_distribution_cross": lambda sine2, nh, alpha: ggx(nh, alpha),
    "beckmann_distribution": beckmann,
    "beckmann_distribution_cross": lambda sine2, nh, alpha: beckmann(nh, alpha),
    "blinn_distribution": blinn,
    "blinn_distribution_cross": lambda sine2, nh, alpha: blinn(nh, alpha),
    "berry_distribution_cross": lambda sine2, nh, alpha: (
        (alpha**2 - 1) / (pi * np.log(alpha**2) * (1 + (alpha**2 - 1) * nh**2))
    ),
    "ggx_area": lambda nv, alpha: nv * (1 + ggx_lambda(nv, alpha)),
    "beckmann_area": lambda nv, alpha: nv * (1 + beckmann_lambda(nv, alpha)),
    "ggx_visibility": lambda nl, nv, alpha: correlated(
        ggx_lambda(nl, alpha), ggx_lambda(nv, alpha), nl, nv
    ),
    "ggx_visibility_separable": lambda nl, nv, alpha: separable(
        ggx_lambda(nl, alpha), ggx_lambda(nv, alpha), nl, nv
    ),
    "beckmann_visibility": lambda nl, nv, alpha: correlated(
        beckmann_lambda(nl, alpha), beckmann_lambda(nv, alpha), nl, nv
    ),
    "beckmann_visibility_separable": lambda nl, nv, alpha: separable(
        beckmann_lambda(nl, alpha), beckmann_lambda(nv, alpha), nl, nv
    ),
    "kelemen_visibility": lambda vh: 1 / (4 * vh**2),
    "v_cavity_visibility": lambda nl, nv, nh, vh: (
        np.minimum(1, 2 * nh * np.minimum(nl, nv) / vh) / (4 * nl * nv)
    ),
    "ggx_anisotropic_distribution": lambda th, bh, nh, alpha, other: (
        1 / (pi * alpha * other * ((th / alpha) ** 2 + (bh / other) ** 2 + nh**2) ** 2)
    ),
    "projected_alpha": lambda th, bh, alpha, other: (
        np.hypot(th * alpha, bh * other) / np.hypot(th, bh)
    ),
    "ggx_anisotropic_visibility": lambda nl, nv, alpha, other: correlated(
        ggx_lambda(nl, alpha), ggx_lambda(nv, other), nl, nv
    ),
    "ward": lambda th, bh, nh, nl, nv, alpha, other: (
        np.exp(-((th / alpha) ** 2 + (bh / other) ** 2) / nh**2)
        / (4 * pi * alpha * other * np.sqrt(nl * nv))
    ),
    "charlie_distribution": lambda nh, alpha: (
        (2 + 1 / alpha) * (1 - nh**2) ** (0.5 / alpha) / (2 * pi)
    ),
    "charlie_lambda": lambda nv, alpha: charlie_lambda(nv, alpha),
    "charlie_visibility": lambda nl, nv, alpha: correlated(
        charlie_lambda(nl, alpha), charlie_lambda(nv, alpha), nl, nv
    ),
}
# These have no formula but their own, and are tested against the integrals that they fit.
FITS = {
    "charlie_albedo",
    "ggx_albedo",
    "ggx_mean_albedo",
    "ggx_schlick_weight",
    "ggx_mean_schlick_weight",
}


def directions(count, seed=0):
    """Light and eye above the surface z = 0, clear of its normal and its horizon."""
    rng = np.random.default_rng(seed)
    z, turn = rng.uniform(0.02, 0.99, (2, count)), rng.uniform(0, 2 * pi, (2, count))
    return np.stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z], -1)


def cosines(light, eye):
    half = (light + eye) / np.linalg.norm(light + eye, axis=-1, keepdims=True)
    th, bh, nh = half.T.copy()
    return {
        "nl": light[:, 2].copy(), "nv": eye[:, 2].copy(), "lv": np.vecdot(light, eye),
        "vh": np.vecdot(eye, half), "th": th, "bh": bh, "nh": nh, "sine2": th * th + bh * bh,
    }  # fmt: skip


def inputs(count):
    """Random values for every argument of `FORMULAS`."""
    rng = np.random.default_rng(1)
    ranges = {
        "x": (-1.1, 1.1), "alpha": (0.1, 0.95), "other": (0.1, 0.95), "roughness": (0, 1),
        "sigma": (0, 1.5), "gloss": (1, 60), "k": (0.5, 4), "f0": (0, 1), "ior": (1.1, 2.5),
        "width": (0.02, 0.2),
    }  # fmt: skip
    found = {name: rng.uniform(*span, count) for name, span in ranges.items()}
    return found | cosines(*directions(count)) | {"bands": rng.integers(2, 6, count) * 1.0}


def arguments(name, given):
    return [given[argument] for argument in inspect.signature(FORMULAS[name]).parameters]
