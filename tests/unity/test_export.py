"""What export writes, and what it refuses."""

import re
import subprocess
import sys

import numpy as np
import pytest
from export_cases import BANDS, BUMPS, MATERIALS, PAINT, ROOM, rude_model

import lightlab as ll
from lightlab.base import images
from lightlab.files.measured import save_rgl


@pytest.fixture
def text(tmp_path):
    def export(material, **options):
        return ll.unity.export(material, tmp_path / "Look.shader", **options).read_text("utf-8")

    return export


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_parameters_become_properties_with_their_ranges(text):
    @ll.model
    def look(s, light, *, rim_power=ll.param(3, 1, 64, log=True), over=ll.param(5, 0, 1), tiny=1e-7,
             tint="#ff8000", shift=(0.5, -1), unused=1):  # fmt: skip
        return tint * ll.terms.rim(s.n_dot_v, rim_power) * over + tiny + ll.dot(s.uv, shift)

    (block,) = re.findall(r"(?s)Properties\s+\{(.*?)\}", text(ll.Material(look, albedo=0.214041)))
    assert [line.strip() for line in block.strip().splitlines()] == [
        '[MainColor] _Albedo ("Albedo", Color) = (0.5, 0.5, 0.5, 1)',
        '[PowerSlider(4)] _RimPower ("Rim Power", Range(1, 64)) = 3',
        '_Over ("Over", Range(0, 5)) = 5',
        '_Tiny ("Tiny", Float) = 0.0000001',
        '_Tint ("Tint", Color) = (1, 0.501961, 0, 1)',
        '_Shift ("Shift", Vector) = (0.5, -1, 0, 0)',
    ]


def test_a_colour_past_white_gets_an_intensity_and_a_negative_one_is_not_decoded(text):
    written = text(ll.Material(albedo=(0.5, -0.1, 0), emission=(4, 0, 4)))
    assert '_Albedo ("Albedo", Vector) = (0.5, -0.1, 0, 0)' in written
    assert '_Emission ("Emission", Color) = (1, 0, 1, 1)' in written
    assert '_EmissionIntensity ("Emission Intensity", Float) = 4' in written


def test_a_grey_that_may_be_a_colour_gets_a_picker(text):
    assert '_RimColor ("Rim Color", Color) = (0, 0, 0, 1)' in text(ll.models.mtoon)


def test_the_code_reads_as_it_was_written(text):
    def soften(x):
        result = x * 0.5 + 0.5
        return result

    @ll.model
    def look(s, light, *, power=ll.param(2.0, 1, 4)):
        facing = soften(light.n_dot_l)
        glow = ll.saturate(facing) ** power
        glow *= 1 - s.n_dot_v
        before = glow
        glow = glow + facing
        return light.color * (glow + before)

    body = text(look).partition("LightSample light)\n")[2].partition("}")[0]
    assert [line.strip() for line in body.strip(" {\n").splitlines()] == [
        "float n_dot_v = dot(s.normal, s.to_eye);",
        "float n_dot_l = dot(s.normal, light.direction);",
        "float facing = n_dot_l * 0.5 + 0.5;",
        "float glow = pow(saturate(facing), _Power);",
        "glow *= 1.0 - n_dot_v;",
        "float glow_2 = glow + facing;",
        "return light.color * (glow_2 + glow);",
    ]


def test_only_the_terms_it_uses_are_printed_with_their_sources(text):
    written = text(ll.models.burley)
    defined = set(re.findall(r"(?m)^ +float (\w+)\(", written))
    assert defined == {"lambert", "burley", "fresnel_schlick"}
    assert "// Burley 2012" in written


def test_flips_appear_only_where_a_mirror_matters(text):
    assert "flip_x" not in text(ll.models.disney)
    crossing = ll.model(lambda s, light: ll.dot(ll.cross(s.to_eye, s.normal), light.direction))
    assert "dot(cross(s.normal, s.to_eye), light.direction)" in text(crossing)
    assert "flip_x(s.normal)" in text(ll.Material(None, emission=lambda s: s.normal))


