"""Draws a scene with OpenGL, from its public attributes alone, for lightlab to be compared with."""

import contextlib
import ctypes
import functools
import math

import numpy as np

import lightlab as ll

COMPARISONS = {
    "never": 0x200, "less": 0x201, "equal": 0x202, "lequal": 0x203,
    "greater": 0x204, "notequal": 0x205, "gequal": 0x206, "always": 0x207,
}  # fmt: skip
OPERATIONS = {
    "zero": 0, "keep": 0x1E00, "replace": 0x1E01, "incrsat": 0x1E02, "decrsat": 0x1E03,
    "invert": 0x150A, "incrwrap": 0x8507, "decrwrap": 0x8508,
}  # fmt: skip
FACTORS = {
    "zero": 0, "one": 1, "srccolor": 0x300, "oneminussrccolor": 0x301, "srcalpha": 0x302,
    "oneminussrcalpha": 0x303, "dstalpha": 0x304, "oneminusdstalpha": 0x305, "dstcolor": 0x306,
    "oneminusdstcolor": 0x307, "srcalphasaturate": 0x308,
}  # fmt: skip
BLEND_OPS = {"add": 0x8006, "min": 0x8007, "max": 0x8008, "sub": 0x800A, "revsub": 0x800B}
WRAPS = {"repeat": 0x2901, "clamp": 0x812F, "mirror": 0x8370}
FILTERS = {"nearest": (0x2600, 0x2600), "bilinear": (0x2601, 0x2601), "trilinear": (0x2703, 0x2601)}
SIDES = {"front": 0x404, "back": 0x405}
CULL_FACE, DEPTH_TEST, STENCIL_TEST, BLEND, POLYGON_OFFSET = 0xB44, 0xB71, 0xB90, 0xBE2, 0x8037
CLOCKWISE, COUNTER_CLOCKWISE, SEAMLESS_CUBE_MAP = 0x900, 0x901, 0x884F
FRAMEBUFFER, READ_FRAMEBUFFER, DRAW_FRAMEBUFFER = 0x8D40, 0x8CA8, 0x8CA9
RENDERBUFFER, DEPTH_STENCIL, DEPTH32F_STENCIL8, ALL_BUFFERS = 0x8D41, 0x821A, 0x8CAD, 0x4500
TEXTURE_2D, WRAP_S, RGBA, DEPTH, STENCIL, FLOAT = 0xDE1, 0x2802, 0x1908, 0x1902, 0x1901, 0x1406

VERTEX = """#version 330
uniform mat4 to_world, to_clip;
in vec3 positions, normals; in vec2 uvs; in vec4 colors;
out vec3 P, normal; out vec2 uv; out vec4 tint;
void main() {
    P = (to_world * vec4(positions, 1)).xyz;
    normal = normalize(transpose(inverse(mat3(to_world))) * normals);
    uv = uvs;
    tint = colors;
    gl_Position = to_clip * vec4(P, 1);
}"""
FRAGMENT = """#version 330
uniform vec4 eye, lights[4];
uniform vec3 light_colors[4], ambient, albedo, emission;
uniform float alpha, specular, gloss;
uniform sampler2D image;
uniform samplerCube cube;
in vec3 P, normal; in vec2 uv; in vec4 tint;
out vec4 color;
void main() {
    vec3 N = normalize(gl_FrontFacing ? normal : -normal), V = normalize(eye.xyz - P * eye.w);
    vec3 rgb = emission + albedo * tint.rgb * ambient;
    for (int i = 0; i < 4; i++) {
        vec3 ray = lights[i].xyz - P * lights[i].w, L = normalize(ray);
        float highlight = dot(N, L) > 0 ? pow(max(dot(N, normalize(L + V)), 0), gloss) : 0;
        rgb += light_colors[i] / dot(ray, ray)
               * (albedo * tint.rgb * max(dot(N, L), 0) + specular * highlight);
    }
    %s;
    color = vec4(rgb, alpha < 0 ? 1 : alpha * tint.a);
}"""


@functools.cache
def raw():
    """OpenGL itself: moderngl has no stencil, and only some blend and wrap modes."""
    return ctypes.CDLL("libGL.so.1")


@functools.cache
def program_for(gl, glsl):
    return gl.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT % glsl)


@functools.cache
def resting_framebuffer(gl):
    """moderngl binds its last framebuffer again whenever it makes one, so that one must live."""
    return gl.simple_framebuffer((1, 1))


