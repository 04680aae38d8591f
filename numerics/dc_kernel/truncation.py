"""How fast the expansions (31) and (34) converge, and how that depends on rho."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize_scalar

from kernelproof import Measurement, numerical_check

from ..precise import FIFTY_DIGITS, Real, mp, numbers, relative
from .formulas import SOURCE, eigenvalue, sine


def sup_error(rho: Real, terms: int) -> Real:
    """The largest remainder of (31). It is a kernel itself, so it peaks on the diagonal.

    The peak is located in doubles, which gives its height to about 14 digits, or to all digits
    if it lies at the end of the interval.
    """
    frequency = (np.arange(1, terms + 1) - 0.5) * np.pi

    def depth(tau: float) -> float:
        series = 2 * np.sum((np.sin(frequency * tau) / frequency) ** 2)
        return float(tau ** (2 * float(rho)) * (series - tau))

    def remainder(tau: Real) -> Real:
        series = mp.fsum(eigenvalue(i) * sine(i, tau) ** 2 for i in range(1, terms + 1))
        return tau ** (2 * rho) * (tau - series)

    grid = np.geomspace(0.01 / terms, 1, 300)
    best = int(np.argmin([depth(tau) for tau in grid[1:-1]])) + 1
    bounds = (grid[best - 1], grid[best + 1])
    inside = minimize_scalar(depth, bounds=bounds, method="bounded", options={"xatol": 1e-13}).x
    return max(remainder(mp.mpf(inside)), remainder(mp.one))


def tail_constant(rho: Real) -> Real:
    """For rho < 0, the limit of N^(1 + 2 rho) times the error, from the scaling x = pi N tau."""

    def profile(x: Real) -> Real:
        return x ** (2 * rho) * (2 * mp.sin(x) ** 2 + x * (mp.pi - 2 * mp.si(2 * x)))

    def slope(x: Real) -> Real:
        return 2 * rho * profile(x) / x + x ** (2 * rho) * (mp.pi - 2 * mp.si(2 * x))

    peak = mp.findroot(slope, (0.01, 1.2), solver="anderson")
    return profile(peak) / mp.pi ** (2 + 2 * rho)


@numerical_check(SOURCE, "(28)")
def error_for_nonnegative_rho() -> Iterator[Measurement]:
    """For ρ ≥ 0 the largest error of N terms is 2 trigamma(N + 1/2)/π², about 2/(π²N)."""
    for rho, terms in zip(numbers("0 1/4 2"), (10, 100, 30), strict=True):
        error = relative(sup_error(rho, terms), 2 * mp.psi(1, terms + 0.5) / mp.pi**2)
        yield Measurement(f"ρ = {float(rho):g}, N = {terms}", error, FIFTY_DIGITS)


@numerical_check(SOURCE, "(31)")
def rate_for_negative_rho() -> Iterator[Measurement]:
    """For -1/2 < ρ < 0 the largest error of N terms falls only like C(ρ) N^-(1+2ρ).

    Rate and constant are measured at N = 100 and 200; what is neglected is of order 1/N².
    """
    for rho in numbers("-1/20 -1/4 -2/5"):
        coarse, fine = sup_error(rho, 100), sup_error(rho, 200)
        rate = relative(mp.log(coarse / fine, 2), 1 + 2 * rho)
        yield Measurement(f"rate, ρ = {float(rho):g}", rate, 100**-2)
        constant = relative(fine * 200 ** (1 + 2 * rho), tail_constant(rho))
        yield Measurement(f"constant, ρ = {float(rho):g}", constant, 200**-2)
