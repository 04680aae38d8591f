"""Symmetry and zeros of a matrix: guessed numerically, then proved."""

from __future__ import annotations

from dataclasses import replace
from math import inf

from ...language import tree
from .entries import ZERO, Matrix, compare, shifted
from .working import Argument

MAX_BANDWIDTH = 3
_SWITCHES = ("KroneckerDelta", "Heaviside", "positive_power", "Max", "binomial")


def is_symmetric(argument: Argument, matrix: Matrix) -> bool:
    for context in argument.contexts(matrix):
        with argument.attempt():
            i, j, inside = context.entry(matrix)
            mirrored = compare(matrix(i, j), "==", matrix(j, i))
            inside.given(compare(j, "<", i)).guess("the matrix is symmetric", mirrored)
            return True
    return False


def with_band(argument: Argument, matrix: Matrix) -> Matrix:
    """The same matrix, with what can be proved of how far its entries reach from the diagonal."""
    if min(matrix.below, matrix.above) < inf or not _may_have_zeros(matrix):
        return matrix
    below, above = (_reach(argument, m) for m in (matrix, matrix.transposed()))
    return replace(matrix, below=below, above=above)


def _may_have_zeros(matrix: Matrix) -> bool:
    if isinstance(matrix.rows, tree.Number) or isinstance(matrix.columns, tree.Number):
        return False
    parts = list(tree.walk(matrix.body))
    return not any(isinstance(part, tree.Ranged) for part in parts) and any(
        isinstance(part, tree.Piecewise) or (isinstance(part, tree.Call) and part.name in _SWITCHES)
        for part in parts
    )


def _reach(argument: Argument, matrix: Matrix) -> float:
    i, j, inside = argument.contexts(matrix)[0].entry(matrix)
    for width in range(MAX_BANDWIDTH + 1):
        with argument.attempt():
            beyond = inside.given(compare(i, ">", shifted(j, width)))
            beyond.guess("the entries beyond a band are zero", compare(matrix(i, j), "==", ZERO))
            return width
    return inf
