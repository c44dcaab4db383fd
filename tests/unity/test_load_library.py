"""Every built-in variable and function runs, and those that have an inverse agree with it."""

import re

import numpy as np
import pytest
from loaded import BASE, CAMERA, SPOT, a_pass, draw, middle, shader

from lightlab.unity.builtin.library import library, macros

ADD = 'Tags { "LightMode"="ForwardAdd" }'
TEXTURES = ("TextureCube", "SamplerState", "sampler2D")


def uses(name):
    """Statements that add each form of a name to `sum`."""
    library().prepare(name)
    if (node := library().variables.get(name)) and node.type not in TEXTURES:
        yield f"sum += (float){name}{'[0]' * len(node.sizes)};"
    for function in library().functions.get(name, ()):
        if "Tess" in name:
            continue
        given = "".join(
            f"{p.type} a{k} = {'unity_SpecCube0' if p.type in TEXTURES else f'({p.type})x'};"
            for k, p in enumerate(function.parameters)
        )
        call = f"{name}({', '.join(f'a{k}' for k in range(len(function.parameters)))})"
        yield f"{{ {given} {'' if function.result.type == 'void' else 'sum += (float)'}{call}; }}"


def test_every_name_gives_a_number():
    lines = [line for name in library().names() for line in uses(name)]
    body = "float sum = 0, x = 0.2 + 0.1 * i.uv.x;\n" + "\n".join(lines) + "\nreturn sum;"
    picture = draw(shader(a_pass(body, ADD)), lights=[SPOT], ambient=0.3)
    assert len(lines) > 150
    assert np.isfinite(picture).all()
    assert picture[20, 24, 0] != 0


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("DecodeFloatRGBA(EncodeFloatRGBA(0.637))", 0.637),
        ("DecodeFloatRG(EncodeFloatRG(0.637))", 0.637),
        ("LinearToGammaSpaceExact(GammaToLinearSpaceExact(0.637))", 0.637),
        (
            "mul(unity_CameraInvProjection, mul(unity_CameraProjection, float4(1, 2, 3, 1)))",
            (1, 2, 3),
        ),
        ("mul(unity_CameraToWorld, float4(0, 0, 0, 1))", (-0.4, 0.6, -3.4)),
        ("_ProjectionParams.yzwx", (0.3, 100, 0.01)),
        ("float4(Linear01Depth(0), LinearEyeDepth(0), LinearEyeDepth(1), 0)", (1, 100, 0.3)),
        (
            "DecodeViewNormalStereo(EncodeDepthNormal(0.5, float3(2, -3, 6) / 7)).xyzz * 7",
            (2, -3, 6),
        ),
        ("UNITY_Z_0_FAR_FROM_CLIPSPACE(UnityViewToClipPos(float3(0, 0, -100)).z)", 100),
        ("dot(unity_CameraWorldClipPlanes[4], float4(_WorldSpaceCameraPos, 1))", -0.3),
        ("dot(unity_CameraWorldClipPlanes[5], float4(_WorldSpaceCameraPos, 1))", 100),
        ("dot(unity_CameraWorldClipPlanes[2].xyz, -UNITY_MATRIX_V[2].xyz)", np.sin(np.pi / 8)),
        ("normalize(ObjSpaceLightDir(0)).xyzz", np.array([-5, 7, -6]) / np.sqrt(110)),
    ],
)
def test_known_values(value, expected):
    seen = middle(
        shader(a_pass(f"return {value};", BASE)), camera=CAMERA.replace(near=0.3, far=100)
    )
    np.testing.assert_allclose(seen[:3], expected, rtol=1e-4)


def test_no_macro_takes_a_member_for_its_parameter():
    for name, text in macros().items():
        if match := re.match(r"\w+\((.*?)\)(.*)", text):
            assert set(re.findall(r"\w+", match[1])).isdisjoint(re.findall(r"\.(\w+)", match[2])), (
                name
            )
