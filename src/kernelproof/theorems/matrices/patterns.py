"""Symmetry and zeros of a matrix: guessed numerically, then proved."""

from dataclasses import replace
from math import inf

from ...language import tree
from ...language.builders import compare
from ...language.functions import is_rough
from ...language.tree import ZERO
from .entries import Matrix, shifted
from .working import Working

MAX_BANDWIDTH = 3


def is_symmetric(working: Working, matrix: Matrix) -> bool:
    for context in working.contexts(matrix):
        with working.attempt():
            i, j, inside = context.entry(matrix)
            mirrored = compare(matrix(i, j), "==", matrix(j, i))
            inside.given(compare(j, "<", i)).guess("the matrix is symmetric", mirrored)
            return True
    return False


def with_band(working: Working, matrix: Matrix) -> Matrix:
    """The same matrix, with what can be proved of how far its entries reach from the diagonal."""
    if min(matrix.below, matrix.above) < inf or not _may_have_zeros(matrix):
        return matrix
    below, above = (_reach(working, m) for m in (matrix, matrix.transposed()))
    return replace(matrix, below=below, above=above)


def _may_have_zeros(matrix: Matrix) -> bool:
    if isinstance(matrix.rows, tree.Number) or isinstance(matrix.columns, tree.Number):
        return False
    parts = list(tree.walk(matrix.body))
    return not any(isinstance(part, tree.Ranged) for part in parts) and any(
        is_rough(part) or getattr(part, "name", "") == "binomial" for part in parts
    )


def _reach(working: Working, matrix: Matrix) -> float:
    i, j, inside = working.contexts(matrix)[0].entry(matrix)
    for width in range(MAX_BANDWIDTH + 1):
        with working.attempt():
            beyond = inside.given(compare(i, ">", shifted(j, width)))
            beyond.guess("the entries beyond a band are zero", compare(matrix(i, j), "==", ZERO))
            return width
    return inf
