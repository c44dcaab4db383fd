"""ll.interact, with a stand-in for the browser at the other end of its messages."""

import base64
import io
import sys

import numpy as np
import pytest
from PIL import Image

import lightlab as ll

widgets = pytest.importorskip("ipywidgets")
anywidget = pytest.importorskip("anywidget")

BALL = ll.meshes.sphere(segments=16)
FRONT = ll.Camera((0, 0, 5))


def plain(material=None, **options):
    options = {"camera": FRONT, "lights": ll.DirectionalLight((0, 0, 1))} | options
    return ll.Scene(ll.Object(BALL, material), **options)


def everything(widget):
    return [
        widget,
        *(item for child in getattr(widget, "children", ()) for item in everything(child)),
    ]


class Browser:
    def __init__(self, *subjects, **options):
        self.viewer = ll.interact(*subjects, **{"size": 48, "scene": plain()} | options)
        self.widgets = everything(self.viewer.widget)
        self.screen, *self.charts = (w for w in self.widgets if isinstance(w, anywidget.AnyWidget))
        self.frames, self.curves = [], []
        for widget, log in zip(
            [self.screen, *self.charts], [self.frames, self.curves], strict=False
        ):
            widget.send = lambda content, buffers=(), log=log: log.append((content, buffers))
        self.say("ready")
        self.say("shown")

    def say(self, kind, right=0, down=0):
        self.screen._handle_custom_msg({"kind": kind, "right": right, "down": down}, [])

    def __getitem__(self, name):
        return next(w for w in self.widgets if name in (w.tooltip, getattr(w, "description", "")))

    def move(self, name, value):
        self[name].value = value
        self.say("shown")

    def picture(self, index=0):
        return np.asarray(Image.open(io.BytesIO(self.frames[-1][1][index])))

    def table(self):
        content, (data,) = self.curves[-1]
        return np.frombuffer(data, "<f4").reshape(-1, 1 + 3 * len(content["names"]))


@ll.model
def every_kind(
    s,
    light,
    *,
    share=ll.param(0.25, 0, 1),
    gloss=ll.param(20.0, 1, 1000, log=True),
    bands=ll.param(3, 1, 8),
    wrap=ll.param(1, 0, 1),
    free=4.0,
    tint="#ff8000",
    glow=(4.0, 2.0, 0.0),
    shift=(0.5, -2.0),
    on=True,
    lobe=ll.param("a", choices=("a", "b")),
    ramp=ll.Ramp([0, 1]),  # noqa: B008
):
    return share * tint * light.color


def test_each_kind_of_parameter_gets_its_control():
    browser = Browser(every_kind)
    kinds = {
        "share": "FloatSlider", "gloss": "FloatLogSlider", "bands": "IntSlider",
        "wrap": "FloatSlider", "free": "FloatSlider", "tint": "ColorPicker", "glow": "FloatSlider",
        "shift.y": "FloatSlider", "on": "Checkbox", "lobe": "Dropdown",
    }  # fmt: skip
    assert {name: type(browser[name]).__name__ for name in kinds} == kinds
    shown = [0.25, 20, 3, 1, 4, "#ff8000", 4, -2, True, "a"]
    assert [browser[name].value for name in kinds] == shown
    assert (browser["gloss"].max, browser["free"].max) == (3, 8)
    assert browser.viewer.model is every_kind


def test_tuned_values_come_back_as_a_model():
    browser = Browser(every_kind)
    moves = {"share": 0.75, "bands": 5, "tint": "#00ff00", "on": False, "lobe": "b"}
    for name, value in (moves | {"shift.x": 1.5, "glow": 2.0, "tint of glow": "#0000ff"}).items():
        browser.move(name, value)
    assert browser.viewer.model.changes() == moves | {"shift": (1.5, -2), "glow": (0, 0, 2)}


@pytest.mark.parametrize(
    "value", [0, -3, 1e-9, 1e12, "red", (2, 0, 5), (-1, -1, -1), lambda s: s.uv.x]
)
def test_any_value_of_a_parameter_is_shown_and_kept(value):
    names = ["gloss", "bands", "free", "glow", "shift"]
    values = dict.fromkeys(names, value)
    given, later = Browser(every_kind(**values)), Browser(every_kind)
    later.viewer.set(**values)
    for browser in (given, later):
        browser.move("share", 0.5)
        assert browser.viewer.model.parameters == every_kind(**values, share=0.5).parameters


def test_a_slider_that_snaps_to_its_step_changes_nothing():
    browser = Browser(every_kind(share=1 / 3))
    browser.move("share", 0.333)
    browser.move("gloss", 20.00001)
    assert browser.viewer.model.changes() == {"share": 1 / 3}
    browser.move("share", 0.334)
    assert browser.viewer.model.changes() == {"share": 0.334}


