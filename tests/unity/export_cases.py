"""Materials that between them use all that export can write."""

import numpy as np

import lightlab as ll

CATALOGUE = {
    name: model
    for name in ll.models.__all__
    if isinstance(model := getattr(ll.models, name), ll.Model)
}

_V, _U = np.mgrid[0:1:16j, 0:1:32j]
_WAVES = np.stack([_U, _V, 0.5 + 0.5 * np.sin(6 * np.pi * _U), 0.5 + 0.5 * np.sin(9 * _V)], -1)
PAINT = ll.Texture(np.rint(_WAVES * 255).astype(np.uint8), wrap=("repeat", "mirror"))
_TILT = np.stack([0.3 * np.sin(4 * np.pi * _U), 0.3 * np.cos(7 * _V), np.ones_like(_U)], -1)
BUMPS = ll.Texture(np.rint(ll.normalize(_TILT) * 127.5 + 127.5).astype(np.uint8))
ROOM = ll.CubeMap(np.random.default_rng(1).integers(0, 256, (6, 2, 2, 3), np.uint8))
BANDS = ll.Ramp(["navy", "teal", "#ffd080"], positions=[0, 0.4, 0.7], interpolation="constant")
GLOW = ll.SH9.from_light((1, 2, -1), color=(0.3, 0.2, 0.1))


@ll.model
def handed(s, light, *, axis=(1.0, 0.5, 0.2), centre=(0.3, -0.2, 0.1), tint=(0.9, 0.5, 0.2)):
    """All that changes in a mirror."""
    across = ll.cross(s.normal, light.direction)
    side = ll.dot(ll.cross(s.to_eye, s.normal), ll.normalize(axis))
    swirl = ll.cross(ll.cross(across, (0.2, 1, 0.4)), s.tangent) * 0.2 + s.bitangent.zxy * 0.1
    near = ll.length(s.position - centre) + centre.x + s.object_position.x * s.view_normal.x
    mixed = ll.lerp(s.normal, s.view_right, 0.3) + np.where(s.uv.x > 0.5, s.view_up, (1, 0, 0))
    return light.color * abs(tint * side + 0.3 * across + swirl + 0.1 * near + 0.1 * mixed + 0.2)


@ll.model
def awkward(s, light, *, whole=3, exponent=ll.param(0.0, 0, 4), edge=0.25):
    """Where GLSL, HLSL and NumPy disagree."""
    x, n = light.n_dot_l, s.normal
    powers = x**3 + x**whole + x**4 + (x * n) ** 2 + n**5 + ll.saturate(x) ** exponent + 2**n
    powers += ll.saturate(n) ** 0.5 + ll.saturate(x) ** ll.vec(1.5, 2.5, 3.5) + (x - 3) ** -1
    rests = (3 * x) % 0.7 + np.fmod(3 * n, 0.7) + 1.3 % (n - 2) + n // 0.4 + np.rint(2.5 + (x > 2))
    steps = ll.smoothstep(edge, edge, n) + ll.smoothstep(0.6, 0.1, x) + ll.smoothstep(0, 1, n)
    steps += ll.step(n, 0.2) + ll.step(0.1, x) + np.clip(n, -0.2, 0.6) + np.minimum(0.3, n)
    truths = np.where((n > 0.1) & ~(n > 0.6), n, x) + (x > 0) + np.any(n < -0.5) * (n >= x)
    truths += np.where((x > 0.2) ^ (n.y > 0), 1, n) + np.where(np.floor(2 * x), 0.5, 0.1)
    signs = (np.sign(x) + np.sign(n.x) + np.sign(n.y)) / (np.sign(n.z) + np.sign(x + 2) * 3)
    curves = np.arctan2(n, 0.5) + np.tanh(x) + ll.lerp(0.2, n, n) + ll.frac(-n) + np.trunc(3 * n)
    curves += (
        ll.normalize(n * (x > 2)) + ll.length(x) + np.isnan(x) + np.isfinite(x) - (x - (n - x))
    )
    curves += ll.terms.fresnel_schlick(light.v_dot_h, s.albedo) + ll.reflect(-light.direction, n)
    return light.color * (0.04 * (powers + rests + steps + truths + signs + curves))


@ll.model
def two_tone(s, light, *, shade="#304080"):
    """Takes the shadow apart from the light's colour."""
    lit = ll.saturate(light.n_dot_l * 4) * light.shadow
    return ll.lerp(shade, s.albedo, lit) * light.unshadowed_color


def _screen(s):
    slope = ll.ddy(s.position.y) + ll.ddx(s.position.x) * 0.5
    lines = ll.vec(s.screen_uv, ll.frac(s.pixel.y / 16)) + ll.fwidth(s.depth) + s.pixel_size
    return 0.3 * lines + 2 * slope + 0.05 * s.depth + 0.1 * np.sin(s.time)


def _ring(s, rgb):
    band = 1 - ll.smoothstep(0.1, 0.2, abs(ll.length(s.position.xy - (0.3, 0.1)) - 0.5))
    return ll.lerp(rgb, (0.1, 0.9, 0.3), band)


def _stripes(s):
    return np.sin(9 * s.position.x + 4 * s.position.y) + 0.3


