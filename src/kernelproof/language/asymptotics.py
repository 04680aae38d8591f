"""`f == g + O(h)`, `o(h)` and `f ~ g`, as claims about the limit of a quotient."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from .builders import compare, difference
from .syntax import Apply, Bracketed, Place, Word, plain_name, ungrouped
from .tree import (
    INFINITY,
    ONE,
    ZERO,
    Call,
    Limit,
    Logic,
    Node,
    Number,
    Predicate,
    Relation,
    Symbol,
    call,
    walk,
)

_ORDERS = {"O": "bounded", "O_cal": "bounded", "o": "vanishing"}
_COUNTERS = ("k", "m", "n", "M", "N")
_SAY_WHERE = "say where this holds, as in `as x -> 0` or `as n -> oo`"


class Remainder(NamedTuple):
    """left == right + order"""

    left: Node
    right: Node
    order: Apply


def remainder(claim: Node) -> Remainder | None:
    if not isinstance(claim, Relation) or claim.operator != "==":
        return None
    right = claim.right
    terms = list(right.args) if isinstance(right, Call) and right.name == "+" else [right]
    for term in terms:
        order = term.args[0] if isinstance(term, Call) and term.name == "-" else term
        if isinstance(order, Apply) and plain_name(order.head) in _ORDERS:
            others = [other for other in terms if other is not term] or [ZERO]
            return Remainder(claim.left, call("+", *others) if others[1:] else others[0], order)
    return None


def near(claim: Node, approach: Limit, place: Place) -> Node:
    """The claim as its variable tends to a point. The body of `approach` is not used."""
    if isinstance(claim, Predicate) and claim.name == "law":  # `~` is first read as a law
        return compare(replace(approach, body=call("/", *claim.args)), "==", ONE)
    if isinstance(claim, Logic) or not (found := remainder(claim)) or found.order.args[1:]:
        place.refuse("`as` follows one claim such as `f == g + O(x^2)` or `f ~ g`")
    gap = found.left if found.right == ZERO else difference(found.left, found.right)
    limit = replace(approach, body=call("/", gap, found.order.args[0]))
    is_bounded = _ORDERS[plain_name(found.order.head) or ""] == "bounded"
    return Predicate("bounded", (limit,)) if is_bounded else compare(limit, "==", ZERO)


def where_it_vanishes(claim: Relation, found: Remainder) -> Node:
    """With no point named: SymPy's `O(h, (x, a))`; else 0 for `O(x^2)` and oo for `O(1/x^2)`."""
    order = found.order
    match order.args:
        case [gauge, Bracketed(items=[variable, point])]:
            name = plain_name(variable)
        case [gauge] if (monomial := _monomial(gauge)) and _is_last(*monomial, found.right):
            name, point = monomial[0], ZERO if monomial[1] > 0 else INFINITY
            name = None if name in _COUNTERS and point == ZERO else name
        case _:
            name = None
    if name is None:
        order.place.refuse(_SAY_WHERE)
    right = call("+", found.right, replace(order, args=(gauge,)))
    return near(replace(claim, right=right), Limit(ZERO, name, point), order.place)


def on_the_assumed_side(claim: Node, assumptions: Iterable[Node]) -> Node:
    """Under `x > 0`, a remainder at 0 is one from the right."""
    match claim:
        case Predicate("bounded", [Limit(side="both") as limit]):
            ends = Symbol(limit.variable), limit.point
            for bound in (each for each in assumptions if isinstance(each, Relation)):
                if bound.operator[0] in "<>" and {bound.left, bound.right} == set(ends):
                    is_above = (bound.operator[0] == ">") == (bound.left == ends[0])
                    return replace(claim, args=(replace(limit, side="+" if is_above else "-"),))
    return claim


def _monomial(node: Node) -> tuple[str, float] | None:
    """(x, p), if the node is x^p with a number p that is not 0."""
    match _bare(node):
        case Word(name=name):
            return name, 1
        case Call("/", [top, bottom]) if _bare(top) == ONE and (found := _monomial(bottom)):
            return found[0], -found[1]
        case Call("^", [base, exponent]) if (found := _monomial(base)) and (p := _size(exponent)):
            return found[0], found[1] * p
    return None


def _size(node: Node) -> float | None:
    match _bare(node):
        case Number(value):
            return float(value)
        case Call("-", [inner]) if size := _size(inner):
            return -size
        case Call("/", [top, bottom]) if (a := _size(top)) and (b := _size(bottom)):
            return a / b
    return None


def _bare(node: Node) -> Node:
    while (inner := getattr(ungrouped(node), "inner", None)) is not None:
        node = inner
    return ungrouped(node)


def _is_last(name: str, power: float, written: Node) -> bool:
    """The written terms show the point: `x^3 + O(x^2)` is not at 0, and `O(x)` may be anywhere."""
    powers = (found[1] for part in walk(written) if (found := _monomial(part)) and found[0] == name)
    return written != ZERO and all(other / power < 1 for other in powers)
