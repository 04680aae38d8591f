"""Dense linear algebra against the closed forms for the sampled kernel."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from kernelproof import Measurement, numerical_check

from ..precise import FIFTY_DIGITS, Matrix, Real, distance, gram, mp, numbers, relative
from .formulas import DC, SOURCE, STANDARD, TIMES
from .norms import MEMBERS, sampled_norm

GRIDS = {
    "five uneven times": TIMES,
    "near ties, 1e-30 apart": [t + k * mp.mpf("1e-30") for t in (0, 1, 2.5) for k in (0, 1, 3)],
    "times from 1e-9 to 200": numbers("0 1e-9 1e-6 1e-3 0.1 1 7 30 90 200"),
}
DENSE_DIGITS = 200  # the matrices on these grids have condition numbers up to 1e96


def closed_inverse(k: DC, times: Sequence[Real]) -> Matrix:
    gaps = [k.beta * (later - t) for t, later in pairwise(times)]
    cotangents = [1, *map(mp.coth, gaps), 1]
    inverse = mp.diag(
        [
            mp.exp(2 * k.alpha * t) * (cotangents[i] + cotangents[i + 1]) / 2
            for i, t in enumerate(times)
        ]
    )
    for i, gap in enumerate(gaps):
        beside = -mp.exp(k.alpha * (times[i] + times[i + 1])) / (2 * mp.sinh(gap))
        inverse[i, i + 1] = inverse[i + 1, i] = beside
    return inverse


def closed_determinant(k: DC, times: Sequence[Real]) -> Real:
    factors = (-mp.expm1(-2 * k.beta * (later - t)) for t, later in pairwise(times))
    return mp.exp(-2 * k.alpha * mp.fsum(times)) * mp.fprod(factors)


@numerical_check(SOURCE, "Prop. V.3")
def inverse_and_determinant() -> Iterator[Measurement]:
    """Gaussian elimination at 200 digits against the tridiagonal inverse and the determinant."""
    for name, times in GRIDS.items():
        with mp.workdps(DENSE_DIGITS):
            dense = gram(STANDARD, times)
            inverse, determinant = mp.inverse(dense), mp.det(dense)
        error = distance(inverse, closed_inverse(STANDARD, times))
        yield Measurement(f"inverse, {name}", error, FIFTY_DIGITS)
        error = relative(determinant, closed_determinant(STANDARD, times))
        yield Measurement(f"determinant, {name}", error, FIFTY_DIGITS)


def dense_norm(k: DC, values: Sequence[Real], times: Sequence[Real]) -> Real:
    return mp.fdot(values, mp.lu_solve(gram(k, times), mp.matrix(values)))


@numerical_check(SOURCE, "Sec. VI")
def norm_of_the_sampled_kernel() -> Iterator[Measurement]:
    """g'K⁻¹g by a dense solve against the sum of squared innovations."""
    for name, g in (("exp(-t)", MEMBERS[0].g), ("cos t", mp.cos)):
        dense = dense_norm(STANDARD, [g(t) for t in TIMES], TIMES)
        yield Measurement(
            f"g = {name}", relative(dense, sampled_norm(STANDARD, g, TIMES)), FIFTY_DIGITS
        )


@numerical_check(SOURCE, "Example V.1")
def negative_parameters() -> Iterator[Measurement]:
    """With α = -0.2 and β = -0.3 the inverse is tridiagonal, but the matrix is no covariance."""
    k, random = DC(*numbers("-1/5 -3/10")), Random(0)
    times = sorted(mp.mpf(random.random()) for _ in range(10))
    dense = gram(k, times)
    error = distance(mp.inverse(dense), closed_inverse(k, times))
    yield Measurement("inverse on ten random times", error, FIFTY_DIGITS)
    negative = sum(x < 0 for x in mp.eigsy(dense, eigvals_only=True))
    yield Measurement("nine of its eigenvalues are negative", negative - 9, 0)
    error = relative(mp.det(gram(k, [0, 1])), mp.exp(mp.convert("2/5")) - mp.e)
    yield Measurement("determinant on t = (0, 1) against exp(0.4) - e < 0", error, FIFTY_DIGITS)
