"""Relations, connectives, lists of clauses, sets of numbers, and tables of cases."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from ..clauses import conditions
from ..forms import explicit_matrix
from ..syntax import Bracketed, Keyword, Member, Operator, chain, conjunction, ungrouped
from ..text_parser import OPERATORS
from ..tree import INFINITY, TRUE, Call, Logic, Node, Number, Piecewise, Predicate, Relation, call
from ..tree import number as integer
from . import arithmetic
from .cursor import Cursor
from .tokens import BREAK, END, RELATIONS, spelling
from .words import OTHERWISE, WITH

_KEYWORDS = {r"\forall": "for all", WITH: "with"}
_ZERO, _ONE = integer(0), integer(1)
# For each mark on a set of numbers: its least integer, and the brackets of its real interval.
_MARKS = {">0": (1, "()"), "++": (1, "()"), ">=0": (0, "[)"), "0": (0, ""), ">=1": (1, "")}


def statement(cursor: Cursor) -> tuple[Node, ...]:
    found = clauses(cursor)
    if not cursor.at(END):
        cursor.unexpected()
    if isinstance(found[0], Keyword):  # a leading `\forall t > 0:`
        found.insert(0, found.pop())
    if isinstance(found[0], Keyword):
        found[0].place.refuse("a formula is missing")
    return tuple(found)


def clauses(cursor: Cursor) -> list[Node]:
    """Clauses between commas, with a `Keyword` for each `for all` and `with`."""
    found: list[Node] = []
    while True:
        while cursor.at(*_KEYWORDS):
            token = cursor.take()
            if not found or not isinstance(found[-1], Keyword):
                found.append(Keyword(token.place, _KEYWORDS[token.text]))
        if cursor.at(r"\dots"):
            _fold_range(found, cursor)
        else:
            found.append(_equivalence(cursor))
        separators = (",", ";", ":") if isinstance(found[0], Keyword) else (",", ";")
        if cursor.peek(1).text in (BREAK, "&", END) or cursor.peek(1).text.startswith(r"\end"):
            return found
        if not cursor.skip(*separators) and not cursor.at(*_KEYWORDS):
            return found
        if len(found) > 1:
            cursor.skip(r"\land")


def _fold_range(found: list[Node], cursor: Cursor) -> None:
    r"""`i = 1, 2, \dots, n` as membership of a range; `1, \dots, n` as the range itself."""
    place = cursor.take().place
    ahead = [cursor.peek(n).text for n in (1, 2)]
    ended = not cursor.at(",") or ahead[0] == END or ahead[1] in (*RELATIONS, r"\in")
    upper = INFINITY if ended or not cursor.take() else arithmetic.total(cursor)
    listed: list[Node] = []
    while found and isinstance(found[-1], Number):
        listed.insert(0, found.pop())
    opening = found.pop() if found else None
    if isinstance(opening, Relation) and opening.operator == "==":
        listed.insert(0, opening.right)
    elif opening:
        listed.insert(0, opening)
    values = [item.value for item in listed if isinstance(item, Number)]
    steady = len(values) == len(listed) and all(v == values[0] + n for n, v in enumerate(values))
    if not listed or (len(listed) > 1 and not steady):
        place.refuse(r"dots are read only in a range with step 1, as in i = 1, \dots, n")
    span = Bracketed(place, "range", (listed[0], upper))
    found.append(Member(place, opening.left, span) if isinstance(opening, Relation) else span)


def _joined(cursor: Cursor, name: Any, symbol: str, rule: Callable[[Cursor], Node]) -> Node:
    parts = [rule(cursor)]
    while cursor.at(symbol):
        if len(parts) == 2 and name in ("Iff", "Implies"):
            cursor.refuse("give one equivalence or implication at a time")
        cursor.take()
        parts.append(rule(cursor))
    return parts[0] if len(parts) == 1 else Logic(name, tuple(parts))


def _equivalence(cursor: Cursor) -> Node:
    return _joined(cursor, "Iff", r"\iff", _implication)


def _implication(cursor: Cursor) -> Node:
    return _joined(cursor, "Implies", r"\implies", _disjunction)


def _disjunction(cursor: Cursor) -> Node:
    return _joined(
        cursor, "Or", r"\lor", lambda cursor: _joined(cursor, "And", r"\land", _relation)
    )


def _relation(cursor: Cursor) -> Node:
    if cursor.skip(r"\neg"):
        return Logic("Not", (arithmetic.factor(cursor),))
    sides = [arithmetic.total(cursor)]
    signs: list[Operator] = []
    if cursor.at(r"\in"):
        return Member(cursor.take().place, sides[0], domain(cursor))
    if cursor.skip(r"\text{converges}"):
        return Predicate("converges", (sides[0],))
    if cursor.skip(r"\text{diverges}"):
        return Logic("Not", (Predicate("converges", (sides[0],)),))
    if cursor.at(r"\text{even}", r"\text{odd}"):
        parity = integer(1 if "even" in cursor.take().text else -1)
        return Relation("==", call("^", integer(-1), sides[0]), parity)
    while cursor.at(*RELATIONS):
        if signs and _may_be_logic(sides[-1], {signs[-1], OPERATORS[cursor.peek().text]}):
            cursor.refuse(r"a \wedge or \vee before this may join two conditions: add brackets")
        signs.append(OPERATORS[cursor.take().text])
        sides.append(arithmetic.total(cursor))
    return chain(sides, signs) if signs else sides[0]


def _may_be_logic(side: Node, signs: set[str]) -> bool:
    r"""Is the middle of `t > 0 \wedge s > 0` a minimum?"""
    return isinstance(side, arithmetic.Lattice) and ("==" not in signs or side.has_number)


def domain(cursor: Cursor, measure: bool = False) -> Node:
    """An interval or a set of numbers. To a `measure` it is all one whether the ends belong."""
    opening = cursor.peek()
    if cursor.skip("(", "[", r"\{"):
        items = cursor.enclosed(clauses)
        if opening.text != r"\{":
            return Bracketed(opening.place, opening.text + cursor.expect(")", "]").text, (*items,))
        cursor.expect(r"\}")
        ranged = len(items) == 1 and isinstance(items[0], Bracketed)
        return items[0] if ranged else Bracketed(opening.place, "{}", tuple(items))
    cursor.expect(r"\mathbb", r"\mathbf")
    name, mark = cursor.take().text, ""
    while cursor.at("_") or (cursor.at("^") and not cursor.peek(1).text.isdigit()):
        cursor.take()
        mark += spelling(cursor.argument())
    mark = re.sub(r"^(0\+|\+0)$", ">=0", mark)
    if (name == "N" and mark in ("+", "*")) or (name == "R" and mark == "+" and measure):
        mark = ">0"
    least, brackets = _MARKS.get(mark, (None, "()"))
    if (mark and least is None) or name not in ("R", "Z", "N") or (name, mark) == ("N", ""):
        opening.place.refuse("authors differ on this set (is 0 in it?): write an inequality")
    if name == "R" and brackets:
        return Bracketed(
            opening.place, brackets, (_ZERO if mark else call("-", INFINITY), INFINITY)
        )
    if name == "R":
        opening.place.refuse("write this set as an interval")
    lower = call("-", INFINITY) if least is None else integer(least)
    return Bracketed(opening.place, "range", (lower, INFINITY))


def condition(cursor: Cursor) -> Node:
    """Clauses that all hold."""
    place = cursor.peek().place
    return conjunction(
        conditions([ungrouped(clause) for clause in clauses(cursor)], place) or [TRUE]
    )


def indicator(test: Node) -> Node:
    return Piecewise((_ONE, _ZERO), (test, TRUE))


def cases(cursor: Cursor) -> Node:
    closer = cursor.take().text.replace("begin", "end")
    values: list[Node] = []
    tests: list[Node] = []
    while not values or not cursor.skip(closer):
        cursor.skip("&")
        values.append(arithmetic.total(cursor))
        if not cursor.at("&", ",", ";", ":", OTHERWISE, *_KEYWORDS):
            cursor.refuse("each case needs a value, `&` and a condition")
        while cursor.skip("&", ",", ";", ":", *_KEYWORDS):
            pass
        if TRUE in tests:
            cursor.refuse("`otherwise` must be the last case")
        tests.append(TRUE if cursor.skip(OTHERWISE) else condition(cursor))
        cursor.skip(",", ";", ".")
        if not cursor.at(closer):
            cursor.expect(BREAK)
    return Piecewise(tuple(values), tuple(tests))


def matrix(cursor: Cursor) -> Node:
    opening = cursor.take()
    closer = opening.text.replace("begin", "end")
    rows: list[list[Node]] = []
    while not rows or not cursor.skip(closer):
        rows.append([arithmetic.total(cursor)])
        while cursor.skip("&"):
            rows[-1].append(arithmetic.total(cursor))
        if len(rows[-1]) != len(rows[0]):
            cursor.refuse("the rows of this matrix differ in length")
        if not cursor.at(closer):
            cursor.expect(BREAK)
    entries = explicit_matrix(rows)
    return Call("det", (entries,)) if "vmatrix" in closer else entries
