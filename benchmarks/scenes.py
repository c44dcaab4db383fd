"""The scenes that are raced. Each material comes with GLSL that draws the same thing."""

import functools
from typing import NamedTuple

import numpy as np

import lightlab as ll


class Case(NamedTuple):
    scene: ll.Scene
    size: tuple[int, int] = (1920, 1080)
    samples: int = 1
    dtype: type = np.uint8


@ll.model
def velvet(s, light, *, sheen=0.6, grain=9.0):
    """A long model, full of transcendental functions."""
    angle = np.arccos(np.clip(light.n_dot_h, -1, 1))
    bands = 0.75 + 0.25 * np.sin(grain * angle) * np.cos(3 * s.n_dot_v)
    lobe = np.exp(-6 * angle * angle) + sheen * ll.saturate(1 - s.n_dot_v) ** 3.3
    soft = np.log(1 + np.exp(6 * light.n_dot_l)) / 6
    return light.color * soft * (s.albedo * bands + 0.3 * lobe)


@ll.model
def own_ggx(s, light, *, alpha=0.2):
    """GGX written out, with none of the built-in terms."""
    nl, nv, a2 = np.maximum(light.n_dot_l, 0), abs(s.n_dot_v), alpha * alpha
    spread = light.n_dot_h**2 * (a2 - 1) + 1
    masking = nl * np.sqrt(nv * nv * (1 - a2) + a2) + nv * np.sqrt(nl * nl * (1 - a2) + a2)
    fresnel = 0.04 + 0.96 * (1 - light.v_dot_h) ** 5
    lobe = 0.5 * a2 * fresnel / (spread * spread * masking + 1e-9)
    return light.color * nl * (s.albedo * (1 - fresnel) + lobe)


@ll.model(
    indirect=lambda s, ambient: s.albedo * ambient.reflection(ll.reflect(-s.to_eye, s.normal), 0.3)
)
def satin(s, light):
    """A metal that mirrors its surroundings."""
    return light.color * s.albedo * ll.terms.blinn_phong(light.n_dot_h, 60.0)


def holes(s):
    return ll.length(ll.frac(s.uv * (48, 6)) - 0.5) - 0.3


SHADER = """Shader "Blinn" { SubShader {
CGPROGRAM
#pragma surface surf Shiny
half4 LightingShiny(SurfaceOutput s, half3 lightDir, half3 viewDir, half atten) {
    half3 n = normalize(s.Normal);
    half nl = dot(n, lightDir);
    half lobe = nl > 0 ? 0.5 * pow(saturate(dot(n, normalize(lightDir + viewDir))), 40) : 0;
    return half4(_LightColor0.rgb * atten * (s.Albedo * max(nl, 0) + lobe), 1);
}
struct Input { float3 worldPos; };
void surf(Input IN, inout SurfaceOutput o) { o.Albedo = 0.6; }
ENDCG
} }"""

# The body of `vec3 model(a, n, v, l)`, to be multiplied by the light's colour.
GLSL = {
    "lambert": "return a * max(dot(n, l), 0.);",
    "blinn_phong": """float nl = dot(n, l);
        return a * max(nl, 0.) + (nl > 0. ? .5 * pow(sat(dot(n, normalize(l + v))), 40.) : 0.);""",
    "velvet": """float angle = acos(clamp(dot(n, normalize(l + v)), -1., 1.)), nv = dot(n, v);
        float bands = .75 + .25 * sin(9. * angle) * cos(3. * nv);
        float lobe = exp(-6. * angle * angle) + .6 * pow(sat(1. - nv), 3.3);
        return log(1. + exp(6. * dot(n, l))) / 6. * (a * bands + .3 * lobe);""",
    "own_ggx": """vec3 h = normalize(l + v);
        float nl = max(dot(n, l), 0.), nv = abs(dot(n, v)), nh = dot(n, h), x = 1. - dot(v, h);
        float spread = 1. - nh * nh * .96, fresnel = .04 + .96 * x * (x * x) * (x * x);
        float masking = nl * sqrt(nv * nv * .96 + .04) + nv * sqrt(nl * nl * .96 + .04);
        return nl * (a * (1. - fresnel) + .02 * fresnel / (spread * spread * masking + 1e-9));""",
    "satin": "return a * pow(sat(dot(n, normalize(l + v))), 60.);",
}
CLIP_GLSL = "length(fract(uv * vec2(48, 6)) - .5) - .3"

SHINY = ll.models.blinn_phong(specular=0.5, gloss=40)
CLAY = ll.Material(SHINY, albedo=(0.7, 0.4, 0.25))
SUN = ll.DirectionalLight((-0.5, 0.8, 0.6), color=(0.9, 0.85, 0.8))
SKY = ll.SH9.from_gradient((0.2, 0.25, 0.35), (0.08, 0.06, 0.05))
CAMERA = ll.Camera((0.6, 0.9, 3.2), (0, -0.1, 0), near=0.1, far=60)
GROUND = ll.transform(translate=(0, -1, 0))


