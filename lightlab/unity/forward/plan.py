"""Chooses a shader's passes as Unity's built-in forward renderer does."""

from typing import Any, NamedTuple

from lightlab.unity.builtin.stock import stock_caster, stock_shader
from lightlab.unity.forward.surface_options import SurfaceOptions
from lightlab.unity.forward.variants import Variants
from lightlab.unity.project import Project
from lightlab.unity.shaderlab.commands import Commands
from lightlab.unity.shaderlab.document import Block, Code, Document, SubShader, read_document
from lightlab.unity.shaderlab.syntax import Item
from lightlab.unity.source import ShaderError, Where, unsupported

MAX_PASSES = 256
FULL_PASSES = 4  # More passes than this share the limits on tokens and work that these would have.
MAX_REFERENCES = 16  # Fallback and UsePass, one through another.

_DRAWN = ("always", "forwardbase", "forwardadd", "vertex", "shadowcaster")
_FIXED_FUNCTION = {"settexture": "SetTexture", "material": "Material", "color": "Color"}
_WHITE = """
#pragma vertex vert_img
#pragma fragment white
float4 white() : SV_Target { return 1; }
"""


class Step(NamedTuple):
    """One pass. `mode` is its LightMode in lower case."""

    mode: str
    variants: Variants
    commands: Commands
    surface: SurfaceOptions | None = None
    only_directional: bool = False


