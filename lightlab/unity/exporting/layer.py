"""One material of a Unity shader: its functions, and what the templates need to know of it."""

import re
from collections.abc import Iterable
from typing import Any

from lightlab.scene.material import LIT, Material
from lightlab.scene.render_state import RenderState
from lightlab.shading.graph import Value, walk
from lightlab.shading.inputs import Light, Surface
from lightlab.unity.exporting import commands, layout, names
from lightlab.unity.exporting.capture import capture
from lightlab.unity.exporting.graphs import OBJECT_ROWS, Knob, Picture, attributes, is_constant
from lightlab.unity.exporting.printer import Printer
from lightlab.unity.exporting.stages import CARRIED, staged

MAX_INTERPOLATORS = 15  # of shader model 3.5

# The templates' own names. Those in the first group get a number in a second material.
_NUMBERED = """Surface Attributes Varyings get_surface vertex_surface shade_vertex vert direct_light
    further_light indirect_light final_color material_albedo material_emission material_alpha
    material_clip material_normal material_normal_map material_displace""".split()  # noqa: SIM905
TAKEN = (*_NUMBERED, "s", "light", "o", "y_down", "ambient_diffuse", "ambient_glossy")

_SPELLINGS = {
    **{f"s.{name}": f"s.{name}" for name in vars(Surface)},
    **{f"light.{name}": f"light.{name}" for name in vars(Light)},
    **{row: f"UNITY_MATRIX_M[{index}]" for index, row in enumerate(OBJECT_ROWS)},
    LIT.attr: "rgb",
}  # fmt: skip
# The flag for each symbol that has none of its own name, and the flags that a flag needs.
_FLAGS = {
    "bitangent": "tangent", "view_right": "view", "view_up": "view", "view_back": "view",
    "unshadowed_color": "shadow",
}  # fmt: skip
_NEEDS = {
    "tangent": "mesh_tangent",
    "mesh_tangent": "normal",
    "screen_uv": "pixel",
    "pixel": "y_down",
    "pixel_size": "depth",
}
_FUNCTIONS = {
    "direct": ("direct_light(Surface s, LightSample light)", "The colour that one light adds."),
    "further": ("further_light(Surface s, LightSample light)", "The same, wholly per pixel."),
    "indirect": ("indirect_light(Surface s)", "What is added once, whatever the lights."),
    "final": ("final_color(Surface s, float3 rgb)", "What becomes of the sum of all the light."),
}
_INPUTS = ("normal_map", "normal", "albedo", "emission", "alpha", "clip", "displace")
_LONGEST_INLINE = 64


