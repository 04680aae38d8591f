"""Families of priors on a response, in the coordinates through which they are tuned.

The first coordinate is the log of the prior's largest variance, relative to the noise's. The
others give its shape.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ...kernels import catalogue
from ..arrays import Array
from ..process import compiled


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


@dataclass(frozen=True)
class Chain:
    """DC and TC, which are Markov. The shape is log alpha and, for DC, atanh rho.

    The prior's amplitude falls by exp(-alpha) in one sample. TC has rho = exp(-alpha).
    """

    name: str
    lowest_correlation: float = -1  # 0 for a kernel in continuous time

    @property
    def bounds(self) -> tuple[list[float], list[float]]:
        if self.name == "tc":
            return [-11], [2]
        return [-11, -8 if self.lowest_correlation < 0 else 0.01], [2, 8]

    def shapes(self, lags: int) -> list[Array]:
        rates = np.linspace(math.log(2 / lags), math.log(0.4), 3)
        if self.name == "tc":
            return list(rates[:, None])
        correlations = (0.7, 2.2, -1) if self.lowest_correlation < 0 else (0.7, 2.2)
        return [np.array([rate, each]) for rate in rates for each in correlations]

    def belief(self, shape: Array) -> Belief:
        """A time constant of 10 samples, within a factor of 12; the arcsine law for rho."""
        z = (shape[0] - math.log(0.1)) / 2.5
        if self.name == "tc":
            return Belief(z * z, [2 * z / 2.5], [2 / 2.5**2])
        cost, rho = z * z + 2 * math.log(math.cosh(shape[1])), math.tanh(shape[1])
        return Belief(cost, [2 * z / 2.5, 2 * rho], [2 / 2.5**2, 2 - 2 * rho * rho])

    def _values(self, shape: Array) -> tuple[float, dict[str, float]]:
        alpha = math.exp(shape[0])
        rho = math.tanh(shape[1]) if self.name == "dc" else math.exp(-alpha)
        return alpha, {"lambda": math.exp(-2 * alpha), "rho": rho}

    def parameters(self, shape: Array, lags: int) -> tuple[float, dict[str, float]]:
        values = self._values(shape)[1]
        return 1.0, values if self.name == "dc" else {"lambda": values["lambda"]}

    def variances(self, shape: Array, lags: int) -> Array:
        kernel = compiled(catalogue.DISCRETE_DC_MARKOV)
        return np.asarray(kernel.variance({**self._values(shape)[1], "t": np.arange(0.0, lags)}))

    def recursion(self, x: Array, lags: int) -> tuple[Array, Array]:
        """g[k] = a[k]*g[k - 1] + an innovation of variance q[k]: a and q."""
        kernel = compiled(catalogue.DISCRETE_DC_MARKOV)
        step = {**self._values(x[1:])[1], "s": 0.0, "t": 1.0}
        a, q = np.full(lags, kernel.transition(step)), self.variances(x[1:], lags) * math.exp(x[0])
        # On a regular grid the innovation is a fixed share of the variance.
        a[0] = 0
        q[1:] *= kernel.innovation(step) / kernel.variance(step)
        return a, q

    def slopes(self, x: Array, lags: int) -> tuple[Array, Array]:
        """The derivatives of a and of log q, a row for each coordinate."""
        alpha, values = self._values(x[1:])
        rho, fall = values["rho"], math.exp(-alpha)
        of_a, of_q = np.zeros((2, len(x), lags))
        of_q[0], of_q[1], of_a[1, 1:] = 1, np.arange(lags) * (-2 * alpha), -alpha * fall * rho
        if self.name == "dc":
            of_a[2, 1:], of_q[2, 1:] = fall * (1 - rho * rho), -2 * rho
        else:
            of_a[1] *= 2
            of_q[1, 1:] += 2 * alpha / math.expm1(2 * alpha)
        return of_a, of_q
