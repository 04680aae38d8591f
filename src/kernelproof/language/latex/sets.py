r"""Sets of numbers: intervals, `\mathbb{Z}_{>0}`, and ranges such as `1, \dots, n`."""

import re

from ..syntax import Bracketed, Member, Word
from ..tree import INFINITY, Node, Number, Relation, call, number
from . import arithmetic, matrices, relations
from .cursor import Cursor
from .tokens import END, RELATIONS, spelling

# For each mark on a set of numbers: its least integer, and the brackets of its real interval.
_MARKS = {">0": (1, "()"), "++": (1, "()"), ">=0": (0, "[)"), "0": (0, ""), ">=1": (1, "")}


def at_tuple(cursor: Cursor) -> bool:
    ahead = spelling(cursor.tokens[cursor.position : cursor.position + 12])
    return bool(re.match(r"\([\w\\]+(,[\w\\]+)+\)\\in", ahead))


def coordinates(cursor: Cursor) -> list[Node]:
    r"""`(t, s) \in [0, 1]^2`, as one membership for each name."""
    cursor.take()
    names = relations.clauses(cursor)
    cursor.expect(")")
    place = cursor.expect(r"\in").place
    sets = domains(cursor)
    if len(sets) != len(names):
        place.refuse("give one set for each name")
    return [Member(place, *pair) for pair in zip(names, sets, strict=True)]


def fold_range(found: list[Node], cursor: Cursor) -> None:
    r"""`i = 1, 2, \dots, n` as membership of a range; `1, \dots, n` as the range itself."""
    place = cursor.take().place
    ahead = [cursor.peek(n).text for n in (1, 2)]
    ended = not cursor.at(",") or ahead[0] == END or ahead[1] in (*RELATIONS, r"\in")
    upper = INFINITY if ended or not cursor.take() else arithmetic.total(cursor)
    for count in (2, 1):
        if len(found) >= count and (sequence := matrices.terms(found[-count:], upper)):
            found[-count:] = [sequence]
            return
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


def members(cursor: Cursor) -> Node:
    r"""A set, perhaps with points taken out: `\mathbb{R} \setminus \{0\}`."""
    place, larger = cursor.peek().place, domain(cursor)
    if not cursor.at(r"\setminus", r"\cup"):
        return larger
    added, points = cursor.take().text == r"\cup", domain(cursor)
    match larger, points:
        case Word(name="N"), Bracketed(brackets="{}", items=[Number(value)]) if value == 0:
            return Bracketed(place, "range", (number(0 if added else 1), INFINITY))
        case _, Bracketed(brackets="{}") if not added:
            return Bracketed(place, "without", (larger, points))
    place.refuse("write this set by inequalities")


def domains(cursor: Cursor, measure: bool = False) -> list[Node]:
    r"""The factors of `\mathbb{R}^2` or `[0, 1] \times [0, T]`."""
    found: list[Node] = []
    while not found or cursor.skip(r"\cdot"):
        one = domain(cursor, measure)
        found += [one] * (int(cursor.expect("2", "3").text) if cursor.skip("^") else 1)
    return found


def domain(cursor: Cursor, measure: bool = False) -> Node:
    """An interval or a set of numbers. To a `measure` it is all one whether the ends belong."""
    opening = cursor.peek()
    if cursor.skip("(", "[", r"\{"):
        items = cursor.enclosed(relations.clauses)
        if opening.text != r"\{":
            return Bracketed(opening.place, opening.text + cursor.expect(")", "]").text, (*items,))
        cursor.expect(r"\}")
        ranged = len(items) == 1 and isinstance(items[0], Bracketed)
        return items[0] if ranged else Bracketed(opening.place, "{}", tuple(items))
    cursor.expect(r"\mathbb", r"\mathbf")
    name, mark, raised = cursor.take().text, "", False
    while cursor.at("_") or (cursor.at("^") and not cursor.peek(1).text.isdigit()):
        raised = cursor.take().text == "^"
        mark += spelling(cursor.argument())
    mark = re.sub(r"^(0\+|\+0)$", ">=0", mark)
    if name + mark in ("N+", "N*") or (name + mark, True) in (("R+", measure), ("Z+", raised)):
        mark = ">0"
    if name + mark in ("N", "Z+"):
        return Word(opening.place, "N")
    least, brackets = _MARKS.get(mark, (None, "()"))
    if (mark and least is None) or name not in ("R", "Z", "N"):
        opening.place.refuse("authors differ on this set (is 0 in it?): write an inequality")
    if name == "R" and brackets:
        return Bracketed(
            opening.place, brackets, (number(0) if mark else call("-", INFINITY), INFINITY)
        )
    if name == "R":
        opening.place.refuse("write this set as an interval")
    lower = call("-", INFINITY) if least is None else number(least)
    return Bracketed(opening.place, "range", (lower, INFINITY))