def test_a_parameter_that_python_reads_is_fixed_and_the_rest_stay(text):
    @ll.model
    def look(s, light, *, layers=2, gain=0.5, soft=True):
        return sum(gain * light.n_dot_l / (k + 1) for k in range(layers))

    written = text(look)
    assert "_Gain" in written
    assert "_Layers" not in written
    assert "Built with layers=2, soft=True." in written


def test_names_stay_text(tmp_path, text):
    written = text(rude_model(), name='Mine/"光"\n} ENDCG // \\')
    assert re.search(r'(?m)^Shader "Mine/ 光 END CG"$', written)
    assert len(re.findall("(?i)ENDCG", written)) == 4
    assert all(line.count('"') % 2 == 0 for line in written.splitlines() if "//" not in line)
    assert "\\" not in written
    names = re.findall(r'(?m)(\w+) \("', written)
    assert len(set(names)) == len(names) == len(rude_model().parameters) + 1
    assert not {"_Time", "_SpecColor"} & set(names)
    assert '("光", Range' in written
    assert all(name.isascii() for name in names)


def test_images_go_beside_it_with_their_import_settings(tmp_path, text):
    blocky = PAINT.replace(filter="nearest")
    written = text(ll.Material(ll.models.ramp, albedo=blocky, clip=blocky, normal=BUMPS))
    assert "tex2D(_Albedo, TRANSFORM_TEX(s.uv, _Albedo))" in written
    files = contents(tmp_path)
    assert {name for name in files if not name.endswith(".meta")} == {
        "Look.shader", "Look_albedo.png", "Look_ramp.png", "Look_normal.png",
    }  # fmt: skip
    np.testing.assert_array_equal(ll.load_image(tmp_path / "Look_albedo.png"), PAINT.image)

    def settings(name):
        found = dict(re.findall(r"(\w+): (\w+)", files[f"Look_{name}.png.meta"].decode()))
        assigned = f"- _{name.title()}: {{fileID: 2800000, guid: {found['guid']}, type: 3}}"
        assert assigned in files["Look.shader.meta"].decode()
        keys = "sRGBTexture enableMipMap filterMode wrapU wrapV textureType textureCompression"
        return "".join(found[key] for key in keys.split())

    assert (settings("albedo"), settings("ramp"), settings("normal")) == (
        "1000200", "1011100", "0120010",
    )  # fmt: skip


def test_an_image_that_a_function_reads_is_named_after_its_variable(text):
    assert "_Bands (" in text(ll.Material(emission=lambda s: BANDS(s.uv.x)))


def test_a_cube_map_is_a_strip_in_unitys_axes(tmp_path, text):
    text(MATERIALS["mirror"])
    theirs = ll.CubeMap(np.hsplit(ll.load_image(tmp_path / "Look_room.png"), 6))
    directions = np.random.default_rng(0).normal(size=(50, 3))
    np.testing.assert_allclose(theirs(directions * (-1, 1, 1)), ROOM(directions), atol=0.03)
    assert "textureShape: 2" in (tmp_path / "Look_room.png.meta").read_text()


def test_what_8_bits_cannot_hold_is_written_in_more(tmp_path, text):
    pytest.importorskip("OpenEXR")
    pytest.importorskip("imagecodecs")
    fine = np.random.default_rng(0).random((4, 4, 4))
    bright = ll.models.ramp(ramp=ll.Ramp([0, 4]))
    text(ll.Material(bright, albedo=ll.Texture(fine), emission=ll.Texture(9 * fine[..., :3])))
    np.testing.assert_allclose(ll.load_image(tmp_path / "Look_albedo.png") / 65535, fine, atol=1e-5)
    np.testing.assert_allclose(
        ll.load_image(tmp_path / "Look_emission.exr"), 9 * fine[..., :3], 1e-6
    )
    assert ll.load_image(tmp_path / "Look_ramp.exr").max() == pytest.approx(4, abs=0.01)
    with pytest.raises(ValueError, match="texture albedo"):
        text(ll.Material(albedo=ll.Texture(fine * (9, 9, 9, 1))))