_BLINN = ll.models.blinn_phong(gloss=12, specular=0.5)
MATERIALS = {
    "handed": ll.Material(handed),
    "awkward": ll.Material(awkward),
    "two_tone": ll.Material(two_tone),
    "colors": ll.Material(_BLINN(specular=(2.5, 1, 0.2)), albedo="teal", emission=(0.1, -0.02, 0)),
    "textures": ll.Material(
        ll.models.ggx(roughness=PAINT.replace(channel="b")),
        albedo=PAINT.replace(tiling=(2, 1), offset=(0.1, 0.2)),
    ),
    "bands": ll.Material(ll.models.ramp(ramp=BANDS)),
    "normal_map": ll.Material(ll.models.ward, normal=BUMPS),
    "leaning": ll.Material(_BLINN, normal=(0.3, -0.2, 1)),
    "own_normal": ll.Material(ll.models.ward, normal=lambda s: s.normal + (0.4, 0, 0) * s.uv.y),
    "harmonics": ll.Material(emission=lambda s: GLOW(s.normal)),
    "mirror": ll.Material(None, emission=lambda s: ROOM(ll.reflect(-s.to_eye, s.normal))),
    "screen": ll.Material(None, emission=_screen),
    "final": ll.Material(_BLINN, final=_ring),
    "cutout": ll.Material(albedo=PAINT, clip=PAINT, normal=BUMPS, state=ll.RenderState(cull="off")),
    "inside": ll.Material(handed, clip=_stripes, state=ll.RenderState(cull="front")),
    "displaced": ll.Material(displace=lambda s: 0.1 * _stripes(s) + 0.05 * PAINT(s.uv).r),
    "shifted": ll.Material(displace=(0.3, 0.1, 0)),
    "glass": ll.Material(_BLINN, alpha=0.4),
    "additive": ll.Material(
        state=ll.RenderState(blend=("one", "one"), color_mask="rb", queue=3001)
    ),
    "per_vertex": ll.Material(ll.models.ramp, albedo=PAINT, shading="vertex"),
    "per_vertex_sides": ll.Material(
        ll.models.half_lambert, clip=_stripes, shading="vertex", state=ll.RenderState(cull="off")
    ),
    "blend": ll.Material(ll.models.layer(ll.models.mix(_BLINN, two_tone, PAINT), ll.models.sheen)),
    "passes": [
        ll.Material(_BLINN, albedo="orange"),
        ll.Material(None, emission="navy", displace=0.05, state=ll.RenderState(cull="front")),
        ll.Material(two_tone, clip=_stripes, displace=0.01),
    ],
}


def mismatch(ours, reference):
    """The share of pixels with a channel more than 2/255 off (relatively, above 1). NaN is off."""
    near = np.abs(ours - reference) <= 2 / 255 * np.maximum(reference, 1)
    return 1 - near.all(-1).mean()


def rude_model():
    """Its names are keywords, Unity's, the exporter's own, not ASCII, or try to end a string."""
    words = "half float3 sample light_ time Time spec_color lambert α 光 亮 a_b aB A_B PI ENDCG"
    words += " gl_x __x direct_light tex2D texture square s_ _1 o unity_x normal to_eye"
    declared = {word: ll.param(0.01 * k, 0, 1) for k, word in enumerate(words.split())}
    declared['say "x"\n}) = 1 \\'] = ll.param(0.02)

    def rude(s, light, /, **parameters):
        """Ends early? */ /* ENDCG ENDHLSL \x00\u2028 #pragma geometry g
        \\"""
        half = light.n_dot_l * 0.5
        point = half + 0.5
        lambert = ll.terms.lambert(point)
        Surface = lambert * lambert
        γ = Surface + lambert
        PI = γ * s.normal.x
        saturate = ll.saturate(PI + γ)
        light_color = ll.saturate(saturate * 0.9) * light.color
        ENDCG = light_color * np.pi
        _Albedo = ENDCG * s.albedo
        return (
            _Albedo * sum(value * (k % 3 + 1) for k, value in enumerate(parameters.values())) / 30
        )

    return ll.Model(rude, name='it"s\n"rude" } ENDCG \\', declared=declared)


_STEPS = [
    lambda a, b, x, y: ll.cross(a, b),
    lambda a, b, x, y: a - b * x,
    lambda a, b, x, y: a * b + y,
    lambda a, b, x, y: -a / (2 + ll.saturate(x)),
    lambda a, b, x, y: x / (2 + abs(a)),
    lambda a, b, x, y: ll.normalize(a - (0.1, 0.2, 0.3)),
    lambda a, b, x, y: ll.reflect(a, b),
    lambda a, b, x, y: ll.lerp(a, b, x),
    lambda a, b, x, y: ll.lerp(x, a, b),
    lambda a, b, x, y: np.where(x > 0.123, a, b),
    lambda a, b, x, y: np.where(a <= 0.321, b, y),
    lambda a, b, x, y: np.maximum(a, b.zxy) ** 3,
    lambda a, b, x, y: ll.vec(a.zy, x),
    lambda a, b, x, y: ll.dot(a, b),
    lambda a, b, x, y: a.x - (b.y - ll.length(a.xz)),
    lambda a, b, x, y: ll.length(a) * np.sin(x - y),
]


def random_model(seed):
    """A formula that mixes the world's vectors with parameters, colours and constants."""

    def formula(s, light, *, axis=(0.3, -0.8, 0.5), tint=(0.2, 0.6, 0.9), amount=0.4):
        random = np.random.default_rng(seed)
        vectors = [s.normal, s.to_eye, s.position, s.tangent, light.direction, light.half]
        vectors += [axis, tint, s.albedo, s.view_up - (0.5, 0, -0.2)]
        numbers, total = [amount, light.n_dot_l, s.n_dot_v], 0
        for _ in range(14):
            a, b, x, y = (
                pool[random.integers(len(pool))] for pool in (vectors,) * 2 + (numbers,) * 2
            )
            value = _STEPS[random.integers(len(_STEPS))](a, b, x, y)
            (vectors if len(value) == 3 else numbers).append(value)
            total = total + np.sin(value)
        return 0.5 + 0.1 * total

    return ll.model(formula)
