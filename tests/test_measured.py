"""Measured BRDFs: against Mitsuba 3, against the formats' definitions, and damaged."""

import pickle
import runpy
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lightlab as ll
from lightlab.files import measured, tensor_file

UP = (0, 0, 1)
PLASTIC, RED = ll.models.ggx(roughness=0.3), (0.6, 0.1, 0.05)
LIGHTS = np.array([(3, 1, 4), (-1, 5, 2), (-6, -5, 3), (2, -3, 8), (1, 2, 2)])
EYES = np.array([(2, 7, 5), (-8, 2, 8), (1, -8, 2), (-4, -5, 9), (1, 0, 9)])
# The green that Mitsuba 3.9.1's `measured` gives for `rgl_fields`, LIGHTS and EYES, by the
# number of azimuths and the last of them. The last eye lies on a fold, so there y was 1e-5.
MITSUBA = {
    (1, 0): [0.0731661, 0.139939, 0.261179, 0.186132, 0.436609],
    (2, 180): [0.0731661, 0.139939, 0.261179, 0.186132, 0.436609],
    (5, 180): [0.383519, 0.148707, 0.54186, 0.111256, 1.1225],
    (4, 0): [0.201945, 0.0893913, 0.687439, 0.132178, 0.412459],
    (3, -90): [0.171011, 0.226692, 0.603467, 0.174489, 0.412459],
}


