"""A program's top-level names."""

from collections.abc import Iterable

from lightlab.unity.hlsl import nodes
from lightlab.unity.source import ShaderError


class Program:
    """Declarations by name. A subclass may read them only when they are asked for."""

    def __init__(self, declarations: Iterable[nodes.Statement] = ()) -> None:
        self.variables: dict[str, nodes.Variable] = {}
        self.types: dict[str, nodes.Struct | nodes.Variable] = {}
        self.functions: dict[str, list[nodes.Function]] = {}
        self.add(declarations)

    def add(self, declarations: Iterable[nodes.Statement]) -> None:
        """Files each declaration under its name."""
        for node in declarations:
            if isinstance(node, nodes.Function):
                overloads = self.functions.get(node.result.name, [])
                if node.body and any(_clash(node, other) for other in overloads):
                    raise ShaderError(node.where, f"{node.result.name} is defined twice")
                self.functions[node.result.name] = [*overloads, node]
            elif isinstance(node, nodes.Struct):
                self.types[node.name] = node
                self.add(node.methods)
            elif isinstance(node, nodes.Variable):
                (self.types if "typedef" in node.modifiers else self.variables)[node.name] = node

    def prepare(self, name: str) -> None:
        """Called before `name` is looked up."""

    def names(self) -> Iterable[str]:
        """All that is declared, for suggesting a spelling."""
        return [*self.variables, *self.types, *self.functions]


def _clash(function: nodes.Function, other: nodes.Function) -> bool:
    if not other.body or any(p.sizes for p in function.parameters + other.parameters):
        return False
    return [p.type for p in function.parameters] == [p.type for p in other.parameters]
