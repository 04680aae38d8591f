"""The RKHS norm as an integral, as a series and as a limit of sampled norms."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from kernelproof import Measurement, numerical_check

from ..precise import FIFTY_DIGITS, Real, gauss, mp, relative, richardson
from .formulas import DC, SOURCE, STANDARD

Function = Callable[[Real], Real]


@dataclass(frozen=True)
class Member:
    name: str
    g: Function
    slope: Function


MEMBERS = (
    Member("exp(-t)", lambda t: mp.exp(-t), lambda t: -mp.exp(-t)),
    Member("t exp(-t)", lambda t: t * mp.exp(-t), lambda t: (1 - t) * mp.exp(-t)),
    Member(
        "exp(-t) sin(2t)",
        lambda t: mp.exp(-t) * mp.sin(2 * t),
        lambda t: mp.exp(-t) * (2 * mp.cos(2 * t) - mp.sin(2 * t)),
    ),
    Member(
        "exp(-t) - exp(-2t)",
        lambda t: mp.exp(-t) - mp.exp(-2 * t),
        lambda t: 2 * mp.exp(-2 * t) - mp.exp(-t),
    ),
)
PANELS = [0, 4, 16, 40, 80, 140]  # the integrands below decay like exp(-t)


@cache
def printed_norm(k: DC, member: Member) -> Real:
    """The squared norm (37)."""
    rho, beta = k.rho, k.beta

    def integrand(t: Real) -> Real:
        bracket = member.slope(t) / (2 * beta) + rho * member.g(t)
        return 2 * beta * mp.exp((4 * rho + 2) * beta * t) * bracket**2

    return gauss(integrand, PANELS)


def causal_norm(k: DC, member: Member) -> Real:
    """The squared norm with a boundary term, which is finite only for members."""

    def integrand(t: Real) -> Real:
        return mp.exp(2 * k.alpha * t) * (member.slope(t) + (k.alpha + k.beta) * member.g(t)) ** 2

    return member.g(mp.zero) ** 2 + gauss(integrand, PANELS) / (2 * k.beta)


def sampled_norm(k: DC, g: Function, times: Sequence[Real]) -> Real:
    """g' K⁻¹ g, as the sum of squared innovations of the forward recursion."""
    x = [mp.exp(k.alpha * t) * g(t) for t in times]
    links = [mp.exp(-k.beta * (later - t)) for t, later in pairwise(times)]
    steps = zip(links, pairwise(x), strict=True)
    return x[0] ** 2 + mp.fsum((b - link * a) ** 2 / (1 - link**2) for link, (a, b) in steps)


def spectral_norm(k: DC, member: Member, terms: int) -> float:
    """The series (36), with the leading term of its tail. Coefficients are found in doubles."""
    nodes, weights = np.polynomial.legendre.leggauss(12)
    edges = np.concatenate([np.geomspace(1e-12, 1 / terms, 20), np.arange(2, terms + 1) / terms])
    widths = np.diff(edges)[:, None] / 2
    tau, weight = (edges[:-1, None] + widths * (nodes + 1)).ravel(), (widths * weights).ravel()
    g = np.array([float(member.g(t)) for t in -np.log(tau) / (2 * float(k.beta))])
    frequency = (np.arange(1, terms + 1) - 0.5) * np.pi
    # psi_i d(iota) is tau^(-rho) sqrt(2) sin(frequency tau) d(tau)
    coefficients = (
        np.sqrt(2) * np.sin(np.outer(frequency, tau)) @ (weight * g / tau ** float(k.rho))
    )
    edge_slope = member.slope(mp.zero) / (2 * k.beta) + k.rho * member.g(mp.zero)
    return float(np.sum((coefficients * frequency) ** 2) + 2 * edge_slope**2 / (np.pi**2 * terms))


@numerical_check(SOURCE, "(37)")
def norm_as_integrals() -> Iterator[Measurement]:
    """Quadrature of (37) against quadrature of the norm with a boundary term."""
    for member in MEMBERS:
        error = relative(printed_norm(STANDARD, member), causal_norm(STANDARD, member))
        yield Measurement(f"g = {member.name}", error, FIFTY_DIGITS)


@numerical_check(SOURCE, "(36)")
def norm_as_series() -> Iterator[Measurement]:
    """300 terms of (36), and the leading term of the tail, against (37).

    The rest of the tail falls only like N^(-3/2), which leaves three digits.
    """
    for member in MEMBERS:
        error = relative(spectral_norm(STANDARD, member, 300), printed_norm(STANDARD, member))
        yield Measurement(f"g = {member.name}", error, 1e-3)


@numerical_check(SOURCE, "(37)")
def norm_as_limit_of_samples() -> Iterator[Measurement]:
    """The sampled norm g'K⁻¹g on [0, 36], extrapolated from steps of 1/4 to 1/9, against (37)."""
    counts = (4, 5, 6, 7, 8, 9)
    for member in MEMBERS:
        grids = ([mp.mpf(j) / count for j in range(36 * count + 1)] for count in counts)
        norms = [sampled_norm(STANDARD, member.g, times) for times in grids]
        limit = richardson([1 / mp.mpf(count) for count in counts], norms)
        yield Measurement(
            f"g = {member.name}", relative(limit, printed_norm(STANDARD, member)), 1e-10
        )


@numerical_check(SOURCE, "Remark IV.2")
def membership_of_exponentials() -> Iterator[Measurement]:
    """exp(-γt) has the squared norm (γ-α+β)²/(4β(γ-α)) for γ > α.

    At γ = α - β the integral (37) vanishes, yet the function is no member: its sampled norm on
    [0, T] is exp(2βT).
    """
    k = STANDARD

    def exponential(gamma: Real) -> Member:
        return Member("", lambda t: mp.exp(-gamma * t), lambda t: -gamma * mp.exp(-gamma * t))

    gamma = mp.convert("7/5")
    closed = (gamma - k.alpha + k.beta) ** 2 / (4 * k.beta * (gamma - k.alpha))
    yield Measurement(
        "γ = 7/5", relative(printed_norm(k, exponential(gamma)), closed), FIFTY_DIGITS
    )
    outsider = exponential(k.alpha - k.beta)
    yield Measurement("γ = α - β: (37) is zero", printed_norm(k, outsider), FIFTY_DIGITS)
    growth = relative(sampled_norm(k, outsider.g, range(31)), mp.exp(60 * k.beta))
    yield Measurement("γ = α - β: the sampled norm up to T = 30", growth, FIFTY_DIGITS)
