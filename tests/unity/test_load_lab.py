"""A loaded shader as a model, in the lab, and in a notebook."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from loaded import BASE, FLOOR, LAMP, SUN, a_pass, a_surface, assert_same, draw, shader, text_of

import lightlab as ll
from lightlab.unity.magic import register

PROPERTIES = """_Color ("", Color) = (1, 1, 1, 0.5) _Gloss ("", Range(1, 100)) = 20
    _Ramp ("", 2D) = "white" {}"""
PHONG = a_surface(
    "o.Albedo = _Color; o.Emission = 0.1;",
    "Phong",
    """float4 _Color; float _Gloss; sampler2D _Ramp;
    half4 LightingPhong(SurfaceOutput s, half3 toLight, half3 toEye, half atten) {
        half3 n = normalize(s.Normal);
        half3 diffuse = s.Albedo * tex2D(_Ramp, 0.5) * saturate(dot(n, toLight));
        half shine = pow(saturate(dot(reflect(-toLight, n), toEye)), _Gloss);
        return half4((diffuse + shine) * _LightColor0 * atten, 1);
    }""",
)
DIRECTIONS = np.random.default_rng(4).normal(size=(3, 200, 3))


@pytest.fixture(scope="module")
def phong():
    return shader(PHONG, PROPERTIES)


def test_the_model_is_the_shaders_response_to_one_light(phong):
    half = ll.Texture(np.full((2, 2, 3), 0.5))
    for changes, albedo in (({}, 1), ({"_Color": 0.5}, 0.2140411), ({"_Ramp": half}, 0.5)) * 2:
        expected = ll.models.phong(gloss=7, gate=False).evaluate(*DIRECTIONS, albedo=albedo)
        for model in (phong(_Gloss=7, **changes).as_model(), phong.as_model()(_Gloss=7, **changes)):
            np.testing.assert_allclose(model.evaluate(*DIRECTIONS), expected, atol=1e-6)
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.evaluate(*DIRECTIONS), model.evaluate(*DIRECTIONS))


def test_the_model_draws_the_same_picture(phong):
    options = {"lights": [SUN, LAMP], "ambient": 0.2}
    assert_same(draw(phong.as_model(), **options), draw(phong, **options), 1e-3)


def test_a_shader_that_ignores_the_lights_colour_is_still_lit():
    outline = a_pass("return _WorldSpaceLightPos0;", BASE + " Cull Front")
    toon = shader(
        a_pass("return dot(n, _WorldSpaceLightPos0.xyz) > 0 ? 0.9 : 0.3;", BASE) + outline
    )
    response = toon.as_model().evaluate((1, 0, 0), [(1, 1, 0), (-1, 1, 0)], (1, 0, 0))
    np.testing.assert_allclose(response[:, 0], [0.9, 0.3])
    with pytest.raises(ValueError, match="unlit"):
        shader(a_pass("return n.xyzz;")).as_model()


def test_check_and_curves(phong):
    assert not ll.check(phong).energy.passed
    assert ll.check(shader(a_surface("o.Albedo = 0.9;"))).energy.passed
    lambert = shader(a_surface("o.Albedo = 1;"))
    theirs, ours = ll.plot.curves(lambert, ll.models.lambert).lines[:2]
    np.testing.assert_allclose(theirs.get_xydata(), ours.get_xydata(), atol=1e-6)


def test_check_names_the_line_of_a_nan():
    text = text_of(
        a_pass("float c = dot(n, _WorldSpaceLightPos0);\nreturn sqrt(c) * _LightColor0;", BASE)
    )
    line = text[: text.index("sqrt")].count("\n") + 1
    assert f"in frag, line {line}" in str(ll.check(ll.unity.loads(text)))


def test_sliders_and_pickers(phong):
    shown = ll.interact(phong(_Color=0.5), size=32)
    widgets = {getattr(w, "description", ""): w for w in descendants(shown.widget)}
    assert (widgets["_Gloss"].min, widgets["_Gloss"].max) == (1, 100)
    assert widgets["_Color"].value == "#808080"


def descendants(widget):
    return [widget, *(w for child in getattr(widget, "children", ()) for w in descendants(child))]


def test_fit(phong):
    target = phong(_Gloss=45)
    result = ll.fit(phong, target, parameters={"_Gloss": (2, 80)})
    assert result.model.parameters["_Gloss"] == pytest.approx(45, rel=1e-3)


def test_sliders_need_no_new_program(phong):
    assert phong(_Gloss=3, _Color="red").signature == phong.signature
    assert abs(draw(phong(_Gloss=3)) - draw(phong)).max() > 0.1


class Shell:
    """The part of IPython that the magic uses."""

    def __init__(self):
        self.names = {"tint": "red"}
        self.push = self.names.update

    def register_magic_function(self, function, kind):
        self.magic = function

    def ev(self, text):
        return eval(text, self.names)


def test_magic():
    shell = Shell()
    register(shell)
    frame = shell.magic("toon _Gloss=3, _Color=tint", text_of(PHONG, PROPERTIES))
    assert shell.names["toon"].changes() == {"_Color": (1, 0, 0, 0.5), "_Gloss": 3}
    assert isinstance(frame, ll.Frame)
    shell.magic("_Gloss = 4", text_of(PHONG, PROPERTIES))
    assert shell.names["shader"].changes() == {"_Gloss": 4}
    with pytest.raises(ll.unity.ShaderError, match="line 2"):
        shell.magic("", 'Shader "A" { Oops }')


@pytest.mark.parametrize("name", ["load_passes", "load_surface"])
def test_whole_shaders_draw_and_pickle(name):
    loaded = ll.unity.load(Path(__file__).with_name(f"{name}.shader"))
    options = {"lights": [SUN.replace(shadows=True, shadow_size=64), LAMP], "ambient": 0.1}
    picture = draw(loaded, FLOOR, **options)
    assert np.isfinite(picture).all()
    assert_same(draw(pickle.loads(pickle.dumps(loaded)), FLOOR, **options), picture, 0)
    assert loaded.as_model().evaluate((0, 0, 1), (0, 0, 1), (0, 0, 1), uv=(0.6, 0.6)).min() > 0.1
