"""The determinant, the inverse and the definiteness of a square matrix given by its entries."""

from __future__ import annotations

from ...language import tree
from ...language.tree import Node, Number, call, number
from .entries import (
    ONE,
    ZERO,
    Matrix,
    cofactor,
    compare,
    expansion,
    of_diagonals,
    of_table,
)
from .factorisation import ELIMINATION, Factorisation, factorised
from .obligations import Argument, Unproved
from .patterns import is_symmetric

MAX_EXPANDED = 4
LAPLACE = "Laplace's expansion"


def _table(argument: Argument, matrix: Matrix) -> list[list[Node]] | None:
    """The entries, if there are few enough to expand."""
    if not isinstance(matrix.rows, Number) or not 1 <= matrix.rows.value <= MAX_EXPANDED:
        return None
    return matrix.block([number(k + 1) for k in range(int(matrix.rows.value))])


def _cite(argument: Argument, found: Factorisation, size: Node, consequence: str) -> None:
    i, _ = argument.fresh("i")
    order = int(found.whitening.below + found.whitening.above)
    side = "above" if found.direction > 0 else "below"
    rows = "the row" if order == 1 else f"the {order} rows"
    how = (
        f"Adding to each row multiples of {rows} {side} it makes the matrix"
        if order
        else "The matrix is"
    )
    argument.cite(
        ELIMINATION, f"{how} triangular; {consequence}. Pivot {i.name} is:", found.pivot_at(i)
    )


def determinant(argument: Argument, matrix: Matrix) -> Node:
    if table := _table(argument, matrix):
        argument.cite(LAPLACE, "Expand the determinant along its rows.")
        return expansion(table)
    found = factorised(argument, matrix, matrix.transposed())
    _cite(argument, found, matrix.rows, "its determinant is the product of the pivots")
    k, _ = argument.fresh("k")
    return tree.Ranged(found.pivot_at(k), k.name, "Product", ONE, matrix.rows)


def inverse(argument: Argument, matrix: Matrix) -> list[Matrix]:
    """The inverse as a product. If B K is upper triangular and K C' lower, then B K C' = D."""
    if table := _table(argument, matrix):
        argument.require("the determinant is not zero", compare(expansion(table), "!=", ZERO))
        argument.cite(
            LAPLACE, "The inverse is the transposed matrix of cofactors over the determinant."
        )
        places = range(len(table))
        adjugate = of_table([[cofactor(table, j, i) for j in places] for i in places])
        return [adjugate.scaled(call("/", ONE, expansion(table)))]
    rows = columns = factorised(argument, matrix)
    if not is_symmetric(argument, matrix):
        columns = factorised(argument, matrix.transposed(), directions=(rows.direction,))
    _require_pivots(argument, matrix, rows, "!=", "no pivot is zero")
    _cite(
        argument,
        rows,
        matrix.rows,
        "with the same on its columns, B K C' is the diagonal D of the pivots, so the inverse is C' inv(D) B",
    )
    reciprocal = of_diagonals(matrix.rows, {0: call("/", ONE, rows.pivot)})
    return [columns.whitening.transposed(), reciprocal, rows.whitening]


def require_invertible(argument: Argument, matrix: Matrix) -> None:
    found = factorised(argument, matrix, matrix.transposed())
    _require_pivots(argument, matrix, found, "!=", "no pivot is zero")
    _cite(argument, found, matrix.rows, "no pivot is zero, so it is invertible")


def require_positive_definite(argument: Argument, matrix: Matrix) -> None:
    if tree.Constant("imaginary") in tree.walk(matrix.body):
        raise Unproved("definiteness is only decided for real matrices")
    if not is_symmetric(argument, matrix):
        raise Unproved("the matrix was not shown to be symmetric")
    if table := _table(argument, matrix):
        for size in range(1, len(table) + 1):
            minor = expansion([row[:size] for row in table[:size]])
            argument.require("a leading minor is positive", compare(minor, ">", ZERO))
        argument.cite(
            "Sylvester's criterion", "The matrix is symmetric, with positive leading minors."
        )
        return
    found = factorised(argument, matrix)
    _require_pivots(argument, matrix, found, ">", "every pivot is positive")
    _cite(
        argument,
        found,
        matrix.rows,
        "by symmetry B K B' is the diagonal of the pivots, which are positive",
    )


def _require_pivots(
    argument: Argument, matrix: Matrix, found: Factorisation, operator: str, words: str
) -> None:
    i, inside = argument.index("i", matrix.rows)
    inside.require(words, compare(found.pivot_at(i), operator, ZERO))
