"""Where no formula for an inverse or a determinant is found, verify the one that is stated."""

from __future__ import annotations

from collections.abc import Iterator

from ...language import tree
from ...language.tree import Call, Node, Symbol
from .entries import (
    COLUMN,
    ONE,
    ROW,
    ZERO,
    Matrix,
    added,
    both,
    cases,
    compare,
    multiplied,
    negative,
    of_diagonals,
    shifted,
    times,
    within,
)
from .lowering import scalar, square
from .patterns import with_band
from .tridiagonal import RECURRENCE, coupling, require_tridiagonal
from .working import Argument, Unproved

MULTIPLICATION = "Inverse by multiplication"


def require_inverse(argument: Argument, matrix: Matrix, candidate: Matrix) -> None:
    """For square matrices of one size, whose entries are known to exist."""
    product = times(with_band(argument, matrix), with_band(argument, candidate))
    i, j, inside = argument.entry(matrix)
    identity = of_diagonals(matrix.rows, {0: ONE})
    inside.guess("the product is the identity", compare(product(i, j), "==", identity(i, j)))
    argument.cite(MULTIPLICATION, "A right inverse of a square matrix is its inverse.")


def require_value(argument: Argument, subject: Node, stated: Node) -> None:
    match subject:
        case Call("det", (inner,)):
            return _by_minors(argument, square(argument, inner), scalar(argument, stated))
        case Call("entry", (Call("inv", (inner,)), Symbol() as i, Symbol() as j)) if i != j:
            return _by_product(argument, square(argument, inner), i, j, scalar(argument, stated))
    raise Unproved("the statement gives no formula to verify")


def _by_minors(argument: Argument, matrix: Matrix, stated: Node) -> None:
    """The formula, with k for the size, is taken for the leading minor of order k."""
    size = matrix.rows
    if not isinstance(size, Symbol):
        raise Unproved("the size is not a plain name")
    require_tridiagonal(argument, matrix)

    def minor(order: Node) -> Node:
        formula = tree.substitute(stated, {size.name: order})
        return cases((ONE, compare(order, "==", ZERO)), otherwise=formula)

    k, inside = argument.index("k", size)
    before = shifted(k, -1)
    lost = multiplied(coupling(matrix, k, before), minor(shifted(k, -2)))
    lost = cases((ZERO, compare(k, "==", ONE)), otherwise=lost)
    step = added([multiplied(matrix(k, k), minor(before)), negative(lost)])
    argument.require("the matrix is not empty", compare(size, ">=", ONE))
    inside.guess("the leading minors obey their recurrence", compare(minor(k), "==", step))
    argument.cite(
        RECURRENCE,
        f"By induction, the leading minor of order {k.name} is:",
        tree.substitute(stated, {size.name: k}),
    )


def _by_product(argument: Argument, matrix: Matrix, i: Symbol, j: Symbol, stated: Node) -> None:
    size = matrix.rows
    argument.require("the entry lies inside its matrix", both(*within(i, size), *within(j, size)))
    for candidate in _extensions(
        Matrix(tree.substitute(stated, {i.name: ROW, j.name: COLUMN}), size, size)
    ):
        with argument.attempt():
            row, column, inside = argument.entry(candidate)
            inside.exists("every entry exists", candidate(row, column))
            argument.guess(
                "the stated entry is one of them", compare(candidate(i, j), "==", stated)
            )
            return require_inverse(argument, matrix, candidate)
    raise Unproved("the stated entries were not shown to be those of the inverse")


def _extensions(stated: Matrix) -> Iterator[Matrix]:
    """A formula may be stated for all entries, or for one triangle of them."""
    yield stated
    for elsewhere in (stated.transposed().body, ZERO):
        for operator in ("<=", ">="):
            body = cases((stated.body, compare(ROW, operator, COLUMN)), otherwise=elsewhere)
            yield Matrix(body, stated.rows, stated.columns)
