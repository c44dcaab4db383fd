"""Exported GLSL draws, on OpenGL, the picture that lightlab draws."""

import re
import subprocess

import numpy as np
import pytest
from export_cases import (
    CATALOGUE,
    PAINT,
    awkward,
    handed,
    mismatch,
    random_model,
    rude_model,
    two_tone,
)

import lightlab as ll

SIDE, EYE, FOV = 96, (0.0, 0.0, 3.2), 40
SUN, SUN_COLOR, ALBEDO = (0.6, 0.7, 0.4), (1.0, 0.9, 0.7), (0.8, 0.5, 0.3)
SKY, GROUND = (0.1, 0.15, 0.3), (0.1, 0.05, 0.0)
BALL = ll.meshes.sphere()

VERTEX = f"""#version 330
in vec3 in_position, in_normal;
in vec4 in_tangent;
in vec2 in_uv;
out vec3 P, N;
out vec4 T;
out vec2 UV;
void main() {{
    P = in_position, N = in_normal, T = in_tangent, UV = in_uv;
    vec3 view = P - vec3{EYE};
    gl_Position = vec4(view.xy / tan(radians({FOV / 2})), -view.z - 1.0, -view.z);
}}"""
FRAGMENT = f"""
in vec3 P, N;
in vec4 T;
in vec2 UV;
out vec4 result;
vec3 ambient_diffuse(vec3 n) {{ return mix(vec3{GROUND}, vec3{SKY}, 0.5 + 0.5 * n.y * abs(n.y)); }}
vec3 ambient_glossy(vec3 direction, float roughness) {{ return ambient_diffuse(direction); }}
void main() {{
    vec3 normal = normalize(N), to_eye = normalize(vec3{EYE} - P), albedo = vec3{ALBEDO};
    vec3 to_light = normalize(vec3{SUN}), light_color = vec3{SUN_COLOR};
    vec3 unshadowed_color = light_color, position = P, object_position = P;
    vec3 tangent = normalize(T.xyz - normal * dot(normal, T.xyz));
    vec3 bitangent = cross(normal, tangent) * sign(T.w);
    vec3 view_right = vec3(1, 0, 0), view_up = vec3(0, 1, 0), view_back = vec3(0, 0, 1);
    vec2 uv = UV;
    float shadow = 1.0;
    result = vec4(CALLS, 1.0);
}}"""


def by_opengl(gl, model, **uniforms):
    text = ll.to_glsl(model, indirect=True, uniforms=bool(uniforms))
    headings = re.findall(r"(?m)^vec3 (shade(?:_indirect)?\([^)]*\))", text)
    calls = " + ".join(re.sub(r"\b(vec\d|float) ", "", heading) for heading in headings)
    program = gl.program(VERTEX, f"#version 330\n{text}{FRAGMENT.replace('CALLS', calls)}")
    for name, value in uniforms.items():
        program[name] = value
    for name, space in re.findall(r"uniform sampler2D (\w+);  // (\w+)", text):
        assert space == "linear"
        pixels = model.parameters[name].image[::-1]
        image = gl.texture(pixels.shape[1::-1], pixels.shape[2], pixels.tobytes(), dtype="f4")
        image.build_mipmaps()
        image.repeat_x = image.repeat_y = False
        image.use()
    arrays = {"position": BALL.positions, "normal": BALL.normals, "tangent": BALL.tangents}
    content = [
        (gl.buffer(values.astype("f4")), f"{values.shape[1]}f", f"in_{name}")
        for name, values in (arrays | {"uv": BALL.uvs}).items()
        if program.get(f"in_{name}", None)
    ]
    target = gl.framebuffer(gl.renderbuffer((SIDE, SIDE), dtype="f4"))
    with gl.scope(target, gl.CULL_FACE):
        gl.front_face, gl.cull_face = "ccw", "back"
        target.clear()
        gl.vertex_array(program, content, gl.buffer(BALL.faces.astype("u4"))).render()
    return np.frombuffer(target.read(dtype="f4"), "f4").reshape(SIDE, SIDE, 3)[::-1]


