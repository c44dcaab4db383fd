"""Prints lowered graphs as statements, with the variables that their author wrote."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from lightlab.shading.graph import Value, walk
from lightlab.unity.exporting import names
from lightlab.unity.exporting.dialects import Dialect
from lightlab.unity.exporting.library import Library, definitions

_CHOICE, _OR, _AND, _COMPARISON, _SUM, _PRODUCT, _PREFIX, _ATOM = range(8)
_ARITHMETIC = {
    "add": ("+", _SUM),
    "sub": ("-", _SUM),
    "mul": ("*", _PRODUCT),
    "div": ("/", _PRODUCT),
}
_COMPARISONS = {"lt": ("<", ">"), "le": ("<=", ">="), "eq": ("==", "=="), "ne": ("!=", "!=")}
_CONNECTIVES = {"and": ("&&", _AND), "or": ("||", _OR)}
_COMPONENTWISE = ("pow", "atan2", "min", "max", "clamp", "lerp", "step", "smoothstep")
_FUNCTIONS = frozenset([
    *_COMPONENTWISE, "abs", "sign", "sqrt", "floor", "ceil", "trunc", "round", "frac", "saturate",
    "exp", "exp2", "log", "log2", "sin", "cos", "tan", "asin", "acos", "atan", "isnan", "dot",
    "cross", "length", "reflect", "ddx", "ddy", "fwidth", "ambient", "reflection", "texture",
    "ramp", "radians", "tiled", "unpack_normal",
])  # fmt: skip
_NOUNS = {
    "add": "sum", "sub": "difference", "mul": "product", "div": "ratio", "pow": "power",
    "dot": "projection", "length": "size", "cross": "across", "texture": "texel", "ramp": "shade",
    "ambient": "ambient", "reflection": "reflected", "reflect": "bounce", "where": "choice",
    "lerp": "blend", "fwidth": "width", "flip": "flipped", "saturate": "clamped",
    "safe_normalize": "direction", "square": "squared", "radians": "angle",
}  # fmt: skip
_LONGEST_EXPRESSION = 28  # operations and operands; a longer one gets a variable


class _Text(NamedTuple):
    text: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class Body(NamedTuple):
    """Statements, and an expression for each root that may follow them."""

    statements: list[str]
    results: list[str]


def is_bool(value: Value) -> bool:
    """Whether a value is printed as a bool. Vectors of truth values are floats."""
    return value.boolean and value.width == 1 and value.op not in ("const", "swizzle")


def noun(value: Value) -> str:
    """A name for a value that its author gave none."""
    if value.op == "symbol":
        return value.attr.replace(".", "_").removeprefix("s_")
    if value.op == "term":
        return _NOUNS.get(value.attr, value.attr)
    return "condition" if is_bool(value) else _NOUNS.get(value.op, "value")


class Printer:
    """`spellings` says how each symbol, knob and picture is written; `taken` what else is named."""

    def __init__(
        self, dialect: Dialect, spellings: Mapping[Any, str], taken: Collection[str]
    ) -> None:
        self.dialect, self.library = dialect, Library(dialect)
        self._spellings, self._taken = spellings, taken
        self._texts: dict[int, _Text] = {}

    def body(self, roots: Sequence[Value], named: Sequence[tuple[Value, str]]) -> Body:
        """The code that computes `roots`."""
        used = {value.serial for value in walk(roots)}
        named = [(value, name) for value, name in named if value.serial in used and value.args]
        labels = {value.serial: name for value, name in reversed(named)}
        order = walk([*(value for value, _ in named), *roots])
        stored = _stored(order, roots, labels)
        last_read = _last_reads(order, roots, stored)
        scope = names.Scope([*self._taken, *self._spellings.values(), *definitions()])
        holders: dict[str, Value] = {}
        self._texts, statements = {}, []
        for place, value in enumerate(order):
            text = self._expression(value)
            if value.serial in stored:
                label = labels.get(value.serial)
                earlier = holders.get(label or "")
                if (
                    earlier is not None
                    and last_read[earlier.serial] == place
                    and self._type(earlier) == self._type(value)
                ):
                    name = self._texts[earlier.serial].text
                    statements.append(self._update(earlier, value, text))
                else:
                    name = scope.claim(names.variable(label or noun(value)))
                    statements.append(f"{self._type(value)} {name} = {text.text};")
                holders |= {label: value} if label else {}
                text = _Text(name)
            self._texts[value.serial] = text
        return Body(statements, [self._number(root).text for root in roots])

    def _type(self, value: Value) -> str:
        return "bool" if is_bool(value) else self.dialect.type(value.width)

    def _update(self, earlier: Value, value: Value, text: _Text) -> str:
        name = self._texts[earlier.serial].text
        if value.op in _ARITHMETIC and value.args[0] is earlier:
            return f"{name} {_ARITHMETIC[value.op][0]}= {self._number(value.args[1]).text};"
        return f"{name} = {text.text};"

    def _number(self, value: Value, width: int = 1) -> _Text:
        """`value` as floats, and a single one repeated to fill `width`."""
        text = self._texts[value.serial]
        text = _Text(f"float({text.text})") if is_bool(value) else text
        if value.width >= width:
            return text
        if self.dialect.promotes:
            return _Text(f"({self.dialect.type(width)}){text.within(_ATOM)}", _PREFIX)
        return _Text(f"{self.dialect.type(width)}({text.text})")

    def _truth(self, value: Value) -> _Text:
        text = self._texts[value.serial]
        return text if is_bool(value) else _Text(f"{text.within(_SUM)} != 0.0", _COMPARISON)

    def _expression(self, value: Value) -> _Text:
        op, args = value.op, value.args
        if op in ("symbol", "knob"):
            if value.attr not in self._spellings:
                raise ValueError(f"cannot export {value.attr}, which has no value in a shader")
            return _Text(self._spellings[value.attr])
        if op == "const":
            return self._literal(value.attr)
        if op in _ARITHMETIC:
            sign, binding = _ARITHMETIC[op]
            left, right = map(self._number, args)
            return _Text(f"{left.within(binding)} {sign} {right.within(binding + 1)}", binding)
        if op in _COMPARISONS:
            backward = args[0].op == "const" or args[1].varies > args[0].varies
            a, b = (self._number(arg).within(_SUM) for arg in (args[::-1] if backward else args))
            return _Text(f"{a} {_COMPARISONS[op][backward]} {b}", _COMPARISON)
        if op in _CONNECTIVES:
            sign, binding = _CONNECTIVES[op]
            return _Text(f" {sign} ".join(self._truth(a).within(binding) for a in args), binding)
        if op in ("neg", "not"):
            sign, operand = ("-", self._number) if op == "neg" else ("!", self._truth)
            return _Text(sign + operand(args[0]).within(_ATOM), _PREFIX)
        if op == "where":
            yes, no = (
                self._truth(a) if is_bool(value) else self._number(a, value.width) for a in args[1:]
            )
            condition = self._truth(args[0]).within(_OR)
            return _Text(f"{condition} ? {yes.within(_OR)} : {no.text}", _CHOICE)
        if op == "swizzle":
            return self._swizzle(value)
        return self._call(value)

    def _literal(self, numbers: tuple[float, ...]) -> _Text:
        parts = [self.dialect.number(number) for number in numbers]
        if len(parts) > 1:
            return _Text(f"{self.dialect.type(len(parts))}({', '.join(parts)})")
        return _Text(parts[0], _PREFIX if parts[0].startswith("-") else _ATOM)

    def _swizzle(self, value: Value) -> _Text:
        (source,) = value.args
        if source.width == 1:
            return self._number(source, value.width)
        is_color = source.op in ("texture", "ramp") or str(source.attr).endswith(
            ("color", "albedo")
        )
        letters = "".join(("rgba" if is_color else "xyzw")[index] for index in value.attr)
        return _Text(f"{self._texts[source.serial].within(_ATOM)}.{letters}")

    def _call(self, value: Value) -> _Text:
        op, args, type = value.op, value.args, self.dialect.type(value.width)
        width = value.width if op in _COMPONENTWISE and not self.dialect.promotes else 1
        free = {"lerp": 2, "min": 1, "max": 1}.get(op, len(args))  # GLSL takes numbers from here on
        texts = [self._number(arg, width if k < free else 1).text for k, arg in enumerate(args)]
        if op in ("term", "flip", "vec"):
            name = {"term": value.attr, "flip": "flip_x", "vec": type}[op]
            if op != "vec":
                self.library.use(name, [arg.width for arg in args])
            return _Text(f"{name}({', '.join(texts)})")
        if op not in _FUNCTIONS:
            raise ValueError(f"cannot export the operation {op!r}, which has no form in a shader")
        if op == "texture":
            op = ("cube" if args[0].width == 3 else op) + "_level" * (len(args) - 1)
        if op not in self.dialect.forms:
            return _Text(f"{op}({', '.join(texts)})")
        text = self.dialect.forms[op].format(
            *texts, type=type, name=self._spellings.get(value.attr)
        )
        return _Text(text, _PREFIX if op == "sign" else _ATOM)


def _stored(order: Sequence[Value], roots: Sequence[Value], labels: Collection[int]) -> set[int]:
    """The values that get a variable: those that had one, are used twice, or are long."""
    uses = Counter(value.serial for value in (*roots, *(a for user in order for a in user.args)))
    results = {root.serial for root in roots}
    stored: set[int] = set()
    sizes: dict[int, int] = {}
    for value in order:
        size = 1 + sum(sizes[arg.serial] for arg in value.args)
        is_trivial = size == 1 or (size == 2 and value.op in ("swizzle", "neg"))
        is_wanted = value.serial in labels or size > _LONGEST_EXPRESSION
        if (is_wanted and value.serial not in results) or (
            uses[value.serial] > 1 and not is_trivial
        ):
            stored.add(value.serial)
            size = 1
        sizes[value.serial] = size
    return stored


def _last_reads(
    order: Sequence[Value], roots: Sequence[Value], stored: Collection[int]
) -> dict[int, int]:
    """The place in `order` of the last statement that reads each value."""
    last = {root.serial: len(order) for root in roots}
    for place, value in reversed(list(enumerate(order))):
        read_at = place if value.serial in stored else last[value.serial]
        for arg in value.args:
            last[arg.serial] = max(last.get(arg.serial, 0), read_at)
    return last
