"""Sums, products, limits and derivatives, and how far each one reaches."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from ..clauses import conditions
from ..forms import derivative
from ..limits import MAX_ORDER
from ..syntax import (
    Apply,
    Bracketed,
    Group,
    Member,
    Place,
    Prime,
    Subscript,
    Substitution,
    Word,
    plain_name,
    ungrouped,
)
from ..tree import INFINITY, Derivative, Limit, Logic, Node, Number, Ranged, Relation, call, number
from . import arithmetic, functions, integrals, relations, symbols
from .cursor import Cursor
from .tokens import BRACKETS, DIFFERENTIAL, END, RELATIONS, Token, argument, spelling

OPERATORS = frozenset(r"\int \iint \iiint \sum \prod \lim \partial".split())
_DS = ("d", DIFFERENTIAL, r"\partial")
_ONE = number(1)
Span = tuple[str, Node, Node]


def operator(cursor: Cursor) -> Node:
    token = cursor.take()
    match token.text:
        case r"\frac" | r"\partial":
            return _derivative(token, cursor)
        case r"\sum" | r"\prod":
            return _series(token, cursor)
        case r"\lim":
            return _limit(token, cursor)
    return integrals.integral(token, cursor)


def _operand(cursor: Cursor) -> Node:
    negative = cursor.skip("-")
    body = arithmetic.term(cursor)
    return call("-", body) if negative else body


def _shifted(limit: Node, by: int) -> Node:
    if not by or limit in (INFINITY, call("-", INFINITY)):
        return limit
    return Number(limit.value + by) if isinstance(limit, Number) else call("+", limit, number(by))


def _spans(clause: Node) -> list[Span]:
    r"""The ranges of `k \ge 1` or `1 \le i < j \le n`, innermost first."""
    if isinstance(clause, Relation) and clause.operator in (">", ">="):
        lower = _shifted(clause.right, clause.operator == ">")
        return [(plain_name(clause.left) or "", lower, INFINITY)]
    parts = clause.args if isinstance(clause, Logic) and clause.name == "Chain" else ()
    links = [link for link in parts if isinstance(link, Relation) and link.operator[0] == "<"]
    if not links or len(links) < len(parts):
        return [("", _ONE, _ONE)]
    spans, strict = [], 0
    for below, above in pairwise(links):
        strict += below.operator == "<"
        upper = _shifted(above.right, -(above.operator == "<"))
        spans.append((plain_name(above.left) or "", _shifted(links[0].left, strict), upper))
    return spans


def _ranges(below: list[Node], upper: Node | None, place: Place) -> list[Span]:
    *names, last = below
    match last:
        case Relation("==", index, lower) if upper:
            spans = [(plain_name(name) or "", lower, upper) for name in (index, *names[::-1])]
        case Member(subject=index, domain=Bracketed(brackets="range", items=[lower, top])):
            spans = [(plain_name(name) or "", lower, top) for name in (index, *names[::-1])]
        case _:
            spans = [span for part in conditions(below, place)[::-1] for span in _spans(part)]
    found = [span[0] for span in spans]
    if not found or not all(found) or (upper and getattr(last, "operator", "") != "=="):
        place.refuse(r"write the range as _{i=1}^{n}, _{k \ge 0} or _{1 \le i \le n}")
    for position, (_, lower, top) in enumerate(spans):
        if any(arithmetic.mentions(call("+", lower, top), name) for name in found[: position + 1]):
            place.refuse("the limits of a sum cannot hold its own index")
    return spans


def _series(token: Token, cursor: Cursor) -> Node:
    scripts = symbols.scripts(cursor)
    if not scripts.below or scripts.primes:
        token.place.refuse("a sum or a product needs its range, as in _{i=1}^{n}")
    upper = cursor.within(scripts.above, arithmetic.group) if scripts.above else None
    spans = _ranges(cursor.within(scripts.below, relations.clauses), upper, token.place)
    cursor.loose += [(span[0], token.place) for span in spans]
    if token.text == r"\sum":
        return _nested(_operand(cursor), "Sum", spans)
    # A constant may be taken out of a sum, but not out of a product.
    found = arithmetic.factors(cursor)
    varying = [any(arithmetic.mentions(each.node, span[0]) for span in spans) for each in found]
    end = max((n + 1 for n, varies in enumerate(varying) if varies), default=1)
    if found[end:] and found[end].first.text != r"\prod":
        found[end].first.place.refuse("is this inside the product or outside it? Add brackets")
    inner = _nested(arithmetic.product(found[:end]), "Product", spans)
    return arithmetic.product([arithmetic.Factor(inner, "", token), *found[end:]])


def _nested(body: Node, kind: Literal["Sum", "Product"], spans: list[Span]) -> Node:
    for name, lower, upper in spans:
        body = Ranged(body, name, kind, lower, upper)
    return body


def _approach(cursor: Cursor) -> Limit:
    name = symbols.variable_name(cursor)
    arrow = cursor.expect(r"\to", r"\downarrow", r"\uparrow").text
    mark = {r"\downarrow": "+", r"\uparrow": "-"}.get(arrow, "")
    if arrow == r"\to" and cursor.tokens[-2].text in ("+", "-"):
        mark = cursor.tokens.pop(-2).text
        if cursor.tokens[-2].text in ("^", "_"):
            del cursor.tokens[-2]
    point = arithmetic.total(cursor)
    if re.search(r"[-+]0$", spelling(cursor.tokens[:-1])):
        cursor.peek(-1).place.refuse(r"write a one-sided limit as x \to a^+ or x \to a^-")
    if not mark or point in (INFINITY, call("-", INFINITY)):
        return Limit(_ONE, name, point, integer=name in ("n", "N"))
    return Limit(_ONE, name, point, "+" if mark == "+" else "-")


def _limit(token: Token, cursor: Cursor) -> Node:
    cursor.expect("_")
    limit = cursor.within(cursor.argument(), _approach)
    cursor.loose.append((limit.variable, token.place))
    return replace(limit, body=_operand(cursor))


def at_derivative(cursor: Cursor) -> bool:
    r"""A `\frac` with a `d` on top, and a `d` and a name below."""
    if not cursor.at(r"\frac"):
        return False
    top, end = argument(cursor.tokens, cursor.position + 1)
    bottom = argument(cursor.tokens, end)[0]
    opens = spelling(top[:1]) in _DS and len(bottom) > 1 and bottom[0].text in _DS
    return opens and symbols.starts_symbol(bottom[1])


def _order(cursor: Cursor) -> int:
    if not cursor.skip("^"):
        return 1
    digits = spelling(cursor.argument())
    if digits not in map(str, range(1, MAX_ORDER + 1)):
        cursor.peek(-1).place.refuse(f"the order of a derivative is a number up to {MAX_ORDER}")
    return int(digits)


def _denominator(cursor: Cursor) -> list[Node]:
    """The variables of `dt ds^2`, innermost first, each as often as its order."""
    variables: list[Node] = []
    while cursor.skip(*_DS):
        variables = [symbols.variable(cursor)] * _order(cursor) + variables
    return variables


def _numerator(cursor: Cursor) -> tuple[int, Node | None]:
    cursor.take()
    order = _order(cursor)
    return order, None if cursor.at(END) else arithmetic.term(cursor)


def _derivative(token: Token, cursor: Cursor) -> Node:
    start = cursor.position - 1
    body: Node | None = None
    if token.text == r"\partial":
        scripts = symbols.scripts(cursor)
        if not scripts.below:
            token.place.refuse(r"write \frac{\partial}{\partial t} or \partial_t")
        power = [replace(token, text="^"), *scripts.above] if scripts.above else []
        variables = [cursor.within(scripts.below, symbols.variable)] * cursor.within(power, _order)
    else:
        order, body = cursor.within(cursor.argument(), _numerator)
        variables = cursor.within(cursor.argument(), _denominator)
        if order != len(variables):
            token.place.refuse("the orders above and below the line differ")
    names = [plain_name(variable) or "" for variable in variables]
    if body is None:
        body = _differentiated(names, start, cursor)
    elif isinstance(body, Word | Subscript) and cursor.skip("("):
        args = cursor.enclosed(symbols.listed)
        cursor.expect(")")
        if len(args) == len(set(names)) == 1:
            return Apply(body.place, Prime(body.place, body, len(names)), args)
        if any(sum(arithmetic.mentions(arg, name) for arg in args) != 1 for name in names) or (
            not set(names) <= set(map(plain_name, args))
        ):
            token.place.refuse("write the arguments inside the derivative")
        body = Apply(body.place, body, args)
    elif cursor.at("^", "'"):
        cursor.refuse("put the derivative in brackets")
    for variable in variables:
        body = derivative(body, variable, 1)
    return body


def _differentiated(names: list[str], start: int, cursor: Cursor) -> Node:
    """What d/dt acts on: the rest of its term, if no reader would stop it sooner."""
    found = arithmetic.factors(cursor)
    varying = [each for each in found if any(arithmetic.mentions(each.node, n) for n in names)]
    before = cursor.tokens[start - 1].text if start else "="
    whole_side = before in RELATIONS and cursor.at(END, ",", *RELATIONS)
    whole_side |= before in BRACKETS and cursor.at(*BRACKETS.values())
    closed = isinstance(found[0].node, Group | Apply) and found[0].first.text != r"\frac"
    closed &= not functions.is_function(found[0].first)
    apart = any(each.first.spaced or each.joint == r"\cdot" for each in found[1:])
    again = any(isinstance(each.node, Derivative) for each in found)
    if len(found) > 1 and len(varying) != 1 and (not whole_side or closed or apart or again):
        found[1].first.place.refuse("is this differentiated too? Add brackets")
    return arithmetic.product(found)


def evaluated(body: Node, cursor: Cursor) -> Node:
    """The scripts of `body |_{x=0}`, or of `[body]_a^b` after an integral over x."""
    scripts = symbols.scripts(cursor)
    name, lower = cursor.within(scripts.below, integrals.bound)
    also, upper = cursor.within(scripts.above, integrals.bound) if scripts.above else (None, None)
    candidates = [each for each in cursor.integrated if arithmetic.mentions(body, each)]
    if not name and upper and len(candidates) == 1:
        name = also = candidates[0]
    if not name or scripts.primes:
        scripts.place.refuse("name the variable, as in |_{x=0} or ]_{x=a}^{x=b}")
    if not upper:
        return Substitution(body, name, lower)
    if also != name and (also or ungrouped(upper) == number(2)):
        scripts.place.refuse("this may be a power or an upper limit: write |_{x=a}^{x=b}")
    ends = Substitution(body, name, upper), call("-", Substitution(body, name, lower))
    return Group(call("+", *ends))


def evaluated_term(found: list[arithmetic.Factor], cursor: Cursor) -> Node:
    r"""A bar with no `\left.` is certain only where nothing before its derivative varies."""
    place = cursor.take().place
    *constants, last = found
    value = evaluated(last.node, cursor)
    names = [value.variable] if isinstance(value, Substitution) else []
    varies = any(arithmetic.mentions(each.node, name) for each in constants for name in names)
    if not isinstance(last.node, Derivative | Group | Apply) or varies or not names:
        place.refuse(r"how far back does this bar reach? Use \left. and \right|")
    return arithmetic.product([*constants, replace(last, node=value)])