def pair(words):
    return (words, words) if isinstance(words, str) else words


def world_to_clip(camera, aspect):
    """gluLookAt, then gluPerspective or glOrtho."""
    back = np.subtract(camera.position, camera.target)
    back /= np.linalg.norm(back)
    right = np.cross(camera.up, back)
    right /= np.linalg.norm(right)
    view = np.eye(4)
    view[:3, :3] = right, np.cross(back, right), back
    view[:3, 3] = -view[:3, :3] @ camera.position
    near, far = camera.near or 0.05, camera.far or 100
    if camera.ortho_height:
        zoom = 2 / camera.ortho_height
        depth = [(0, 0, 2 / (near - far), (near + far) / (near - far)), (0, 0, 0, 1)]
    else:
        zoom = 1 / math.tan(math.radians(camera.fov) / 2)
        depth = [(0, 0, (near + far) / (near - far), 2 * near * far / (near - far)), (0, 0, -1, 0)]
    return np.array([(zoom / aspect, 0, 0, 0), (0, zoom, 0, 0), *depth]) @ view


def set_state(state, mirrored=False):
    api, stencil = raw(), state.stencil or ll.Stencil()
    api.glFrontFace(CLOCKWISE if mirrored else COUNTER_CLOCKWISE)
    (api.glDisable if state.cull == "off" else api.glEnable)(CULL_FACE)
    api.glCullFace(SIDES.get(state.cull, SIDES["back"]))
    api.glDepthFunc(COMPARISONS[state.depth_test])
    api.glDepthMask(state.depth_write)
    api.glPolygonOffset(*map(ctypes.c_float, state.depth_offset))
    api.glColorMask(*(letter in state.color_mask for letter in "rgba"))
    factors = (*(state.blend or ("one", "zero")), "one", "oneminussrcalpha")[:4]
    (api.glEnable if state.blend else api.glDisable)(BLEND)
    api.glBlendFuncSeparate(*(FACTORS[factor] for factor in factors))
    api.glBlendEquationSeparate(*(BLEND_OPS[op] for op in pair(state.blend_op)))
    api.glStencilMask(stencil.write_mask)
    words = stencil.compare, stencil.on_fail, stencil.on_depth_fail, stencil.on_pass
    for side, compare, *operations in zip(SIDES.values(), *map(pair, words), strict=True):
        api.glStencilFuncSeparate(side, COMPARISONS[compare], stencil.ref, stencil.read_mask)
        api.glStencilOpSeparate(side, *(OPERATIONS[word] for word in operations))


def upload(gl, texture):
    """A float RGBA `Texture` or `CubeMap`, on unit 0 or 1."""
    if isinstance(texture, ll.CubeMap):
        made = gl.texture_cube(texture.faces.shape[1:3], 4, texture.faces.tobytes(), dtype="f4")
    else:
        made = gl.texture(texture.image.shape[1::-1], 4, texture.image[::-1].tobytes(), dtype="f4")
    made.build_mipmaps()
    made.filter = FILTERS[texture.filter]
    made.use(isinstance(texture, ll.CubeMap))
    for axis, wrap in enumerate(pair(getattr(texture, "wrap", ()))):
        raw().glTexParameteri(TEXTURE_2D, WRAP_S + axis, WRAPS[wrap])
    return made


def set_uniforms(program, **values):
    for name, value in values.items():
        if uniform := program.get(name, None):
            count = len(uniform.read()) // 4
            uniform.write(np.resize(np.asarray(value, np.float32), count).tobytes())


def set_scene(program, scene, aspect):
    camera = scene.camera_for(aspect)
    places, colors = np.tile([0.0, 0, 1, 0], (4, 1)), np.zeros((4, 3))
    for place, color, light in zip(places, colors, scene.lights, strict=False):
        sun = isinstance(light, ll.DirectionalLight)
        place[:] = (*ll.normalize(np.array(light.direction)), 0) if sun else (*light.position, 1)
        color[:] = np.multiply(light.color, light.intensity)
    parallel = (*np.subtract(camera.position, camera.target), 0)
    set_uniforms(
        program,
        to_clip=world_to_clip(camera, aspect).T,
        eye=parallel if camera.ortho_height else (*camera.position, 1),
        lights=places,
        light_colors=colors,
        ambient=scene.ambient,
    )
    if "cube" in program:
        program["cube"] = 1


