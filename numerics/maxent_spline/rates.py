"""Entropy rates, and the band-limited maximiser."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from kernelproof import Measurement, numerical_check

from ..entropy import entropy
from ..precise import FIFTY_DIGITS, Real, gram, mp, relative
from .entropies import SOURCE, wiener

UNIT_RATE = mp.log(2 * mp.pi * mp.e) / 2


def excess_rate(gaps: Sequence[Real]) -> Real:
    """H/n of the Wiener process from a dense determinant, less the rate of white noise."""
    return entropy(wiener(1, list(accumulate(gaps)))) / len(gaps) - UNIT_RATE


@numerical_check(SOURCE, "Prop. 2")
def wiener_rate() -> Iterator[Measurement]:
    """Dense determinants give the rate log(2πeλ)/2 plus the mean of log(increment)/2."""
    uniform = relative(excess_rate([mp.mpf(3)] * 12), mp.log(3) / 2)
    yield Measurement("uniform increments of 3", uniform, FIFTY_DIGITS)
    alternating = relative(excess_rate([mp.mpf(0.5), mp.mpf(5)] * 6), mp.log(2.5) / 4)
    yield Measurement("increments of 1/2 and 5 in turn", alternating, FIFTY_DIGITS)


@numerical_check(SOURCE, "Remark 1")
def increments_without_a_lower_bound() -> Iterator[Measurement]:
    """Increments of 1/i where i is a power of two, and 1 elsewhere, leave the rate finite.

    At n = 2^m the excess over white noise is -m(m+1) log 2/(4n), which tends to 0.
    """
    for m in (3, 4, 5):
        gaps = [1 / mp.mpf(i) if i.bit_count() == 1 else mp.one for i in range(1, 2**m + 1)]
        error = relative(excess_rate(gaps), -m * (m + 1) * mp.log(2) / 2 ** (m + 2))
        yield Measurement(f"n = {2**m}", error, FIFTY_DIGITS)


@numerical_check(SOURCE, "Lemma 1")
def maximiser_is_not_unique() -> Iterator[Measurement]:
    """Correlating two samples by 1/2 costs log(4/3)/2 whatever n is, so the rate is unchanged."""
    for n in (2, 8, 16):
        covariance = mp.eye(n)
        covariance[0, 1] = covariance[1, 0] = 0.5
        error = relative(n * UNIT_RATE - entropy(covariance), mp.log(mp.mpf(4) / 3) / 2)
        yield Measurement(f"n = {n}", error, FIFTY_DIGITS)


@numerical_check(SOURCE, "Sec. 1.2")
def rate_of_the_kernel() -> Iterator[Measurement]:
    """For the kernel (4) on a uniform grid, the entropy per sample falls without bound."""
    for n in (8, 16):
        rate = entropy(gram(lambda t, s: mp.exp(-max(t, s)), range(n))) / n - UNIT_RATE
        falling = (n - 1) * (mp.log(1 - 1 / mp.e) / (2 * n) - 0.25)
        yield Measurement(f"kernel (4), β = 1, n = {n}", relative(rate, falling), FIFTY_DIGITS)


@numerical_check(SOURCE, "(5)")
def whole_line_rate_diverges() -> Iterator[Measurement]:
    """For S = 1/(1 + ω²), the integral (5) over [-B, B] follows a formula that tends to -∞."""
    for band in (10, 1000):
        found = -mp.quad(lambda w: mp.log(1 + w**2), [0, 2, 10, band]) / (2 * mp.pi)
        closed = (2 * band - band * mp.log(1 + band**2) - 2 * mp.atan(band)) / (2 * mp.pi)
        yield Measurement(f"B = {band}", relative(found, closed), FIFTY_DIGITS)


def _best_spectrum(
    moments: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Maximise the weighted sum of log S over free values S with the moments of a bell curve."""
    spectrum = np.exp(-moments[1] / 2)
    constraints = moments * weights
    for _ in range(60):  # Newton's method, along the constraints and within S > 0
        pushed = constraints * spectrum**2 / weights
        multipliers = np.linalg.solve(pushed @ constraints.T, constraints @ spectrum)
        step = spectrum - multipliers @ pushed
        spectrum = spectrum + step / max(1, 2 * np.max(-step / spectrum))
    return np.asarray(spectrum)


@numerical_check(SOURCE, "Prop. 1")
def band_limited_maximiser() -> Iterator[Measurement]:
    """With (5) confined to the band, the best spectrum is the reciprocal of an even polynomial.

    It is optimised freely at 40 frequencies, in doubles, with m + 1 moments held fixed.
    """
    nodes, weights = np.polynomial.legendre.leggauss(40)
    frequencies = 1.5 * (nodes + 1)
    for m in (1, 2):
        moments = frequencies ** (2 * np.arange(m + 1)[:, None])
        spectrum = _best_spectrum(moments, weights)
        polynomial = np.linalg.lstsq(moments.T, 1 / spectrum)[0] @ moments
        yield Measurement(f"m = {m}", np.max(abs(spectrum * polynomial - 1)), 1e-11)
