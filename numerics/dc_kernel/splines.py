"""The spline kernels as integrals of Green's functions, and the change of coordinate."""

from collections.abc import Iterator

from kernelproof import Measurement, numerical_check

from ..precise import FIFTY_DIGITS, Real, mp, numbers, relative, spline_kernel, worst
from .formulas import DC, SOURCE, STANDARD

PAIRS = [numbers(pair) for pair in ("1/3 4/5", "9/10 1/7", "1/2 1/2")]


@numerical_check(SOURCE, "(10)")
def spline_kernels() -> Iterator[Measurement]:
    """Quadrature of (8) against the closed forms, on both sides of the diagonal and on it."""
    first = worst((spline_kernel(1, x, y), min(x, y)) for x, y in PAIRS)
    yield Measurement("m = 1 against (9)", first, FIFTY_DIGITS)
    second = worst(
        (spline_kernel(2, x, y), x * y * min(x, y) / 2 - min(x, y) ** 3 / 6) for x, y in PAIRS
    )
    yield Measurement("m = 2 against (10)", second, FIFTY_DIGITS)


@numerical_check(SOURCE, "Prop. II.1")
def stable_splines() -> Iterator[Measurement]:
    """Quadrature of (8) at exponential times against the SS and TC kernels."""
    rate = STANDARD.beta

    def stable_spline(t: Real, s: Real) -> Real:
        return mp.exp(-rate * (t + s + max(t, s))) / 2 - mp.exp(-3 * rate * max(t, s)) / 6

    tc = DC(rate, rate)
    ss_error = worst(
        (spline_kernel(2, mp.exp(-rate * t), mp.exp(-rate * s)), stable_spline(t, s))
        for t, s in PAIRS
    )
    yield Measurement("SS kernel, (11)", ss_error, FIFTY_DIGITS)
    tc_error = worst((spline_kernel(1, tc.clock(t), tc.clock(s)), tc(t, s)) for t, s in PAIRS)
    yield Measurement("TC kernel, (12)", tc_error, FIFTY_DIGITS)


@numerical_check(SOURCE, "Prop. III.1")
def generalized_spline() -> Iterator[Measurement]:
    """Quadrature of (19) with the weight τ^ρ, at exponential times, against the DC kernel."""
    for k in (DC(*numbers("1/4 1/2")), STANDARD, DC(*numbers("3 1"))):
        error = worst(
            (k.clock(k.rho * (t + s)) * spline_kernel(1, k.clock(t), k.clock(s)), k(t, s))
            for t, s in PAIRS
        )
        yield Measurement(f"ρ = {float(k.rho):g}", error, FIFTY_DIGITS)


@numerical_check(SOURCE, "(17c)")
def green_function_is_cut_off() -> Iterator[Measurement]:
    """With m = 2 and unit weights, (19) at (1/2, 1/2) is 1/24, the value of (10)."""
    half = mp.mpf(0.5)
    yield Measurement("against 1/24", relative(24 * spline_kernel(2, half, half), 1), FIFTY_DIGITS)
