"""Tune the TC, DC or SS prior of a finite impulse response by marginal likelihood.

The prior covariance is the noise variance times `scale` times the kernel, so that the noise
variance has a closed form. The search runs on x = (log scale, log alpha[, atanh rho]), where
exp(-alpha) is the factor by which the prior's amplitude falls in one sample.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack, toeplitz
from scipy.optimize import Bounds, minimize

from ..errors import InputError
from ..kernels import catalogue
from .arrays import Array
from .formulas import compile_definition
from .process import compiled

KERNELS = ("dc", "tc", "ss")
_NEGLIGIBLE = 1e-9  # a lag whose prior adds less than this, against the noise, is left out
_FAILED = 1e30  # the cost where rounding defeats the factorisation


def kernel_name(kernel: str) -> str:
    if not isinstance(kernel, str) or kernel.lower() not in KERNELS:
        raise InputError(f"the kernel must be one of {', '.join(KERNELS)}, not {kernel!r}")
    return kernel.lower()


class Moments(NamedTuple):
    """All that the likelihood needs of y = X g + noise: X'X, X'y, y'y, the degrees of freedom."""

    gram: Array
    cross: Array
    energy: float
    freedom: int

    def delayed(self, delay: int) -> "Moments":
        return self._replace(gram=self.gram[delay:, delay:], cross=self.cross[delay:])


class Solution(NamedTuple):
    cost: float  # -2 log marginal likelihood, up to a constant
    g: Array
    variance: Array  # of each entry of g
    noise: float


@dataclass(frozen=True)
class Prior:
    kernel: str
    lowest_correlation: float = -1  # 0 for a kernel in continuous time

    def parameters(self, x: Array) -> dict[str, float]:
        """The names and values of the catalogue's discrete formula."""
        alpha = math.exp(x[1])
        if self.kernel == "ss":
            return {"lambda": math.exp(-2 * alpha / 3)}
        rho = math.tanh(x[2]) if self.kernel == "dc" else math.exp(-alpha)
        return {"lambda": math.exp(-2 * alpha), "rho": rho}

    def solve(self, moments: Moments, x: Array) -> Solution:
        return self._fit(moments, x, negligible=1e-200).solution()

    def tune(self, moments: Moments, start: Array | None = None) -> Array:
        """The best x that is found from `start`, or else from a coarse grid."""
        if start is not None:
            return self._descend(moments, start)[1]
        grid = sorted(self._grid(moments), key=lambda x: self._fit(moments, x).cost)
        found = [self._descend(moments, grid[0])]
        if self.kernel == "dc" and found[0][1][2] < 1:
            # A rough prior can hide a better, smooth one of much larger scale.
            smooth = next(x for x in grid if x[2] > 1)
            found.append(self._descend(moments, smooth + np.array([2, 0, 1])))
        return min(found, key=lambda pair: pair[0])[1]

    def _descend(self, moments: Moments, start: Array) -> tuple[float, Array]:
        n, power = len(moments.cross), math.log(moments.gram.diagonal().max())
        lowest = [-power - 20, math.log(0.01 / n), -7 if self.lowest_correlation < 0 else 0.01]
        highest = [-power + 36, math.log(6), 7]
        lower, upper = np.array([lowest, highest])[:, : len(start)]
        start = np.clip(start, lower, upper)
        if self.kernel == "ss":
            simplex = start + np.array([[0, 0], [1, 0], [0, -0.5]])
            found = minimize(
                lambda x: self._fit(moments, x).cost,
                start,
                method="Nelder-Mead",
                bounds=Bounds(lower, upper),
                options={"initial_simplex": simplex, "xatol": 0.02, "fatol": 0.02},
            )
            return found.fun, found.x
        # L-BFGS-B's first step is the gradient itself. In these units it is at most 1 in x.
        unit = max(4, math.sqrt(np.abs(self._slope(start, moments)[1]).max()))

        def objective(z: Array) -> tuple[float, Array]:
            cost, slope = self._slope(z / unit, moments)
            return cost, slope / unit

        found = minimize(
            objective,
            start * unit,
            method="L-BFGS-B",
            jac=True,
            bounds=Bounds(lower * unit, upper * unit),
            options={"ftol": 1e-10, "gtol": 0.02 / unit, "maxfun": 60, "maxls": 8},
        )
        return found.fun, found.x / unit

    def _grid(self, moments: Moments) -> list[Array]:
        """Decay rates and correlations, each at the scale that gives a rough estimate's energy."""
        n = len(moments.cross)
        least = 1 / moments.gram.diagonal().max()
        energy = 1e3 * least
        for _ in range(4):  # clean data need a few rounds to show how clean they are
            rough = _Markov(moments, energy, {"lambda": math.exp(-3 / n), "rho": 0.5}, _NEGLIGIBLE)
            before = energy
            energy = max(rough.g @ rough.g * moments.freedom / rough.residual, least)
            if energy < 30 * before:
                break
        starts = []
        for alpha in np.geomspace(1.5 / n, 0.5, 4).tolist():
            scale, rate = math.log(energy * -math.expm1(-2 * alpha)), math.log(alpha)
            if self.kernel == "dc":
                correlations = (0.5, 2, -1) if self.lowest_correlation < 0 else (0.5, 2)
                starts += [[scale, rate, correlation] for correlation in correlations]
            else:  # a smooth prior needs a larger scale to let a rough response through
                boosts = (0, 3) if self.kernel == "tc" else (1, 5, 10)
                starts += [[scale + boost, rate] for boost in boosts]
        return list(np.array(starts))

    def _fit(self, moments: Moments, x: Array, negligible: float = _NEGLIGIBLE) -> "_Fit":
        if self.kernel == "ss":
            return _Dense(moments, math.exp(x[0]), self.parameters(x))
        return _Markov(moments, math.exp(x[0]), self.parameters(x), negligible)

    def _slope(self, x: Array, moments: Moments) -> tuple[float, Array]:
        parameters = self.parameters(x)
        markov = _Markov(moments, math.exp(x[0]), parameters, _NEGLIGIBLE)
        by_scale, by_log_lambda, by_rho = markov.gradient(parameters["rho"], parameters["lambda"])
        alpha, rho = math.exp(x[1]), parameters["rho"]
        by_alpha = -2 * alpha * by_log_lambda
        if self.kernel == "tc":
            return markov.cost, np.array([by_scale, by_alpha - alpha * rho * by_rho])
        return markov.cost, np.array([by_scale, by_alpha, (1 - rho * rho) * by_rho])


