"""Integrate unwanted terms out of a linear model with white noise of unit variance."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import blas, cholesky, cholesky_banded, lapack

from ..arrays import Array
from .designs import Indices


class Gaps(NamedTuple):
    """Many columns that are each nonzero in a few rows, in the order of those rows."""

    columns: Any  # a sparse array
    precision: Array  # of each coefficient's prior; 0 for a flat one

    @classmethod
    def of(cls, count: int, rows: Indices, shapes: list[Array], precision: Array) -> "Gaps":
        """Each column holds its shape from its row on."""
        shapes = [shape[: count - row] for row, shape in zip(rows, shapes, strict=True)]
        lengths = np.array([0, *map(len, shapes)])
        ends = np.cumsum(lengths)
        places = np.arange(ends[-1]) + np.repeat(rows - ends[:-1], lengths[1:])
        entries = np.concatenate(shapes), places, ends
        return cls(sparse.csc_array(entries, shape=(count, len(rows))), precision)

    def factor(self) -> Array:
        """The banded Cholesky factor of the coefficients' posterior precision."""
        normal = sparse.triu(self.columns.T @ self.columns, format="coo")
        width = (normal.col - normal.row).max()
        band = np.zeros((width + 1, len(self.precision)))
        band[width + normal.row - normal.col, normal.col] = normal.data
        band[-1] = band[-1] * (1 + 1e-12) + self.precision
        return np.asarray(cholesky_banded(band, check_finite=False))


class Cleaned(NamedTuple):
    rest: Array
    coefficients: Array  # of the wide columns, and then of the head columns
    gap_coefficients: Array


class Nuisance:
    """Wide columns span the record. Head columns end early, and their priors are standard."""

    def __init__(self, wide: Array, precision: Array, head: Array, gaps: Gaps | None) -> None:
        self.wide, self.head, self.gaps = wide, head, gaps
        self.precision = np.concatenate((precision, np.ones(head.shape[1])))
        k, n = wide.shape[1], len(self.precision)
        normal = np.zeros((n, n), order="F")
        normal[:k, :k], normal[:k, k:] = wide.T @ wide, wide[: len(head)].T @ head
        normal[k:, k:] = head.T @ head
        normal.ravel("F")[:: n + 1] += self.precision + 1e-14 * normal.diagonal()
        self.logdet = -np.log(precision[precision > 0]).sum()
        if gaps:
            self.band = gaps.factor()
            overlap = np.hstack((gaps.columns.T @ wide, gaps.columns[: len(head)].T @ head))
            self.overlap = self._by_band(overlap, "T")
            normal -= self.overlap.T @ self.overlap
            self.logdet += 2 * np.log(self.band[-1]).sum()
        self.factor = cholesky(normal, overwrite_a=True, check_finite=False)
        self.logdet += 2 * np.log(self.factor.diagonal()).sum()

    def _by_band(self, right: Array, transpose: str) -> Array:
        if not right.size:
            return right
        solved, failed = lapack.dtbtrs(self.band, right, trans=transpose)
        if failed:
            raise np.linalg.LinAlgError("the gaps' factor is singular")
        return np.asarray(solved)

    def _by_factor(self, right: Array, transpose: bool) -> Array:
        return blas.dtrsm(1.0, self.factor, right, trans_a=transpose) if right.size else right

    def shares(self, dot: Callable[[Any], Array]) -> Array:
        """S such that X'X - S'S is what is left of X'X, where dot(Z) is Z'X."""
        products = np.concatenate((dot(self.wide), dot(self.head)))
        if not self.gaps:
            return self._by_factor(products, transpose=True)
        first = self._by_band(dot(self.gaps.columns), "T")
        return np.concatenate((self._by_factor(products - self.overlap.T @ first, True), first))

    def clean(self, signal: Array) -> Cleaned:
        """The signal, less the posterior mean of every term."""
        shares = self.shares(lambda columns: columns.T @ signal[: columns.shape[0], None])
        k, n = self.wide.shape[1], len(self.precision)
        coefficients = self._by_factor(shares[:n], transpose=False)[:, 0]
        rest = signal - self.wide @ coefficients[:k]
        rest[: len(self.head)] -= self.head @ coefficients[k:]
        if not self.gaps:
            return Cleaned(rest, coefficients, np.zeros(0))
        filling = self._by_band(shares[n:] - self.overlap @ coefficients[:, None], "N")[:, 0]
        return Cleaned(rest - self.gaps.columns @ filling, coefficients, filling)
