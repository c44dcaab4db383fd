"""Values are immutable, own their arrays, copy and pickle, and are let go when dropped."""

import copy
import gc
import inspect
import pickle
import weakref

import numpy as np
import pytest
from core_scenes import BALL, QUAD, SUN, head_on, placed, rgb
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll
from lightlab.shading import graph
from lightlab.shading.apply import apply

MATERIAL = ll.Material(ll.models.phong(gloss=lambda s: 9 * s.uv.x), albedo=lambda s: s.uv.y)
VALUES = [
    MATERIAL,
    ll.Camera((1, 2, 3), ortho_height=2),
    ll.CubeMap(np.ones((6, 2, 2, 3))),
    ll.DirectionalLight((0, 1, 0), color="red"),
    ll.Object(BALL, [MATERIAL, ll.models.ggx], transform=np.eye(4)),
    ll.PointLight((0, 1, 0)),
    ll.Ramp(np.eye(3), positions=(0, 0.2, 1)),
    ll.RenderState(queue="geometry-1", stencil=ll.Stencil(ref=2)),
    ll.Scene(ll.Object(BALL, MATERIAL)),
    ll.SpotLight((0, 1, 0), (0, 0, 0)),
    ll.Stencil(compare=("less", "equal")),
    ll.Texture(np.ones((2, 2)), tiling=2),
]


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_arguments_are_readable_and_fixed_and_survive_every_kind_of_copy(value):
    copies = value.replace(), copy.replace(value), copy.copy(value), copy.deepcopy(value)
    for other in (*copies, pickle.loads(pickle.dumps(value))):
        for name in inspect.signature(type(value)).parameters:
            given = getattr(other, name)
            assert type(given) is type(getattr(value, name))
            if isinstance(given, np.ndarray):
                assert_array_equal(given, getattr(value, name))
                assert not given.flags.writeable
            with pytest.raises(AttributeError, match="replace"):
                setattr(other, name, given)


def test_changing_an_array_later_changes_nothing():
    image, colors, matrix, tint = np.ones((2, 2, 3)), np.eye(3), np.eye(4), np.ones(3)
    model = ll.models.ramp(ramp=ll.Ramp(colors))
    material = ll.Material(model, albedo=ll.Texture(image), emission=tint)
    scenes = [head_on(ll.Object(QUAD, material, transform=matrix), lights=SUN.replace(color=tint))]
    scenes.append(pickle.loads(pickle.dumps(scenes[0])))
    for array in (image, colors, matrix, tint):
        array *= 0.5
    assert_array_equal(rgb(scenes[0], 4), rgb(scenes[1], 4))


def test_numpy_numbers_stand_for_python_ones():
    texture = ll.Texture(np.ones((2, 2)), tiling=np.array(2.0))
    material = ll.Material(albedo=texture, alpha=np.float32(1), displace=np.array(0.0))
    frame = ll.render(ll.Object(BALL, material), np.int64(5), samples=np.uint8(4))
    assert (frame.size, texture.tiling) == ((5, 5), (2, 2))


