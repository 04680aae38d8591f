"""The formulas that one slip of the pen would turn into this one, the likeliest first."""

from collections.abc import Iterator
from fractions import Fraction

from ...language.tree import Call, Node, Number, call, number
from ..formulas.nodes import BINDERS, Blot, Glyph, is_call
from .wording import quoted

Mended = tuple[int, Node, Node, Node]  # how unlikely it is, the whole, the part, and its cure
_HALF = call("/", number(1), number(2))


def mended(node: Node, role: str = "side") -> Iterator[Mended]:
    """`role` is the name of the call that the node stands in."""
    for rank, cure in _cures(node, role):
        yield rank, cure, node, cure
    if isinstance(node, Call):
        count = 1 if is_call(node, *BINDERS, "derivative", "E", "Var") else len(node.args)
        for n, arg in enumerate(node.args[:count]):
            for rank, new, part, cure in mended(
                arg, "exponent" if node.name == "^" and n else node.name
            ):
                yield rank, Call(node.name, (*node.args[:n], new, *node.args[n + 1 :])), part, cure


def _cures(node: Node, role: str) -> Iterator[tuple[int, Node]]:
    if is_call(node, "row", "list", "nothing", "given") or isinstance(node, Blot):
        return
    if (role not in ("*", "-", "transpose", "/") and not is_call(node, "Normal")) or role == "+":
        negative = node.args[0] if isinstance(node, Call) and node.name == "-" else call("-", node)
        yield 0, negative
        yield from ((2, call("*", factor, node)) for factor in (number(2), _HALF))
    match node:
        case Call("transpose", [inner]):
            yield 1, inner
        case Call("^", [base, exponent]):
            yield 1, base
            if exponent != number(-1):
                yield 3, call("^", base, call("*", number(2), exponent))
        case Call("/", [above, below]):
            yield from ((2, call("/", below, above)), (3, call("*", above, below)))
            yield from [(2, above)] * isinstance(below, Number)
        case Call("*", factors):
            for n, factor in enumerate(factors):
                before, after = factors[:n], factors[n + 1 :]
                if after:
                    yield 1, call("*", *before, after[0], factor, *after[1:])
                yield 3, call("*", *before, *after) if len(factors) > 2 else (*before, *after)[0]
                yield from ((4, call("*", *factors, factor)),) * isinstance(factor, Glyph)
        case Call("sqrt", [inner]):
            yield 3, inner
        case Call("sin" | "cos" | "Min" | "Max" as name, args):
            yield 3, Call({"sin": "cos", "cos": "sin", "Min": "Max", "Max": "Min"}[name], args)
        case Number(value) if value > 0:
            others = {value + 1, value - 1, value * 2, value / 2, value * value} - {value}
            yield from (
                (2, Number(Fraction(x))) for x in sorted(others) if x and x.denominator == 1
            )
    if isinstance(node, Glyph) or is_call(node, "+", "*"):
        yield from [(1, call("transpose", node))] * (role != "transpose")
        yield from (
            (rank, call("^", node, number(p))) for rank, p in ((1, -1), (2, 2)) if role != "^"
        )
        yield from [(3, call("sqrt", node))] * (role in ("/", "*"))


def described(part: Node, cure: Node) -> str:
    return f"write {quoted(cure)} for {quoted(part)}"
