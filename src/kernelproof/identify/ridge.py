"""Kernel ridge regression, with its penalty chosen from one eigendecomposition."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from .arrays import Array

_STEP = 2.0  # of the first search, in log gamma


class Ridge(NamedTuple):
    gamma: float
    coefficients: Array  # (K + gamma*I)^-1 y
    cost: float  # the criterion that chose gamma: comparable between kernels, for one y


def fit_ridge(
    matrix: Array, y: Array, gamma: float | str, folds: list[NDArray[np.intp]] | None
) -> Ridge:
    """gamma is a number, "likelihood" or "cv". Without folds, each sample is one."""
    if not y.any() or not matrix.any():  # every gamma gives the same fit
        gamma = 1.0 if isinstance(gamma, str) else gamma
        return Ridge(gamma, y / gamma, 0.0)
    spectrum, basis = np.linalg.eigh(matrix)
    spectrum, size = np.maximum(spectrum, 0), np.abs(y).max()
    rotated = basis.T @ (y / size)

    def likelihood(log_gamma: float) -> float:
        """With the noise variance at its best value."""
        shifted = spectrum + np.exp(log_gamma)
        return float(np.log(np.sum(rotated**2 / shifted)) + np.log(shifted).mean())

    def validation(log_gamma: float) -> float:
        """The errors on a fold that is left out follow from its block of (K + gamma*I)^-1."""
        inverse = 1 / (spectrum + np.exp(log_gamma))
        dual = basis @ (inverse * rotated)
        if folds is None:
            return float(np.sum((dual / np.einsum("ij,ij,j->i", basis, basis, inverse)) ** 2))
        roots = ((fold, basis[fold] * np.sqrt(inverse)) for fold in folds)
        return float(sum(np.sum(np.linalg.solve(r @ r.T, dual[fold]) ** 2) for fold, r in roots))

    cost = 0.0
    if isinstance(gamma, str):
        criterion = validation if gamma == "cv" else likelihood
        grid = np.log(spectrum[-1]) + np.arange(-30, 5, _STEP)
        best = min(grid, key=criterion)
        bounds = max(best - _STEP, grid[0]), best + _STEP
        found = minimize_scalar(criterion, bounds=bounds, options={"xatol": 0.05})
        gamma, cost = float(np.exp(found.x)), float(found.fun)
    return Ridge(gamma, size * basis @ (rotated / (spectrum + gamma)), cost)