def scene(objects, **changes):
    settings = {"lights": [SUN], "camera": CAMERA, "ambient": SKY, "background": 0.02}
    return ll.Scene(objects, **settings | {"color_space": "gamma"} | changes)


@functools.cache
def subject():
    return ll.meshes.showpiece()


def staged(material=CLAY, mesh=None, **changes):
    floor = ll.Object(ll.meshes.plane(size=9), material, transform=GROUND)
    return scene([ll.Object(mesh or subject(), material), floor], **changes)


def crowd(count, segments=16):
    rng, ball = np.random.default_rng(2), ll.meshes.sphere(segments=segments)
    return [
        ll.Object(
            ball,
            CLAY.replace(albedo=tuple(rng.random(3))),
            transform=ll.transform(translate=rng.uniform(-1.5, 1.5, 3), scale=count ** (-1 / 3)),
        )
        for _ in range(count)
    ]


def layers(material, count):
    """Far to near, so that no depth test saves a layer from being shaded."""
    sheet = ll.meshes.quad(size=3.5)
    places = (ll.transform(translate=(0.02 * i, 0, 0.05 * (i - count))) for i in range(count))
    return scene([ll.Object(sheet, material, transform=place) for place in places])


def lamps(count):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return [
        ll.PointLight(
            (2 * np.cos(a), 1.2, 2 * np.sin(a)), intensity=5 / count, falloff="inverse_square"
        )
        for a in angles
    ]


def textured(filter):
    y, x = np.mgrid[:2048, :2048] * (2 * np.pi / 2048)
    image = np.uint8(128 + 100 * np.stack([np.sin(3 * x), np.sin(2 * y), np.sin(x + y)], -1))
    return Case(staged(CLAY.replace(albedo=ll.Texture(image, filter=filter))))


def window():
    cuts = ll.RenderState(
        queue=1999, color_mask="", depth_write=False, stencil=ll.Stencil(ref=1, on_pass="replace")
    )
    around = ll.RenderState(stencil=ll.Stencil(ref=1, compare="notequal"))
    mask = ll.Object(
        ll.meshes.quad(size=0.9),
        CLAY.replace(state=cuts),
        transform=ll.transform(translate=(0, 0, 1.1)),
    )
    solid = ll.Object(
        subject(), [CLAY.replace(state=around), CLAY.replace(state=ll.RenderState(cull="front"))]
    )
    return Case(scene([mask, solid]))


def shadowed(light):
    return Case(staged(lights=[light.replace(shadows=True)]))


def surrounded():
    ambient = ll.Environment(ll.sky(sun_intensity=0))
    metal = ll.Material(satin, albedo=(0.9, 0.7, 0.4))
    return Case(
        scene([ll.Object(subject(), metal)], ambient=ambient, background=..., color_space="linear")
    )


LAMP = {"intensity": 5, "falloff": "inverse_square"}
CASES = {
    "defaults": lambda: Case(ll.Scene([ll.Object(subject(), CLAY)]), (512, 512), 4, np.float32),
    "defaults_1080p": lambda: Case(staged(color_space="linear"), samples=4, dtype=np.float32),
    "srgb_bytes": lambda: Case(staged(color_space="linear")),
    "thumbnail": lambda: Case(scene([ll.Object(ll.meshes.sphere(segments=48), CLAY)]), (128, 128)),
    "4k": lambda: Case(staged(), (3840, 2160)),
    "slivers": lambda: Case(staged(mesh=ll.meshes.cylinder(radius=0.9, segments=4000))),
    "subpixel": lambda: Case(staged(mesh=ll.meshes.sphere(segments=1400)), (960, 540)),
    "overdraw": lambda: Case(layers(CLAY, 16)),
    "glass": lambda: Case(layers(CLAY.replace(alpha=0.25), 5)),
    "objects_3000": lambda: Case(scene(crowd(3000))),
    "lights_16": lambda: Case(staged(lights=lamps(16))),
    "own_ggx": lambda: Case(staged(CLAY.replace(model=own_ggx))),
    "transcendental": lambda: Case(staged(CLAY.replace(model=velvet))),
    "per_vertex": lambda: Case(staged(CLAY.replace(shading="vertex"))),
    "cut_out": lambda: Case(
        scene([ll.Object(ll.meshes.torus_knot(tube=0.25), CLAY.replace(clip=holes))])
    ),
    "stencil": window,
    "nearest": lambda: textured("nearest"),
    "bilinear": lambda: textured("bilinear"),
    "trilinear": lambda: textured("trilinear"),
    "sun_shadow": lambda: shadowed(SUN),
    "spot_shadow": lambda: shadowed(ll.SpotLight((-1.5, 2.2, 1.8), (0, -0.3, 0), angle=70, **LAMP)),
    "point_shadow": lambda: shadowed(ll.PointLight((-1.0, 0.9, 1.0), **LAMP | {"intensity": 1})),
    "environment": surrounded,
    "imported_shader": lambda: Case(staged(ll.unity.loads(SHADER), ambient=0.1)),
}
