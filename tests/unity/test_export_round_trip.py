"""An exported shader, loaded again, draws the picture that its material draws."""

import re
from pathlib import Path

import numpy as np
import pytest
from export_cases import (
    BANDS,
    BUMPS,
    CATALOGUE,
    MATERIALS,
    PAINT,
    mismatch,
    random_model,
    rude_model,
    two_tone,
)

import lightlab as ll
from lightlab.shading.trace import active

BALL, QUAD = ll.meshes.sphere(), ll.meshes.plane()
SUN = ll.DirectionalLight((1, 1.3, 1), color=0.5, shadows=True, shadow_size=128)
FILL = ll.DirectionalLight((-1, -0.5, 0.3), color=(0.1, 0.2, 0.3))
LAMP = ll.PointLight((-2, 1, 2), color=(2, 0.6, 0.4), shadows=True, shadow_size=64)
SPOT = ll.SpotLight((2, -0.5, 3), (0, 0, 0), angle=25, color=(0.4, 0.8, 2))
SKY = ll.SH9.from_light((-1, 2, 0.5), color=(0.1, 0.15, 0.3))
EYE = ll.Camera((0.8, 0.9, 3.6), (0, 0, 0))
PLACE = ll.transform(translate=(0.1, 0, 0), rotate=(10, 30, 0), scale=(1, 0.9, 1))
SCENERY = [
    ll.Object(QUAD, ll.Material(), transform=ll.transform(translate=(0, -1.1, 0), scale=6)),
    ll.Object(BALL, ll.Material(), transform=ll.transform(translate=(1, 1.4, 1), scale=0.3)),
]
CASES = MATERIALS | {"rude": ll.Material(rude_model())}
CASES |= {name: ll.Material(model, albedo=(0.8, 0.5, 0.3)) for name, model in CATALOGUE.items()}
QUICK = ("awkward", "cutout", "per_vertex")


def draw(material, *before, mesh=BALL, place=PLACE, casts=True, **changes):
    subject = ll.Object(mesh, material, transform=place, cast_shadows=casts)
    settings = {"lights": [SUN, LAMP, SPOT, FILL], "ambient": SKY, "camera": EYE, "time": 1}
    scene = ll.Scene([*SCENERY, *before, subject], background=None, **settings | changes)
    return ll.render(scene, (80, 64), samples=1).color


@pytest.fixture
def again(tmp_path):
    def export_and_load(material, **options):
        return ll.unity.load(ll.unity.export(material, tmp_path / "Case.shader", **options))

    return export_and_load


def each(names):
    return [pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK)) for name in names]


@pytest.mark.parametrize("name", each(CASES))
def test_the_picture_comes_back(name, again):
    casts = name != "passes"  # only its first pass would
    assert mismatch(draw(again(CASES[name]), casts=casts), draw(CASES[name], casts=casts)) < 0.003


def through_urp(material, folder):
    """The URP shader, over a stand-in for URP that has the scene's main light and FILL."""
    path = ll.unity.export(material, folder / "Case.shader", pipeline="urp")
    shim = (Path(__file__).parent / "export_headers/urp_over_builtin.hlsl").read_text()
    shim += "#define _ADDITIONAL_LIGHTS 1"
    text = re.sub(r"#include.*\n.*#include.*", lambda _: shim, path.read_text("utf-8"))
    text = re.sub(r'"(UniversalForward\w*|SRPDefaultUnlit)"', '"ForwardBase"', text)
    text = re.sub("#pragma multi_compile _ _MAIN.*", "#pragma multi_compile_fwdbase", text)
    path.write_text(text.replace('"RenderPipeline" = "UniversalPipeline"', ""), "utf-8")
    fill = {"_FillDirection": np.multiply(FILL.direction, (-1, 1, 1)), "_FillColor": FILL.color}
    return ll.unity.load(path, **fill)


@pytest.mark.parametrize("name", each(n for n in MATERIALS if not n.startswith("per_vertex")))
def test_a_urp_shader_draws_the_same_picture(name, tmp_path):
    both = through_urp(MATERIALS[name], tmp_path), MATERIALS[name]
    assert mismatch(*(draw(m, lights=[SUN, FILL], casts=False) for m in both)) < 0.003


