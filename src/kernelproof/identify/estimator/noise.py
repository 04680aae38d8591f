"""Noise as an ARMA process, A(q) v = C(q) e, where e is white."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array

# Bounds on the partial correlations. An AR root this near to 1 is a random walk.
_AR_BOUND, _MA_BOUND = 1 - 1e-5, 0.998
_FORGOTTEN = 1e-6


def recursive_filter(numerator: Array, denominator: Array, signals: Array, **state: Array) -> Any:
    from scipy.signal import lfilter  # slow to import, and white noise does without it

    return lfilter(numerator, denominator, signals, axis=0, **state)


def _polynomial(coordinates: tuple[float, ...], bound: float) -> Array:
    """Levinson's recursion, which gives a stable polynomial for any coordinates."""
    terms = [1.0]
    for coordinate in coordinates:
        partial, terms = bound * math.tanh(coordinate), [*terms, 0.0]
        terms = [a - partial * b for a, b in zip(terms, reversed(terms), strict=True)]
    return np.array(terms)


@dataclass(frozen=True)
class Noise:
    """Each polynomial is given by the atanh of its partial correlations."""

    ar: tuple[float, ...] = ()
    ma: tuple[float, ...] = ()

    def __str__(self) -> str:
        p, q = len(self.ar), len(self.ma)
        return f"ARMA({p}, {q})" if q else f"AR({p})" if p else "white"

    @property
    def size(self) -> int:
        return len(self.ar) + len(self.ma)

    @cached_property
    def a(self) -> Array:
        return _polynomial(self.ar, _AR_BOUND)

    @cached_property
    def c(self) -> Array:
        return _polynomial(self.ma, _MA_BOUND)

    @cached_property
    def memory(self) -> int:
        """The number of samples for which the whitening filter remembers one."""
        roots = np.roots(self.c) if len(self.ma) > 1 else self.c[1:]
        radius = np.abs(roots).max(initial=0.1) if self.ma else 0
        return self.size + (math.ceil(math.log(_FORGOTTEN) / math.log(radius)) if radius else 0)

    def whiten(self, signals: Array) -> Array:
        """Each column, taken to be zero before its first row."""
        return recursive_filter(self.a, self.c, signals) if self.size and signals.size else signals

    def whiten_blocks(self, blocks: Iterator[Array]) -> Iterator[Array]:
        """The same, for a matrix that comes some rows at a time."""
        if not self.size:
            yield from blocks
            return
        state = np.zeros((max(len(self.ar), len(self.ma)), 1))
        for block in blocks:
            whitened, state = recursive_filter(self.a, self.c, block, zi=state + 0 * block[0])
            yield whitened

    def initial_state(self, rows: int) -> Array:
        """Columns whose white combination is what the noise's own past leaves after `whiten`."""
        if not (n := max(len(self.ar), len(self.ma))):
            return np.zeros((rows, 0))
        a, c, transition = np.zeros(n), np.zeros(n), np.eye(n, k=1)
        a[: len(self.ar)], c[: len(self.ma)] = self.a[1:], self.c[1:]
        transition[:, 0] -= a
        lyapunov = -(transition[:, None, :, None] * transition[:, None]).reshape(n * n, -1)
        lyapunov.ravel()[:: n * n + 1] += 1 + 1e-12  # several roots near 1 make it singular
        stationary = np.linalg.solve(lyapunov, np.outer(c - a, c - a).ravel()).reshape(n, n)
        variances, directions = np.linalg.eigh(stationary)
        columns = np.zeros((max(rows, n), n))
        # The symmetric root is smooth in the coordinates, as a search through them needs.
        columns[:n] = directions * np.sqrt(np.abs(variances)) @ directions.T
        return recursive_filter(np.ones(1), self.c, columns[:rows]) if self.ma else columns[:rows]

    def sensitivities(self, v: Array) -> Array:
        """Columns that span the derivatives of the whitened v by the coefficients."""
        columns = np.zeros((len(v), self.size))
        signals = recursive_filter(np.ones(1), self.c, np.column_stack((v, self.whiten(v))))
        for lag in range(1, len(self.ar) + 1):
            columns[lag:, lag - 1] = signals[:-lag, 0]
        for lag in range(1, len(self.ma) + 1):
            columns[lag:, -lag] = signals[:-lag, 1]
        return columns
