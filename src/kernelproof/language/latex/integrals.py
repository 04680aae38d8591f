"""Integrals: their limits, their differentials, and how far they reach."""

import re
from dataclasses import dataclass

from ..syntax import Bracketed, Group, Place
from ..tree import Node, Ranged, call, number
from . import arithmetic, sets, symbols
from .cursor import Cursor, OpenIntegral
from .tokens import DIFFERENTIAL, Token

_ONE = number(1)
_MEASURES = ("mu", "nu", "lambda", "pi", "P", "F", "G", "W", "B", "f", "g")


def at_differential(cursor: Cursor) -> bool:
    """A plain `d` is a differential only before a name, at the level of a waiting integral sign."""
    waiting = any(not each.variable for each in cursor.integrals)
    named = symbols.starts_symbol(cursor.peek(1)) and cursor.peek(1).text != "d"
    return cursor.at(DIFFERENTIAL) or (cursor.at("d") and waiting and named)


def differential_met(cursor: Cursor) -> bool:
    return bool(cursor.integrals and cursor.integrals[-1].variable)


def is_integrand(cursor: Cursor, start: int, end: int) -> bool:
    """Whether the braces at these positions end with a differential, or just before one."""
    texts = [token.text for token in cursor.tokens[end - 2 : end + 2]]
    opens = not cursor.integrals or cursor.sign_end == start
    return opens and bool(cursor.integrals) and bool({texts[0], texts[-1]} & {"d", DIFFERENTIAL})


def _take_differential(cursor: Cursor) -> None:
    waiting = [each for each in cursor.integrals if not each.variable]
    if not waiting or not at_differential(cursor):
        cursor.refuse("expected one differential, such as dx, for each integral sign")
    place = cursor.take().place
    integral = waiting[-1]
    name = integral.variable = symbols.variable_name(cursor)
    if cursor.at("^", "(") and not cursor.peek().spaced:
        cursor.refuse("write this measure as a density times dx")
    if re.search(r"_[st]$", name):
        place.refuse("stochastic integrals are not supported")
    cursor.integrated.add(name)
    limits = call("+", integral.lower, integral.upper)
    if integral.named not in (None, name) or (waiting[:-1] and arithmetic.mentions(limits, name)):
        place.refuse("the differentials must follow the integral signs from the inside out")


def numerator(cursor: Cursor) -> Node:
    r"""The top of a fraction, which may end with differentials: `\frac{dx}{x}`."""

    def rule(inner: Cursor) -> Node:
        if any(not each.variable for each in cursor.integrals):
            inner.integrals = [each for each in cursor.integrals if not each.variable]
        top = _ONE if at_differential(inner) else arithmetic.total(inner)
        if at_differential(inner) and getattr(top, "name", "") == "+":
            inner.refuse("does this differential belong to the whole sum? Add brackets")
        while at_differential(inner):
            _take_differential(inner)
        return Group(top)

    return cursor.within(cursor.argument(), rule)


def _intervals(cursor: Cursor) -> list[OpenIntegral]:
    found: list[OpenIntegral] = []
    for interval in sets.domains(cursor, measure=True):
        match interval:
            case Bracketed(brackets=brackets, items=[lower, upper]) if brackets[0] in "([":
                found.append(OpenIntegral(lower, upper, None))
            case _:
                cursor.refuse("an integral is taken over an interval")
    return found


def bound(cursor: Cursor) -> tuple[str | None, Node]:
    """`0`, or `s = 0`."""
    named = None
    if "=" in arithmetic.top_level(cursor.tokens):
        named = symbols.variable_name(cursor)
        cursor.expect("=")
    return named, arithmetic.group(cursor)


def _integral_signs(token: Token, cursor: Cursor) -> list[OpenIntegral]:
    """Outermost first."""
    scripts, count = symbols.scripts(cursor), token.text.count("i")
    if not scripts.below or scripts.primes:
        token.place.refuse("an integral needs its limits")
    if scripts.above:
        (named, lower), (also, upper) = (
            cursor.within(script, bound) for script in (scripts.below, scripts.above)
        )
        if named and also not in (None, named):
            token.place.refuse("the two limits name different variables")
        return [OpenIntegral(lower, upper, named or also) for _ in range(count)]
    signs = cursor.within(scripts.below, _intervals)[::-1]
    if count not in (1, len(signs)):
        token.place.refuse("give one interval for each integral sign")
    return signs


@dataclass(frozen=True)
class Closed(Group):
    """An integral that its differential ends."""

    place: Place


def integral(token: Token, cursor: Cursor) -> Node:
    signs = _integral_signs(token, cursor)
    cursor.integrals += signs
    cursor.sign_end = cursor.position
    if at_differential(cursor):
        body, closed = _after_differentials(cursor), False
    else:
        body = arithmetic.total(cursor)
        closed = not signs[-1].variable
        if not closed and getattr(body, "name", "") == "+":
            token.place.refuse("how far does this integral reach? Add brackets")
    while not signs[0].variable:
        _take_differential(cursor)
    del cursor.integrals[-len(signs) :]
    for sign in reversed(signs):
        if sign.variable in _MEASURES and not arithmetic.mentions(body, sign.variable):
            token.place.refuse(f"is `{sign.variable}` a measure? Write it as a density times dx")
        body = Ranged(body, sign.variable or "", "Integral", sign.lower, sign.upper)
        cursor.loose += [(body.variable, token.place)] * (not closed)
    if closed and cursor.at("d") and not at_differential(cursor) and symbols.letter(cursor.peek(1)):
        cursor.refuse(
            r"one differential too many; if `d` is a number, write \mathrm{d}x and d \cdot x"
        )
    if cursor.at("^", "_", "!", "'"):
        cursor.unexpected()
    return Closed(body, token.place) if closed else body


def _after_differentials(cursor: Cursor) -> Node:
    r"""The integrand of `\int dx\, f(x)`."""
    waiting = [each for each in cursor.integrals if not each.variable]
    while at_differential(cursor):
        _take_differential(cursor)
    if cursor.at("/"):
        cursor.tokens.insert(cursor.position, Token("1", cursor.peek().place))
    if not arithmetic.starts_factor(cursor):
        return _ONE
    if len({(each.lower, each.upper) for each in waiting if each.variable}) > 1:
        cursor.refuse("which differential goes with which sign? Put each beside its own")
    start = cursor.position
    body = arithmetic.term(cursor)
    rest = [token.text for token in cursor.tokens[start : cursor.position]]
    if rest[-2:-1] == ["d"] and symbols.letter(cursor.peek(-1)):
        cursor.peek(-2).place.refuse(r"is `d` a number too? Write the differential as \mathrm{d}x")
    return body


def check_after_integral(node: Node, later: list[Node]) -> None:
    inner = node.inner if isinstance(node, Closed) else None
    while isinstance(node, Closed) and isinstance(inner, Ranged):
        if any(arithmetic.mentions(part, inner.variable) for part in later):
            node.place.refuse(
                f"`{inner.variable}` also stands after the differential: add brackets"
            )
        inner = inner.body if inner.kind == "Integral" else None
