"""First-order recurrences and positive definite tridiagonal systems, on LAPACK."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from .arrays import Array

_SHORT = 1500  # below this, a halving costs more in calls than it saves


def forwards(multiplier: Array, source: Array) -> Array:
    """x[i] = multiplier[i - 1]*x[i - 1] + source[i], for a vector or for each column."""
    band = np.zeros((2, len(source)), order="F")
    band[1, :-1] = -multiplier
    solution: Array = lapack.dtbtrs(band, source, uplo="L", diag="U")[0]
    return solution


def backwards(multiplier: Array, source: Array) -> Array:
    """x[i] = multiplier[i]*x[i + 1] + source[i]."""
    return forwards(multiplier[::-1], source[::-1])[::-1]


class Factor(NamedTuple):
    """L D L', where L is unit lower bidiagonal."""

    pivots: Array
    below: Array

    def solve(self, right: Array) -> Array:
        solution: Array = lapack.dpttrs(self.pivots, self.below, right)[0]
        return solution


def factorise(diagonal: Array, beside: Array) -> Factor:
    """A pivot that is not positive shows that the matrix is not positive definite."""
    pivots, below, _ = lapack.dpttrf(diagonal, beside if len(beside) else np.zeros(1))
    return Factor(pivots, below)


def eliminate(diagonal: Array, beside: Array, z: Array) -> tuple[float, float, float]:
    """log det T + z' T^-1 z, then the last pivot and the last entry of T^-1 z. Overwrites input.

    LAPACK waits for each division before the next. The odd rows do not touch one another, so
    NumPy eliminates them all at once (cyclic reduction), and LAPACK gets the little that remains.
    """
    total = 0.0
    while len(z) > _SHORT and len(z) % 2:
        pivots, odd = diagonal[1::2].copy(), z[1::2].copy()
        left, right = beside[::2].copy(), beside[1::2].copy()
        solved = odd / pivots
        total += (np.log(pivots) + odd * solved).sum()  # BLAS would start threads for a dot product
        diagonal, z = diagonal[::2].copy(), z[::2].copy()
        z[:-1] -= left * solved
        z[1:] -= right * solved
        diagonal[:-1] -= left * (left / pivots)
        diagonal[1:] -= right * (ratio := right / pivots)
        beside = -left * ratio
    factor = factorise(diagonal, beside)
    solved = factor.solve(z)
    return total + (np.log(factor.pivots) + z * solved).sum(), factor.pivots[-1], solved[-1]
