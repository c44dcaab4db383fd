"""Merges an operation into its only reader, which saves a trip through memory."""

from collections import Counter
from collections.abc import Sequence

from lightlab.shading.scalars import Scalar, Scalars

# The sums of products, by (products, whether something is added). Arguments are the first factors,
# then the second ones, then the addend.
_SUMS = {
    (1, False): "mul", (1, True): "mul_add", (2, False): "dot2", (2, True): "dot2_add",
    (3, False): "dot3", (3, True): "dot3_add",
}  # fmt: skip
_PRODUCTS = {op: products for (products, _), op in _SUMS.items()}

# (operation, which argument, that argument's operation): the opcode that does both.
_PAIRS = {
    ("mul", 0, "mul"): "mul3", ("mul", 1, "mul"): "mul3",
    ("sub", 0, "mul"): "mul_sub", ("sub", 1, "mul"): "sub_mul",
    ("where", 0, "lt"): "where_lt", ("where", 0, "le"): "where_le",
    ("mul_add", 0, "mul"): "mul3_add", ("mul_add", 1, "mul"): "mul3_add",
    ("div", 1, "mul"): "over_mul",
    ("sqrt", 0, "mul_add"): "sqrt_mul_add",
    ("sqrt_mul_add", 0, "mul"): "sqrt_mul3_add", ("sqrt_mul_add", 1, "mul"): "sqrt_mul3_add",
    ("pow", 0, "saturate"): "saturated_pow",
}  # fmt: skip

_Terms = tuple[list[tuple[int, int]], list[int]]  # products, and addends


def live(nodes: Sequence[Scalar], outputs: Sequence[int]) -> list[int]:
    """The operations that the outputs depend on, in order."""
    needed = set(outputs)
    for index in reversed(range(len(nodes))):
        if index in needed:
            needed.update(nodes[index].args)
    return sorted(needed)


def _dot_halfway(scalars: Scalars, args: tuple[int, ...], uses: Counter[int]) -> Scalar | None:
    """For a dot product that is the only reader of a half vector."""
    nodes = scalars.nodes
    for other, half in ((args[:3], args[3:]), (args[3:], args[:3])):
        whole = nodes[half[0]].args
        if (
            all(nodes[i] == ("result", whole, k) and uses[i] == 1 for k, i in enumerate(half))
            and nodes[whole[0]].op == "halfway"
        ):
            return Scalar("dot_halfway", other + nodes[whole[0]].args, None)
    return None


def _toward_plane(scalars: Scalars, args: tuple[int, ...], uses: Counter[int]) -> Scalar | None:
    """For the only reader of three sums of uniforms times the same two things."""
    if not all(scalars.nodes[arg].op == "dot2_add" and uses[arg] == 1 for arg in args):
        return None
    a, b, x, y, c = zip(*(scalars.nodes[arg].args for arg in args), strict=True)
    if len({*x}) > 1 or len({*y}) > 1 or any(scalars.varies[index] for index in a + b + c):
        return None
    return Scalar("toward_plane", (*a, *b, *c, x[0], y[0]), None)


_WIDER = {"dot3": _dot_halfway, "normalize3": _toward_plane}


def fuse(scalars: Scalars) -> None:
    """Rewrites the operations that run per sample. Those that were merged are no longer read."""
    nodes, varies = scalars.nodes, scalars.varies
    order = [index for index in live(nodes, scalars.outputs) if varies[index]]
    uses = Counter([arg for index in order for arg in nodes[index].args] + scalars.outputs)

    def terms(index: int) -> _Terms:
        op, args, _ = nodes[index]
        count = _PRODUCTS[op]
        return list(zip(args[:count], args[count : 2 * count], strict=True)), list(
            args[2 * count :]
        )

    def store(index: int, products: list[tuple[int, int]], addends: list[int]) -> bool:
        if len(addends) > 1 or not 0 < len(products) <= 3:
            return False
        # The interpreter has a quicker loop for uniform first factors.
        first, second = zip(
            *(sorted(pair, key=varies.__getitem__) for pair in products), strict=True
        )
        op = _SUMS[len(products), bool(addends)]
        nodes[index] = Scalar(op, (*first, *second, *addends), None)
        return True

    def is_absorbable(index: int) -> bool:
        op, args, _ = nodes[index]
        is_scaling = op == "mul" and not all(varies[arg] for arg in args)  # free to repeat
        return varies[index] and op in _PRODUCTS and (uses[index] == 1 or is_scaling)

    for index in order:
        op, args, _ = nodes[index]
        if op in _WIDER and (fused := _WIDER[op](scalars, args, uses)):
            nodes[index] = fused
        elif op == "dot3":
            store(index, *terms(index))
        elif op == "add":
            whole: list[_Terms] = [([], [arg]) for arg in args]
            a, b = (terms(arg) if is_absorbable(arg) else ([], [arg]) for arg in args)
            for x, y in ((a, b), (whole[0], b), (a, whole[1])):
                if store(index, x[0] + y[0], x[1] + y[1]):
                    break

    def absorb(index: int) -> bool:
        op, args, _ = nodes[index]
        for place, arg in enumerate(args):
            fused = _PAIRS.get((op, place, nodes[arg].op))
            if fused and varies[arg] and (uses[arg] == 1 or op == "where"):
                others = args[:place] + args[place + 1 :]
                nodes[index] = Scalar(fused, nodes[arg].args + others, None)
                return True
        return False

    for index in reversed(live(nodes, scalars.outputs)):
        while absorb(index):
            pass
