"""Where no formula for an inverse or a determinant is found, verify the one that is stated."""

from collections.abc import Iterator

from ...language import tree
from ...language.builders import added, both, cases, compare, multiplied, negative
from ...language.tree import ONE, ZERO, Call, Node, Symbol
from .entries import COLUMN, ROW, Matrix, of_diagonals, shifted, times, within
from .lowering import scalar, square
from .patterns import with_band
from .tridiagonal import RECURRENCE, coupling, require_tridiagonal
from .working import Unproved, Working

MULTIPLICATION = "Inverse by multiplication"


def require_inverse(working: Working, matrix: Matrix, candidate: Matrix) -> None:
    """For square matrices of one size, whose entries are known to exist."""
    product = times(with_band(working, matrix), with_band(working, candidate))
    i, j, inside = working.entry(matrix)
    identity = of_diagonals(matrix.rows, {0: ONE})
    inside.guess("the product is the identity", compare(product(i, j), "==", identity(i, j)))
    working.cite(MULTIPLICATION, "A right inverse of a square matrix is its inverse.")


def require_value(working: Working, subject: Node, stated: Node) -> None:
    match subject:
        case Call("det", (inner,)):
            return _by_minors(working, square(working, inner), scalar(working, stated))
        case Call("entry", (Call("inv", (inner,)), Symbol() as i, Symbol() as j)) if i != j:
            return _by_product(working, square(working, inner), i, j, scalar(working, stated))
    raise Unproved("the statement gives no formula to verify")


def _by_minors(working: Working, matrix: Matrix, stated: Node) -> None:
    """The formula, with k for the size, is taken for the leading minor of order k."""
    size = matrix.rows
    if not isinstance(size, Symbol):
        raise Unproved("the size is not a plain name")
    require_tridiagonal(working, matrix)

    def minor(order: Node) -> Node:
        formula = tree.substitute(stated, {size.name: order})
        return cases((ONE, compare(order, "==", ZERO)), otherwise=formula)

    k, inside = working.index("k", size)
    before = shifted(k, -1)
    lost = multiplied(coupling(matrix, k, before), minor(shifted(k, -2)))
    lost = cases((ZERO, compare(k, "==", ONE)), otherwise=lost)
    step = added(multiplied(matrix(k, k), minor(before)), negative(lost))
    working.require("the matrix is not empty", compare(size, ">=", ONE))
    inside.guess("the leading minors obey their recurrence", compare(minor(k), "==", step))
    words = f"By induction, the leading minor of order {k.name} is:"
    working.cite(RECURRENCE, words, tree.substitute(stated, {size.name: k}))


def _by_product(working: Working, matrix: Matrix, i: Symbol, j: Symbol, stated: Node) -> None:
    size = matrix.rows
    working.require("the entry lies inside its matrix", both(*within(i, size), *within(j, size)))
    for candidate in _extensions(Matrix.of(stated, i, j, size)):
        with working.attempt():
            row, column, inside = working.entry(candidate)
            inside.exists("every entry exists", candidate(row, column))
            working.guess("the stated entry is one of them", compare(candidate(i, j), "==", stated))
            return require_inverse(working, matrix, candidate)
    raise Unproved("the stated entries were not shown to be those of the inverse")


def _extensions(stated: Matrix) -> Iterator[Matrix]:
    """A formula may be stated for all entries, or for one triangle of them."""
    yield stated
    for elsewhere in (stated.transposed().body, ZERO):
        for operator in ("<=", ">="):
            body = cases((stated.body, compare(ROW, operator, COLUMN)), otherwise=elsewhere)
            yield Matrix(body, stated.rows, stated.columns)
