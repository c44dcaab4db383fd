"""The peer: OpenGL on Mesa's llvmpipe. All is compiled and uploaded once, as a game would."""

import contextlib
import ctypes
import functools
import math
from pathlib import Path

import moderngl
import numpy as np
from scenes import CLAY, CLIP_GLSL, GLSL

import lightlab as ll
from lightlab.base.color import encode_srgb, rgb
from lightlab.shading import sh9

SOURCE = Path(__file__).with_name("lit.glsl").read_text()
DEPTH_ONLY = """#version 330
uniform mat4 to_world, to_clip; in vec3 positions;
void main() { gl_Position = to_clip * (to_world * vec4(positions, 1)); }"""
FRAMEBUFFER, RENDERBUFFER, STENCIL_TEST, DEPTH_ATTACHMENT = 0x8D40, 0x8D41, 0xB90, 0x8D00
DEPTH_STENCIL, DEPTH24_STENCIL8, ALL_BUFFERS, DEPTH_BUFFER, FIRST_FACE = (
    0x821A,
    0x88F0,
    0x4500,
    0x100,
    0x8515,
)
WORDS = {"always": 0x207, "notequal": 0x205, "keep": 0x1E00, "replace": 0x1E01}
CUBE_VIEWS = [
    ((1, 0, 0), (0, -1, 0)), ((-1, 0, 0), (0, -1, 0)), ((0, 1, 0), (0, 0, 1)),
    ((0, -1, 0), (0, 0, -1)), ((0, 0, 1), (0, -1, 0)), ((0, 0, -1), (0, -1, 0)),
]  # fmt: skip


@functools.cache
def context():
    """moderngl, and OpenGL itself for the stencil, which moderngl lacks."""
    return moderngl.create_standalone_context(backend="egl"), ctypes.CDLL("libGL.so.1")


def to_clip(camera, aspect=1.0):
    view = np.eye(4)
    view[:3] = np.column_stack([camera.axes, -np.dot(camera.axes, camera.position)])
    near, far = camera.near or 0.1, camera.far or 20
    if camera.ortho_height:
        zoom, depth = (
            2 / camera.ortho_height,
            [(0, 0, 2 / (near - far), (near + far) / (near - far)), (0, 0, 0, 1)],
        )
    else:
        zoom = 1 / math.tan(math.radians(camera.fov) / 2)
        depth = [(0, 0, (near + far) / (near - far), 2 * near * far / (near - far)), (0, 0, -1, 0)]
    return np.array([(zoom / aspect, 0, 0, 0), (0, zoom, 0, 0), *depth]) @ view


def packed(program, **values):
    """Pairs of a uniform and its bytes, for those that the program reads."""
    found = (
        (program.get(name, None), np.float32(value).tobytes()) for name, value in values.items()
    )
    return [
        (uniform, data[: uniform.array_length * uniform.element_size])
        for uniform, data in found
        if uniform
    ]


def write(pairs):
    for uniform, data in pairs:
        uniform.write(data)


def shadow_views(light):
    if isinstance(light, ll.DirectionalLight):
        return [ll.Camera(8 * ll.normalize(np.array(light.direction)), ortho_height=3.5)]
    if isinstance(light, ll.SpotLight):
        return [ll.Camera(light.position, light.target, fov=light.angle)]
    return [
        ll.Camera(light.position, np.add(light.position, way), up=up, fov=90)
        for way, up in CUBE_VIEWS
    ]


