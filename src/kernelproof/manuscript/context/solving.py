"""An equation such as `L R = P X` gives a value to the symbol that it brings in."""

from collections import Counter
from collections.abc import Iterator

from ...language.tree import ZERO, Call, Node, call, number
from ..formulas.expressions import product
from ..formulas.nodes import Glyph, parts, symbols


def solutions(left: Node, right: Node, new: set[Glyph]) -> Iterator[tuple[Glyph, Node]]:
    """A symbol that stands once is moved out of a sum; if it is `new`, out of a product too."""
    counts = Counter(x for side in (left, right) for x in parts(side) if isinstance(x, Glyph))
    for glyph in (x for x, count in counts.items() if count == 1 and x.letter != "I"):
        ours, theirs = (left, right) if glyph in symbols(left) else (right, left)
        if ours != glyph and (value := _isolated(glyph, ours, theirs, glyph in new)):
            yield glyph, value


def _isolated(glyph: Glyph, side: Node, value: Node, may_divide: bool) -> Node | None:
    if not isinstance(side, Call):
        return value if side == glyph else None
    at = next(n for n, arg in enumerate(side.args) if glyph in symbols(arg))
    before, after = side.args[:at], side.args[at + 1 :]
    match side.name:
        case "+":
            value = call("+", value, *(call("-", term) for term in (*before, *after)))
        case "-" | "transpose":
            value = call(side.name, value)
        case "*" if may_divide and value != ZERO:
            first, last = (
                [call("^", product(x), number(-1))] if x else [] for x in (before, after)
            )
            value = product([*first, value, *last])
        case "/" if may_divide and after:
            value = call("*", *after, value)
        case "^" if after == (number(-1),):
            value = call("^", value, *after)
        case _:
            return None
    return _isolated(glyph, side.args[at], value, may_divide)
