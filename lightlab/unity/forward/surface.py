"""Does for a surface function what the vertex and fragment code that Unity generates does."""

import re
from collections.abc import Sequence

from lightlab.unity.forward import stages
from lightlab.unity.forward.engine import Engine
from lightlab.unity.forward.samplers import Parts
from lightlab.unity.forward.stages import Shaded
from lightlab.unity.forward.surface_options import SurfaceOptions
from lightlab.unity.hlsl import operators, selections, types
from lightlab.unity.hlsl.conversions import convert, zero
from lightlab.unity.hlsl.expressions import Callee, is_output
from lightlab.unity.hlsl.types import Data, Problem, Structure, floats

_UV = re.compile(r"uv[2-4]?(\w+)")
_IDENTITY = Data(types.numeric("float", 3, 3), (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0))
_BLACK, _WHITE = floats(0.0, 0.0, 0.0), floats(1.0, 1.0, 1.0)


def _field(data: Data, name: str) -> Data:
    return selections.member(data.type, name).read(data.parts)


def _with(data: Data, **fields: Data) -> Data:
    """`data`, with those of the `fields` that it has."""
    for name, value in fields.items():
        if isinstance(data.type, Structure) and name in data.type.fields:
            selection = selections.member(data.type, name)
            data = selection.write(data, convert(value, selection.type))
    return data