class Plan:
    """The passes of a shader in drawing order, the one that casts its shadow, and its queue."""

    def __init__(self, text: str, file: str, project: Project) -> None:
        self.text, self._file, self.project = text, file, project
        self.document = read_document(text, file)
        self.properties = dict(self.document.properties)
        self.borrowed: set[str] = set()  # Properties that only a shader it names declares.
        self._count = 0
        steps, subshader = self._shader(self.document, 0)
        self.steps = [step for step in steps if step.mode != "shadowcaster"]
        if any(step.mode == "forwardbase" for step in steps):
            self.steps = [step for step in self.steps if step.mode != "vertex"]
        self.caster = next((step for step in steps if step.mode == "shadowcaster"), None)
        self.queue = subshader.tags.get("queue")
        if _tag(subshader.tags, "forcenoshadowcasting") == "true":
            self.caster = None
        self.all_steps = self.steps + ([self.caster] if self.caster else [])
        for step in self.all_steps:
            step.variants.share = min(1, FULL_PASSES / len(self.all_steps))

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, (self.text, self._file, self.project)

    def _shader(self, document: Document, depth: int) -> tuple[list[Step], SubShader]:
        self._visit(document, depth)
        fallback = document.fallback
        for subshader in _usable(document):
            steps = [s for block in subshader.blocks for s in self._block(block, depth)]
            if steps:
                if fallback and not any(step.mode == "shadowcaster" for step in steps):
                    steps += self._caster(fallback.text, depth)
                return steps, subshader
        if document.subshaders:
            raise unsupported(
                document.subshaders[0].where,
                "A shader with no pass for the built-in forward renderer",
                "a pass needs no LightMode tag, or Always, ForwardBase, ForwardAdd or Vertex",
            )
        if not fallback:
            raise ShaderError(document.where, "this shader has no SubShader")
        if not (other := self._find(fallback.text) or stock_shader(fallback.text)):
            raise ShaderError(fallback.where, f"cannot find the Fallback shader {fallback}")
        return self._shader(other, depth + 1)

    def _visit(self, document: Document, depth: int) -> None:
        if depth > MAX_REFERENCES:
            problem = f"Fallback and UsePass lead through over {MAX_REFERENCES} shaders: a cycle?"
            raise ShaderError(document.where, problem)
        self.borrowed |= document.properties.keys() - self.properties.keys()
        self.properties |= {
            k: v for k, v in document.properties.items() if k not in self.properties
        }

    def _find(self, name: str) -> Document | None:
        if name == self.document.name:
            return self.document
        found = self.project.shader(name)
        return read_document(found[1], found[0]) if found else None

    def _caster(self, name: str, depth: int) -> list[Step]:
        """Like Unity, takes a Fallback that cannot be found for none."""
        document = stock_caster(name) or self._find(name)
        if not document or document is self.document:
            return []
        self._visit(document, depth + 1)
        for subshader in _usable(document, strict=False):
            for block in subshader.blocks:
                if (
                    block.kind in ("surface", "use")
                    or _tag(block.tags, "lightmode") == "shadowcaster"
                ):
                    steps = self._block(block, depth + 1)
                    if casters := [step for step in steps if step.mode == "shadowcaster"]:
                        return casters
        return self._caster(document.fallback.text, depth + 1) if document.fallback else []

    def _block(self, block: Block, depth: int) -> list[Step]:
        self._count += 1
        if self._count > MAX_PASSES:
            raise ShaderError(block.where, f"a shader may have up to {MAX_PASSES} passes")
        if block.kind == "grab":
            raise unsupported(block.where, "GrabPass", "a shader cannot read the frame behind it")
        if block.kind == "use":
            return self._used(block, depth)
        mode = _tag(block.tags, "lightmode").replace("srpdefaultunlit", "") or "always"
        if block.kind == "pass" and mode not in _DRAWN:
            return []
        if not block.program:
            _refuse_fixed_function(block)
        codes = (
            [*block.includes, block.program] if block.program else [Code("cg", _WHITE, block.where)]
        )
        variants = Variants(codes, self.project)
        if block.kind == "pass":
            if "surface" in variants.pragmas:
                problem = "a surface shader must stand in a SubShader, not in a Pass"
                raise ShaderError(variants.pragmas["surface"].where, problem)
            only_directional = "onlydirectional" in _tag(block.tags, "passflags")
            return [Step(mode, variants, block.commands, None, only_directional)]
        if "surface" not in variants.pragmas:
            raise ShaderError(block.where, "a program needs `#pragma surface`, or a Pass around it")
        options = SurfaceOptions(variants.pragmas["surface"])
        return [
            Step(mode, variants.with_pragma(pragma), block.commands | commands, options)
            for mode, pragma, commands in options.passes()
        ]

    def _used(self, block: Block, depth: int) -> list[Step]:
        shader, _, name = block.name.upper().rpartition("/")
        shader = block.name[: len(shader)]
        if name in ("SHADOWCASTER", "CASTER") and stock_caster(shader):
            return self._caster(shader, depth)
        if name in ("META", "DEFERRED", "PREPASS", "SHADOWCOLLECTOR"):
            return []
        document = self._find(shader) or stock_shader(shader)
        if not document:
            problem = f"UsePass: cannot find a shader named {shader!r} in {self.project.folder}"
            raise ShaderError(block.where, problem)
        self._visit(document, depth + 1)
        for subshader in _usable(document):
            steps = []
            for other in subshader.blocks:
                if other.kind == "surface" and name in ("FORWARD", "SHADOWCASTER"):
                    made = self._block(other, depth + 1)
                    steps += [step for step in made if step.mode.startswith(name.lower())]
                elif other.kind == "pass" and other.name.upper() == name:
                    steps += self._block(other, depth + 1)
            if steps:
                return steps
        raise ShaderError(block.where, f"UsePass: {shader!r} has no pass named {name}")


def _tag(tags: dict[str, Item], name: str) -> str:
    return tags[name].text.strip().lower() if name in tags else ""


def _usable(document: Document, strict: bool = True) -> list[SubShader]:
    usable = [sub for sub in document.subshaders if not _tag(sub.tags, "renderpipeline")]
    if strict and document.subshaders and not usable:
        tag = document.subshaders[0].tags["renderpipeline"]
        advice = "only shaders for the built-in pipeline run here"
        raise unsupported(tag.where, f"The render-pipeline package {tag}", advice)
    return usable


def _refuse_fixed_function(block: Block) -> None:
    used: list[tuple[str, Where]] = [
        (label, block.commands[name][0].where)
        for name, label in _FIXED_FUNCTION.items()
        if name in block.commands
    ]
    for name in ("lighting", "alphatest", "colormaterial"):
        if name in block.commands and block.commands[name][0].text.lower() != "off":
            used.append((name.capitalize(), block.commands[name][0].where))
    if used:
        label, where = used[0]
        raise unsupported(where, f"The fixed-function command {label}", "write a CGPROGRAM")
