"""The calls of the text syntax that are not plain functions: `Integral(...)`, `Matrix(...)`."""

from collections.abc import Callable
from typing import Any

from .. import tree
from ..limits import MAX_ORDER
from ..matrices import diagonal_matrix, explicit_matrix, identity, indexed_matrix
from ..syntax import Bracketed, Keyword, Span, Substitution, Word, plain_name, ungrouped
from ..tree import Limit, Node

Args = tuple[Node, ...]


class _Misused(Exception):
    """The arguments do not have the form's shape."""


def _variable(node: Node) -> str:
    if (name := plain_name(node)) is None:
        raise _Misused
    return name


def _items(node: Node, count: int | None = None) -> Args:
    if not isinstance(node, Bracketed) or count not in (None, len(node.items)):
        raise _Misused
    return node.items


def _count(args: Args, *allowed: int) -> Args:
    if len(args) not in allowed:
        raise _Misused
    return args


def _ranged(kind: Any) -> Callable[[Args], Node]:
    def form(args: Args) -> Node:
        body, *ranges = _count(args, *range(2, MAX_ORDER))
        for variable, lower, upper in (_items(each, 3) for each in ranges):
            body = tree.Ranged(body, _variable(variable), kind, lower, upper)
        return body

    return form


def derivative(body: Node, variable: Node, order: int) -> Node:
    for _ in range(order):
        name = variable.name if isinstance(variable, tree.Symbol) else _variable(variable)
        body = tree.Derivative(body, name, variable)
    return body


def _derivative(args: Args) -> Node:
    body, *rest = _count(args, *range(2, MAX_ORDER))
    rest = [item for arg in rest for item in (arg.items if isinstance(arg, Bracketed) else [arg])]
    while rest:
        variable = rest.pop(0)
        order = rest.pop(0) if rest and isinstance(rest[0], tree.Number) else tree.ONE
        if not isinstance(order, tree.Number) or order.value not in range(MAX_ORDER + 1):
            raise _Misused
        _variable(variable)
        body = derivative(body, variable, int(order.value))
    return body


def _limit(args: Args) -> Node:
    body, variable, point, *options = _count(args, 3, 4)
    limit = (body, _variable(variable), point)
    match options:
        case [] | [Keyword(word="+-" | "both")]:
            return Limit(*limit)
        case [Keyword(word="+" | "-" as side)]:
            return Limit(*limit, side="+" if side == "+" else "-")
        case [Keyword(word="integer")]:
            return Limit(*limit, integer=True)
    raise _Misused


def _substitution(args: Args) -> Node:
    body, variable, at = _count(args, 3)
    return Substitution(body, _variable(variable), at)


def _piecewise(args: Args) -> Node:
    values, conditions = zip(*(_items(arg, 2) for arg in args), strict=True)
    return tree.Piecewise(values, conditions)


def _span(node: Node) -> Span:
    variable, lower, upper = _items(node, 3)
    return _variable(variable), lower, upper


def _matrix(args: Args) -> Node:
    match _count(args, 1, 2, 3):
        case [listing]:
            table = [row.items if isinstance(row, Bracketed) else (row,) for row in _items(listing)]
            if len(set(map(len, table))) == 1:
                return explicit_matrix(table)
        case [entry, *ranges] if len({_span(each)[0] for each in ranges}) == len(ranges):
            return indexed_matrix(entry, list(map(_span, ranges)))
    raise _Misused


def _diag(args: Args) -> Node:
    value, span = _count(args, 2)
    return diagonal_matrix(value, _span(span))


def _relation(operator: Any) -> Callable[[Args], Node]:
    return lambda args: tree.Relation(operator, *_count(args, 2))


def _logic(name: Any, *counts: int) -> Callable[[Args], Node]:
    return lambda args: tree.Logic(name, _count(args, *(counts or [len(args)])))


def _predicate(name: Any, count: int) -> Callable[[Args], Node]:
    return lambda args: tree.Predicate(name, _count(args, count))


def _power(args: Args) -> Node:
    base, exponent = _count(args, 2)
    return tree.call(
        "^", tree.Symbol("e") if plain_name(ungrouped(base)) == "e" else base, exponent
    )


_COMPARISONS = {"Eq": "==", "Ne": "!=", "Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">="}

# Each form, and an example of its arguments.
FORMS: dict[str, tuple[Callable[[Args], Node], str]] = {
    **dict.fromkeys(("Integral", "integrate"), (_ranged("Integral"), "f, (x, a, b)")),
    **dict.fromkeys(("Sum", "sum", "summation"), (_ranged("Sum"), "f, (i, 1, n)")),
    **dict.fromkeys(("Product", "product", "prod"), (_ranged("Product"), "f, (i, 1, n)")),
    **dict.fromkeys(("Derivative", "diff"), (_derivative, f"f, x, order up to {MAX_ORDER}")),
    **dict.fromkeys(("Limit", "limit"), (_limit, 'f, x, x0, optionally "+" or "-"')),
    **{name: (_relation(operator), "a, b") for name, operator in _COMPARISONS.items()},
    "Subs": (_substitution, "f, x, x0"),
    "Piecewise": (_piecewise, "(a, x < 0), (b, True)"),
    "Rational": (lambda args: tree.call("/", *_count(args, 2)), "1, 2"),
    "Pow": (_power, "base, exponent"),
    "Matrix": (_matrix, "entry, (i, 1, n), (j, 1, m)"),
    "eye": (lambda args: identity(*_count(args, 1)), "n"),
    "diag": (_diag, "entry, (i, 1, n)"),
    "And": (_logic("And"), "A, B"),
    "Or": (_logic("Or"), "A, B"),
    "Not": (_logic("Not", 1), "A"),
    "Implies": (_logic("Implies", 2), "A, B"),
    "Equivalent": (_logic("Iff", 2), "A, B"),
    "converges": (_predicate("converges", 1), "X"),
    "diverges": (
        lambda args: tree.Logic("Not", (tree.Predicate("converges", _count(args, 1)),)),
        "X",
    ),
    "banded": (_predicate("banded", 2), "M, bandwidth"),
    "positive_definite": (_predicate("positive_definite", 1), "M"),
}


def build(head: Word, args: Args) -> Node:
    form, usage = FORMS[head.name]
    try:
        return form(args)
    except _Misused:
        head.place.refuse(f"write {head.name}({usage})")