def rgl_fields(turns=1, last_turn=0.0):
    def scrambled(*shape):
        return np.float32(1.1 + np.sin(np.arange(np.prod(shape)) ** 2).reshape(shape))

    varied = turns if turns > 2 else 1  # an isotropic file is the same from every azimuth
    return {
        "phi_i": np.linspace(-np.pi, np.radians(last_turn), turns, dtype=np.float32),
        "theta_i": np.float32([0, 0.5, 0.8, 1.57]),
        "ndf": scrambled(5, 6),
        "sigma": scrambled(varied, 7).repeat(2, 0),
        "vndf": scrambled(varied, 4, 9, 11).repeat(turns // varied, 0),
        "luminance": scrambled(turns, 4, 6, 6),
        "rgb": scrambled(varied, 4, 3, 6, 6).repeat(turns // varied, 0),
        "description": np.uint8([65]),
        "jacobian": np.uint8([1]),
    }


def load(data):
    Path("sample.bsdf").write_bytes(data)
    return ll.load_brdf("sample.bsdf")


def above(count, least=0.0):
    found = np.random.default_rng(1).normal(size=(2, count, 3))
    found[..., 2] = abs(found[..., 2])
    found = ll.normalize(found)
    return found[:, (found[..., 2] > least).all(0)]


@pytest.fixture(scope="module")
def plastics(tmp_path_factory):
    folder = tmp_path_factory.mktemp("measured")
    measured.save_rgl(PLASTIC, folder / "plastic.bsdf", albedo=RED)
    measured.save_merl(PLASTIC, folder / "plastic.binary", albedo=RED)
    models = {path.suffix: ll.load_brdf(path) for path in folder.iterdir()}
    (folder / "plastic.binary").unlink()
    return models


@pytest.mark.parametrize("symmetry", MITSUBA)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rgl_agrees_with_mitsuba(symmetry, dtype):
    model = load(tensor_file.encode(rgl_fields(*symmetry)))
    found = model.evaluate(UP, LIGHTS.astype(dtype), EYES.astype(dtype))[:, 1] / np.pi
    assert_allclose(found, MITSUBA[symmetry], rtol=1e-4)


def test_merl_reads_the_cell_that_the_format_names():
    stored = np.random.default_rng(2).random((3, 90, 90, 180))
    model = load(struct.pack("<3i", 90, 90, 180) + stored.tobytes())
    lights, eyes = above(500)
    half = ll.normalize(lights + eyes)
    theta_h, phi_h = np.arccos(half[:, 2]), np.arctan2(half[:, 1], half[:, 0])
    flat = (lights[:, 0] + 1j * lights[:, 1]) * np.exp(-1j * phi_h)
    upright = (lights[:, 2] + 1j * flat.real) * np.exp(-1j * theta_h)
    theta_d, phi_d = np.arccos(upright.real), np.arctan2(flat.imag, upright.imag) % np.pi
    h, d, phi = np.int_([90 * np.sqrt(theta_h / np.pi * 2), np.degrees(theta_d), np.degrees(phi_d)])
    expected = stored[:, h, d, phi].T * (1, 1.15, 1.66) / 1500
    assert_allclose(model(smooth=False).brdf(UP, lights, eyes), expected, rtol=1e-6)


@pytest.mark.parametrize(("suffix", "error"), [(".bsdf", 0.08), (".binary", 0.02)])
def test_a_saved_model_comes_back(plastics, suffix, error):
    lights, eyes = above(2000, least=0.15)
    found = plastics[suffix].evaluate(UP, lights, eyes)
    errors = abs(found / PLASTIC.evaluate(UP, lights, eyes, albedo=RED) - 1)
    assert errors.max() < error
    assert np.median(errors) < 0.005
    assert not plastics[suffix].evaluate(UP, [(1, 0, -1), UP], [UP, (1, 0, -1)]).any()


@pytest.mark.parametrize("suffix", [".bsdf", ".binary"])
def test_it_renders_like_its_source_and_pickles(plastics, suffix):
    def picture(model):
        ball = ll.meshes.sphere()
        bare = ll.Object(ll.Mesh(ball.positions, ball.faces, normals=ball.normals), model)
        return ll.render(ll.Scene([bare], ambient=ll.SH9.from_gradient(1, 0.2)), (48, 48)).color

    copy = pickle.loads(pickle.dumps(plastics[suffix]))
    assert repr(copy) == "plastic"
    assert abs(picture(ll.Material(copy)) - picture(ll.Material(PLASTIC, albedo=RED))).mean() < 0.01
    report = ll.check(copy)
    assert report.finite
    assert report.non_negative


def test_every_truncation_is_refused():
    data = tensor_file.encode(rgl_fields())
    for length in [*range(400), len(data) // 2, len(data) - 1]:
        with pytest.raises(ValueError, match=r"sample\.bsdf: it is truncated"):
            load(data[:length])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "neither an RGL"),
        (b"version https://git-lfs", "Git LFS"),
        (struct.pack("<3i", 90, 90, 180) + bytes(99), "truncated: a MERL file has 34,992,012"),
        (struct.pack("<3i", 2**30, 2**30, 4), "neither an RGL"),
        (b"tensor_file\0\2\0" + bytes(4), "version is 2.0"),
        (b"tensor_file\0\1\0\xff\xff\xff\xff", "over the limit"),
        (b"tensor_file\0\1\0" + struct.pack("<IHHB3Q", 1, 0, 2, 10, 0, 2**63, 2**63), "truncated"),
        (b"tensor_file\0\1\0" + struct.pack("<IHHBQ", 1, 0, 0, 99, 0), "type 99"),
    ],
    ids=range(8),
)
def test_foreign_files(data, message):
    with pytest.raises(ValueError, match=message):
        load(data)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rgb": np.ones(0), "spectra": np.ones(1)}, "_rgb.bsdf"),
        ({"ndf": np.ones(4)}, "no field 'ndf' with 2 axes"),
        ({"ndf": np.ones((1, 4))}, "under 2 by 2"),
        ({"sigma": np.full((2, 2), np.nan)}, "'sigma' holds nan"),
        ({"vndf": np.ones((1, 5, 2, 2))}, r"must start \(1, 4\)"),
        ({"theta_i": np.zeros(4)}, "must rise"),
        ({"theta_i": np.arange(300.0)}, "over the limit of 256"),
    ],
)
def test_unsound_fields(changes, message):
    with pytest.raises(ValueError, match=message):
        load(tensor_file.encode(rgl_fields() | changes))


def test_a_little_fuzzing(tmp_path):
    attempt = runpy.run_path(Path(__file__).parents[1] / "fuzz" / "measured.py")["attempt"]
    assert 5 < sum(attempt(seed, tmp_path / "damaged") for seed in range(50)) < 45


def test_a_failed_save_keeps_the_earlier_file():
    Path("kept.bsdf").write_text("earlier")
    with pytest.raises(ValueError, match="holds nan"):
        measured.save_rgl(ll.model(lambda s, light: np.sqrt(-light.n_dot_h)), "kept.bsdf")
    assert Path("kept.bsdf").read_text() == "earlier"