def test_an_empty_scene_and_a_crowded_one():
    empty = Browser(ll.Scene(lights=[]))
    empty.say("light", 0.1)
    assert empty.picture().shape == (48, 48, 3)
    crowd = Browser(ll.Scene([ll.Object(BALL, ll.models.phong(gloss=i + 1)) for i in range(30)]))
    (accordion,) = (w for w in crowd.widgets if isinstance(w, widgets.Accordion))
    assert len(accordion.titles) == 24
    assert (len(crowd.curves[-1][0]["names"]), len(crowd.viewer.materials)) == (12, 30)


def test_every_model_in_the_catalogue_can_be_tuned():
    for module in (ll.models, ll.effects):
        for model in (getattr(module, name) for name in module.__all__):
            if isinstance(model, ll.Model):
                browser = Browser(model, size=8, samples=1)
                for slider in (w for w in browser.widgets if isinstance(w, widgets.FloatSlider)):
                    assert slider.min <= slider.value <= slider.max
                assert browser.viewer.model is model
                assert browser.curves
                assert not any("error" in content for content, _ in browser.frames)


def test_the_frame_is_the_render_of_the_tuned_scene():
    browser = Browser(ll.models.blinn_phong)
    browser.move("gloss", 3)
    expected = ll.render(plain(ll.models.blinn_phong(gloss=3)), 48, dtype=np.uint8).color
    assert abs(browser.picture() - expected[..., :3].astype(int)).mean() < 3
    browser.say("rest")
    assert np.array_equal(browser.picture(), expected)
    assert browser.frames[-1][0] == {"captions": ["blinn_phong(gloss=3)"], "final": True}


def test_stale_frames_are_dropped():
    browser = Browser(ll.models.half_lambert)
    browser.frames.clear()
    for step in range(1, 21):
        browser["power"].value = 1 + step / 10
    browser.say("rest")
    browser.say("shown")
    browser.say("shown")
    captions = [content["captions"] for content, _ in browser.frames]
    assert captions == [["half_lambert(power=1.1)"], ["half_lambert(power=3)"]]


def test_curves_follow_the_sliders_and_ignore_the_camera():
    browser = Browser(ll.models.half_lambert, ll.models.phong(specular=2))
    browser.move("power", 2)
    browser.move("view angle", 50)
    angle, first, second = browser.table()[:, [0, 1, 4]].T
    assert first == pytest.approx(np.cos(np.radians(angle) / 2) ** 4, abs=1e-5)
    assert second[angle == 50] == pytest.approx(2 + np.cos(np.radians(50)))
    sent = len(browser.curves)
    browser.say("camera", 0.1)
    assert len(browser.curves) == sent


def test_dragging_the_camera():
    browser = Browser(ll.models.lambert, ll.models.phong)
    browser.say("camera", -0.5)
    for scene in browser.viewer.scenes:
        assert scene.camera.position == pytest.approx((5, 0, 0))
        assert scene.lights[0].direction == (0, 0, 1)
    browser.say("zoom", 0, -1)
    browser.say("pan", 0, 1)
    height = 5 * np.tan(np.radians(22.5))
    assert browser.viewer.scene.camera.position == pytest.approx((2.5, height, 0))
    for _ in range(30):
        browser.say("zoom", 0, -50)
    assert browser.viewer.scene.camera.position == pytest.approx((0.05, height, 0))
    browser.say("reset")
    assert browser.viewer.scene.camera == FRONT


def test_dragging_and_setting_the_chosen_light():
    lights = [
        ll.DirectionalLight((0, 0, 1)),
        ll.PointLight((0, 0, 3), intensity=7),
        ll.SpotLight((1, 0, 2), (1, 0, 0)),
    ]
    browser = Browser(plain(lights=lights))
    menu = next(w for w in browser.widgets if isinstance(w, widgets.Dropdown))
    browser.say("light", 0.5)
    browser.move("intensity", 2)
    menu.value = 1
    assert browser["intensity"].value == 7
    browser.say("light", 0, -0.5)
    menu.value = 2
    browser.say("light", -0.5)
    menu.value = 0
    assert browser["intensity"].value == 2
    sun, lamp, spot = browser.viewer.scene.lights
    assert (*sun.direction, *lamp.position, *spot.position) == pytest.approx(
        (1, 0, 0, 0, 3, 0, -1, 0, 0)
    )


def test_a_scene_shares_a_control_among_the_users_of_a_material():
    shiny, ink = ll.Material(ll.models.phong), ll.effects.outline()
    objects = [ll.Object(BALL, shiny), ll.Object(BALL, [shiny, ink]), ll.Object(BALL)]
    browser = Browser(ll.Scene(objects))
    browser.move("gloss", 7)
    browser.move("albedo", "#ff0000")
    first, second, third = browser.viewer.scene.objects
    assert (first.material.parameters["gloss"], first.material.albedo) == (7, "#ff0000")
    assert second.materials == (first.material, ink)
    assert third is objects[2]
    assert [model.name for model in browser.viewer.models] == ["phong", "lambert"]


