"""Short ways to write a shader and to draw it, for the tests of loading."""

import numpy as np

import lightlab as ll

BALL = ll.meshes.sphere()
# It faces -Z, where the camera stands, with u running to the camera's right.
QUAD = ll.Mesh(
    [(1, -1, 0), (-1, -1, 0), (-1, 1, 0), (1, 1, 0)],
    [(0, 1, 2), (0, 2, 3)],
    uvs=[(0, 0), (1, 0), (1, 1), (0, 1)],
)
FLOOR = ll.Object(
    ll.Mesh([(-4, -1, -4), (-4, -1, 4), (4, -1, 4), (4, -1, -4)], [(0, 1, 2), (0, 2, 3)])
)
CAMERA = ll.Camera((0.4, 0.6, -3.4), (0, 0, 0))
SUN = ll.DirectionalLight((0.5, 0.7, -0.6), color=(0.7, 0.6, 0.5))
LAMP = ll.PointLight((-2, 1, -1.5), color=(0.5, 1, 2), range=7)
SPOT = ll.SpotLight((1, 2, -2), (0, 0, 0), color=(3, 1, 1), angle=35)
BASE = 'Tags { "LightMode"="ForwardBase" }'

_PROGRAM = """CGPROGRAM
#pragma vertex vert
#pragma fragment frag
{top}
struct v2f {{
    float4 pos : SV_POSITION; float3 normal : NORMAL; float3 world : TEXCOORD0;
    float2 uv : TEXCOORD1; float4 extra : TEXCOORD2;
}};
v2f vert(appdata_full v) {{
    v2f o;
    {before};
    o.pos = UnityObjectToClipPos(v.vertex);
    o.normal = UnityObjectToWorldNormal(v.normal);
    o.world = mul(unity_ObjectToWorld, v.vertex);
    o.uv = v.texcoord;
    {after};
    return o;
}}
float4 frag(v2f i) : SV_Target {{ float3 n = normalize(i.normal); {body} }}
ENDCG"""


def a_pass(body, state="", top="", before="", after=""):
    program = _PROGRAM.format(body=body, top=top, before=before, after=after)
    return f"Pass {{ {state}\n{program} }}\n"


def a_surface(body, options="Lambert", top="", inputs="float2 uv_MainTex;", output=""):
    return f"""CGPROGRAM
#pragma surface surf {options}
struct Input {{ {inputs} }};
{top}
void surf(Input IN, inout SurfaceOutput{output} o) {{ {body} }}
ENDCG
"""


def text_of(passes, properties="", tail=""):
    return f'Shader "Test" {{ Properties {{ {properties} }} SubShader {{ {passes} }} {tail} }}'


def shader(passes, properties="", tail="", **values):
    return ll.unity.loads(text_of(passes, properties, tail), **values)


def draw(material, *others, mesh=BALL, transform=None, **options):
    options = {"lights": [SUN], "camera": CAMERA, "background": 0, "ambient": 0} | options
    scene = ll.Scene([ll.Object(mesh, material, transform=transform), *others], **options)
    return ll.render(scene, (48, 40), samples=1).color


def middle(material, *others, **options):
    """The colour in the middle of the quad."""
    return draw(material, *others, mesh=QUAD, **options)[20, 24]


def unlit(function):
    return ll.Material(None, emission=function)


def assert_same(picture, expected, tolerance=2e-4):
    assert np.ptp(expected[..., :3]) > 0.01
    np.testing.assert_allclose(picture, expected, atol=tolerance)
