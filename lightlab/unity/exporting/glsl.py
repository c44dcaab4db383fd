"""A model as a GLSL function."""

from typing import Any

from lightlab.base import arguments
from lightlab.scene.material import Material, Shader
from lightlab.shading.graph import walk
from lightlab.shading.model import Model
from lightlab.shading.ramp import Ramp
from lightlab.shading.texture import Texture
from lightlab.unity.exporting import layout, names
from lightlab.unity.exporting.capture import capture
from lightlab.unity.exporting.dialects import GLSL
from lightlab.unity.exporting.graphs import Graphs, Knob, Picture
from lightlab.unity.exporting.library import definitions
from lightlab.unity.exporting.lowering import lowered
from lightlab.unity.exporting.printer import Printer

MAX_RAMP_STOPS = 1024

# Every argument, in order. A function always takes its first few, and the others if it reads them.
_ARGUMENTS = {
    "s.normal": "vec3 normal",
    "light.direction": "vec3 to_light",
    "s.to_eye": "vec3 to_eye",
    "s.albedo": "vec3 albedo",
    "light.color": "vec3 light_color",
    "light.unshadowed_color": "vec3 unshadowed_color",
    "light.shadow": "float shadow",
    "s.tangent": "vec3 tangent",
    "s.bitangent": "vec3 bitangent",
    "s.uv": "vec2 uv",
    "s.position": "vec3 position",
    "s.object_position": "vec3 object_position",
    "s.color": "vec4 vertex_color",
    "s.front": "bool front",
    "s.pixel": "vec2 pixel",
    "s.screen_uv": "vec2 screen_uv",
    "s.depth": "float depth",
    "s.pixel_size": "float pixel_size",
    "s.time": "float time",
    "s.view_right": "vec3 view_right",
    "s.view_up": "vec3 view_up",
    "s.view_back": "vec3 view_back",
}
_ALWAYS = {
    "direct": ("s.normal", "light.direction", "s.to_eye", "s.albedo", "light.color"),
    "indirect": ("s.normal", "s.to_eye", "s.albedo"),
}
_COMMENTS = {
    "direct": "The colour that one light adds. Directions are unit and leave the surface.",
    "indirect": "What is added once, whatever the lights.",
}
_AMBIENT = {
    "ambient": "vec3 ambient_diffuse(vec3 normal);",
    "reflection": "vec3 ambient_glossy(vec3 direction, float roughness);",
}


def to_glsl(
    model: Model | Shader, *, name: str = "shade", uniforms: bool = False, indirect: bool = False
) -> str:
    """GLSL 3.30 or ES 3.00 for `vec3 shade(normal, to_light, to_eye, albedo, light_color)`.

    Other inputs that the model reads, such as `uv`, follow as further arguments. Parameters are
    constants, or `uniforms` for you to set. `indirect` adds `shade_indirect(normal, to_eye,
    albedo)`, which calls an `ambient_diffuse` and perhaps an `ambient_glossy` that you define.
    """
    model = model.as_model() if isinstance(model, Shader) else model
    captured = capture(Material(arguments.instance("model", model, Model)), gamma=False)
    storage = "uniform" if arguments.flag("uniforms", uniforms) else "const"
    roles = ["direct", "indirect"][: 1 + arguments.flag("indirect", indirect)]
    graphs = lowered(captured.graphs._replace(roots={r: captured.graphs.roots[r] for r in roles}))

    spellings: dict[Any, str] = {key: text.split()[1] for key, text in _ARGUMENTS.items()}
    taken = [*spellings.values(), *definitions(), "ambient_diffuse", "ambient_glossy"]
    if not isinstance(name, str):
        raise TypeError(f"name must be a string, not {arguments.describe(name)}")
    if names.Scope(taken).claim(names.variable(name)) != name:
        raise ValueError(
            "name must be a GLSL identifier that starts in lower case and is no keyword, term or "
            f"argument, not {arguments.describe(name)}"
        )
    functions = {"direct": name, "indirect": f"{name}_indirect"}
    taken += functions.values()
    scope = names.Scope(taken)
    items = graphs.items(list(model.parameters))
    spellings |= {item: scope.claim(names.variable(item.name)) for item in items}
    knobs = [item for item in items if isinstance(item, Knob)]
    pictures = [item for item in items if isinstance(item, Picture)]

    printer = Printer(GLSL, spellings, taken)
    bodies = [_function(printer, graphs, role, functions[role]) for role in roles]
    ops = {value.op for value in walk(graphs.roots.values())}
    prototypes = [text for op, text in _AMBIENT.items() if op in ops]
    text = layout.paragraphs(
        names.comment(names.to_ascii(captured.summary)),
        "\n".join(_declaration(knob, spellings[knob], storage) for knob in knobs),
        *(_lookup(picture, spellings[picture]) for picture in pictures),
        "\n".join(["// Define these yourself.", *prototypes] if prototypes else []),
        printer.library.text(),
        *bodies,
    )
    return text + "\n"


def _function(printer: Printer, graphs: Graphs, role: str, name: str) -> str:
    root = graphs.roots[role]
    read = {value.attr for value in walk([root]) if value.op == "symbol"}
    listed = [text for key, text in _ARGUMENTS.items() if key in read or key in _ALWAYS[role]]
    statements, (result,) = printer.body([root], graphs.names)
    heading = f"vec3 {name}({', '.join(listed)})"
    return layout.function(heading, [*statements, f"return {result};"], f"// {_COMMENTS[role]}")


def _literal(numbers: Any) -> str:
    listed = ", ".join(map(GLSL.number, numbers))
    return listed if len(numbers) == 1 else f"{GLSL.type(len(numbers))}({listed})"


def _declaration(knob: Knob, name: str, storage: str) -> str:
    declared, value = f"{storage} {GLSL.type(len(knob.numbers))} {name}", _literal(knob.numbers)
    span = "from {:g} to {:g}".format(*knob.span) if knob.span else ""
    if storage == "uniform":  # GLSL ES has no initial values
        return f"{declared};  // {value}{span and f', {span}'}"
    return f"{declared} = {value};{span and f'  // {span}'}"


def _lookup(picture: Picture, name: str) -> str:
    source = picture.source
    if isinstance(source, Ramp):
        return _ramp(source, name)
    settings = f"{'sRGB' if picture.is_srgb else 'linear'}, {source.filter}"
    if isinstance(source, Texture):
        wrap = source.wrap if isinstance(source.wrap, str) else " and ".join(source.wrap)
        return f"uniform sampler2D {name};  // {settings}, {wrap}, bottom row first"
    return f"uniform samplerCube {name};  // {settings}"


def _ramp(ramp: Ramp, name: str) -> str:
    """A function, so that the text needs no image."""
    stops = ramp.stops()
    if len(stops) > MAX_RAMP_STOPS:
        raise ValueError(
            f"cannot write the ramp {name} as GLSL: it has {len(stops):,} stops, and the limit is "
            f"{MAX_RAMP_STOPS:,}"
        )
    lines = [f"vec3 color = {_literal(stops[0, :3])};"]
    for start, (*color, end) in zip(stops[:, 3], stops[1:], strict=False):
        if end > start:
            share = f"clamp((t - {_literal([start])}) / {_literal([end - start])}, 0.0, 1.0)"
        else:
            share = f"step({_literal([end])}, t)"
        lines.append(f"color = mix(color, {_literal(color)}, {share});")
    return layout.function(f"vec3 {name}(float t)", [*lines, "return color;"])
