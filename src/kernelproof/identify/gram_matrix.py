"""The Gram matrix of a kernel with a state, plus noise, in O(n) time and memory."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from .arrays import Array, counting_number, number, real_array, require_finite, vector
from .filtering.kalman import CANCELLED, Factor, Moves, deviance
from .process import Process, StateTheory, bind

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
        total = deviance(*self._process.inputs(self._times), values, self.noise)
        if not math.isfinite(total):
            _ = self._regular  # raises if the matrix is at fault
            return -math.inf
        return -0.5 * float(total + len(values) * math.log(2 * math.pi))

    def logdet(self) -> float:
        return float(np.log(self._regular.pivots.real).sum())

    def solve(self, y: ArrayLike) -> Array:
        """(K + noise*I)^-1 y, for a vector or for each column."""
        return self._by_column(lambda x: self._regular.solve(x)[0], self._columns(y))

    def __matmul__(self, y: ArrayLike) -> Array:
        prior = self._prior
        diagonal = prior.variances.real + self.noise
        return self._by_column(
            lambda x: prior.below(x) + diagonal * x + prior.above(x), self._columns(y)
        )

    def sample(
        self, size: int | None = None, *, seed: int | np.random.Generator | None = None
    ) -> Array:
        """One draw with this covariance, or `size` draws as rows."""
        n, factor = len(self._times), self._factor
        count = 1 if size is None else counting_number("size", size, 10**9 // n)
        errors = np.random.default_rng(seed).standard_normal((count, n))
        errors *= np.sqrt(factor.pivots.real)
        draws = self._by_column(lambda x: x + factor.below(x), errors.T).T
        return draws[0] if size is None else draws

    def posterior(self, y: ArrayLike, t: ArrayLike | None = None) -> Posterior:
        """The function at the times t, or at the matrix's own, given the noisy values y."""
        values = self._sorted(vector("y", y))
        new = self._unsorted(self._times) if t is None else vector("t", t)
        self._process.require_inside(new, new.min(), new.max())
        # The new times join the sequence, each after any equal time that has a value.
        times = np.concatenate((self._times, new))
        order = np.argsort(times, kind="stable")
        times, is_new = times[order], order >= len(values)
        moves = self._moves_on(times)
        factor = self._checked(moves.factor(self.noise, np.where(is_new, 0.0, 1.0)), times)
        variance = factor.posterior_variances()[is_new]
        if not factor.wide and np.any(variance < CANCELLED * factor.variances[is_new]):
            factor = moves.factor(self.noise, factor.seen, wide=True)
            variance = factor.posterior_variances()[is_new]
        mean = factor.solve(np.append(values, 0 * new)[order])[1][is_new]
        found = np.empty((2, len(new)))
        found[:, order[is_new] - len(values)] = mean, np.maximum(variance, 0)
        return Posterior(*found)

    @np.errstate(all="ignore")
    def _moves_on(self, times: Array) -> Moves:
        moves = Moves.of(*self._process.inputs(times))
        if (undefined := ~np.isfinite(moves.table).all(axis=0)).any():
            raise InputError(
                f"the kernel overflows or is undefined at the time {times[undefined][0]:g}"
            )
        return moves

    @cached_property
    def _moves(self) -> Moves:
        return self._moves_on(self._times)

    @cached_property
    def _prior(self) -> Factor:
        """With nothing seen, L is the lower triangle of K."""
        return self._moves.factor(self.noise, np.zeros_like(self._times))

    @cached_property
    def _factor(self) -> Factor:
        return self._moves.factor(self.noise, np.ones_like(self._times))

    @cached_property
    def _regular(self) -> Factor:
        return self._checked(self._factor, self._times)

    @staticmethod
    def _checked(factor: Factor, times: Array) -> Factor:
        if (singular := np.flatnonzero(factor.pivots == 0)).size:
            time = times[i := singular[0]]
            tied = i and time == times[i - 1]
            cause = "is repeated" if tied else "adds no variance, to double precision"
            raise InputError(
                f"the Gram matrix is singular: the time {time:g} {cause}. Give a positive noise."
            )
        return factor

    def _by_column(self, operation: Callable[[Array], Array], x: Array) -> Array:
        found = np.empty(x.shape, order="F")
        for index in np.ndindex(x.shape[1:]):
            found[:, *index] = operation(x[:, *index])
        return self._unsorted(found)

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


def gram(kernel: str | StateTheory, t: ArrayLike, *, noise: float = 0, **parameters: float) -> Gram:
    """The kernel's Gram matrix on the times t, in any order, plus noise of variance `noise`.

    The kernel is "tc" (with beta), "dc" (with alpha and beta), "ss" (with alpha), or a theory from
    `derive` that has a state-space model.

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