class Layer:
    """`number` counts the materials of a shader from 1."""

    def __init__(self, material: Material, number: int, pipeline: str, gamma: bool) -> None:
        self.material, self.state, self.pipeline = material, material.render_state, pipeline
        self._suffix = f"_{number}" if number > 1 else ""
        _check_supported(material)
        self._captured = capture(material, gamma)
        self.graphs, self.is_additive = staged(self._captured.graphs, material, pipeline)
        roots = self.graphs.roots
        self._carried = {
            role.removeprefix(CARRIED): root
            for role, root in roots.items()
            if role.startswith(CARRIED)
        }
        self.added_state = commands.added_light(self.state)
        self.flags = self._flags()

    def items(self) -> list[Knob | Picture]:
        """What becomes a property: the material's inputs, then the parameters in their order."""
        return self.graphs.items(["albedo", *self.material.parameters, *_INPUTS])

    def spellings(self) -> dict[Any, str]:
        """How its symbols are written."""
        return _SPELLINGS | {f"s.{field}": f"s.{field}" for field in self._carried}

    def _flags(self) -> set[str]:
        roots, shading, cull = self.graphs.roots, self.material.shading, self.state.cull
        flags = _reads(roots.values()) | {self.pipeline} | roots.keys() - {"normal", "albedo"}
        ops = {value.op for value in walk(roots.values())}
        later = _reads(root for role, root in roots.items() if role not in ("normal", "displace"))
        is_lit, is_urp = "direct" in roots, self.pipeline == "urp"
        takes_lights = is_lit and not is_constant(roots["direct"], 0)
        conditions = {
            "lit": is_lit,
            "ambient": "ambient" in ops,
            "reflection": "reflection" in ops,
            "y_down": "ddy" in ops,
            "screen_uv": is_urp and "reflection" in ops,
            "own_normal": "normal" in roots,
            "turned_tangent": "tangent" in later and bool({"normal", "normal_map"} & roots.keys()),
            "mesh_tangent": "normal_map" in roots,
            "normal": is_urp or "normal" in roots,
            "flat": shading == "flat",
            "to_eye": shading == "flat",
            "per_vertex": shading == "vertex" and bool(self._carried),
            "shadow": shading == "vertex" and is_lit,
            "minor_lights": shading != "vertex" and takes_lights,
            "back_faces": cull != "back",
            "further_lights": takes_lights and bool(self.added_state and self.state.color_mask),
        }
        return _with_needs(flags | {flag for flag, holds in conditions.items() if holds})

    def code(self, printer: Printer, light_mode: str) -> tuple[str, str]:
        """Its share of the code that all passes include, and its passes."""
        functions: list[str] = []
        values = self._faces() | {
            role: self._input(printer, role, functions)
            for role in _INPUTS
            if role in self.graphs.roots
        }
        for role, (heading, comment) in _FUNCTIONS.items():
            if role in self.graphs.roots:
                statements, (result,) = printer.body([self.graphs.roots[role]], self.graphs.names)
                lines = [*statements, f"return {result};"]
                functions.append(layout.function(f"float3 {heading}", lines, f"// {comment}"))
        constant = [values.get("emission"), "indirect_light(s)" * ("lit" in self.flags)]
        values = {"alpha": "1.0"} | values | self._carried_code(printer)
        values |= {
            "summary": names.comment(self._captured.summary),
            "functions": layout.paragraphs(*functions),
            "varyings": self._varyings(printer),
            "constant_light": " + ".join(filter(None, constant)) or "0.0",
            "screen": "_ScaledScreenParams" if self.pipeline == "urp" else "_ScreenParams",
            "state": commands.commands(self.state),
            "added_state": commands.commands(self.added_state or self.state),
            "cull": commands.commands(RenderState(cull=self.state.cull)),
            "further": "further_light" if "further" in self.flags else "direct_light",
            "light_mode": light_mode,
            "pass_name": ("Forward" if "lit" in self.flags else "Unlit") + self._suffix,
            "suffix": self._suffix,
        }
        own = self.pipeline
        for section in ("vertex_start", "fragment_start"):
            values[section] = layout.fill("common", section, self.flags, **values)
        values["get_surface"] = layout.fill("common", "surface", self.flags, **values)
        values["vertex_surface"] = self._vertex_surface(values)
        values["plumbing"] = layout.fill(own, "plumbing", self.flags, **values)
        included = layout.fill("common", "material", self.flags, **values)
        return self._numbered(included), self._numbered(
            layout.fill(own, "passes", self.flags, **values)
        )

    def _numbered(self, text: str) -> str:
        pattern = rf"//.*|\b({'|'.join(_NUMBERED)})\b"
        return re.sub(pattern, lambda match: match[0] + self._suffix * bool(match[1]), text)

    def _faces(self) -> dict[str, str]:
        """What depends on which faces are drawn."""
        cull = self.state.cull
        return {
            "front_input": ", bool front : SV_IsFrontFace" * (cull == "off"),
            "front_parameter": ", bool front" * (cull == "off"),
            "front_argument": ", front" * (cull == "off"),
            "is_front": {"back": "true", "front": "false", "off": "front"}[cull],
            "side": "front ? 1.0 : -1.0" if cull == "off" else "-1.0",
            "times_side": " * side" * (cull != "back"),
        }

    def _input(self, printer: Printer, role: str, functions: list[str]) -> str:
        """The expression for an input. One that is not short gets a function."""
        root = self.graphs.roots[role]
        statements, (result,) = printer.body([root], self.graphs.names)
        if not statements and len(result) <= _LONGEST_INLINE and "?" not in result:
            return result
        heading = f"{printer.dialect.type(root.width)} material_{role}(Surface s)"
        functions.append(layout.function(heading, [*statements, f"return {result};"]))
        return f"material_{role}(s)"

    def _carried_code(self, printer: Printer) -> dict[str, str]:
        """Surface's further fields, which come from the vertices or are looked up once."""
        statements, results = printer.body(list(self._carried.values()), self.graphs.names)
        pairs = list(zip(self._carried, results, strict=True))
        kinds = [printer.dialect.type(root.width) for root in self._carried.values()]
        fields = "\n".join(map("{} {};".format, kinds, self._carried, strict=True))
        if "per_vertex" not in self.flags:
            lines = statements + [f"s.{field} = {result};" for field, result in pairs]
            lines = [layout.wrapped(line) for line in lines]
            if statements:  # in a scope of their own, away from the template's variables
                lines = ["{", *(f"    {part}" for line in lines for part in line.splitlines()), "}"]
            return {"fields": fields, "carried": "\n".join(lines), "shade_vertex": ""}
        is_lit = "lit" in self.flags
        light = "get_light(GetMainLight())" if "urp" in self.flags else "unshadowed_light(o.world)"
        return {
            "fields": f"// Computed per vertex:\n{fields}",
            "carried": "\n".join(f"s.{field} = i.{field};" for field in self._carried),
            "vertex_light": f"{light}, o" if is_lit else "o",
            "shade_vertex": layout.function(
                f"void shade_vertex(Surface s, {'LightSample light, ' * is_lit}inout Varyings o)",
                statements + [f"o.{field} = {result};" for field, result in pairs],
                "// All that needs no texture and no shadow.",
            ),
        }

    def _vertex_surface(self, values: dict[str, str]) -> str:
        roots = list(self._carried.values()) if "per_vertex" in self.flags else []
        roots += [self.graphs.roots["displace"]] if "displace" in self.flags else []
        if not roots:
            return ""
        flags = _with_needs(_reads(roots)) | {"vertex_stage"}
        return layout.fill("common", "surface", flags, **values | {"times_side": "", "carried": ""})

    def _varyings(self, printer: Printer) -> str:
        optional = {"object_position": 3, "uv": 2, "color": 4}
        widths = {"world": 3, "normal": 3} | {k: v for k, v in optional.items() if k in self.flags}
        widths |= {"tangent": 4} if "mesh_tangent" in self.flags else {}
        if "per_vertex" in self.flags:
            widths |= {field: root.width for field, root in self._carried.items()}
        lines = [f"{printer.dialect.type(n)} {k} : TEXCOORD{{}};" for k, n in widths.items()]
        if self.pipeline == "urp":
            lines.append("float fog : TEXCOORD{};")
        else:
            lines += ["UNITY_SHADOW_COORDS({})"] * ("lit" in self.flags) + ["UNITY_FOG_COORDS({})"]
        if len(lines) > MAX_INTERPOLATORS:
            raise ValueError(
                f'cannot export shading="vertex" for this material: it interpolates {len(lines)} '
                f'values, and a GPU may have only {MAX_INTERPOLATORS}. Use shading="pixel".'
            )
        return "\n".join(line.format(index) for index, line in enumerate(lines))


def _reads(roots: Iterable[Value]) -> set[str]:
    """The flags for the fields that `roots` read."""
    symbols = {name for name in attributes(roots, "symbol") if name in _SPELLINGS}
    fields = {name.partition(".")[2] for name in symbols - {"light.color", LIT.attr}}
    return {_FLAGS.get(field, field) for field in fields}


def _with_needs(flags: set[str]) -> set[str]:
    for flag, needed in _NEEDS.items():
        flags |= {needed} if flag in flags else set()
    return flags


def _check_supported(material: Material) -> None:
    if material.tessellation and material.tessellation.factor != 1:
        raise ValueError(
            "cannot export tessellation. Export material.replace(tessellation=None), and give it "
            "a finer mesh."
        )
    if material.shading == "vertex" and material.normal is not None:
        raise ValueError(
            'cannot export shading="vertex" together with normal=. Use shading="pixel".'
        )
