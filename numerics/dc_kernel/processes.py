"""The processes of section V: their covariances, their recursions and their entropy."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from kernelproof import Measurement, numerical_check

from ..entropy import entropy, increments, maximise_entropy
from ..precise import FIFTY_DIGITS, Matrix, Real, distance, gram, mp, numbers, relative
from .formulas import DC, SOURCE, STANDARD, TIMES
from .matrices import closed_determinant


def _clock_steps(k: DC, times: Sequence[Real]) -> list[Real]:
    return [a - b for a, b in pairwise([*map(k.clock, times), 0])]


@numerical_check(SOURCE, "Prop. V.1")
def spline_maximises_entropy() -> Iterator[Measurement]:
    """Newton's method on the entropy, under the constraints (40), arrives at the kernel (22)."""
    grid = numbers("1/8 1/3 1/2 9/10")
    for rho in numbers("-1/4 1"):
        steps = [b - a for a, b in pairwise([0, *grid])]
        best = maximise_entropy(increments([tau**rho for tau in grid]), steps)
        weights = mp.diag([tau**rho for tau in grid])
        kernel = weights * gram(min, grid) * weights
        yield Measurement(f"covariance, ρ = {float(rho):g}", distance(best, kernel), FIFTY_DIGITS)


def largest_entropy_covariance(k: DC, times: Sequence[Real]) -> Matrix:
    """The optimiser's answer to (42), whose increments start from the last time."""
    rows = increments([k.clock(k.rho * t) for t in reversed(times)])
    reversal = mp.matrix(mp.eye(len(times)).tolist()[::-1])
    return maximise_entropy(rows * reversal, _clock_steps(k, times)[::-1])


@numerical_check(SOURCE, "Prop. V.2")
def dc_maximises_entropy() -> Iterator[Measurement]:
    """Newton's method on the entropy, under the constraints (42), arrives at the DC kernel."""
    best = largest_entropy_covariance(STANDARD, TIMES)
    yield Measurement("covariance", distance(best, gram(STANDARD, TIMES)), FIFTY_DIGITS)
    closed = len(TIMES) * mp.log(2 * mp.pi * mp.e) + mp.log(closed_determinant(STANDARD, TIMES))
    yield Measurement("entropy", relative(entropy(best), closed / 2), FIFTY_DIGITS)


def _covariance(first: Real, links: Sequence[Real], gains: Sequence[Real]) -> Matrix:
    """Of x[0] = first e[0] and x[i+1] = links[i] x[i] + gains[i] e[i+1], for white noise e."""
    loadings = mp.diag([first, *gains])
    for i, link in enumerate(links):
        loadings[i + 1, :] += link * loadings[i, :]
    return loadings * loadings.T


def printed_recursion(k: DC, times: Sequence[Real]) -> Matrix:
    """The covariance that (45) produces from its last sample, in the order in which it is run."""
    amplitudes = [k.clock(k.rho * t) for t in reversed(times)]
    first, *gains = (
        a * mp.sqrt(step) for a, step in zip(amplitudes, _clock_steps(k, times)[::-1], strict=True)
    )
    return _covariance(first, [b / a for a, b in pairwise(amplitudes)], gains)


@numerical_check(SOURCE, "(45)")
def recursions() -> Iterator[Measurement]:
    """Run from its last sample, (45) has the DC covariance. So has the recursion of our code."""
    k = STANDARD
    error = distance(printed_recursion(k, TIMES), gram(k, TIMES[::-1]))
    yield Measurement("(45)", error, FIFTY_DIGITS)
    links = [mp.exp(-(k.alpha + k.beta) * (b - a)) for a, b in pairwise(TIMES)]
    gains = [mp.exp(-k.alpha * b) * mp.sqrt(1 - k.clock(b - a)) for a, b in pairwise(TIMES)]
    forward = _covariance(mp.exp(-k.alpha * TIMES[0]), links, gains)
    yield Measurement("ours, run forwards", distance(forward, gram(k, TIMES)), FIFTY_DIGITS)
