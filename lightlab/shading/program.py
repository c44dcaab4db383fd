"""Compiles a graph to the bytecode that csrc/shading/program.h describes."""

from array import array
from collections.abc import Callable, Sequence

from lightlab import _core
from lightlab.shading import fusion
from lightlab.shading.graph import Value
from lightlab.shading.scalars import Scalar, Scalars
from lightlab.shading.stages import resolve_derivatives

# A program reads uniforms and tables from four banks, each with its own lifetime.
FRAME, OBJECT, MATERIAL, MODEL = range(4)
Bank = tuple[bytes, tuple[_core.Table, ...]]
NO_BANK: Bank = (b"", ())
NO_BANKS = (NO_BANK,) * 4

_MOST_KEPT_LOOKUPS = 6  # their results all stay in registers until the rest has read them


def compile_program(
    roots: Sequence[Value], input_code: Callable[[Value, int], int], *, has_pixels: bool = False
) -> _core.Program:
    """A program whose outputs are the components of `roots`.

    `input_code(leaf, component)` tells whoever runs the program where a symbol or a varying comes
    from. It is asked only about the components that the outputs depend on.
    """
    scalars = Scalars(resolve_derivatives(roots, has_pixels))
    nodes, varies = scalars.nodes, scalars.varies
    fusion.fuse(scalars)
    live = fusion.live(nodes, scalars.outputs)
    codes = {
        index: input_code(scalars.leaves[nodes[index].attr[0]], nodes[index].attr[1])
        for index in live
        if nodes[index].op == "input"
    }
    inputs = sorted(codes, key=codes.__getitem__)
    constants = [index for index in live if nodes[index].op == "const"]
    loads = [index for index in live if nodes[index].op == "uniform"]
    once = [index for index in live if nodes[index].args and not varies[index]]
    each = [index for index in live if nodes[index].args and varies[index]]
    head = _surface_lookups(nodes, live, varies) if has_pixels else set()
    each.sort(key=lambda index: index not in head)
    read = [arg for index in each for arg in nodes[index].args] + scalars.outputs
    uniforms = list(dict.fromkeys(index for index in read if not varies[index]))

    setup = _assemble(nodes, once, constants + loads, 0, uniforms)
    body = _assemble(nodes, each, uniforms + inputs, len(uniforms), scalars.outputs)
    return _core.Program(
        array("d", [nodes[index].attr for index in constants]).tobytes(),
        _words([_address(*nodes[index].attr) for index in loads]),
        _words([codes[index] for index in inputs]),
        *setup,
        *body,
        sum(index in head and nodes[index].op != "result" for index in each),
    )


def _surface_lookups(
    nodes: Sequence[Scalar], live: Sequence[int], varies: Sequence[bool]
) -> set[int]:
    """The texture lookups that no light, camera or clock affects, and all that leads to them."""
    if not any(nodes[index].op == "sample" for index in live):
        return set()
    fleeting: set[int] = set()
    for index in live:
        op, args, attr = nodes[index]
        reads_bank = op != "input" and isinstance(attr, tuple)
        if (reads_bank and attr[0] == FRAME) or not fleeting.isdisjoint(args):
            fleeting.add(index)
    lookups = [i for i in live if nodes[i].op == "sample" and varies[i] and i not in fleeting]
    return set(fusion.live(nodes, lookups)) if len(lookups) <= _MOST_KEPT_LOOKUPS else set()


def _address(bank: int, index: int) -> int:
    return bank + len(NO_BANKS) * index


def _words(numbers: Sequence[int]) -> bytes:
    return array("I", numbers).tobytes()


def _assemble(
    nodes: Sequence[Scalar],
    steps: Sequence[int],
    given: Sequence[int],
    fixed: int,
    outputs: Sequence[int],
) -> tuple[bytes, bytes]:
    """Instructions for `steps`, and the slots that hold `outputs` afterwards.

    `given` fills the first slots. All but the first `fixed` are reused once their value is dead.
    """
    slots = {index: slot for slot, index in enumerate(given)}
    count, free = len(given), list[int]()
    last_read = {arg: index for index in steps for arg in nodes[index].args}
    last_read |= dict.fromkeys(outputs, -1)
    results = {(nodes[i].args[0], nodes[i].attr): i for i in steps if nodes[i].op == "result"}
    code: list[int] = []
    for index in steps:
        op, args, attr = nodes[index]
        if op == "result":
            continue
        if op == "sample" and (index, 3) not in results:
            op = "sample_rgb"
        opcode, output_count, _ = _core.OPCODES[op]
        sources = [slots[arg] for arg in args]
        free += [
            slots[arg]
            for arg in dict.fromkeys(args)
            if last_read[arg] == index and slots[arg] >= fixed
        ]
        targets, unread = [], []
        for k in range(output_count):
            if not free:
                free.append(count)
                count += 1
            targets.append(free.pop())
            owner = index if output_count == 1 else results.get((index, k))
            if owner is None:
                unread.append(targets[-1])
            else:
                slots[owner] = targets[-1]
        free += unread
        code += (opcode, _address(*attr) if attr else 0, *targets, *sources)
    return _words(code), _words([slots[index] for index in outputs])