class Surface:
    """One pass of a surface shader."""

    def __init__(self, engine: Engine, options: SurfaceOptions, mode: str) -> None:
        self._engine, self._mode = engine, mode
        self._pragma, self._options = options, options.options
        engine.flags["ll_noAmbient"] = "noambient" in self._options
        engine.flags["ll_premultiplied"] |= options.blend == "premul"
        self._code = engine.interpreter()
        self._attributes = dict(engine.world.attributes)
        self._custom: Data | None = None

    def shade(self) -> Shaded:
        """Runs the vertex modifier, the surface function, the lighting and `finalcolor`."""
        engine, where = self._engine, self._pragma.where
        with self._code.reporting(where):
            self._modify_vertex()
            vertex = floats(*self._attributes["POSITION0"][:3])
            self._clip = self._call("ll_objectToClip", vertex)
            self._position = self._call("ll_toWorld", vertex)
            normal = floats(*self._attributes["NORMAL0"][:3])
            self._normal = self._call("ll_objectToWorldNormal", normal)
        engine.begin_fragments(self._clip.parts)
        self._code = engine.interpreter()
        with self._code.reporting(where):
            given, surface = self._surface(_IDENTITY, self._at_pixel(self._normal))
        mapped = not stages.same(
            _field(surface, "Normal").parts, self._at_pixel(self._normal).parts
        )
        if mapped:
            engine.flags["ll_tangentSpace"] = True
            self._code = engine.interpreter()
            with self._code.reporting(where):
                tangent = floats(*self._attributes["TANGENT0"])
                frame = self._at_pixel(self._call("ll_tangentFrame", self._normal, tangent))
                given, surface = self._surface(frame, floats(0.0, 0.0, 1.0))
                normal = self._call("ll_fromTangentSpace", frame, _field(surface, "Normal"))
                surface = _with(surface, Normal=normal)
        with self._code.reporting(where):
            if cutoff := self._options.get("alphatest"):
                limit = convert(engine.numbers(cutoff), types.FLOAT)
                self._code.discard(operators.binary("<", _field(surface, "Alpha"), limit))
            color = () if self._mode == "shadowcaster" else self._color(given, surface)
        normal_parts = normal.parts if mapped else ()
        return Shaded(self._clip.parts, color, self._code.discarded, normal_parts)

    def _call(self, name: str, *arguments: Data) -> Data:
        callee = self._code.overloads(name)[-1]
        return self._code.invoke(callee, arguments)[0]

    def _named(self, name: str, role: str, *counts: int) -> Callee:
        callee = stages.entry_point(self._code, name, role)
        if len(callee.types) not in counts:
            wanted = " or ".join(map(str, counts))
            raise Problem(f"the {role} function {name} must take {wanted} parameters")
        return callee

    def _at_pixel(self, data: Data) -> Data:
        return Data(data.type, self._engine.world.interpolate(data.parts))

    def _modify_vertex(self) -> None:
        if name := self._options.get("vertex"):
            callee = self._named(name, "vertex", 1, 2)
            found = list(stages.slots("v", "", callee.types[0], frozenset()))
            vertex = stages.fill(
                callee.types[0], found, lambda s: stages.attribute(self._attributes, s)
            )
            _, (vertex, *custom) = self._code.invoke(callee, [vertex, *map(zero, callee.types[1:])])
            self._custom = custom[0] if custom else None
            self._attributes |= {f"TEXCOORD{k}": self._attributes["TEXCOORD0"] for k in (1, 2, 3)}
            for slot in found:
                parts = vertex.parts[slot.start : slot.start + slot.type.size]
                self._attributes[slot.semantic] = stages.padded(parts)

    def _surface(self, frame: Data, normal: Data) -> tuple[Data, Data]:
        """The surface function's input and output."""
        callee = self._named(self._pragma.function, "surface", 2)
        wanted, made = callee.types
        if not isinstance(wanted, Structure) or not isinstance(made, Structure):
            raise Problem(f"{self._pragma.function} must take (Input IN, inout SurfaceOutput o)")
        given = zero(wanted)
        if self._custom:
            if str(self._custom.type) != str(wanted):  # Each stage has its own copy of a type.
                raise Problem(f"the vertex function's second parameter must be `out {wanted}`")
            given = self._at_pixel(Data(wanted, self._custom.parts))
        for name, field in wanted.fields.items():
            if (value := self._input(name, field, frame)) is not None:
                given = _with(given, **{name: value})
        surface = _with(zero(made), Normal=normal, Occlusion=floats(1.0))
        surface = self._code.invoke(callee, [given, surface])[1][1]
        _field(surface, "Normal")
        return given, surface

    def _input(self, name: str, field: types.Field, frame: Data) -> Data | None:
        """A member of Input that Unity knows by its name or its semantic."""
        world, in_tangent_space = self._engine.world, frame is not _IDENTITY
        if (uv := _UV.fullmatch(name)) and (
            uv[1][0] == "_" or uv[1] in self._engine.inputs.settings
        ):
            index = int(name[2]) - 1 if name[2].isdigit() else 0
            coordinates = self._attributes.get(f"TEXCOORD{index}", self._attributes["TEXCOORD0"])
            tiling = floats(*self._engine.inputs.numbers(f"{uv[1]}_ST") or (1.0, 1.0, 0.0, 0.0))
            tiled = self._call("ll_tiled", floats(*coordinates[:2]), tiling)
            return floats(*stages.padded(world.interpolate(tiled.parts)))
        if field.semantic in ("COLOR", "COLOR0"):
            return self._at_pixel(floats(*self._attributes["COLOR0"]))
        if field.semantic in ("VFACE", "SV_ISFRONTFACE"):
            return floats(*self._engine.system(self._clip.parts)[field.semantic + "0"])
        match name:
            case "worldPos":
                return floats(*self._at_pixel(self._position).parts, 1.0)
            case "screenPos":
                return self._at_pixel(self._call("ComputeScreenPos", self._clip))
            case "viewDir":
                to_eye = self._call("ll_toEye", self._at_pixel(self._position))
                return (
                    self._call("ll_toTangentSpace", frame, to_eye) if in_tangent_space else to_eye
                )
            case "lightDir":
                return self._call("ll_toLight", self._at_pixel(self._position))
            case "worldNormal":  # With a normal map, only WorldNormalVector gives it.
                return _BLACK if in_tangent_space else self._at_pixel(self._normal)
            case "worldRefl" if in_tangent_space:
                return operators.unary("-", self._call("ll_toEye", self._at_pixel(self._position)))
            case "worldRefl":
                return self._at_pixel(self._call("ll_mirrored", self._position, self._normal))
        return frame if name == "ll_tangentToWorld" else None

    def _color(self, given: Data, surface: Data) -> Parts:
        name = f"Lighting{self._pragma.lighting}"
        callee = self._named(name, "lighting", 2, 3, 4)
        position = self._at_pixel(self._position)
        to_eye = self._call("ll_toEye", position)
        if "halfasview" in self._options:
            to_eye = self._at_pixel(self._call("ll_halfway", self._position))
        if str(callee.types[-1]) == "UnityGI":
            surface, gi = self._illumination(f"{name}_GI", surface, position)
            color = self._light(callee, [*(surface, to_eye)[: len(callee.types) - 1], gi])
        elif len(callee.types) == 2:
            raise Problem(f"{name} must take (surface, lightDir, atten) or (surface, UnityGI gi)")
        else:
            arguments = [surface, self._call("ll_toLight", position), to_eye]
            attenuation = self._call("ll_attenuation", position)
            color = self._light(callee, [*arguments[: len(callee.types) - 1], attenuation])
            if self._mode == "forwardbase":
                indirect = self._vertex_light(with_ambient="noambient" not in self._options)
                color = self._call("ll_plus", color, _field(surface, "Albedo"), indirect)
        if self._mode == "forwardbase":
            color = self._call("ll_plus", color, _field(surface, "Emission"), _WHITE)
        if final := self._options.get("finalcolor"):
            modifier = self._named(final, "finalcolor", 3)
            color = self._code.invoke(modifier, [given, surface, color])[1][2]
        parts = stages.padded(color.parts)
        return parts if self._pragma.blend or "keepalpha" in self._options else (*parts[:3], 1.0)

    def _light(self, callee: Callee, arguments: Sequence[Data]) -> Data:
        return convert(self._code.invoke(callee, arguments)[0], types.vector("float", 4))

    def _vertex_light(self, with_ambient: bool) -> Data:
        light = self._call("ll_ambient", self._normal) if with_ambient else _BLACK
        if "novertexlights" not in self._options:
            lights = self._call("ll_vertexLighting", self._position, self._normal)
            light = operators.binary("+", light, lights)
        return self._at_pixel(light)

    def _illumination(self, name: str, surface: Data, position: Data) -> tuple[Data, Data]:
        """The surface, which a GI function may change, and the light."""
        if self._mode != "forwardbase":
            attenuation = self._call("ll_attenuation", position)
            return surface, self._call("ll_directLight", position, attenuation)
        gi = self._call("ll_directLight", position, floats(1.0))
        data = self._call("ll_giInput", position, self._vertex_light(with_ambient=False))
        callee = self._named(name, "GI", 3)
        changed, _, gi = self._code.invoke(callee, [surface, data, gi])[1]
        return changed if is_output(callee.node.parameters[0]) else surface, gi
