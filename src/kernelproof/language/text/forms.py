"""The calls of the text syntax that are not plain functions: `Integral(...)`, `Matrix(...)`."""

from typing import Any

from .. import tree
from ..limits import MAX_ORDER
from ..matrices import diagonal_matrix, explicit_matrix, identity, indexed_matrix
from ..syntax import (
    Bracketed,
    Group,
    Keyword,
    Operand,
    Span,
    Substitution,
    Word,
    plain_name,
    ranged,
    ungrouped,
)
from ..tree import Logic, Node, Number, Predicate, Symbol, call

_COMPARISONS: Any = {"Eq": "==", "Ne": "!=", "Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">="}
_SYNONYMS = {
    **dict.fromkeys(("sum", "summation"), "Sum"),
    **dict.fromkeys(("product", "prod"), "Product"),
    **{"integrate": "Integral", "diff": "Derivative", "limit": "Limit", "Equivalent": "Iff"},
}
# Each form, and an example of its arguments.
FORMS = {
    **dict.fromkeys(("Integral", "integrate"), "f, (x, a, b)"),
    **dict.fromkeys(("Sum", "sum", "summation", "Product", "product", "prod"), "f, (i, 1, n)"),
    **dict.fromkeys(("Derivative", "diff"), f"f, x, a number up to {MAX_ORDER}"),
    **dict.fromkeys(("Limit", "limit"), 'f, x, x0, optionally "+" or "-"'),
    **dict.fromkeys((*_COMPARISONS, "Rational", "Pow"), "a, b"),
    **dict.fromkeys(("And", "Or", "Implies", "Equivalent"), "A, B"),
    **dict.fromkeys(("Not", "converges", "diverges", "positive_definite"), "X"),
    "bounded": "Limit(f/g, x, x0)",
    "Subs": "f, x, x0",
    "Piecewise": "(a, x < 0), (b, True)",
    "Matrix": "entry, (i, 1, n), (j, 1, m)",
    "eye": "n",
    "diag": "entry, (i, 1, n)",
    "banded": "M, bandwidth",
}


class _Misused(Exception):
    """The arguments do not have the form's shape."""


def build(head: Word, args: tuple[Node, ...]) -> Node:
    try:
        return _form(_SYNONYMS.get(head.name, head.name), args)
    except _Misused:
        head.place.refuse(f"write {head.name}({FORMS[head.name]})")


def _form(name: Any, args: tuple[Node, ...]) -> Node:
    match name, args:
        case "Integral", [body, Bracketed(items=[x, space]), *others] if shape := space_of(space):
            whole = tree.Over(body, _variable(x), "Integral", *shape)
            return _form(name, (whole, *others)) if others else whole
        case "Integral" | "Sum" | "Product", [body, *ranges] if 0 < len(ranges) < MAX_ORDER:
            return ranged(name, body, map(_span, ranges))
        case "Derivative", [body, *rest] if 0 < len(rest) < MAX_ORDER:
            return _derivatives(body, rest)
        case "Limit", [body, x, point] | [body, x, point, Keyword(word="+-" | "both")]:
            return tree.Limit(body, _variable(x), point)
        case "Limit", [body, x, point, Keyword(word="+" | "-" as side)]:
            return tree.Limit(body, _variable(x), point, "+" if side == "+" else "-")
        case "Limit", [body, x, point, Keyword(word="integer")]:
            return tree.Limit(body, _variable(x), point, integer=True)
        case "Subs", [body, x, point]:
            return Substitution(body, _variable(x), point)
        case "Piecewise", _:
            return tree.Piecewise(*zip(*(_items(arg, 2) for arg in args), strict=True))
        case "Rational", [_, _]:
            return call("/", *args)
        case "Pow", [base, power]:
            return call("^", Symbol("e") if plain_name(ungrouped(base)) == "e" else base, power)
        case "Matrix", [Bracketed(items=rows)]:
            table = [row.items if isinstance(row, Bracketed) else (row,) for row in rows]
            if len(set(map(len, table))) == 1:
                return explicit_matrix(table)
        case "Matrix", [entry, *ranges] if len(ranges) in (1, 2):
            if len(spans := list(map(_span, ranges))) == len({span[0] for span in spans}):
                return indexed_matrix(entry, spans)
        case "eye", [size]:
            return identity(size)
        case "diag", [entry, span]:
            return diagonal_matrix(entry, _span(span))
        case ("And" | "Or", _) | ("Not", [_]) | ("Implies" | "Iff", [_, _]):
            return Logic(name, args)
        case ("converges" | "positive_definite", [_]) | ("banded", [_, _]):
            return Predicate(name, args)
        case "bounded", [Group(tree.Limit(tree.Call("/")) as limit)]:
            return Predicate(name, (limit,))
        case "diverges", [_]:
            return Logic("Not", (Predicate("converges", args),))
        case _, [left, right] if name in _COMPARISONS:
            return tree.Relation(_COMPARISONS[name], left, right)
    raise _Misused


def space_of(node: Node) -> tuple[Node, Node] | None:
    """The rows and the columns of a member of `R^n` or `R^(n, m)`."""
    match node:
        case tree.Call("^", [Word(name="R"), Operand(Bracketed(items=[rows, columns]))]):
            return rows, columns
        case tree.Call("^", [Word(name="R"), Operand(rows)]):
            return rows, tree.ONE
        case Bracketed(brackets="space", items=[rows, *columns]):
            return rows, columns[0] if columns else tree.ONE
    return None


def _variable(node: Node) -> str:
    if (name := plain_name(node)) is None:
        raise _Misused
    return name


def _items(node: Node, count: int) -> tuple[Node, ...]:
    if not isinstance(node, Bracketed) or len(node.items) != count:
        raise _Misused
    return node.items


def _span(node: Node) -> Span:
    variable, lower, upper = _items(node, 3)
    return _variable(variable), lower, upper


def _derivatives(body: Node, rest: list[Node]) -> Node:
    first = rest[0]
    while rest:
        variable = rest.pop(0)
        if isinstance(variable, Bracketed):
            variable, order = _items(variable, 2)
        elif variable is not first and plain_name(variable) in ("k", "m", "n"):
            raise _Misused  # a symbolic order, and hardly a second variable
        else:
            order = rest.pop(0) if rest and isinstance(rest[0], Number) else tree.ONE
        if not isinstance(order, Number) or order.value not in range(MAX_ORDER + 1):
            raise _Misused
        name = _variable(variable)
        for _ in range(int(order.value)):
            body = tree.Derivative(body, name, variable)
    return body
