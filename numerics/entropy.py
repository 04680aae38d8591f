"""Gaussian entropy, and a numerical optimiser that knows nothing of the answer."""

from collections.abc import Sequence

from .precise import Matrix, Real, mp


def entropy(covariance: Matrix) -> Real:
    return (covariance.rows * mp.log(2 * mp.pi * mp.e) + mp.log(mp.det(covariance))) / 2


def increments(scales: Sequence[Real]) -> Matrix:
    """Row i takes x[i]/scales[i] - x[i-1]/scales[i-1]; the first row has nothing to subtract."""
    rows = mp.diag([1 / scale for scale in scales])
    for i in range(1, len(scales)):
        rows[i, i - 1] = -1 / scales[i - 1]
    return rows


def _definite(matrix: Matrix) -> bool:
    try:
        mp.cholesky(matrix)
    except ValueError:
        return False
    return True


def maximise_entropy(rows: Matrix, variances: Sequence[Real]) -> Matrix:
    """The covariance of largest entropy under which each row has its given variance.

    Newton's method on the log-determinant, from a start in which all variables are correlated.
    """
    covariance = (mp.eye(rows.cols) + mp.ones(rows.cols)) / 2
    for _ in range(100):
        spread = covariance * rows.T
        moments = rows * spread
        wanted = mp.matrix([2 * moments[k, k] - v for k, v in enumerate(variances)])
        multipliers = mp.lu_solve(moments.apply(lambda x: x * x), wanted)
        step = covariance - spread * mp.diag(multipliers) * spread.T
        step = (step + step.T) / 2
        if mp.mnorm(step, 1) < 1e-54:
            return covariance
        while not _definite(covariance + 1.25 * step):
            step /= 2
        covariance += step
    raise ArithmeticError("Newton's method has not converged")
