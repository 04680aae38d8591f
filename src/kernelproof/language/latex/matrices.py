r"""Matrices: tables, `[k(t_i, t_j)]_{i,j=1}^n`, `(y_1, \dots, y_n)` and `diag`."""

import re
from dataclasses import dataclass, replace

from ..matrices import COLUMN, ROW, by_position, diagonal_matrix, explicit_matrix, indexed_matrix
from ..syntax import Group, Placed, Subscript
from ..tree import ONE, Call, Node, Symbol, number
from . import arithmetic, calculus, symbols
from .cursor import Cursor
from .tokens import BREAK, spelling


@dataclass(frozen=True)
class Terms(Placed):
    r"""The list `y_1, \dots, y_n`."""

    stem: Node
    size: Node

    def at(self, index: str) -> Node:
        return Subscript(self.place, self.stem, (Symbol(index),))


def terms(listed: list[Node], last: Node) -> Terms | None:
    """The terms from the first, which are `listed`, to the `last`, if they are of one sequence."""
    if not isinstance(last, Subscript) or len(last.indices) != 1:
        return None
    for position, term in enumerate(listed, 1):
        wanted = last.base, (number(position),)
        if not isinstance(term, Subscript) or (term.base, term.indices) != wanted:
            return None
    return Terms(last.place, last.base, last.indices[0])


def row(listed: Terms) -> Node:
    return Group(indexed_matrix(listed.at(COLUMN), [(ROW, ONE, ONE), (COLUMN, ONE, listed.size)]))


def diagonal(cursor: Cursor) -> Node:
    place = cursor.take().place
    match items := cursor.bracketed(symbols.listed):
        case [Terms() as listed]:
            return Group(diagonal_matrix(listed.at(ROW), (ROW, ONE, listed.size)))
        case [_]:
            place.refuse(r"list the entries, as in diag(w_1, \dots, w_n)")
    return Group(diagonal_matrix(by_position(items, ROW), (ROW, ONE, number(len(items)))))


def at_indices(cursor: Cursor) -> bool:
    r"""The scripts `_{i,j=1}^n`, `_{1 \le i,j \le n}` or `_{i=1}^n` after a bracket."""
    below = spelling(symbols.scripts(replace(cursor)).below)
    return bool(re.fullmatch(r"([a-z],[a-z]|[ijk])=1.*|1<=[a-z](,[a-z])?<=.+", below))


def of_entries(entry: Node, cursor: Cursor) -> Node:
    scripts = symbols.scripts(cursor)
    spans = calculus.ranges(scripts, cursor)
    if len(spans) > 2 or scripts.primes:
        scripts.place.refuse("give the range of a matrix as _{i,j=1}^{n}")
    return Group(indexed_matrix(entry, spans[::-1]))


def table(cursor: Cursor) -> Node:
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
