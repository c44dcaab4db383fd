"""The text of a .shader file."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lightlab.scene.material import Material
from lightlab.scene.render_state import LAST_OPAQUE_QUEUE
from lightlab.unity.exporting import commands, dialects, layout, names
from lightlab.unity.exporting.graphs import OBJECT_ROWS, Picture
from lightlab.unity.exporting.layer import TAKEN, Layer
from lightlab.unity.exporting.printer import Printer
from lightlab.unity.exporting.properties import Properties

PIPELINES = {"builtin": "the built-in pipeline", "urp": "the Universal Render Pipeline"}

# URP draws one pass for each of these tags, in this order. Deferred rendering skips the middle one.
_LIGHT_MODES = {
    1: ["UniversalForwardOnly"],
    2: ["SRPDefaultUnlit", "UniversalForwardOnly"],
    3: ["SRPDefaultUnlit", "UniversalForward", "UniversalForwardOnly"],
}


class Written(NamedTuple):
    """A shader, the pictures of its texture properties, and where it differs from its materials."""

    text: str
    pictures: dict[str, Picture]
    differences: list[str]
    includes: dict[str, str]  # by their paths from the shader's folder


def write_shader(materials: Sequence[Material], name: str, pipeline: str, gamma: bool) -> Written:
    """A shader that draws the `materials` in order."""
    is_urp = pipeline == "urp"
    if len(queues := sorted({material.queue for material in materials})) > 1:
        raise ValueError(
            f"cannot export materials of the queues {queues} together: a Unity shader has one "
            "queue. Export each alone, and give the renderer all of them."
        )
    if is_urp and len(materials) not in _LIGHT_MODES:
        raise ValueError(
            f"cannot export {len(materials)} materials as one shader for URP, which draws up to "
            f"{len(_LIGHT_MODES)} passes. Export each alone, and give the renderer all of them."
        )
    layers = [Layer(item, number, pipeline, gamma) for number, item in enumerate(materials, 1)]
    properties = Properties(pipeline, gamma)
    spellings: dict[Any, str] = {}
    for layer in layers:
        spellings |= layer.spellings()
        for item in layer.items():
            properties.add(item, layer.graphs.attributes("tiled"))
    flags = set().union(*(layer.flags for layer in layers))
    flags |= {"transparent"} if queues[0] > LAST_OPAQUE_QUEUE else set()
    for layer in [item for item in layers if item.state.depth_write and item.state.color_mask][:1]:
        layer.flags.add("caster")  # Unity uses only the first pass of that kind
    for layer in layers:
        layer.flags |= flags & {"shadow"}  # they share LightSample

    printer = Printer(
        dialects.URP if is_urp else dialects.CG, spellings | properties.spellings, TAKEN
    )
    modes = _LIGHT_MODES[len(layers)] if is_urp else [""] * len(layers)
    included, passes = zip(
        *map(Layer.code, layers, [printer] * len(layers), modes, strict=True), strict=True
    )
    prelude = layout.fill(
        pipeline,
        "prelude",
        flags,
        uniforms="\n".join(properties.uniforms),
        samplers="\n".join(properties.samplers),
        shared=layout.fill("common", "shared", flags, library=printer.library.text()),
    )
    differences = list(dict.fromkeys(text for layer in layers for text in _differences(layer)))
    space = "Gamma" if gamma else "Linear"
    heading = f"Exported from lightlab for {PIPELINES[pipeline]}, in the {space} colour space."
    language = "HLSL" if is_urp else "CG"
    text = layout.fill(
        "common",
        "shader",
        flags,
        heading="\n".join(names.comment(line, 100) for line in (heading, *differences)),
        name=name,
        properties="\n".join(properties.lines),
        tags=_tags(layers, queues[0], flags),
        opening=f"{language}INCLUDE",
        prelude=prelude,
        materials=layout.paragraphs(*included),
        closing=f"END{language}",
        passes=layout.paragraphs(*passes),
    )
    return Written(text + "\n", properties.pictures, differences, {})


def _tags(layers: Sequence[Layer], queue: int, flags: set[str]) -> str:
    opaque = "TransparentCutout" if "clip" in flags else "Opaque"
    tags = {"RenderPipeline": "UniversalPipeline"} if "urp" in flags else {}
    tags["RenderType"] = "Transparent" if "transparent" in flags else opaque
    tags["Queue"] = commands.queue_name(queue)
    symbols = {name for layer in layers for name in layer.graphs.attributes("symbol")}
    if symbols & {"s.object_position", *OBJECT_ROWS}:  # a batch has no object space
        tags["DisableBatching"] = "True"
    return " ".join(f'"{key}" = "{value}"' for key, value in tags.items())


def _differences(layer: Layer) -> Iterator[str]:
    if layer.material.shading == "flat" and "lit" in layer.flags:
        yield (
            'With shading="flat", each face has one normal, but the eye and nearby lights are '
            "seen from each pixel and not from the face's centre."
        )
    if "further" in layer.flags:
        yield 'With shading="vertex", URP shades further lights and reflections per pixel.'
    if layer.material.tessellation and "displace" in layer.flags:
        yield "Displacement will open gaps at hard edges: give it a mesh with smooth normals."
    if layer.pipeline == "builtin" and "lit" in layer.flags and layer.state.color_mask:
        if not layer.added_state:
            yield (
                "Only the main light has a pass: the built-in pipeline adds further lights in "
                "further passes, which this blend or stencil state does not allow."
            )
        elif not layer.is_additive:
            yield (
                "final is not linear in the colour, so it is exact for one light only: the "
                "built-in pipeline adds each further light in a pass of its own."
            )
