"""Families of priors on a response, in the coordinates through which they are tuned.

The first coordinate is the log of the prior's largest variance, relative to the noise's. The
others give its shape.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np
from scipy.linalg import toeplitz

from ..arrays import Array

_RATE, _RATE_SPREAD = math.log(0.1), 2.5  # a time constant of 10 samples, within a factor of 12


class Belief(NamedTuple):
    """-2 log density of a hyperprior, with its first and second derivative in each coordinate."""

    cost: float
    slope: list[float]
    curvature: list[float]


class Family(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def bounds(self) -> tuple[list[float], list[float]]:
        """Of the shape."""

    def shapes(self, lags: int) -> list[Array]:
        """Where a search may begin."""

    def belief(self, shape: Array) -> Belief: ...

    def parameters(self, shape: Array, lags: int) -> tuple[float, dict[str, float]]:
        """The kernel's largest variance, and its parameters as its formula names them."""

    def variances(self, shape: Array, lags: int) -> Array:
        """Relative to the largest."""


def _rate_belief(log_rate: float) -> Belief:
    z = (log_rate - _RATE) / _RATE_SPREAD
    return Belief(z * z, [2 * z / _RATE_SPREAD], [2 / _RATE_SPREAD**2])


def _rates(lags: int) -> Array:
    return np.linspace(math.log(2 / lags), math.log(0.4), 3)


def _log_scale(steady: Array, differences: int, variance: float) -> float:
    """At which a kernel whose differences have this variance is as rough as `steady`."""
    return math.log(np.mean(np.diff(steady, differences, append=0) ** 2) / variance)


def _decay(log_rate: float, lags: int) -> Array:
    return np.exp(np.arange(lags, dtype=float) * (-2 * math.exp(log_rate)))


@dataclass(frozen=True)
class Chain:
    """DC and TC, which are Markov. The shape is log alpha and, for DC, atanh rho.

    The prior's amplitude falls by exp(-alpha) in one sample. TC has rho = exp(-alpha).
    """

    name: str
    lowest_correlation: float = -1  # 0 for a kernel in continuous time
    tail: float = 0.2  # of the hyperprior on atanh rho: heavy, as a first-order system has rho = 1

    @property
    def wary(self) -> "Chain":
        """With the arcsine law for rho: for where pure exponentials could match any record."""
        return replace(self, tail=2)

    @property
    def bounds(self) -> tuple[list[float], list[float]]:
        if self.name == "tc":
            return [-11], [2]
        return [-11, -8 if self.lowest_correlation < 0 else 0.01], [2, 8]

    def shapes(self, lags: int) -> list[Array]:
        if self.name == "tc":
            return list(_rates(lags)[:, None])
        correlations = (0.7, 2.2, -1) if self.lowest_correlation < 0 else (0.7, 2.2)
        return [np.array([rate, each]) for rate in _rates(lags) for each in correlations]

    def point_like(self, rate: float, steady: Array) -> list[float]:
        """For a response that is `steady` once its decay at this rate is taken out."""
        if self.name == "tc":
            return [_log_scale(steady, 1, -2 * math.expm1(-rate)), math.log(rate)]
        rho = max(
            0.99 * float(steady[1:] @ steady[:-1] / (steady @ steady)), self.lowest_correlation
        )
        return [math.log(np.mean(steady**2)), math.log(rate), math.atanh(rho)]

    def belief(self, shape: Array) -> Belief:
        if self.name == "tc":
            return _rate_belief(shape[0])
        (cost, slope, curvature), rho = _rate_belief(shape[0]), math.tanh(shape[1])
        cost += self.tail * math.log(math.cosh(shape[1]))
        return Belief(cost, [*slope, self.tail * rho], [*curvature, self.tail * (1 - rho * rho)])

    def _values(self, shape: Array) -> tuple[float, float]:
        """alpha and rho."""
        alpha = math.exp(shape[0])
        return alpha, math.tanh(shape[1]) if self.name == "dc" else math.exp(-alpha)

    def parameters(self, shape: Array, lags: int) -> tuple[float, dict[str, float]]:
        alpha, rho = self._values(shape)
        return 1.0, {"lambda": math.exp(-2 * alpha)} | ({"rho": rho} if self.name == "dc" else {})

    def variances(self, shape: Array, lags: int) -> Array:
        return _decay(shape[0], lags)

    def recursion(self, x: Array, lags: int) -> tuple[Array, Array]:
        """g[k] = a[k]*g[k - 1] + an innovation of variance q[k]: a and log q."""
        alpha, rho = self._values(x[1:])
        a, log_q = np.empty(lags), np.arange(lags) * (-2 * alpha) + (x[0] + math.log1p(-rho * rho))
        a[0], a[1:], log_q[0] = 0, rho * math.exp(-alpha), x[0]
        return a, log_q

    def slopes(self, x: Array, lags: int) -> tuple[Array, Array]:
        """The derivatives of a and of log q, a row for each coordinate."""
        alpha, rho = self._values(x[1:])
        fall = math.exp(-alpha)
        of_a, of_q = np.zeros((2, len(x), lags))
        of_q[0], of_q[1], of_a[1, 1:] = 1, np.arange(lags) * (-2 * alpha), -alpha * fall * rho
        if self.name == "dc":
            of_a[2, 1:], of_q[2, 1:] = fall * (1 - rho * rho), -2 * rho
        else:
            of_a[1] *= 2
            of_q[1, 1:] += 2 * alpha / math.expm1(2 * alpha)
        return of_a, of_q


class StableSpline:
    """SS, as a decaying amplitude times a stationary kernel. The shape is the log of its rate."""

    name = "ss"

    @property
    def bounds(self) -> tuple[list[float], list[float]]:
        return [-11], [2]

    def shapes(self, lags: int) -> list[Array]:
        return list(_rates(lags)[:, None])

    def point_like(self, rate: float, steady: Array) -> list[float]:
        _, near, far = self._correlations(np.exp(-rate * np.arange(3)))
        return [_log_scale(steady, 2, 6 - 8 * near + 2 * far), math.log(rate)]

    @staticmethod
    def _correlations(amplitude: Array) -> Array:
        return np.asarray((3 * np.cbrt(amplitude) - amplitude) / 2)

    def belief(self, shape: Array) -> Belief:
        return _rate_belief(shape[0])

    def parameters(self, shape: Array, lags: int) -> tuple[float, dict[str, float]]:
        return 1 / 3, {"lambda": math.exp(-2 * math.exp(shape[0]) / 3)}

    def variances(self, shape: Array, lags: int) -> Array:
        return _decay(shape[0], lags)

    def matrix(self, shape: Array, lags: int, count: int) -> Array | None:
        amplitude = np.sqrt(_decay(shape[0], count))
        return np.asarray(amplitude[:, None] * toeplitz(self._correlations(amplitude)) * amplitude)
