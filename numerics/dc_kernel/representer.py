"""The representer solution against a direct minimisation of the penalised objective."""

from collections.abc import Iterator

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

from kernelproof import Measurement, numerical_check

from .formulas import SOURCE, STANDARD

Array = NDArray[np.float64]

ALPHA, BETA, GAMMA = float(STANDARD.alpha), float(STANDARD.beta), 0.05
OUTPUTS = np.array([0.9, 0.2, -0.7, 0.1, 0.6])  # at the times 1, 2, ...
DEGREE = 14


def _input(t: Array) -> Array:
    return np.where(t >= 0, np.cos(1.3 * t) + 0.5, 0)


def _gauss(*edges: float) -> tuple[Array, Array]:
    nodes, weights = legendre.leggauss(16)
    widths = np.diff(edges)[:, None] / 2
    return (np.array(edges)[:-1, None] + widths * (nodes + 1)).ravel(), (widths * weights).ravel()


TIMES = np.arange(1, len(OUTPUTS) + 1)
NODES, WEIGHTS = _gauss(0, *TIMES)  # every function below is smooth between whole times
CONVOLVE = _input(TIMES[:, None] - NODES) * WEIGHTS  # from values at the nodes to outputs


def _representers(t: float) -> Array:
    """a(t, s) of (4), for each output time s."""
    lags, weights = _gauss(*sorted([0, t, *TIMES]))
    kernel = np.exp(-ALPHA * (t + lags) - BETA * abs(t - lags))
    return np.asarray(_input(TIMES[:, None] - lags) @ (weights * kernel))


def by_representers() -> tuple[Array, float]:
    """The estimate (5) at the nodes, and the minimum that it implies."""
    a = np.array([_representers(t) for t in NODES])
    c = np.linalg.solve(CONVOLVE @ a + GAMMA * np.eye(len(TIMES)), OUTPUTS)
    return a @ c, float(GAMMA * OUTPUTS @ c)


def by_minimisation() -> tuple[Array, float]:
    """The minimiser of (3) among continuous piecewise polynomials, and the minimum.

    The penalty is g(0)² + ∫ exp(2αt) (g' + (α+β) g)² dt/(2β). After the last output the best g
    makes the integrand vanish, so the integral may stop there.
    """
    values, slopes = [np.ones_like(NODES)], [np.zeros_like(NODES)]
    for end in TIMES:
        for degree in range(DEGREE):
            shape = legendre.Legendre.basis(degree, domain=[end - 1, end])
            inside = np.clip(NODES, end - 1, end)
            primitive = shape.integ()
            values.append(primitive(inside) - primitive(end - 1))
            slopes.append(shape(inside) * (inside == NODES))
    g, slope = np.transpose(values), np.transpose(slopes)
    density = np.sqrt(WEIGHTS / (2 * BETA)) * np.exp(ALPHA * NODES)
    penalty = np.vstack([np.eye(1, len(values)), density[:, None] * (slope + (ALPHA + BETA) * g)])
    design = np.vstack([CONVOLVE @ g, np.sqrt(GAMMA) * penalty])
    solution, residual, *_ = np.linalg.lstsq(design, np.pad(OUTPUTS, (0, len(penalty))))
    return g @ solution, float(residual[0])


@numerical_check(SOURCE, "(5)")
def representer_solution() -> Iterator[Measurement]:
    """The estimate (4)-(5) against least squares on (3) over piecewise polynomials, in doubles."""
    (formula, least), (direct, minimum) = by_representers(), by_minimisation()
    yield Measurement("the estimate", np.max(abs(formula - direct)) / np.max(abs(direct)), 1e-11)
    yield Measurement("the minimum, γY'(A + γI)⁻¹Y", abs(least / minimum - 1), 1e-11)
