"""The eigenpairs, by quadrature of the eigen-equation and by Nyström's method."""

from collections.abc import Iterator, Sequence

import numpy as np

from kernelproof import Measurement, numerical_check

from ..precise import FIFTY_DIGITS, Real, gauss, mp, numbers, relative, richardson, worst
from .formulas import DC, SOURCE, STANDARD, eigenvalue, sine

NYSTROM_SIZES = (20, 26, 32, 38, 44, 50)


def _spline_operator(rho: Real, i: int, tau: Real) -> Real:
    """The operator (23) of the kernel (22), under the measure mu, applied to phi_i."""

    def integrand(nu: Real) -> Real:
        return (tau * nu) ** rho * min(tau, nu) * nu**rho * sine(i, nu) * nu ** (-2 * rho)

    return mp.quad(integrand, [0, tau, 1])


@numerical_check(SOURCE, "Prop. IV.1")
def spline_eigenpairs() -> Iterator[Measurement]:
    """The eigen-equation of (22) by quadrature. For ρ ≥ 1/2 the measure has infinite mass."""
    tau = mp.convert("3/7")
    for i, rho in enumerate(numbers("-1/4 1/2 1"), 1):
        error = relative(_spline_operator(rho, i, tau), eigenvalue(i) * tau**rho * sine(i, tau))
        yield Measurement(f"ρ = {float(rho):g}, i = {i}", error, FIFTY_DIGITS)


def _dc_operator(k: DC, i: int, t: Real) -> Real:
    def integrand(s: Real) -> Real:
        return k(t, s) * k.psi(i, s) * k.density(s)

    return gauss(integrand, _half_line(k, t))


def _half_line(k: DC, *kinks: Real) -> list[Real]:
    """Panels up to where the integrands, which decay like exp(-6 beta t), are below 1e-55."""
    return sorted([*kinks, *(x / k.beta for x in (0, 1, 3, 8, 22))])


@numerical_check(SOURCE, "Prop. IV.2")
def dc_eigenpairs() -> Iterator[Measurement]:
    """The eigen-equation and orthonormality under ι, by quadrature in t over the half-line."""
    t = mp.convert("4/5")
    for i, k in enumerate((DC(*numbers("1/4 1/2")), STANDARD, DC(*numbers("3 1"))), 1):
        error = relative(_dc_operator(k, i, t), eigenvalue(i) * k.psi(i, t))
        yield Measurement(f"eigen-equation, ρ = {float(k.rho):g}, i = {i}", error, FIFTY_DIGITS)

    def inner(i: int, j: int, k: DC = STANDARD) -> Real:
        return gauss(lambda s: k.psi(i, s) * k.psi(j, s) * k.density(s), _half_line(k))

    yield Measurement("ψ₂ has norm 1", relative(inner(2, 2), 1), FIFTY_DIGITS)
    yield Measurement("ψ₁ and ψ₂ are orthogonal", inner(1, 2), FIFTY_DIGITS)


def _nystrom(k: DC, size: int, indices: Sequence[int]) -> list[Real]:
    """The midpoint rule in the clock. Rayleigh quotients double the digits of LAPACK's vectors."""
    times = [-mp.log(mp.mpf(j + 0.5) / size) / (2 * k.beta) for j in range(size)]
    roots = [mp.sqrt(k.density(t) / (2 * k.beta * k.clock(t) * size)) for t in times]
    lower = [
        [roots[a] * k(times[a], times[b]) * roots[b] for b in range(a + 1)] for a in range(size)
    ]
    rows = [[lower[max(a, b)][min(a, b)] for b in range(size)] for a in range(size)]
    vectors = np.linalg.eigh(np.array(rows, dtype=float)).eigenvectors
    chosen = ([mp.mpf(x) for x in vectors[:, -i]] for i in indices)
    return [mp.fdot(v, [mp.fdot(row, v) for row in rows]) / mp.fdot(v, v) for v in chosen]


def nystrom_eigenvalues(k: DC, indices: Sequence[int]) -> list[Real]:
    steps = [1 / mp.mpf(size) for size in NYSTROM_SIZES]
    spectra = [_nystrom(k, size, indices) for size in NYSTROM_SIZES]
    return [richardson(steps, values) for values in zip(*spectra, strict=True)]


@numerical_check(SOURCE, "Prop. IV.2")
def dc_spectrum() -> Iterator[Measurement]:
    """Nyström's method on 20 to 50 nodes, extrapolated, finds (27) and no eigenvalue in between.

    The tolerance is the order of the first neglected term, the product of ((i - 1/2)/n)² over the
    sizes n.
    """
    indices = (1, 2, 3, 10)
    for i, found in zip(indices, nystrom_eigenvalues(STANDARD, indices), strict=True):
        neglected = float(np.prod([((i - 0.5) / size) ** 2 for size in NYSTROM_SIZES]))
        yield Measurement(f"eigenvalue {i}", relative(found, eigenvalue(i)), neglected)


def bessel_zero(k: DC, i: int) -> Real:
    """The i-th positive zero of J of order beta/alpha - 1, from McMahon's first term."""
    order = k.beta / k.alpha - 1
    return mp.findroot(lambda x: mp.besselj(order, x), (i + order / 2 - 0.25) * mp.pi)


def lebesgue_eigenvalue(k: DC, i: int) -> Real:
    return 2 * k.beta / (k.alpha * bessel_zero(k, i)) ** 2


def _lebesgue_nystrom(k: DC, step: float) -> list[float]:
    t = np.arange(step / 2, 16 / float(k.alpha), step)
    matrix = np.exp(-float(k.alpha) * (t + t[:, None]) - float(k.beta) * abs(t - t[:, None]))
    return list(np.linalg.eigvalsh(step * matrix)[::-1])


@numerical_check(SOURCE, "Remark IV.1")
def lebesgue_expansion() -> Iterator[Measurement]:
    """Under Lebesgue measure the eigenfunctions are exp(-αt) J(jᵢ exp(-αt)), of order β/α.

    The eigen-equation is checked by quadrature, and the spectrum by Nyström's method in doubles.
    At α = 2β this expansion and (34) agree term by term.
    """
    k, t, zero = STANDARD, mp.convert("4/5"), bessel_zero(STANDARD, 2)

    def mode(s: Real) -> Real:
        return mp.exp(-k.alpha * s) * mp.besselj(k.beta / k.alpha, zero * mp.exp(-k.alpha * s))

    panels = [0, t, 3, 8, 24, 75]
    image = gauss(lambda s: k(t, s) * mode(s), panels)
    error = relative(image, lebesgue_eigenvalue(k, 2) * mode(t))
    yield Measurement("eigen-equation, i = 2", error, FIFTY_DIGITS)

    steps = (0.2, 0.16, 0.125, 0.1, 0.08, 0.0625)
    spectra = [_lebesgue_nystrom(k, step) for step in steps]
    found = [richardson(steps, [spectrum[i] for spectrum in spectra]) for i in range(3)]
    error = worst((x, lebesgue_eigenvalue(k, i)) for i, x in enumerate(found, 1))
    yield Measurement("first three eigenvalues, by Nyström", error, 1e-8)

    flat = DC(2 * k.beta, k.beta)  # iota is then 2 beta times Lebesgue measure
    error = worst((2 * k.beta * lebesgue_eigenvalue(flat, i), eigenvalue(i)) for i in (1, 2, 3))
    yield Measurement("α = 2β: the two spectra are proportional", error, FIFTY_DIGITS)
