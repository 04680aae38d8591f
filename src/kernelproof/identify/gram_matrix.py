"""The Gram matrix of a Markov kernel plus noise, in O(n) time and memory.

On sorted times, f[i] = a[i]*f[i - 1] + w[i] with independent w[i] of variance q[i]. Let B be unit
bidiagonal with -a below the diagonal. Then B K B' = diag(q), so T = B (K + noise*I) B' is
tridiagonal. Unlike the inverse of K, T stays well scaled where K is singular or underflows.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from .arrays import Array, counting_number, number, real_array, require_finite, vector
from .process import MarkovTheory, Process, bind
from .tridiagonal import Factor, backwards, eliminate, factorise, forwards

_BLOCK = 3 * 2**13 + 1  # stays in the cache, and stays odd when `eliminate` halves it
_MOST_COPIED = 2**21  # to copy more times than this costs as much as the whole likelihood


class Posterior(NamedTuple):
    """The mean and the variance of the function itself, without the noise."""

    mean: Array
    variance: Array


@dataclass(frozen=True, eq=False, repr=False)
class Gram:
    """K + noise*I, with its rows in the order in which the times were given."""

    _process: Process
    _times: Array  # sorted
    _order: NDArray[np.intp] | None  # the permutation that sorted them
    noise: float

    def __repr__(self) -> str:
        return f"<Gram matrix on {len(self._times)} times, noise {self.noise:g}>"

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._times), len(self._times)

    @np.errstate(all="ignore")
    def log_likelihood(self, y: ArrayLike) -> float:
        """The log-density of y under the normal law with mean zero and this covariance."""
        values = self._sorted(vector("y", y))
        total, pivot, solved = 0.0, np.inf, 0.0
        start = 0
        while start < len(values):
            size = min(_BLOCK, len(values) - start)
            stop = start + size - ((size - 1) % 16 if size > 4096 else 0)
            a, q = self._steps(start, stop)
            diagonal, beside = self._bands(a, q)
            z = values[start:stop].copy()
            z[1:] -= a[1:] * z[:-1]
            if start:  # what eliminating all the earlier rows does to the first of this block
                diagonal[0] -= beside[0] * (beside[0] / pivot)
                z[0] -= a[0] * values[start - 1] + beside[0] * solved
            part, pivot, solved = eliminate(diagonal, beside[1:], z)
            total += part
            start = stop
        if not math.isfinite(total):
            _ = self._factor  # raises if the matrix is at fault
            return -math.inf
        return -0.5 * float(total + len(values) * math.log(2 * math.pi))

    def logdet(self) -> float:
        return float(np.log(self._factor.pivots).sum())

    def solve(self, y: ArrayLike) -> Array:
        """(K + noise*I)^-1 y, for a vector or for each column."""
        x = self._adjoint(self._columns(y))
        x[:-1] -= _by_row(self._recursion[0][1:], x[1:])
        return self._unsorted(x)

    def __matmul__(self, y: ArrayLike) -> Array:
        x = self._columns(y)
        a, q = self._recursion
        return self._unsorted(forwards(a[1:], _by_row(q, backwards(a[1:], x))) + self.noise * x)

    def sample(
        self, size: int | None = None, *, seed: int | np.random.Generator | None = None
    ) -> Array:
        """One draw with this covariance, or `size` draws as rows."""
        random = np.random.default_rng(seed)
        a, q = self._recursion
        shape = (len(a), 1 if size is None else counting_number("size", size, 10**9 // len(a)))
        paths = forwards(a[1:], _by_row(np.sqrt(q), random.standard_normal(shape)))
        draws = self._unsorted(paths + math.sqrt(self.noise) * random.standard_normal(shape)).T
        return draws[0] if size is None else draws

    @np.errstate(all="ignore")
    def posterior(self, y: ArrayLike, t: ArrayLike | None = None) -> Posterior:
        """The function at the times t, or at the matrix's own, given the noisy values y."""
        values = self._sorted(vector("y", y))
        new = self._unsorted(self._times) if t is None else vector("t", t)
        self._process.require_inside(new, new.min(), new.max())
        later = np.searchsorted(self._times, new, side="right")
        # First given the earlier values alone ...
        mean, variance = np.zeros_like(new), self._process.variance(new)
        filtered_mean, filtered_variance = self._filter(values)
        i = later[has := later > 0] - 1
        a, q = self._process.step(self._times[i], new[has])
        mean[has], variance[has] = a * filtered_mean[i], a * a * filtered_variance[i] + q
        # ... then the later ones, which act as one noisy reading at the next time.
        i = later[has := (later < len(values)) & (variance > 0)]
        a, q = self._process.step(new[has], self._times[i])
        mean[has] += variance[has] * a * self._adjoint(values)[i]
        variance[has] /= 1 + a * a * variance[has] / (q + self._reading_variance[i])
        return Posterior(mean, variance)

    def _steps(self, start: int, stop: int) -> tuple[Array, Array]:
        """a and q for these rows. The first value of all is its own innovation."""
        t = self._times
        if start:
            return self._process.step(t[start - 1 : stop - 1], t[start:stop])
        a, q = self._process.step(np.concatenate((t[:1], t[: stop - 1])), t[:stop])
        a[0], q[0] = 0, self._process.variance(t[0])
        return a, q

    def _bands(self, a: Array, q: Array) -> tuple[Array, Array]:
        beside = -self.noise * a
        diagonal = q - beside * a
        diagonal += self.noise
        return diagonal, beside

    @cached_property
    def _recursion(self) -> tuple[Array, Array]:
        with np.errstate(all="ignore"):
            a, q = self._steps(0, len(self._times))
        if (undefined := ~np.isfinite(a + q)).any():
            raise InputError(
                f"the kernel overflows or is undefined at the time {self._times[undefined][0]:g}"
            )
        return a, np.maximum(q, 0)  # rounding can take an innovation below zero

    @cached_property
    def _factor(self) -> Factor:
        diagonal, beside = self._bands(*self._recursion)
        factor = factorise(diagonal, beside[1:])
        if (singular := np.flatnonzero(factor.pivots <= 0)).size:
            i = singular[0]
            tied = i and self._times[i] == self._times[i - 1]
            cause = "is repeated" if tied else "adds no variance, to double precision"
            raise InputError(
                f"the Gram matrix is singular: the time {self._times[i]:g} {cause}. "
                "Give a positive noise."
            )
        return factor

    def _adjoint(self, y: Array) -> Array:
        """T^-1 B y."""
        z = y.copy()
        z[1:] -= _by_row(self._recursion[0][1:], y[:-1])
        return self._factor.solve(z)

    def _filter(self, y: Array) -> tuple[Array, Array]:
        """The mean and variance at each time, given y up to it. No variance is a difference."""
        a, q = self._recursion
        kept = self.noise / self._factor.pivots
        gain = forwards(a[1:] ** 2 * kept[:-1], q) / self._factor.pivots
        return forwards(a[1:] * kept[1:], gain * y), self.noise * gain

    @cached_property
    def _reading_variance(self) -> Array:
        """The noise of one reading at each time that tells as much as y from that time on."""
        a, q = self._recursion
        diagonal, beside = self._bands(a, q)
        kept = self.noise / factorise(diagonal[::-1], beside[:0:-1]).pivots[::-1]
        return backwards(kept[1:], np.append(kept[1:] * q[1:], self.noise))

    def _columns(self, y: ArrayLike) -> Array:
        values = real_array("y", y)
        if values.ndim not in (1, 2):
            raise InputError(f"y must be a vector or a matrix, but its shape is {values.shape}")
        return self._sorted(require_finite("y", values))

    def _sorted(self, y: Array) -> Array:
        if len(y) != len(self._times):
            raise InputError(f"y has length {len(y)}, but there are {len(self._times)} times")
        return y if self._order is None else y[self._order]

    def _unsorted(self, x: Array) -> Array:
        if self._order is None:
            return x
        given = np.empty_like(x)
        given[self._order] = x
        return given


def _by_row(weights: Array, x: Array) -> Array:
    return (weights * x.T).T


def gram(
    kernel: str | MarkovTheory, t: ArrayLike, *, noise: float = 0, **parameters: float
) -> Gram:
    """The kernel's Gram matrix on the times t, in any order, plus noise of variance `noise`.

    The kernel is "tc" (with beta), "dc" (with alpha and beta), or a Markov theory from `derive`.
    More than two million sorted times are used in place, and must not be changed afterwards.
    """
    process = bind(kernel, parameters)
    if (variance := float(number("noise", noise))) < 0:
        raise InputError(f"noise is a variance and cannot be negative, but it is {noise}")
    times = vector("t", t)
    order = np.argsort(times) if np.count_nonzero(times[1:] < times[:-1]) else None
    if order is not None:
        times = times[order]
    elif len(times) <= _MOST_COPIED:
        times = times.copy()
    process.require_inside(times, times[0], times[-1])
    return Gram(process, times, order, variance)
