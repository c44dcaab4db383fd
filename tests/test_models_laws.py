"""What holds for the whole catalogue."""

import itertools
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from term_formulas import directions

import lightlab as ll
from lightlab import models

UP = (0, 0, 1)
EVERY = [item for name in models.__all__ if isinstance(item := getattr(models, name), ll.Model)]
# Along, across and under the normal, opposite to each other, and a hair off the horizon.
AWKWARD = np.array(
    [*itertools.product((-1, 0, 1), (0, 1), (-1, -1e-7, 0, 1e-20, 1e-4, 1)), (1e-4, 0, 1)]
)
BALL = ll.meshes.sphere(segments=24)
every_model = pytest.mark.parametrize("model", EVERY, ids=repr)


def extremes(model, count):
    """The model, and copies with every parameter at one end or another."""
    rng = np.random.default_rng(0)
    ends = {
        name: item.choices or ((False, True) if item.kind == "flag" else (item.low, item.high))
        for name, item in model.declared.items()
        if item.kind in ("flag", "choice") or item.low is not None
    }
    yield model
    for _ in range(count if ends else 0):
        yield model(**{name: values[rng.integers(len(values))] for name, values in ends.items()})


def in_white_furnace(model, n_dot_v):
    """The indirect light of a white surface in white surroundings."""
    eye = np.array([np.sqrt(1 - n_dot_v**2), 0, n_dot_v])
    scene = ll.Scene(
        ll.Object(ll.meshes.quad(), ll.Material(model, albedo=1)),
        camera=ll.Camera(5 * eye, (0, 0, 0), ortho_height=0.1),
        lights=[],
        ambient=1,
    )
    return ll.render(scene, 1, samples=1).color[0, 0, :3]


@every_model
def test_finite_and_never_negative(model):
    for variant, dtype in itertools.product(extremes(model, 12), (np.float32, np.float64)):
        rays = AWKWARD.astype(dtype)
        albedo = np.array([0, 1], dtype)[:, None, None, None]
        found = variant.evaluate(UP, rays[:, None], rays, albedo=albedo)
        assert np.isfinite(found).all(), variant
        assert found.min() > -1e-6, variant


@every_model
def test_draws_finite_pixels_whatever_the_normal(model):
    def any_normal(s):
        return np.round(2 * s.normal.zxy)

    objects = [
        ll.Object(
            BALL,
            ll.Material(variant, normal=any_normal),
            transform=ll.transform(translate=(2 * x, 0, 0)),
        )
        for x, variant in enumerate(extremes(model, 0 if model is models.cook_torrance else 5))
    ]
    camera = ll.Camera((5, 0, 5), (5, 0, 0), ortho_height=2)
    color = ll.render(ll.Scene(objects, camera=camera, background=0), (96, 16), samples=1).color
    assert np.isfinite(color).all()
    assert color.min() > -1e-6
    assert color[..., :3].max() > 0.01


@every_model
def test_float32_agrees_with_float64(model):
    light, eye = directions(100).astype(np.float32)
    found = model.evaluate(UP, light, eye)
    assert found.dtype == np.float32
    assert_allclose(found, model.evaluate(UP, light.astype(float), eye), rtol=2e-4, atol=1e-5)


@pytest.mark.parametrize(
    "name",
    [
        "lambert",
        "minnaert",
        "oren_nayar",
        "eon",
        "burley",
        "normalized_phong",
        "normalized_blinn_phong",
        "ward",
        "ggx",
        "ggx_anisotropic",
        "ggx_multiscatter",
        "cook_torrance",
        "disney",
        "sheen",
        "clear_coat",
    ],
)
def test_physical_models_are_reciprocal_and_dark_from_behind(name):
    light, eye = directions(50)
    for model in extremes(getattr(models, name), 4):
        there, back = (model.brdf(UP, *rays, albedo=0.6) for rays in ((light, eye), (eye, light)))
        assert_allclose(there, back, rtol=1e-6, atol=1e-12, err_msg=repr(model))
        assert not model.evaluate(UP, -light, eye).any()


@pytest.mark.parametrize(
    ("model", "error"),
    [
        (models.minnaert, 0.002),
        (models.oren_nayar(sigma=60), 0.01),
        (models.oren_nayar(sigma=60, full=True), 0.02),
        (models.eon, 0.002),
        (models.burley(roughness=0.9), 0.01),
        (models.normalized_phong(specular=1), 0.05),
        (models.normalized_blinn_phong(specular=1), 0.02),
        (models.ward(specular=1), 0.07),
        (models.ggx(metallic=1), 0.01),
        (models.ggx(metallic=1, roughness=1), 0.01),
        (models.ggx, 0.05),
        (models.ggx_anisotropic, 0.03),
        (models.ggx_multiscatter, 0.01),
        (models.ggx_multiscatter(metallic=0), 0.01),
        (models.cook_torrance(fresnel="conductor"), 0.06),
        (models.disney(subsurface=0.7, sheen=1, clear_coat=1), 0.03),
        (models.disney(metallic=1, roughness=0.9), 0.03),
        (models.sheen, 0.04),
        (models.clear_coat, 0.01),
    ],
    ids=repr,
)
def test_indirect_light_is_the_integral_of_direct_light(model, error):
    cosines = [1, 0.65, 0.3]
    found = [in_white_furnace(model, cosine) for cosine in cosines]
    assert_allclose(found, ll.directional_albedo(model, cosines), atol=error)


@every_model
def test_documented_with_ranges_and_pickled_by_name(model):
    assert re.search(r"\d{4}|glTF|VRM", model.__doc__), "it cites its source"
    page = (Path(__file__).parent.parent / "docs/catalogue.md").read_text(encoding="utf-8")
    assert f"`{model.name}`" in page
    for name, item in model.declared.items():
        assert re.search(rf"`{name}[`=]", page)
        if item.kind == "number":
            assert item.low <= item.default <= item.high
    *_, variant = extremes(model, 1)
    data = pickle.dumps(variant)
    assert len(data) < 1000
    assert_array_equal(
        *(item.evaluate(UP, *directions(5)) for item in (variant, pickle.loads(data)))
    )
