"""Entropies by dense algebra and by quadrature, and the maximisers by a numerical optimiser."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from kernelproof import Measurement, numerical_check

from ..entropy import entropy, increments, maximise_entropy
from ..precise import FIFTY_DIGITS, Matrix, Real, distance, gauss, gram, mp, numbers, relative

SOURCE = "maxent-spline"
TIMES = numbers("1/2 5/4 2 7/2")


def gaps(times: Sequence[Real]) -> list[Real]:
    return [b - a for a, b in pairwise([0, *times])]


def wiener(intensity: Real, times: Sequence[Real]) -> Matrix:
    return intensity * gram(min, times)


def white_noise_rate(variance: Real) -> Real:
    """The integral (6) for one Gaussian sample."""

    def integrand(x: Real) -> Real:
        density = mp.npdf(x, 0, mp.sqrt(variance))
        return -density * mp.log(density)

    panels = [mp.sqrt(variance) * x for x in (0, 4, 9, 17)]
    return 2 * gauss(integrand, panels)


@numerical_check(SOURCE, "Lemma 1")
def white_noise() -> Iterator[Measurement]:
    """The rate by quadrature of (6), and the maximiser of (8) by Newton's method."""
    variance = mp.convert("3/2")
    error = relative(white_noise_rate(variance), mp.log(2 * mp.pi * mp.e * variance) / 2)
    yield Measurement("the rate is log(2πeλ)/2", error, FIFTY_DIGITS)
    error = distance(maximise_entropy(mp.eye(5), [variance] * 5), variance * mp.eye(5))
    yield Measurement("the maximiser on five samples is white", error, FIFTY_DIGITS)


@numerical_check(SOURCE, "Lemma 3")
def wiener_covariance() -> Iterator[Measurement]:
    """The Cholesky factor of λ min(t, s) has the weights of the sum (13) as its rows."""
    factor = mp.cholesky(wiener(2, TIMES))
    weights = [mp.sqrt(2 * gap) for gap in gaps(TIMES)]
    rows = mp.matrix([[w * (j <= i) for j, w in enumerate(weights)] for i in range(len(TIMES))])
    yield Measurement("λ = 2, four uneven times", distance(factor, rows), FIFTY_DIGITS)


@numerical_check(SOURCE, "(23)")
def wiener_entropy() -> Iterator[Measurement]:
    """The entropy from a dense determinant is that of the noise plus log det A."""
    shift = mp.fsum(mp.log(gap) for gap in gaps(TIMES)) / 2
    error = relative(entropy(wiener(2, TIMES)), len(TIMES) * white_noise_rate(2) + shift)
    yield Measurement("λ = 2, four uneven times", error, FIFTY_DIGITS)


@numerical_check(SOURCE, "(24)")
def wiener_maximises_entropy() -> Iterator[Measurement]:
    """Newton's method on the entropy, given the variances of the differences, finds (16)."""
    best = maximise_entropy(increments([mp.one] * len(TIMES)), [2 * gap for gap in gaps(TIMES)])
    yield Measurement("covariance, λ = 2", distance(best, wiener(2, TIMES)), FIFTY_DIGITS)


@numerical_check(SOURCE, "Prop. 3")
def stable_spline_maximises_entropy() -> Iterator[Measurement]:
    """Newton's method on (25) finds λ times the kernel (4), which is (4) only for λ = 1."""
    beta, times = mp.convert("2/3"), TIMES[::-1]
    clock = [mp.exp(-beta * t) for t in times]
    kernel = gram(lambda t, s: mp.exp(-beta * max(t, s)), times)
    for intensity in (1, 2):
        variances = [intensity * gap for gap in gaps(clock)]
        best = maximise_entropy(increments([mp.one] * len(times)), variances)
        yield Measurement(f"λ = {intensity}", distance(best, intensity * kernel), FIFTY_DIGITS)
