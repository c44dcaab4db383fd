"""A .shader file, read into its properties, subshaders and passes."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from lightlab.unity.shaderlab import syntax
from lightlab.unity.shaderlab.commands import Commands, read_command
from lightlab.unity.shaderlab.syntax import Cursor, Item
from lightlab.unity.source import ShaderError, Where, clean

TEXTURE_KINDS = ("2d", "3d", "cube", "2darray", "cubearray")
_KINDS = {kind: kind for kind in (*TEXTURE_KINDS, "float", "range", "color", "vector", "integer")}
_KINDS |= {"int": "float", "rect": "2d", "any": "2d"}  # Unity keeps an Int as a float.


class Property(NamedTuple):
    """A line of the Properties block. `attributes` maps lower-case names to their arguments."""

    name: str
    kind: str
    default: float | tuple[float, ...] | str
    limits: tuple[float, ...]
    attributes: dict[str, tuple[str, ...]]
    where: Where


class Code(NamedTuple):
    """The text between CGPROGRAM and ENDCG, or the like."""

    language: str
    text: str
    where: Where


@dataclass
class Block:
    """A Pass, a surface shader, a UsePass or a GrabPass, with all that it inherits."""

    where: Where
    kind: str = "pass"
    name: str = ""
    tags: dict[str, Item] = field(default_factory=dict)
    commands: Commands = field(default_factory=dict)
    includes: list[Code] = field(default_factory=list)
    program: Code | None = None


class SubShader(NamedTuple):
    """Passes in written order. The keys of `tags` are lower-case."""

    tags: dict[str, Item]
    blocks: list[Block]
    where: Where


class Document(NamedTuple):
    """A whole shader."""

    name: str
    properties: dict[str, Property]
    subshaders: list[SubShader]
    fallback: Item | None
    where: Where


def read_document(text: str, file: str) -> Document:
    """Reads the text of a .shader file."""
    text = clean(text, file)
    if not re.match(r'\s*shader\s*"', text, re.IGNORECASE):
        line = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
        raise ShaderError(Where(file, line), 'a shader must begin with Shader "Name" {')
    outer = Cursor(syntax.parse(text, file))
    where = outer.take("Shader", "word").where
    name = outer.take("the shader's name", "string").text
    body = outer.take("{ after the shader's name", "brace")
    if outer:
        raise ShaderError(outer.peek().where, f"{outer.peek()} follows the shader's closing brace")

    cursor, shared = Cursor(body), Block(where, includes=_includes(body))
    properties: dict[str, Property] = {}
    subshaders: list[SubShader] = []
    fallback = None
    while cursor:
        if cursor.accept("word", "properties"):
            block = Cursor(cursor.take("{ after Properties", "brace"))
            while block:
                found = _property(block)
                properties.setdefault(found.name, found)
        elif cursor.accept("word", "fallback"):
            fallback = None if cursor.accept("word", "off") else cursor.take("a name", "string")
        elif cursor.accept("word", "customeditor", "customeditorforrenderpipeline", "dependency"):
            while cursor.accept("string") or cursor.accept("mark", "="):
                pass
        else:
            subshaders += _category_item(cursor, shared)
    return Document(name, properties, subshaders, fallback, where)


def number(item: Item) -> float:
    """The value of a number token."""
    if item.kind != "number" or not math.isfinite(value := float(item.text.rstrip("fF"))):
        raise ShaderError(item.where, f"expected a number, not {item}")
    return value


def numbers(group: Item, *counts: int) -> tuple[float, ...]:
    """The numbers in a pair of parentheses."""
    values = tuple(number(item) for item in group.inside if item.text != ",")
    if len(values) not in counts:
        raise ShaderError(group.where, f"expected {counts[0]} numbers, not {len(values)}")
    return values


def _property(cursor: Cursor) -> Property:
    attributes = {}
    while attribute := cursor.accept("reference"):
        label, *values = (part.strip() for part in re.split("[(),]", attribute.text))
        attributes[label.lower().removeprefix("material")] = tuple(filter(None, values))
    name = cursor.take("a property's name", "word")
    inside = Cursor(cursor.take(f'("Label", Type) after {name.text}', "parenthesis"))
    inside.take("a label in quotes", "string")
    inside.accept("mark", ",")
    word = inside.take("a property type", "word")
    if not (kind := _KINDS.get(word.text.lower())):
        problem = f"{word} is not a property type: use Float, Range, Int, Color, Vector, 2D or Cube"
        raise ShaderError(word.where, problem)
    limits = numbers(inside.take("(low, high)", "parenthesis"), 2) if kind == "range" else ()
    cursor.take(f"= and a default for {name.text}", "mark")
    default: float | tuple[float, ...] | str
    if kind in TEXTURE_KINDS:
        default = cursor.take('a default such as "white"', "string").text.lower()
        cursor.accept("brace")
    elif kind in ("color", "vector"):
        default = (*numbers(cursor.take("a default such as (1,1,1,1)", "parenthesis"), 4, 3), 1.0)
        default = default[:4]
    else:
        default = number(cursor.take("a number", "number"))
    return Property(name.text, kind, default, limits, attributes, name.where)


def _code(item: Item) -> tuple[str, Code]:
    match = re.fullmatch(r"(CG|HLSL|GLSL)(PROGRAM|INCLUDE)(.*)END\1", item.text, re.I | re.S)
    if not match:
        raise ShaderError(item.where, "CGPROGRAM must end in ENDCG, and HLSLPROGRAM in ENDHLSL")
    return match[2].lower(), Code(match[1].lower(), match[3], item.where)


def _includes(group: Item) -> list[Code]:
    """CGINCLUDE blocks count wherever in the group they stand."""
    codes = (_code(item) for item in group.inside if item.kind == "program")
    return [code for role, code in codes if role == "include"]


def _child(parent: Block, group: Item, kind: str = "pass") -> Block:
    includes = parent.includes + _includes(group)
    return Block(group.where, kind, "", dict(parent.tags), dict(parent.commands), includes)


def _category_item(cursor: Cursor, shared: Block) -> list[SubShader]:
    if cursor.accept("word", "subshader"):
        return [_subshader(cursor.take("{ after SubShader", "brace"), shared)]
    if cursor.accept("word", "category"):
        group = cursor.take("{ after Category", "brace")
        inside, category, found = Cursor(group), _child(shared, group), []
        while inside:
            found += _category_item(inside, category)
        return found
    item = cursor.peek()
    if item.text.lower() == "pass" or _setting(cursor, shared):
        raise ShaderError(item.where, f"{item} must stand inside a SubShader")
    return []


def _subshader(group: Item, parent: Block) -> SubShader:
    cursor, shared = Cursor(group), _child(parent, group)
    blocks = []
    while cursor:
        if cursor.accept("word", "pass"):
            blocks.append(_pass(cursor.take("{ after Pass", "brace"), shared))
        elif word := cursor.accept("word", "grabpass"):
            cursor.take("{ after GrabPass", "brace")
            blocks.append(Block(word.where, "grab"))
        elif word := cursor.accept("word", "usepass"):
            blocks.append(Block(word.where, "use", cursor.take("a pass's name", "string").text))
        elif program := _setting(cursor, shared):
            blocks.append(_child(shared, Item("brace", "{", program.where), "surface"))
            blocks[-1].program = program
    return SubShader(shared.tags, blocks, group.where)


def _pass(group: Item, parent: Block) -> Block:
    cursor, block = Cursor(group), _child(parent, group)
    while cursor:
        if program := _setting(cursor, block):
            if block.program:
                raise ShaderError(program.where, "a Pass can hold only one program")
            block.program = program
    return block


def _setting(cursor: Cursor, block: Block) -> Code | None:
    """Reads one command into `block`, or returns the program that stands in its place."""
    item = cursor.take("a command", "word", "program")
    if item.kind == "program":
        role, code = _code(item)
        return code if role == "program" else None
    if item.text.lower() == "name":
        block.name = cursor.take("a name in quotes", "string", "word").text
    elif item.text.lower() == "tags":
        tags = Cursor(cursor.take("{ after Tags", "brace"))
        while tags:
            key = tags.take("a tag's name in quotes", "string", "word")
            tags.take(f"= after {key}", "mark")
            block.tags[key.text.strip().lower()] = tags.take("a value in quotes", "string", "word")
            tags.accept("mark", ",")
    else:
        if item.text.lower() == "stencil":
            block.commands = {k: v for k, v in block.commands.items() if "stencil" not in k}
        block.commands |= read_command(item, cursor)
    return None