def test_exporting_again_keeps_guids_and_gives_the_same_bytes(tmp_path, text):
    text(ll.models.ramp)
    first = contents(tmp_path)
    text(ll.models.ramp(ramp=BANDS))
    assert contents(tmp_path)["Look.shader.meta"] == first["Look.shader.meta"]
    assert contents(tmp_path)["Look_ramp.png"] != first["Look_ramp.png"]
    text(ll.models.ramp)
    assert contents(tmp_path) == first


def test_a_failed_export_leaves_the_earlier_files_whole(tmp_path, text, monkeypatch):
    text(ll.Material(ll.models.ramp, albedo=PAINT))
    before, save = contents(tmp_path), images.save_image

    def save_only_one(path, pixels):
        save(path, pixels)
        monkeypatch.setattr(images, "save_image", lambda *_: (_ for _ in ()).throw(OSError("full")))

    monkeypatch.setattr(images, "save_image", save_only_one)
    with pytest.raises(OSError, match="full"):
        text(ll.Material(ll.models.ramp(ramp=BANDS), albedo=BUMPS))
    assert contents(tmp_path) == before

    (tmp_path / "Look_emission.png").mkdir()
    monkeypatch.undo()
    with pytest.raises(IsADirectoryError):
        text(ll.Material(albedo=BUMPS, emission=PAINT))
    assert contents(tmp_path) == before


def test_a_long_formula_is_broken_into_lines(text):
    def long(s, light):
        return sum(np.sin(k * light.n_dot_l) for k in range(2, 1500))

    assert max(map(len, text(ll.model(long)).splitlines())) < 120


@pytest.mark.parametrize(
    ("material", "options", "words"),
    [
        (ll.Material(tessellation=ll.Tessellation(factor=2)), {}, "tessellation"),
        (ll.Material(shading="vertex", normal=BUMPS), {}, "normal="),
        ([ll.Material(), ll.Material(alpha=0.5)], {}, r"queues \[2000, 3000\]"),
        ([ll.models.lambert] * 4, {"pipeline": "urp"}, "4 materials"),
        (ll.Material(displace=lambda s: s.pixel.x), {}, "s.pixel has no value"),
        (ll.Material(albedo=lambda s: s.albedo), {}, "s.albedo has no value"),
        (ll.models.lambert, {"pipeline": "hdrp"}, "pipeline must be one of"),
        (ll.models.lambert, {"color_space": "srgb"}, "color_space must be one of"),
        (ll.models.lambert, {"name": '"'}, "name must have a letter"),
    ],
)
def test_what_cannot_be_exported_is_named(material, options, words, tmp_path, text):
    with pytest.raises(ValueError, match=words):
        text(material, **options)
    assert not contents(tmp_path)


def test_measured_data_is_refused(tmp_path, text):
    save_rgl(ll.models.lambert, tmp_path / "white.bsdf")
    measured = ll.load_brdf(tmp_path / "white.bsdf")
    for export in (text, ll.to_glsl):
        with pytest.raises(ValueError, match=r"measured data, ll\.fit"):
            export(measured)


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(TypeError, match=r"@ll\.model"):
        ll.unity.export(lambda s, light: 1, tmp_path / "A.shader")
    with pytest.raises(TypeError, match="model_or_material"):
        ll.unity.export([], tmp_path / "A.shader")
    with pytest.raises(TypeError, match="path"):
        ll.unity.export(ll.models.lambert, None)
    with pytest.raises(ValueError, match=r"end in \.shader"):
        ll.unity.export(ll.models.lambert, tmp_path / "notes.txt")
    with pytest.raises(FileNotFoundError, match="no folder"):
        ll.unity.export(ll.models.lambert, tmp_path / "nowhere/A.shader")


def test_it_needs_no_parser(tmp_path):
    code = """
import sys
sys.modules["lark"] = sys.modules["pcpp"] = None
import lightlab as ll
ll.unity.export(ll.models.ramp, sys.argv[1])
ll.to_glsl(ll.models.ggx)
"""
    subprocess.run([sys.executable, "-c", code, tmp_path / "A.shader"], check=True)