@pytest.mark.parametrize("name", each(["per_vertex", "per_vertex_sides"]))
def test_urp_shades_its_main_light_per_vertex(name, tmp_path):
    with pytest.warns(UserWarning, match="further lights"):
        shader = through_urp(MATERIALS[name], tmp_path)
    view = {"mesh": ll.meshes.sphere(segments=8), "casts": False}

    def share_of_fill(with_it, without):
        pictures = draw(with_it, lights=[SUN, FILL], **view), draw(without, lights=[SUN], **view)
        return (pictures[0] - pictures[1])[..., :3]

    sun_alone, smooth = shader(_FillColor=(0, 0, 0)), MATERIALS[name].replace(shading="pixel")
    assert mismatch(*(draw(m, lights=[SUN], **view) for m in (sun_alone, MATERIALS[name]))) < 0.003
    assert mismatch(share_of_fill(shader, sun_alone), share_of_fill(smooth, smooth)) < 0.003


def test_a_urp_shader_casts_the_shadow_of_what_it_draws(tmp_path):
    material = MATERIALS["inside"].replace(displace=0.1)
    lights = [SUN.replace(shadow_size=1024), FILL]
    expected = draw(material, lights=lights)
    assert mismatch(draw(through_urp(material, tmp_path), lights=lights), expected) < 0.01
    assert mismatch(draw(material, lights=lights, casts=False), expected) > 0.03


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.slow] * (seed > 1)) for seed in range(40)]
)
def test_any_formula_over_vectors_survives_the_mirror(seed, again):
    material = ll.Material(random_model(seed))
    pictures = (draw(m, lights=[FILL], casts=False) for m in (again(material), material))
    assert mismatch(*pictures) < 0.003


def test_in_a_mirror_with_vertex_colours_and_no_perspective(again):
    painted = BALL.replace(colors=np.column_stack([BALL.uvs, abs(BALL.positions[:, :2])]))
    view = {
        "mesh": painted,
        "place": PLACE @ ll.transform(scale=(-1, 1, 1)),
        "camera": EYE.replace(ortho_height=3),
    }
    material = MATERIALS["handed"].replace(normal=BUMPS, alpha=0.9)
    material = material.replace(emission=MATERIALS["screen"].emission)
    assert mismatch(draw(again(material), **view), draw(material, **view)) < 0.003


def test_with_no_directional_light_the_base_pass_adds_none(again):
    material = ll.Material(ll.model(lambda s, light: 0.3 + 0.2 * light.n_dot_l))
    assert mismatch(draw(again(material), lights=[LAMP]), draw(material, lights=[LAMP])) < 0.003


def test_in_a_gamma_project(again):
    material = ll.Material(ll.models.ramp(ramp=BANDS) + two_tone, albedo=PAINT, emission="#102030")
    pictures = (
        draw(m, color_space="gamma") for m in (again(material, color_space="gamma"), material)
    )
    assert mismatch(*pictures) < 0.003


def test_sliders_work_in_the_exported_shader(again):
    shader = again(ll.models.blinn_phong)(_Gloss=4, _Specular=0.3, _Albedo="#c08040")
    material = ll.Material(ll.models.blinn_phong(gloss=4, specular=0.3), albedo="#c08040")
    assert mismatch(draw(shader), draw(material)) < 0.003


def test_a_direction_property_is_in_unitys_axes(again):
    @ll.model
    def lit_from(s, light, *, toward=(1, 1, 0)):
        return light.color * ll.saturate(ll.dot(s.normal, ll.normalize(toward)))

    shader = again(lit_from)
    assert shader.parameters["_Toward"][:3] == (-1, 1, 0)
    moved = ll.Material(lit_from(toward=(-2, 0, 1)))
    assert mismatch(draw(shader(_Toward=(2, 0, 1))), draw(moved)) < 0.003


WINDOW = ll.Object(
    BALL,
    ll.Material(
        None,
        state=ll.RenderState(
            queue=1999,
            color_mask="",
            depth_write=False,
            stencil=ll.Stencil(ref=5, on_pass="replace"),
        ),
    ),
    transform=ll.transform(translate=(0.3, 0.3, 1.2), scale=0.4),
)
STATES = {
    "stencil": {"stencil": ll.Stencil(ref=5, compare="notequal")},
    "stencil_that_writes": {
        "stencil": ll.Stencil(ref=7, read_mask=5, compare="equal", on_pass="zero")
    },
    "stencil_by_face": {
        "cull": "off",
        "stencil": ll.Stencil(ref=5, compare=("notequal", "always")),
    },
    "behind": {"depth_test": "greater", "cull": "front", "queue": "geometry+1"},
    "less": {"depth_test": "less", "depth_offset": (-1, -2.5)},
    "subtracts": {"blend": ("srcalpha", "one"), "blend_op": "revsub", "queue": "overlay"},
    "four_factors": {"blend": ("one", "srcalpha", "zero", "srcalpha"), "queue": 2600},
}