class Peer(contextlib.ExitStack):
    """Draws one case. Its lights are all of one kind, and only a lone light has a shadow."""

    def __init__(self, case):
        super().__init__()
        self.case, (self.gl, self.raw) = case, context()
        self.kind = "f1" if case.dtype is np.uint8 else "f4"
        self.pixels = np.empty((*case.size[::-1], 4), case.dtype)
        self.resolved = self._framebuffer(0)
        self.target = self._framebuffer(case.samples) if case.samples > 1 else self.resolved
        self.light, self.programs = case.scene.lights[0], {}
        self.depth_only = self._own(self.gl.program(DEPTH_ONLY, "#version 330\nvoid main() {}"))
        self._array, self._texture = functools.cache(self._array), functools.cache(self._texture)
        self._buffers = functools.cache(self._buffers)
        passes = [(item, material) for item in case.scene.objects for material in item.materials]
        self.steps = [self._step(*each) for each in sorted(passes, key=lambda each: each[1].queue)]
        if self.light.shadows:
            self._make_shadow_map()
        if isinstance(case.scene.ambient, ll.Environment):
            image = np.float16(case.scene.ambient.image[::-1, :, :3])
            self.panorama = self._own(
                self.gl.texture(image.shape[1::-1], 3, image.tobytes(), dtype="f2")
            )
            self.panorama.build_mipmaps()
            self.panorama.use(3)
            self.backdrop = self._array(self._program(CLAY, backdrop=True), ll.meshes.quad())

    def _own(self, made):
        self.callback(made.release)
        return made

    def _framebuffer(self, samples):
        size, raw, name = self.case.size, self.raw, ctypes.c_uint()
        color = self._own(self.gl.renderbuffer(size, samples=samples, dtype=self.kind))
        made = self.gl.framebuffer(color)
        made.use()
        raw.glGenRenderbuffers(1, ctypes.byref(name))
        raw.glBindRenderbuffer(RENDERBUFFER, name)
        raw.glRenderbufferStorageMultisample(RENDERBUFFER, samples, DEPTH24_STENCIL8, *size)
        raw.glFramebufferRenderbuffer(FRAMEBUFFER, DEPTH_STENCIL, RENDERBUFFER, name)
        self.callback(raw.glDeleteRenderbuffers, 1, ctypes.byref(name))
        return made

    def _make_shadow_map(self):
        self.is_cube = len(shadow_views(self.light)) > 1
        size = (self.light.shadow_size // (1 + self.is_cube),) * 2
        flat = self._own(self.gl.depth_texture(size))
        self.shadow_target = self.gl.framebuffer(depth_attachment=flat)
        self.shadow_map = self._own(self.gl.depth_texture_cube(size)) if self.is_cube else flat
        self.shadow_map.compare_func = "<="
        self.shadow_map.filter = moderngl.LINEAR, moderngl.LINEAR
        self.shadow_map.use(1 + self.is_cube)

    def _program(self, material, backdrop=False):
        scene, light = self.case.scene, self.light
        is_cube = light.shadows and isinstance(light, ll.PointLight)
        switches = {
            "HARMONICS": isinstance(scene.ambient, ll.SH9),
            "PANORAMA": isinstance(scene.ambient, ll.Environment),
            "LOCAL": not isinstance(light, ll.DirectionalLight),
            "SPOT": isinstance(light, ll.SpotLight),
            "SHADOWS": light.shadows,
            "CUBE": is_cube,
            "PER_VERTEX": material.shading == "vertex",
            "TEXTURED": isinstance(material.albedo, ll.Texture),
            "ENCODES": scene.color_space == "linear" and self.kind == "f1",
            "BACKDROP": backdrop,
        }
        defines = {name: str(on).lower() for name, on in switches.items()} | {
            "LIGHTS": len(scene.lights),
            "SHADOW_SIZE": light.shadow_size / (1 + is_cube),
            "MODEL": " ".join(GLSL[material.model.name].split()),
            "CLIP": CLIP_GLSL if material.clip else "1.",
            "FACING": "-1." if material.render_state.cull == "front" else "1.",
        }
        head = "#version 420\n" + "".join(
            f"#define {name} {text}\n" for name, text in defines.items()
        )
        if head not in self.programs:
            stages = f"{head}#define VERTEX\n{SOURCE}", head + SOURCE
            self.programs[head] = self._own(self.gl.program(*stages))
        return self.programs[head]

    def _buffers(self, mesh):
        names = "positions", "normals", "uvs", "faces"
        return {name: self._own(self.gl.buffer(getattr(mesh, name))) for name in names}

    def _array(self, program, mesh):
        buffers, widths = self._buffers(mesh), {"positions": "3f", "normals": "3f", "uvs": "2f"}
        read = [
            (buffers[name], width, name)
            for name, width in widths.items()
            if program.get(name, None)
        ]
        return self._own(self.gl.vertex_array(program, read, buffers["faces"]))

    def _texture(self, texture):
        rgba = np.dstack([texture.image, np.full(texture.image.shape[:2], 255, np.uint8)])[::-1]
        made = self._own(self.gl.texture(rgba.shape[1::-1], 4, rgba.tobytes()))
        if texture.filter == "trilinear":
            made.build_mipmaps()
        elif texture.filter == "nearest":
            made.filter = moderngl.NEAREST, moderngl.NEAREST
        return made

    def _step(self, item, material):
        if not isinstance(material, ll.Material):
            material = CLAY.replace(albedo=0.6)  # what the imported shader says
        program, textured = self._program(material), isinstance(material.albedo, ll.Texture)
        if textured:
            self._texture(material.albedo).use(0)
        uniforms = packed(
            program,
            to_world=item.transform.T,
            normal_matrix=np.linalg.inv(item.transform[:3, :3]),
            albedo=(0, 0, 0) if textured else rgb(material.albedo),
            alpha=material.alpha,
        )
        caster = (
            self._array(self.depth_only, item.mesh),
            packed(self.depth_only, to_world=item.transform.T),
        )
        return material.render_state, self._array(program, item.mesh), uniforms, caster

    def _set_state(self, state):
        gl, raw, stencil = self.gl, self.raw, state.stencil
        gl.enable_only(gl.DEPTH_TEST | gl.CULL_FACE | (gl.BLEND if state.blend else 0))
        gl.cull_face, gl.depth_func = state.cull, "<="
        raw.glDepthMask(state.depth_write)
        raw.glColorMask(*[bool(state.color_mask)] * 4)
        (raw.glEnable if stencil else raw.glDisable)(STENCIL_TEST)
        if stencil:
            raw.glStencilFunc(WORDS[stencil.compare], stencil.ref, 255)
            raw.glStencilOp(WORDS["keep"], WORDS["keep"], WORDS[stencil.on_pass])

    def _draw_shadow_map(self, light):
        self.shadow_target.use()
        self._set_state(CLAY.render_state)
        self.gl.polygon_offset = 2, 2
        for face, view in enumerate(shadow_views(light)):
            if self.is_cube:
                self.raw.glFramebufferTexture2D(
                    FRAMEBUFFER, DEPTH_ATTACHMENT, FIRST_FACE + face, self.shadow_map.glo, 0
                )
            self.raw.glClear(DEPTH_BUFFER)
            write(packed(self.depth_only, to_clip=to_clip(view).T))
            for *_, (array, uniforms) in self.steps:
                write(uniforms)
                array.render()
        self.gl.polygon_offset = 0, 0

    def _frame_uniforms(self, scene):
        light, ambient = scene.lights[0], scene.ambient
        sun = isinstance(light, ll.DirectionalLight)
        values = {
            "to_clip": to_clip(scene.camera, self.case.size[0] / self.case.size[1]).T,
            "eye": scene.camera.position,
            "light_place": [
                ll.normalize(np.array(x.direction)) if sun else x.position for x in scene.lights
            ],
            "light_color": [np.multiply(rgb(x.color), x.intensity) for x in scene.lights],
            "sh": np.full((9, 3), ambient if isinstance(ambient, float) else 0),
        }
        if isinstance(ambient, ll.SH9):
            values["sh"] = ambient.coefficients * (sh9.BASIS * sh9.COSINE)[:, None]
        if light.shadows:
            values["to_shadow"] = to_clip(shadow_views(light)[0]).T
        if isinstance(light, ll.SpotLight):
            values["spot_axis"] = ll.normalize(np.subtract(light.position, light.target))
            values["spot_cone"] = np.cos(
                np.radians(light.angle / 2) * np.array([1, 1 - light.softness])
            )
        return values

    def draw(self, scene):
        """The case's objects under this scene's camera and lights, read back into NumPy."""
        if self.light.shadows:
            self._draw_shadow_map(scene.lights[0])
        values = self._frame_uniforms(scene)
        for program in self.programs.values():
            write(packed(program, **values))
        self.target.use()
        self._set_state(current := CLAY.render_state)
        clear = np.array(
            rgb(0.0 if isinstance(scene.background, ll.Environment) else scene.background)
        )
        clear = encode_srgb(clear) if scene.color_space == "linear" and self.kind == "f1" else clear
        self.raw.glClearColor(*map(ctypes.c_float, (*clear, 1)))
        self.raw.glClear(ALL_BUFFERS)
        for state, array, uniforms, _ in self.steps:
            if state is not current:
                self._set_state(current := state)
            write(uniforms)
            array.render()
        if isinstance(scene.ambient, ll.Environment):
            rays = np.linalg.inv(values["to_clip"])
            rays[3] += rays[2]
            rays[:, :3] -= np.outer(rays[:, 3], scene.camera.position)
            write(packed(self.backdrop.program, to_world=rays))
            self.backdrop.render()
        if self.target is not self.resolved:
            self.gl.copy_framebuffer(self.resolved, self.target)
        self.resolved.read_into(self.pixels, components=4, dtype=self.kind)
        return self.pixels[::-1]
