"""A diagonal matrix D plus a matrix G of rank one, such as a constant kernel with noise."""

from dataclasses import dataclass

from ...language import tree
from ...language.builders import added, compare, multiplied, negative
from ...language.tree import ONE, ZERO, Node, call
from .entries import COLUMN, ROW, Matrix, at_row, of_diagonals, over_rows, shifted
from .factorisation import tidied
from .working import Working

LEMMA = "The matrix determinant lemma"
_STRUCTURE = "The matrix is diagonal but for a term of rank one."


@dataclass(frozen=True)
class RankOneUpdate:
    working: Working
    diagonal: Node  # of D, in ROW
    update: Matrix

    def gain(self) -> Node:
        """1 + trace(inv(D) G), the ratio of the determinant to that of D."""
        size = self.update.rows
        self.working.require_each("the diagonal part is invertible", self.diagonal, "!=", size)
        return added(ONE, over_rows("Sum", call("/", self.update(ROW, ROW), self.diagonal), size))

    def determinant(self) -> Node:
        size = self.update.rows
        self.working.cite(LEMMA, _STRUCTURE)
        if ROW.name in tree.free_names(self.diagonal):
            return multiplied(over_rows("Product", self.diagonal, size), self.gain())
        self.working.require("the matrix is not empty", compare(size, ">=", ONE))
        last = added(self.diagonal, over_rows("Sum", self.update(ROW, ROW), size))
        return multiplied(call("^", self.diagonal, shifted(size, -1)), last)

    def inverse(self) -> Matrix:
        size, gain = self.update.rows, self.gain()
        self.working.require(
            "the term of rank one leaves the matrix invertible", compare(gain, "!=", ZERO)
        )
        self.working.cite("The Sherman-Morrison formula", _STRUCTURE)
        divisor = multiplied(self.diagonal, at_row(self.diagonal, COLUMN), gain)
        plain = of_diagonals(size, {0: call("/", ONE, self.diagonal)})
        return Matrix(added(plain.body, negative(call("/", self.update.body, divisor))), size, size)

    def require_positive_definite(self) -> None:
        """If the whole is symmetric, so is G; and G moves only one eigenvalue of inv(D) (D + G)."""
        size = self.update.rows
        self.working.require_each("the diagonal part is positive", self.diagonal, ">", size)
        self.working.require("the determinant is positive", compare(self.gain(), ">", ZERO))
        self.working.cite(LEMMA, "A term of rank one can change the sign of only one eigenvalue.")


def as_update(working: Working, matrix: Matrix) -> RankOneUpdate:
    i, j, inside = working.entry(matrix)
    formula = tidied(inside.given(compare(i, "<", j)), matrix(i, j))
    update = Matrix.of(formula, i, j, matrix.rows)
    apart = inside.given(compare(i, "!=", j))
    apart.guess(
        "one formula gives the entries off the diagonal", compare(matrix(i, j), "==", formula)
    )
    k, m, twice = inside.entry(matrix)
    crossed = compare(
        multiplied(formula, update(k, m)), "==", multiplied(update(i, m), update(k, j))
    )
    twice.guess("that formula has rank one at most", crossed)
    i, inside = working.index("i", matrix.rows)
    diagonal = tidied(inside, rest := added(matrix(i, i), negative(update(i, i))))
    inside.require("this is the diagonal part", compare(rest, "==", diagonal))
    return RankOneUpdate(working, tree.substitute(diagonal, {i.name: ROW}), update)