SHADER = """Shader "Tuned" {
  Properties {
    _Color ("Colour", Color) = (1, 0.6, 0.2, 0.5)
    _Gain ("Gain", Range(0, 2)) = 1
    _MainTex ("Texture", 2D) = "white" {}
    [Toggle] _Dark ("Dark", Float) = 0
    [IntRange] _Steps ("Steps", Range(0, 2)) = 1
  }
  SubShader {
    CGPROGRAM
    #pragma surface surf Lambert
    struct Input { float2 uv_MainTex; };
    float4 _Color; float _Gain;
    void surf(Input IN, inout SurfaceOutput o) { o.Albedo = _Color.rgb * _Gain; }
    ENDCG
  }
}"""


def test_a_loaded_shader_is_tuned_as_in_the_inspector():
    browser = Browser(ll.unity.loads(SHADER))
    assert (browser["_Color"].value, browser["_Color.a"].value) == ("#ff9933", 0.5)
    assert isinstance(browser["_Steps"], widgets.IntSlider)
    for name, value in {"_Color": "#00ff33", "_Gain": 0.5, "_Dark": True}.items():
        browser.move(name, value)
    assert browser.viewer.material.changes() == {
        "_Color": (0, 1, 0.2, 0.5),
        "_Gain": 0.5,
        "_Dark": True,
    }
    assert browser.table()[:, 2].max() == pytest.approx(0.5)
    assert browser.picture()[24, 24, :2] == pytest.approx((0, 188), abs=4)


def test_set_moves_controls_and_a_refused_one_changes_nothing():
    browser = Browser(ll.models.phong, ll.Material(ll.models.blinn_phong), ll.models.lambert)
    browser.viewer.set(gloss=5000, specular="red", albedo=0.5)
    assert browser["gloss"].value == pytest.approx(5000)
    assert browser["tint of specular"].value == "#ff0000"
    tuned = browser.viewer.models
    assert [model.parameters.get("specular") for model in tuned] == ["red", "red", None]
    with pytest.raises(TypeError, match="Did you mean 'gloss'"):
        browser.viewer.set(glos=1)
    with pytest.raises(ValueError, match="albedo"):
        browser.viewer.set(gloss=2, albedo="blurple")
    assert browser.viewer.models == tuned


def test_an_error_is_shown_and_passes():
    @ll.model
    def fussy(s, light, *, level=0.5):
        if level > 0.8:
            raise ValueError("too high")
        return level

    browser = Browser(fussy)
    browser["level"].value = 0.9
    assert "ValueError: too high" in browser.frames[-1][0]["error"]
    browser["level"].value = 0.1
    assert browser.frames[-1][0]["captions"] == ["fussy(level=0.1)"]
    with pytest.raises(ValueError, match="too high"):
        Browser(fussy(level=1))


def test_refresh_sees_a_changed_closure():
    level = 0.25
    browser = Browser(ll.model(lambda s, light: level))
    level = 1
    browser.viewer.refresh()
    assert browser.table()[:, 1:] == pytest.approx(1)
    assert browser.picture()[24, 24] == pytest.approx(255, abs=2)


def test_exposure_and_a_transparent_background():
    scene = plain(ll.Material(None, emission=0.25), background=None)
    browser = Browser(scene, exposure=2, tone_map="reinhard")
    assert browser.picture()[24, 24].tolist() == [188, 188, 188, 255]
    assert browser.picture()[0, 0, 3] == 0
    assert not browser.charts
    with pytest.raises(ValueError, match="lighting model"):
        _ = browser.viewer.model


@pytest.mark.slow
def test_a_notebook_run_without_a_browser_keeps_the_last_picture():
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    sources = [
        "import lightlab as ll\nviewer = ll.interact(ll.Material(None), size=48)\nviewer",
        "viewer.set(emission='red')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbclient.execute(notebook)
    live, still = notebook.cells[0].outputs
    assert "application/vnd.jupyter.widget-view+json" in live.data
    picture = Image.open(io.BytesIO(base64.b64decode(still.data["image/png"])))
    assert picture.getpixel((27, 27)) == (255, 0, 0)


@pytest.mark.parametrize(
    ("subjects", "options", "message"),
    [
        ([], {}, "at least one"),
        ([lambda s, light: 1], {}, "@ll.model"),
        ([ll.models.lambert] * 13, {}, "at most 12"),
        ([ll.models.lambert], {"size": 5000}, "size"),
        ([ll.models.lambert], {"mesh": BALL, "scene": plain()}, "not both"),
        ([ll.models.lambert], {"tone_map": "filmic"}, "tone_map"),
    ],
)
def test_bad_arguments_are_named(subjects, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ll.interact(*subjects, **options)


def test_a_missing_library_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(ImportError, match="pip install ipywidgets"):
        ll.interact(plain(), size=8)
