"""The radial spline kernel, its ridge solution, and the values behind the counterexamples."""

from collections.abc import Iterator, Sequence
from functools import partial

from kernelproof import Measurement, numerical_check

from ..precise import (
    FIFTY_DIGITS,
    Matrix,
    Real,
    gauss,
    gram,
    mp,
    numbers,
    relative,
    spline_kernel,
    worst,
)

SOURCE = "spline-reduction"
NORMS, OUTPUTS, GAMMA = numbers("1/5 1/2 9/10"), mp.matrix([1, 0, 2]), mp.convert("1/10")


def _polynomial_kernel(order: int, x: Real, y: Real) -> Real:
    """(8) inside the unit ball, by the binomial theorem."""
    low, gap = min(x, y), abs(x - y)
    terms = (
        mp.binomial(order - 1, j) * gap ** (order - 1 - j) * low ** (order + j) / (order + j)
        for j in range(order)
    )
    return mp.fsum(terms) / mp.factorial(order - 1) ** 2


@numerical_check(SOURCE, "(8)")
def green_function_integrals() -> Iterator[Measurement]:
    """Quadrature of (8) against its polynomial form, which holds only inside the unit ball."""
    pairs = [numbers(pair) for pair in ("1/3 4/5", "9/10 1/7", "1/2 1/2")]
    for p in (1, 2, 3, 5):
        error = worst((spline_kernel(p, x, y), _polynomial_kernel(p, x, y)) for x, y in pairs)
        yield Measurement(f"p = {p}", error, FIFTY_DIGITS)
    error = relative(3 * spline_kernel(2, 2, 2), 7)
    yield Measurement("p = 2, both norms 2: 7/3, where the cubic gives 8/3", error, FIFTY_DIGITS)
    outside = mp.eigsy(gram(partial(spline_kernel, 2), numbers("3/2 2 3 5")), eigvals_only=True)
    yield Measurement(
        "p = 2, four norms above 1: the rank is 2", outside[1] / outside[2], FIFTY_DIGITS
    )


def ridge(kernel: Matrix, outputs: Matrix) -> Matrix:
    """The coefficients (10)."""
    return mp.lu_solve(kernel + GAMMA * mp.eye(kernel.rows), outputs)


def objective(kernel: Matrix, coefficients: Sequence[Real]) -> Real:
    """(3), with the penalty (7)."""
    fitted = kernel * mp.matrix(coefficients)
    return mp.norm(OUTPUTS - fitted) ** 2 + GAMMA * mp.fdot(coefficients, fitted)


def _penalty_by_quadrature(order: int, coefficients: Sequence[Real]) -> Real:
    """(4): the energy of the p-th derivative of the profile, a sum of Green's functions."""

    def derivative(s: Real) -> Real:
        terms = (
            c * (x - s) ** (order - 1) for c, x in zip(coefficients, NORMS, strict=True) if x > s
        )
        return mp.fsum(terms) / mp.factorial(order - 1)

    return gauss(lambda s: derivative(s) ** 2, [0, *NORMS])


@numerical_check(SOURCE, "(10)")
def ridge_solution() -> Iterator[Measurement]:
    """At (10), central differences of (3) vanish; they are exact, since it is a quadratic."""
    for p in (1, 2, 3):
        kernel = gram(partial(spline_kernel, p), NORMS)
        best, steps = ridge(kernel, OUTPUTS), mp.eye(3)
        slope = max(
            abs(objective(kernel, best + steps[:, i]) - objective(kernel, best - steps[:, i]))
            for i in range(3)
        )
        yield Measurement(f"gradient, p = {p}", slope, FIFTY_DIGITS)
        error = relative(objective(kernel, best), GAMMA * mp.fdot(OUTPUTS, best))
        yield Measurement(f"the minimum is γy'(K + γI)⁻¹y, p = {p}", error, FIFTY_DIGITS)
        error = relative(_penalty_by_quadrature(p, best), mp.fdot(best, kernel * best))
        yield Measurement(
            f"the penalties (4) and (7) agree on [0, 1], p = {p}", error, FIFTY_DIGITS
        )


@numerical_check(SOURCE, "Sec. 3.2")
def odd_data_are_invisible() -> Iterator[Measurement]:
    """The kernel sees only the norm, so the data y = x at x = ±1/2 are fitted by zero."""
    points = numbers("-1/2 1/2")
    for p in (1, 2, 3):
        kernel = gram(partial(spline_kernel, p), [abs(x) for x in points])
        yield Measurement(
            f"p = {p}", mp.norm(kernel * ridge(kernel, mp.matrix(points))), FIFTY_DIGITS
        )


def least_objective(scale: int) -> Real:
    kernel = scale * gram(partial(spline_kernel, 2), NORMS)
    return objective(kernel, ridge(kernel, OUTPUTS))


@numerical_check(SOURCE, "Sec. 5.2")
def objective_depends_on_the_norm() -> Iterator[Measurement]:
    """Scaling the kernel by 100 keeps the model class, and lowers the objective threefold."""
    for scale, quoted in ((1, 2.2459), (100, 0.7276)):
        yield Measurement(f"{scale} K against {quoted}", least_objective(scale) - quoted, 5e-5)