class _Fit:
    """The Cholesky factor of a posterior precision, and what follows from it."""

    def __init__(self, moments: Moments, precision: Array, cross: Array, logdet: float) -> None:
        self.moments = moments
        self.factor, failed = lapack.dpotrf(precision, overwrite_a=True)
        self.g = lapack.dpotrs(self.factor, cross)[0]
        self.residual = max(moments.energy - cross @ self.g, 1e-15 * moments.energy)
        self.cost = _FAILED
        if not failed:
            logdet += 2 * np.log(self.factor.diagonal()).sum()
            self.cost = moments.freedom * math.log(self.residual) + logdet

    def root(self) -> Array:
        """R such that R R' is the covariance of g, per unit of noise variance."""
        inverse: Array = lapack.dtrtri(self.factor)[0]
        return inverse

    def solution(self) -> Solution:
        root, noise = self.root(), float(self.residual) / self.moments.freedom
        g, variance = np.zeros((2, len(self.moments.cross)))
        g[: len(root)], variance[: len(root)] = self.g, noise * np.einsum("ij,ij->i", root, root)
        return Solution(self.cost, g, variance, noise)


def _lags(moments: Moments, scale: float, decay: float, negligible: float) -> Array:
    reach = math.log(negligible / (scale * moments.gram[0, 0])) / math.log(decay)
    return np.arange(min(len(moments.cross), max(2, int(reach))), dtype=np.float64)


class _Markov(_Fit):
    """DC and TC: the prior's precision is tridiagonal, so one Cholesky factorisation is all."""

    def __init__(
        self, moments: Moments, scale: float, parameters: dict[str, float], negligible: float
    ) -> None:
        self.lags = _lags(moments, scale, parameters["lambda"], negligible)
        n = len(self.lags)
        kernel = compiled(catalogue.DISCRETE_DC_MARKOV)
        first_step = {**parameters, "s": 0.0, "t": 1.0}
        self.a = a = kernel.transition(first_step)
        # On a regular grid the innovation is a fixed share of the variance.
        q = kernel.variance({**parameters, "t": self.lags}) * scale
        q[1:] *= kernel.innovation(first_step) / kernel.variance(first_step)
        self.weights = 1 / q
        precision = np.array(moments.gram[:n, :n], order="F")
        entries = precision.ravel("F")
        entries[:: n + 1] += self.weights
        entries[: -1 : n + 1] += a * a * self.weights[1:]
        entries[n :: n + 1] -= a * self.weights[1:]
        super().__init__(moments, precision, moments.cross[:n], np.log(q).sum())

    def gradient(self, rho: float, decay: float) -> tuple[float, float, float]:
        """The cost's derivatives by log scale, log lambda and rho, through the innovations."""
        root, a = self.root(), self.a
        g = self.g * math.sqrt(self.moments.freedom / self.residual)
        square = np.einsum("ij,ij->i", root, root) + g * g
        product = np.einsum("ij,ij->i", root[1:], root[:-1]) + g[1:] * g[:-1]
        pull = a * square[:-1] - product
        square[1:] += a * (pull - product)
        by_log_q = 1 - square * self.weights
        by_a = 2 * (pull @ self.weights[1:])
        by_scale = by_log_q.sum()
        by_rho = by_a * math.sqrt(decay) - 2 * rho / (1 - rho * rho) * (by_scale - by_log_q[0])
        return by_scale, by_log_q @ self.lags + by_a * a / 2, by_rho


class _Dense(_Fit):
    """SS: g = L w, where w is white and L L' is the prior's covariance."""

    def __init__(self, moments: Moments, scale: float, parameters: dict[str, float]) -> None:
        lags = _lags(moments, scale, parameters["lambda"] ** 3, _NEGLIGIBLE**2)
        n = len(lags)
        kernel = compile_definition(catalogue.DISCRETE_SS)
        # SS is an amplitude times a stationary kernel: its diagonal and its first row fix it.
        amplitude = np.sqrt(kernel({**parameters, "t": lags, "s": lags}))
        row = kernel({**parameters, "t": 0.0, "s": lags}) / (amplitude[0] * amplitude)
        row[0] += 1e-12 * n
        self.basis = lapack.dpotrf(toeplitz(row))[0] * (math.sqrt(scale) * amplitude)  # L'
        half = blas.dtrmm(1.0, self.basis, moments.gram[:n, :n])
        precision = blas.dtrmm(1.0, self.basis, half, side=1, trans_a=1, overwrite_b=True)
        precision[np.diag_indices(n)] += 1
        super().__init__(moments, precision, self.basis @ moments.cross[:n], 0.0)
        self.g = self.g @ self.basis

    def root(self) -> Array:
        return np.asarray(self.basis.T @ super().root())