@pytest.mark.parametrize("name", STATES)
def test_render_state_comes_back(name, again):
    material = ll.Material(alpha=0.6, state=ll.RenderState(**STATES[name]))
    shader, lights = again(material), [SUN.replace(shadows=False), SPOT]
    place = PLACE @ ll.transform(translate=(0, -0.5, 0))
    ours, theirs, plain = (
        draw(m, WINDOW, lights=lights, place=place) for m in (shader, material, ll.Material())
    )
    assert shader.queue == material.queue
    assert mismatch(ours, theirs) < 0.003
    assert name == "less" or mismatch(theirs, plain) > 0.005


def test_a_mask_comes_back(again):
    masked = ll.Material(state=ll.RenderState(**STATES["stencil"]))
    exported = WINDOW.replace(material=again(WINDOW.material))
    assert mismatch(draw(masked, exported), draw(masked, WINDOW)) < 0.003


@pytest.mark.parametrize(
    ("material", "words"),
    [
        (ll.Material(final=lambda s, rgb: rgb / (1 + rgb)), "final is not linear"),
        (ll.Material(shading="flat"), 'shading="flat"'),
        (ll.Material(state=ll.RenderState(blend=("dstcolor", "zero"))), "Only the main light"),
    ],
)
def test_what_is_exact_for_a_sun_alone_says_so(material, words, again, tmp_path):
    with pytest.warns(UserWarning, match=words):
        shader = again(material)
    assert words in (tmp_path / "Case.shader").read_text()
    assert mismatch(draw(shader, lights=[SUN]), draw(material, lights=[SUN])) < 0.003


def test_an_outline_is_a_second_pass(again):
    outlined = [ll.Material(ll.models.toon), ll.effects.outline(0.05)]
    with pytest.warns(UserWarning, match="gaps at hard edges"):
        shader = again(outlined)
    assert mismatch(draw(shader, casts=False), draw(outlined, casts=False)) < 0.003


def test_an_effects_named_setting_is_a_property(again):
    def spot(center):
        def glow(s):
            first, second = (active().uniform(center, "center") for _ in range(2))
            return ll.saturate(ll.dot(s.position - first, s.position - second))

        return ll.Material(None, emission=glow)

    shader = again(spot((0.2, 0, 1)))
    assert list(shader.parameters) == ["_Center"]
    assert mismatch(draw(shader(_Center=(0.3, 0.1, 1))), draw(spot((-0.3, 0.1, 1)))) < 0.003


def test_an_effect_that_reads_the_objects_matrix(again):
    material = ll.effects.displaced(ll.models.lambert, lambda s: 0.05 * np.sin(6 * s.position.x))
    material = material.replace(tessellation=None)
    assert mismatch(draw(again(material)), draw(material)) < 0.003


def test_a_loaded_shader_goes_back_tuned(again, tmp_path):
    first = ll.unity.export(ll.models.ramp + ll.models.phong, tmp_path / "First.shader")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/Own.cginc").write_text("// Mine.\n")
    first.write_text(first.read_text().replace("CGINCLUDE", 'CGINCLUDE\n#include "lib/Own.cginc"'))
    tuned = ll.unity.load(first, _Gloss=5, _Ramp=BANDS)
    (tmp_path / "out").mkdir()
    back = ll.unity.load(ll.unity.export(tuned, tmp_path / "out/Tuned.shader", name="Mine/Tuned"))
    assert (back.name, back.parameters["_Gloss"]) == ("Mine/Tuned", 5)
    assert mismatch(draw(back), draw(tuned)) < 0.003
    assert mismatch(draw(again(tuned.as_model()), lights=[SUN]), draw(tuned, lights=[SUN])) < 0.003

    (tmp_path / "out/lib/Own.cginc").write_text("// Changed.\n")
    with pytest.raises(FileExistsError, match=r"lib/Own\.cginc"):
        ll.unity.export(tuned, tmp_path / "out/Tuned.shader")
    with pytest.raises(ValueError, match="for URP"):
        ll.unity.export(tuned, tmp_path / "Other.shader", pipeline="urp")
