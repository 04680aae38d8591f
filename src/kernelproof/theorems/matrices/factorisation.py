"""Find a banded B that makes B K triangular, by regressing each row of K on its neighbours.

The search only proposes B and the pivots. What they are used for rests on two obligations.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial

from sympy import Expr

from ...language import tree
from ...language.tree import Node, Statement, call
from ...symbolic.algebra.normal import vanishes
from ...symbolic.cover import admitted
from ...symbolic.evaluation import names_of, value
from ...symbolic.readable import neatest
from ...symbolic.signs.region import Region, by_cases
from ...symbolic.work.outcomes import Exhausted, Split, Stuck, Undefined, budget, spend
from .entries import (
    ONE,
    ROW,
    ZERO,
    Matrix,
    added,
    cases,
    compare,
    expansion,
    multiplied,
    negative,
    of_diagonals,
    shifted,
)
from .working import REMEMBERED, Argument, Unproved

MAX_ORDER = 3
TIDYING_STEPS = 4000
ELIMINATION = "Triangular elimination"


@dataclass(frozen=True)
class Factorisation:
    """`whitening` is unit triangular and banded. Times K it is triangular the other way round,
    with `pivot`, a formula in ROW, on its diagonal."""

    whitening: Matrix
    pivot: Node
    direction: int  # 1 if each row is regressed on earlier ones, -1 if on later ones


def factorised(
    argument: Argument, *spellings: Matrix, directions: tuple[int, ...] = (1, -1)
) -> Factorisation:
    """The factorisation of least order, of whichever of the matrices has one."""
    for context in argument.contexts(spellings[0]):
        for order in range(MAX_ORDER + 1):
            for matrix, direction in ((m, d) for d in directions for m in spellings):
                with argument.attempt():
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
        return added([self.matrix(i, j), *(multiplied(w, self.matrix(k, j)) for w, k in pairs)])

    def rows(self, argument: Argument) -> Iterator[tuple[Node, int, Argument]]:
        """The general row, then each row that has too few neighbours, with their number."""
        i, inside = argument.index("i", self.matrix.rows)
        general = [self.precedes(self.start(self.order - 1), i)] if self.order else []
        yield i, self.order, inside.given(*general)
        for k in range(self.order):
            yield self.start(k), k, argument.given(compare(tree.number(k), "<", self.matrix.rows))

    def seems_to_work(self, argument: Argument) -> bool:
        """Whether a row, in a column beyond its neighbours, seems to be a combination of theirs."""
        i, j, inside = argument.entry(self.matrix)
        near = self.neighbours(i, self.order)
        minor = expansion([[self.matrix(a, b) for b in (j, *near)] for a in (i, *near)])
        beyond = self.precedes(j, near[-1] if near else i)
        return inside.given(beyond).is_plausible(compare(minor, "==", ZERO))

    def cleared(self, argument: Argument, i: Node, count: int) -> tuple[list[Node], Node]:
        """The weights that clear row i on one side of the diagonal, and the pivot that is left."""
        weights = [tidied(argument, weight) for weight in self.weights(i, count)]
        if count or not self.order:
            j, inside = argument.index("j", self.matrix.columns)
            zero = compare(self.residual(i, j, weights), "==", ZERO)
            inside.given(self.precedes(j, i)).require(
                "each row is cleared up to the diagonal", zero
            )
        pivot = tidied(argument, diagonal := self.residual(i, i, weights))
        argument.require("these are the pivots", compare(diagonal, "==", pivot))
        return weights + [ZERO] * (self.order - count), pivot

    def proved(self, argument: Argument) -> Factorisation:
        if not self.seems_to_work(argument):
            raise Unproved("the regression leaves a residual")
        weights, pivots = [], []
        for i, count, inside in self.rows(argument):
            found, pivot = self.cleared(inside, i, count)
            as_row = {i.name: ROW} if count == self.order and isinstance(i, tree.Symbol) else {}
            weights.append([tree.substitute(weight, as_row) for weight in found])
            pivots.append(tree.substitute(pivot, as_row))
        diagonals = {
            -self.direction * k: self.by_row(list(column))
            for k, column in enumerate(zip(*weights, strict=True), 1)
        }
        whitening = of_diagonals(self.matrix.rows, {0: ONE, **diagonals})
        return Factorisation(whitening, self.by_row(pivots), self.direction)

    def by_row(self, values: list[Node]) -> Node:
        general, *first = values
        return cases(
            *((x, compare(ROW, "==", self.start(k))) for k, x in enumerate(first)),
            otherwise=general,
        )


def tidied(argument: Argument, formula: Node) -> Node:
    """A short formula that seems to equal this one wherever it exists. It is only a proposal."""
    return _tidied(argument.statement(formula))


@lru_cache(REMEMBERED)
def _tidied(statement: Statement) -> Node:
    names = names_of(statement)

    def evaluated(formula: Node, region: Region) -> Expr | None:
        with suppress(Undefined):
            return region.resolved(value(formula, region, names))
        return None

    def agrees(short: Node, region: Region) -> bool:
        long = evaluated(statement.claim, region)
        return long is None or vanishes(region.resolved(value(short, region, names)) - long)

    with suppress(Exhausted, Stuck, Split, Undefined), budget(TIDYING_STEPS):
        regions = admitted(statement, names)
        found = (
            pair
            for region in regions
            for pair in by_cases(region, partial(evaluated, statement.claim))
        )
        values = sorted(
            (pair for pair in found if pair[1] is not None), key=lambda pair: len(pair[0].values)
        )
        for short in (neatest(expr) for _, expr in values[:2]):
            if all(
                same for region, _ in values for _, same in by_cases(region, partial(agrees, short))
            ):
                return short
    spend(0)
    return statement.claim
