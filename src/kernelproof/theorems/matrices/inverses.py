"""The determinant, the inverse and the definiteness of a square matrix given by its entries."""

from dataclasses import replace

from ...language import tree
from ...language.builders import compare, is_real, multiplied
from ...language.tree import ONE, ZERO, Node, Number, call, number
from . import entries
from .entries import ROW, Matrix, at_row, expansion, over_rows
from .factorisation import ELIMINATION, Elimination, factorised
from .patterns import is_symmetric, with_band
from .rank_one import as_update
from .tridiagonal import tridiagonal_pivot
from .working import Unproved, Working

MAX_EXPANDED = 4
MAX_EXPANDED_AT_NEED = 6
LAPLACE = "Laplace's expansion"
_UNSTRUCTURED = (
    "the matrix was not shown to be triangular, to have a banded inverse, or to fit another rule"
)


def _table(matrix: Matrix, limit: int = MAX_EXPANDED) -> list[list[Node]] | None:
    """The entries, if there are few enough to expand."""
    if not isinstance(matrix.rows, Number) or not 1 <= matrix.rows.value <= limit:
        return None
    return matrix.block([number(k + 1) for k in range(int(matrix.rows.value))])


def _cite(working: Working, found: Elimination, consequence: str) -> None:
    i, _ = working.fresh("i")
    order = int(found.whitening.below + found.whitening.above)
    side = "above" if found.direction > 0 else "below"
    rows = "the row" if order == 1 else f"the {order} rows"
    how = f"Adding to each row multiples of {rows} {side} it makes the matrix"
    words = f"{how if order else 'The matrix is'} triangular; {consequence}. Pivot {i.name} is:"
    working.cite(ELIMINATION, words, at_row(found.pivot, i))


def _expanded(working: Working, table: list[list[Node]]) -> Node:
    working.cite(LAPLACE, "Expand the determinant along its rows.")
    return expansion(table)


def determinant(working: Working, matrix: Matrix) -> Node:
    if table := _table(matrix):
        return _expanded(working, table)
    with working.attempt():
        found = factorised(working, matrix, matrix.transposed())
        _cite(working, found, "its determinant is the product of the pivots")
        return over_rows("Product", found.pivot, matrix.rows)
    with working.attempt():
        return over_rows("Product", tridiagonal_pivot(working, matrix), matrix.rows)
    with working.attempt():
        return as_update(working, matrix).determinant()
    if table := _table(matrix, MAX_EXPANDED_AT_NEED):
        return _expanded(working, table)
    raise Unproved(f"no formula for the determinant was found: {_UNSTRUCTURED}")


def inverse(working: Working, matrix: Matrix) -> list[Matrix]:
    """The inverse as a product. If B K is upper triangular and K C' lower, then B K C' = D."""
    if table := _table(matrix):
        working.require("the determinant is not zero", compare(expansion(table), "!=", ZERO))
        working.cite(LAPLACE, "The inverse is the transposed cofactors over the determinant.")
        places = range(len(table))
        adjugate = [[entries.cofactor(table, j, i) for j in places] for i in places]
        return [entries.of_table(adjugate).scaled(call("/", ONE, expansion(table)))]
    try:
        rows = columns = factorised(working, matrix)
        if not is_symmetric(working, matrix):
            columns = factorised(working, matrix.transposed(), directions=(rows.direction,))
    except Unproved:
        return [_inverse_of_update(working, matrix)]
    _require_pivots(working, rows.pivot, "!=", matrix.rows)
    _cite(working, rows, "with the same on its columns, B K C' = D, so its inverse is C' inv(D) B")
    reciprocal = entries.of_diagonals(matrix.rows, {0: call("/", ONE, rows.pivot)})
    return [columns.whitening.transposed(), reciprocal, rows.whitening]


def _inverse_of_update(working: Working, matrix: Matrix) -> Matrix:
    """Only once the structure is shown does a refuted obligation mean a singular matrix."""
    try:
        update = as_update(working, matrix)
        update.gain()
    except Unproved:
        raise Unproved(f"no formula for the inverse was found: {_UNSTRUCTURED}") from None
    return update.inverse()


def require_invertible(working: Working, matrix: Matrix) -> None:
    match determinant(working, matrix):
        case tree.Ranged(body, variable, "Product", lower, size) if lower == ONE:
            _require_pivots(working, tree.substitute(body, {variable: ROW}), "!=", size)
        case value:
            working.require("the determinant is not zero", compare(value, "!=", ZERO))


def require_positive_definite(working: Working, matrix: Matrix) -> None:
    if not is_real(matrix.body):
        raise Unproved("definiteness is only decided for real matrices")
    if not is_symmetric(working, matrix):
        raise Unproved("the matrix was not shown to be symmetric")
    if table := _table(matrix):
        for size in range(1, len(table) + 1):
            minor = expansion([row[:size] for row in table[:size]])
            working.require("a leading minor is positive", compare(minor, ">", ZERO))
        return working.cite("Sylvester's criterion", "The leading minors are positive.")
    try:
        found = factorised(working, matrix)
    except Unproved:
        return _definite_otherwise(working, matrix)
    _require_pivots(working, found.pivot, ">", matrix.rows)
    _cite(working, found, "by symmetry B K B' is the diagonal of the pivots, which are positive")


def _definite_otherwise(working: Working, matrix: Matrix) -> None:
    with working.attempt():
        return _require_pivots(working, tridiagonal_pivot(working, matrix), ">", matrix.rows)
    with working.attempt():
        return as_update(working, matrix).require_positive_definite()
    with working.attempt():
        sizes = replace(with_band(working, matrix), body=call("Abs", matrix.body))
        i, inside = working.index("i", matrix.rows)
        total = entries.times(sizes, Matrix(ONE, matrix.rows, ONE))(i, ONE)
        dominant = compare(multiplied(number(2), matrix(i, i)), ">", total)
        inside.guess("each diagonal entry outweighs the rest of its row", dominant)
        return working.cite("Gershgorin's theorem", "The matrix is diagonally dominant.")
    raise Unproved(f"the signs of the pivots were not found: {_UNSTRUCTURED}")


def _require_pivots(working: Working, pivot: Node, operator: str, size: Node) -> None:
    words = "every pivot is positive" if operator == ">" else "no pivot is zero"
    working.require_each(words, pivot, operator, size)
