"""Sixty-digit arithmetic, and the few numerical methods that the checks share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import flint
import mpmath
from mpmath.calculus.quadrature import GaussLegendre

Real = Any  # a number of the context below
Matrix = Any

mp = mpmath.MPContext()  # our own, so that the user's precision is left alone
mp.dps = 60
FIFTY_DIGITS = 1e-50


class _Gauss(GaussLegendre):  # type: ignore[misc]
    """mpmath's rule with Arb's nodes, since finding them costs mpmath more than all the sums."""

    def calc_nodes(self, degree: int, prec: int, verbose: bool = False) -> list[tuple[Real, Real]]:
        count = 3 * 2 ** (degree - 1)
        with flint.ctx.workprec(2 * prec):
            pairs = [flint.arb.legendre_p_root(count, k, weight=True) for k in range(count)]
        return [(_exact(x), _exact(w)) for x, w in pairs]


def _exact(ball: Any) -> Real:
    return mp.ldexp(*map(int, ball.mid().man_exp()))


_RULE = _Gauss(mp)  # it keeps its nodes


def gauss(integrand: Callable[[Real], Real], panels: Sequence[Real]) -> Real:
    """Gauss-Legendre quadrature, of a degree that rises until the digits settle."""
    return mp.quad(integrand, panels, method=lambda _: _RULE)


def numbers(text: str) -> list[Real]:
    """Fractions and decimals, separated by spaces."""
    return [mp.convert(word) for word in text.split()]


def relative(found: Real, expected: Real) -> float:
    return float(abs(found / expected - 1))


def worst(pairs: Iterable[tuple[Real, Real]]) -> float:
    """The largest relative error among pairs of a value found and a value expected."""
    return max(relative(found, expected) for found, expected in pairs)


def distance(found: Matrix, expected: Matrix) -> float:
    """The largest error of an entry, relative to the diagonal entries of its row and column."""
    return max(
        float(abs(found[i, j] - expected[i, j]) / mp.sqrt(abs(expected[i, i] * expected[j, j])))
        for i in range(expected.rows)
        for j in range(expected.cols)
    )


def gram(kernel: Callable[[Any, Any], Real], points: Sequence[Any]) -> Matrix:
    return mp.matrix([[kernel(x, y) for y in points] for x in points])


def richardson(steps: Sequence[Real], values: Sequence[Real]) -> Real:
    """The value at step 0, if the error is a series in even powers of the step."""
    return mp.fsum(
        value * mp.fprod(other**2 / (other**2 - step**2) for other in steps if other != step)
        for step, value in zip(steps, values, strict=True)
    )


def spline_kernel(order: int, x: Real, y: Real) -> Real:
    """The integral over [0, 1] of two Green's functions of the derivative of that order."""
    product = mp.quad(lambda s: ((x - s) * (y - s)) ** (order - 1), [0, min(x, y, 1)])
    return product / mp.factorial(order - 1) ** 2
