"""Find a banded B that makes B K triangular, by regressing each row of K on its neighbours.

The search only proposes B and the pivots. What they are used for rests on two obligations.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ...language import tree
from ...language.builders import added, cases, compare, multiplied, negative
from ...language.tree import ONE, ZERO, Node, call
from ...symbolic import short_form
from .entries import ROW, Matrix, expansion, of_diagonals, shifted
from .working import Unproved, Working

MAX_ORDER = 3
ELIMINATION = "Triangular elimination"


@dataclass(frozen=True)
class Elimination:
    """`whitening` is unit triangular and banded. Times K it is triangular the other way round,
    with `pivot`, a formula in ROW, on its diagonal."""

    whitening: Matrix
    pivot: Node
    direction: int  # 1 if each row is regressed on earlier ones, -1 if on later ones


def factorised(
    working: Working, *spellings: Matrix, directions: tuple[int, ...] = (1, -1)
) -> Elimination:
    """The factorisation of least order, of whichever of the matrices has one."""
    for context in working.contexts(spellings[0]):
        for order in range(MAX_ORDER + 1):
            for matrix, direction in ((m, d) for d in directions for m in spellings):
                with working.attempt():
                    return _Regression(matrix, order, direction).proved(context)
    raise Unproved(
        f"the matrix is not triangular, and no inverse of bandwidth up to {MAX_ORDER} was found"
    )


@dataclass(frozen=True)
class _Regression:
    matrix: Matrix
    order: int
    direction: int

    def neighbours(self, i: Node, count: int) -> list[Node]:
        return [shifted(i, -self.direction * k) for k in range(1, count + 1)]

    def start(self, k: int) -> Node:
        """The row that has k rows before it."""
        return shifted(ONE if self.direction > 0 else self.matrix.rows, self.direction * k)

    def precedes(self, j: Node, i: Node) -> Node:
        return compare(j, "<" if self.direction > 0 else ">", i)

    def weights(self, i: Node, count: int) -> list[Node]:
        """By Cramer's rule, the multiples of its neighbours that clear their columns in row i."""
        near = self.neighbours(i, count)
        block, row = self.matrix.block(near), [self.matrix(i, j) for j in near]
        return [
            negative(call("/", expansion([*block[:k], row, *block[k + 1 :]]), expansion(block)))
            for k in range(count)
        ]

    def residual(self, i: Node, j: Node, weights: list[Node]) -> Node:
        pairs = zip(weights, self.neighbours(i, len(weights)), strict=True)
        return added(self.matrix(i, j), *(multiplied(w, self.matrix(k, j)) for w, k in pairs))

    def rows(self, working: Working) -> Iterator[tuple[Node, int, Working]]:
        """The general row, then each row that has too few neighbours, with their number."""
        i, inside = working.index("i", self.matrix.rows)
        general = [self.precedes(self.start(self.order - 1), i)] if self.order else []
        yield i, self.order, inside.given(*general)
        for k in range(self.order):
            yield self.start(k), k, working.given(compare(tree.number(k), "<", self.matrix.rows))

    def seems_to_work(self, working: Working) -> bool:
        """Whether a row, in a column beyond its neighbours, seems to be a combination of theirs."""
        i, j, inside = working.entry(self.matrix)
        near = self.neighbours(i, self.order)
        minor = expansion([[self.matrix(a, b) for b in (j, *near)] for a in (i, *near)])
        beyond = self.precedes(j, near[-1] if near else i)
        return inside.given(beyond).is_plausible(compare(minor, "==", ZERO))

    def cleared(self, working: Working, i: Node, count: int) -> tuple[list[Node], Node]:
        """The weights that clear row i on one side of the diagonal, and the pivot that is left."""
        weights = [tidied(working, weight) for weight in self.weights(i, count)]
        if count or not self.order:
            j, inside = working.index("j", self.matrix.columns)
            zero = compare(self.residual(i, j, weights), "==", ZERO)
            inside.given(self.precedes(j, i)).require(
                "each row is cleared up to the diagonal", zero
            )
        pivot = tidied(working, diagonal := self.residual(i, i, weights))
        working.require("these are the pivots", compare(diagonal, "==", pivot))
        return weights + [ZERO] * (self.order - count), pivot

    def proved(self, working: Working) -> Elimination:
        if not self.seems_to_work(working):
            raise Unproved("the regression leaves a residual")
        weights, pivots = [], []
        for i, count, inside in self.rows(working):
            found, pivot = self.cleared(inside, i, count)
            as_row = {i.name: ROW} if count == self.order and isinstance(i, tree.Symbol) else {}
            weights.append([tree.substitute(weight, as_row) for weight in found])
            pivots.append(tree.substitute(pivot, as_row))
        diagonals = {
            -self.direction * k: self.by_row(list(column))
            for k, column in enumerate(zip(*weights, strict=True), 1)
        }
        whitening = of_diagonals(self.matrix.rows, {0: ONE, **diagonals})
        return Elimination(whitening, self.by_row(pivots), self.direction)

    def by_row(self, values: list[Node]) -> Node:
        general, *first = values
        return cases(
            *((x, compare(ROW, "==", self.start(k))) for k, x in enumerate(first)),
            otherwise=general,
        )


def tidied(working: Working, formula: Node) -> Node:
    """A short formula that seems to equal this one wherever it exists. It is only a proposal."""
    return short_form(working.statement(formula))
