"""The render-state commands of ShaderLab, read as written."""

from lightlab.base.arguments import suggest
from lightlab.unity.shaderlab.syntax import Cursor, Item
from lightlab.unity.source import ShaderError, unsupported

# A command's lower-case name and its arguments. Those of Stencil { } are named "stencil ref", ...
Commands = dict[str, tuple[Item, ...]]

_ONE_ARGUMENT = (
    *("alphatomask", "colormaterial", "conservative", "cull", "lighting", "lod"),
    *("separatespecular", "zclip", "ztest", "zwrite"),
)
_FIXED_FUNCTION_BLOCKS = ("bindchannels", "fog", "material")
_STENCIL = (
    *("ref", "readmask", "writemask"),
    *(name + face for name in ("comp", "pass", "fail", "zfail") for face in ("", "front", "back")),
)
_NAMES = (
    *_ONE_ARGUMENT,
    *("blend", "blendop", "colormask", "name", "offset", "pass", "stencil", "tags", "usepass"),
)


def read_command(word: Item, cursor: Cursor) -> Commands:
    """Reads the arguments of the command that starts with `word`."""
    name = word.text.lower()

    def argument() -> Item:
        return cursor.take(f"a value for {word.text}", "word", "number", "reference")

    if name in _ONE_ARGUMENT:
        return {name: (argument(),)}
    if name == "stencil":
        return _stencil(Cursor(cursor.take("{ after Stencil", "brace")))
    if name in ("blend", "blendop"):
        target = cursor.accept("number")
        values = [argument()]
        pairs = name == "blend" and values[0].text.lower() != "off"
        if pairs:
            cursor.accept("mark", ",")
            values.append(argument())
        if cursor.accept("mark", ","):
            values += [argument() for _ in range(1 + pairs)]
        return {name: tuple(values)} if _is_first(target) else {}
    if name == "colormask":
        mask = argument()
        return {name: (mask,)} if _is_first(cursor.accept("number")) else {}
    if name == "offset":
        factor = argument()
        cursor.accept("mark", ",")
        return {name: (factor, argument())}
    if name == "alphatest":
        comparison = argument()
        if comparison.text.lower() in ("off", "always", "never"):
            return {name: (comparison,)}
        return {name: (comparison, argument())}
    if name == "color":
        return {name: (cursor.take("a colour", "parenthesis", "reference"),)}
    if name == "settexture":
        return {name: (argument(), cursor.take("{ after SetTexture", "brace"))}
    if name in _FIXED_FUNCTION_BLOCKS:
        return {name: (cursor.take(f"{{ after {word.text}", "brace"),)}
    if name == "packagerequirements":
        raise unsupported(word.where, "A render-pipeline package (PackageRequirements)")
    raise ShaderError(word.where, f"{word} is not a ShaderLab command.{suggest(name, _NAMES)}")


def _is_first(render_target: Item | None) -> bool:
    return render_target is None or render_target.text == "0"


def _stencil(cursor: Cursor) -> Commands:
    commands: Commands = {}
    while cursor:
        word = cursor.take("a stencil command", "word")
        name = word.text.lower()
        if name not in _STENCIL:
            problem = f"{word} is not a stencil command.{suggest(name, _STENCIL)}"
            raise ShaderError(word.where, problem)
        value = cursor.take(f"a value for {word.text}", "word", "number", "reference")
        commands[f"stencil {name}"] = (value,)
    return commands