def draw_pass(gl, program, item, material):
    mesh, state, parameters = item.mesh, material.render_state, material.parameters
    set_state(state, np.linalg.det(item.transform) < 0)
    set_uniforms(
        program,
        to_world=item.transform.T,
        albedo=material.albedo if material.model else 0,
        emission=material.emission if np.ndim(material.emission) or material.model else 0,
        alpha=material.alpha if state.blend else -1,
        specular=parameters.get("specular", 0),
        gloss=parameters.get("gloss", 1),
    )
    columns = {"positions": 3, "normals": 3, "uvs": 2, "colors": 4}
    content = []
    for name, width in columns.items():
        values = np.full((len(mesh.positions), width), name == "colors", np.float32)
        if (given := getattr(mesh, name)) is not None:
            values[:, : given.shape[1]] = given
        content.append((gl.buffer(values), f"{width}f", name))
    faces = gl.buffer(mesh.faces)
    vertices = gl.vertex_array(program, content, faces, skip_errors=True)
    vertices.render()
    for made in (vertices, faces, *(buffer for buffer, *_ in content)):
        made.release()


def framebuffer(gl, size, samples, cleanup):
    """Float colour, depth and stencil, bound for drawing."""
    api, name = raw(), ctypes.c_uint()
    color = gl.renderbuffer(size, samples=samples, dtype="f4")
    made = gl.framebuffer(color)
    made.use()
    api.glGenRenderbuffers(1, ctypes.byref(name))
    api.glBindRenderbuffer(RENDERBUFFER, name)
    api.glRenderbufferStorageMultisample(RENDERBUFFER, samples, DEPTH32F_STENCIL8, *size)
    api.glFramebufferRenderbuffer(FRAMEBUFFER, DEPTH_STENCIL, RENDERBUFFER, name)
    cleanup.callback(api.glDeleteRenderbuffers, 1, ctypes.byref(name))
    cleanup.callback(color.release)
    cleanup.callback(made.release)
    return made.glo


def draw(gl, scene, size, *, samples=1, glsl="", texture=None):
    """Colour and stencil. Objects are drawn as listed, with Lambert, Blinn-Phong or no model.

    `glsl` may change `rgb` or discard; it sees `texture` as `image` or `cube`. Point lights have
    the inverse-square falloff.
    """
    api, program = raw(), program_for(gl, glsl)
    switches = DEPTH_TEST, STENCIL_TEST, POLYGON_OFFSET, SEAMLESS_CUBE_MAP
    with contextlib.ExitStack() as cleanup:
        resting_framebuffer(gl).use()
        resolved = framebuffer(gl, size, 0, cleanup)
        drawn = framebuffer(gl, size, samples if samples > 1 else 0, cleanup)
        if texture:
            cleanup.callback(upload(gl, texture).release)
        cleanup.callback(resting_framebuffer(gl).use)
        gl.clear_errors()
        for switch in switches:
            api.glEnable(switch)
            cleanup.callback(api.glDisable, switch)
        set_state(ll.RenderState())
        clear = (0, 0, 0, 0) if scene.background is None else (*np.resize(scene.background, 3), 1)
        api.glClearColor(*map(ctypes.c_float, clear))
        api.glClear(ALL_BUFFERS)
        set_scene(program, scene, size[0] / size[1])
        for item in scene.objects:
            for material in item.materials:
                draw_pass(gl, program, item, material)
        set_state(ll.RenderState(cull="off", depth_test="less"))  # OpenGL's defaults

        api.glBindFramebuffer(READ_FRAMEBUFFER, drawn)
        api.glBindFramebuffer(DRAW_FRAMEBUFFER, resolved)
        api.glBlitFramebuffer(0, 0, *size, 0, 0, *size, ALL_BUFFERS, FILTERS["nearest"][0])
        api.glBindFramebuffer(FRAMEBUFFER, resolved)
        color, stencil = np.empty((*size[::-1], 4), np.float32), np.empty(size[::-1], np.float32)
        for plane, kind in ((color, RGBA), (stencil, STENCIL)):
            api.glReadPixels(0, 0, *size, kind, FLOAT, plane.ctypes.data_as(ctypes.c_void_p))
        error = gl.error
    assert error == "GL_NO_ERROR", error
    return color[::-1], stencil[::-1].astype(np.uint8)