def by_lightlab(model):
    level = tuple(np.add(SKY, GROUND) / 2)
    scene = ll.Scene(
        [ll.Object(BALL, ll.Material(model, albedo=ALBEDO))],
        lights=[ll.DirectionalLight(SUN, color=SUN_COLOR)],
        ambient=ll.AmbientCube([level, level, SKY, GROUND, level, level]),
        camera=ll.Camera(EYE, (0, 0, 0), fov=FOV),
        background=0,
    )
    return ll.render(scene, (SIDE, SIDE), samples=1).color[..., :3]


def assert_same(gl, model):
    ours = by_lightlab(model)
    assert ours.max() > 0.02
    # OpenGL takes derivatives over pairs of pixels, which moves smoothed edges and mip levels.
    allowed = 0.01 if re.search("fwidth|texture", ll.to_glsl(model, indirect=True)) else 0.002
    assert mismatch(by_opengl(gl, model), ours) < allowed


OWN = {"awkward": awkward, "handed": handed, "two_tone": two_tone, "rude": rude_model()}
QUICK = ("ggx", "awkward", "rude")


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK))
        for name in CATALOGUE | OWN
    ],
)
def test_opengl_draws_the_same_picture(gl, name):
    assert_same(gl, (CATALOGUE | OWN)[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", CATALOGUE)
def test_opengl_agrees_for_other_parameters(gl, name):
    model, random = CATALOGUE[name], np.random.default_rng(list(name.encode()))
    for _ in range(3):
        changes = {}
        for key, item in model.declared.items():
            if item.kind == "flag":
                changes[key] = bool(random.integers(2))
            elif item.choices:
                changes[key] = str(random.choice(item.choices))
            elif item.kind == "number" and item.low is not None:
                changes[key] = item.low + (item.high - item.low) * random.uniform(0.15, 0.9)
        assert_same(gl, model(**changes))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_opengl_agrees_on_any_formula(gl, seed):
    assert_same(gl, random_model(seed))


def test_uniforms_follow_their_values(gl):
    drawn = by_opengl(gl, ll.models.phong, specular=0.3, gloss=5.0)
    assert mismatch(drawn, by_lightlab(ll.models.phong(specular=0.3, gloss=5))) < 0.002
    assert mismatch(drawn, by_lightlab(ll.models.phong)) > 0.05


@pytest.mark.slow
@pytest.mark.parametrize("name", ["awkward", "disney", "rude"])
def test_it_is_glsl_es_too(need_tool, tmp_path, name):
    text = ll.to_glsl((CATALOGUE | OWN)[name], uniforms=True)
    assert text.isascii()
    path = tmp_path / "model.frag"
    path.write_text(f"#version 300 es\nprecision highp float;\n{text}void main() {{}}")
    result = subprocess.run([need_tool("glslangValidator"), path], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_further_inputs_follow_the_usual_five():
    text = " ".join(ll.to_glsl(ll.models.ggx(roughness=PAINT), name="brushed").split())
    usual = "vec3 normal, vec3 to_light, vec3 to_eye, vec3 albedo, vec3 light_color"
    assert f"vec3 brushed({usual}, vec2 uv)" in text
    assert "uniform sampler2D roughness;" in text
    assert "ambient" not in text


@pytest.mark.parametrize("name", ["float", "lambert", "normal", "a b", "gl_x", "", "x;}"])
def test_a_name_that_would_not_compile_is_refused(name):
    with pytest.raises(ValueError, match="name must be a GLSL identifier"):
        ll.to_glsl(ll.models.lambert, name=name)


def test_other_bad_input_is_refused():
    with pytest.raises(TypeError, match="model must be"):
        ll.to_glsl("lambert")
    with pytest.raises(ValueError, match="2,000 stops"):
        ll.to_glsl(ll.models.ramp(ramp=ll.Ramp(np.zeros((2000, 3)))))