@pytest.mark.parametrize("dtype", ["u1", "<u2", ">u2"])
def test_whole_numbers_are_srgb_in_any_layout(dtype):
    greys = np.full(2, np.iinfo(dtype).max // 5, dtype)  # 0.2, which decodes to 0.0331
    assert_allclose(ll.Ramp(greys)(0.5), 0.0331, atol=1e-4)
    assert_allclose(ll.Texture(greys[None])((0.5, 0.5)), 0.0331, atol=1e-4)


def test_a_frame_can_be_a_texture():
    frame = ll.render(BALL, 8)
    material = ll.Material(None, emission=ll.Texture(frame, filter="nearest"))
    assert_array_equal(rgb(head_on(ll.Object(QUAD, material)), 8), frame.color[..., :3])


@pytest.mark.parametrize(
    ("name", "mistake"),
    [
        ("dtype", lambda: ll.render(BALL, dtype="pixels")),
        ("displace", lambda: ll.Material(displace=[1, [2, 3]])),
        ("colors", lambda: ll.Ramp({0: "red", 1: "blue"})),
        ("image", lambda: ll.Texture(np.full((2, 2), 255, np.uint32))),
        ("ortho_height", lambda: ll.Camera((0, 0, 1), ortho_height=5e-324)),
        ("points", lambda: ll.Camera.framing([(1, 0)])),
        ("aspect", lambda: ll.Camera.framing([(1, 0, 0)], aspect=0)),
    ],
)
def test_errors_name_the_argument(name, mistake):
    with pytest.raises((TypeError, ValueError), match=name):
        mistake()


def test_nothing_large_outlives_its_scene():
    texture, mesh = ll.Texture(np.ones((2, 2))), ll.meshes.cube()
    skies = [ll.Environment(np.ones((2, 4, 3))) for _ in range(2)]
    objects = ll.Object(mesh, ll.Material(ll.models.phong(specular=texture), albedo=texture))
    ll.render(ll.Scene(objects, ambient=skies[0]), 2)
    ll.render(ll.Scene(objects, background=skies[1]), 2)
    watched = [weakref.ref(value) for value in (texture, mesh, *skies)]
    del texture, mesh, skies, objects
    gc.collect()
    assert [reference() for reference in watched] == [None] * 4


def test_a_loaded_shader_keeps_few_of_the_textures_that_it_once_had():
    pytest.importorskip("lark")
    shader = ll.unity.loads("""Shader "Image" { Properties { _Image ("", 2D) = "white" {} }
        SubShader { Pass { CGPROGRAM
        #pragma vertex place
        #pragma fragment shade
        sampler2D _Image;
        float4 place(float4 at : POSITION) : SV_POSITION { return UnityObjectToClipPos(at); }
        float4 shade() : SV_Target { return tex2D(_Image, float2(0.5, 0.5)); }
        ENDCG } } }""")
    textures = weakref.WeakSet()
    for level in range(40):
        textures.add(texture := ll.Texture([[float(level)]]))
        assert rgb(head_on(ll.Object(QUAD, shader(_Image=texture))), 1)[0, 0, 0] == level
    gc.collect()
    assert len(textures) <= 16


def test_copies_of_a_model_in_one_frame_keep_their_own_parameters():
    @ll.model
    def counted(s, light, *, level=1.0, times=2):
        return sum(level for _ in range(times)) * (1 if level > 2 else 3)

    tints = 0.0, 0.5, "red", (0, 1, 0), lambda s: 0.25, lambda s: 0.75
    models = [counted, counted(level=3), counted(times=1), counted(level=3, times=4)]
    models += [ll.models.phong(specular=tint) for tint in tints]
    objects = [
        placed(QUAD, ll.Material(model, albedo=0), translate=(2 * k - 9, 0, 0))
        for k, model in enumerate(models)
    ]
    reds = rgb(head_on(objects, lights=ll.DirectionalLight((0, 0, 1))), (10, 1))[0, :, 0]
    assert_allclose(reds, [6, 6, 3, 12, 0, 0.5, 1, 0, 0.25, 0.75], atol=1e-5)


def test_a_graph_with_a_nan_is_found_again():
    assert graph.lift(float("nan")) is graph.lift(np.nan)


@pytest.mark.parametrize(
    "function",
    [
        lambda v: (v > 0).astype(float) + v.astype(int) + v.astype(bool),
        lambda v: v.clip(0, 1) * v.sum(axis=-1, keepdims=True) + v.max(axis=-1, keepdims=True),
        lambda v: v[..., [2, 0, -2]] + np.full_like(v, 2),
        lambda v: np.sinc(v) + np.polyval([2, -1, 0.5], v) + divmod(v, 2)[0],
        lambda v: np.nan_to_num(v / v, nan=7) + np.isclose(v, 1.5),
        lambda v: np.logaddexp(v * np.inf, v * np.inf),
        lambda v: v * np.any(v[..., :1], axis=-1, keepdims=True),
    ],
)
def test_array_idioms_mean_the_same_in_a_model(function):
    vectors = np.array([(0, -2.5, 1.5), (3.25, 0.5, -0.75)])
    with np.errstate(invalid="ignore"):
        expected = function(vectors)
    assert_allclose(apply(function, {"v": (vectors, 3)}), expected, atol=1e-12)


def test_a_material_follows_the_colour_space_and_the_ramp_of_each_frame():
    grey = ll.Texture(np.full((2, 2), 51, np.uint8))  # 0.2, which decodes to 0.0331
    model = ll.model(lambda s, light, *, tint="#333333": tint + ramp(s.uv.x) + s.albedo + "#333333")
    item, renderer = ll.Object(QUAD, ll.Material(model, albedo=grey)), ll.Renderer(1)
    for space, level, count in [("linear", 0.0331, 4), ("gamma", 0.2, 4), ("linear", 0.0331, 3)]:
        ramp = ll.Ramp(["#333333" if count == 4 else "black"])
        frame = renderer.render(head_on(item, lights=SUN, color_space=space))
        assert_allclose(frame.color[0, 0, :3], count * level, atol=1e-4)


def test_a_functions_annotations_may_name_what_is_not_defined():
    @ll.model
    def annotated(s: Undefined, light, *, gain: Undefined = 2.0) -> Undefined:  # noqa: F821
        return gain * light.n_dot_l

    def grey(s: Undefined):  # noqa: F821
        return 0.5

    copied = pickle.loads(pickle.dumps(ll.Material(annotated, albedo=grey)))
    for model in (annotated, copied.model):
        assert_array_equal(model.evaluate(*[(0, 0, 1)] * 3), 2)
    assert copied.albedo(None) == 0.5
