"""The overlap of Gaussian bases, over all centres and over a lattice of them."""

from collections.abc import Iterator, Sequence

import numpy as np

from kernelproof import Measurement, numerical_check

from ..precise import FIFTY_DIGITS, Real, gauss, mp, numbers, relative

SOURCE = "eq-bases"


def basis(length: Real, centre: Real, x: Real) -> Real:
    return mp.exp(-(((x - centre) / length) ** 2)) / mp.root(length**2 * mp.pi / 2, 4)


def kernel(length: Real, x: Real, y: Real) -> Real:
    return mp.exp(-(((x - y) / length) ** 2) / 2)


def overlap(length: Real, x: Real, y: Real) -> Real:
    panels = [(x + y) / 2 + length * k for k in (-9, -4, 0, 4, 9)]
    return gauss(lambda a: basis(length, a, x) * basis(length, a, y), panels)


@numerical_check(SOURCE, "1-D")
def one_dimension() -> Iterator[Measurement]:
    """Quadrature over the centres against the EQ kernel."""
    for case in ("1 1 0", "1/3 1/5 -1/2", "7 3 20"):
        length, x, y = numbers(case)
        error = relative(overlap(length, x, y), kernel(length, x, y))
        yield Measurement("l = {}, x = {}, y = {}".format(*case.split()), error, FIFTY_DIGITS)


def overlap_with_origin(lengths: Sequence[float], x: Sequence[float]) -> float:
    """The trapezoidal rule in all dimensions at once; its own error is below 1e-15."""
    step = 0.36
    axes = [step * length * np.arange(-13, 17) for length in lengths]
    centres = np.stack(np.meshgrid(*axes), axis=-1)
    height = np.prod(lengths) ** -0.5 * (np.pi / 2) ** (-len(lengths) / 4)
    at_x, at_0 = (height * np.exp(-np.sum(((p - centres) / lengths) ** 2, axis=-1)) for p in (x, 0))
    return float(np.sum(at_x * at_0) * np.prod(lengths) * step ** len(lengths))


@numerical_check(SOURCE, "D-dim")
def several_dimensions() -> Iterator[Measurement]:
    """The bases have unit variance, and overlap in the square root of the printed kernel."""
    lengths, x = (0.7, 2.0, 1.3), (0.5, 1.1, 0.9)
    for d in (1, 2, 3):
        variance = overlap_with_origin(lengths[:d], [0] * d)
        yield Measurement(f"variance, D = {d}", variance - 1, 1e-13)
        printed = np.exp(-np.sum(np.divide(x, lengths)[:d] ** 2))
        error = relative(overlap_with_origin(lengths[:d], x[:d]), np.sqrt(printed))
        yield Measurement(f"overlap, D = {d}", error, 1e-13)


@numerical_check(SOURCE, "1-D")
def lattice_of_bases() -> Iterator[Measurement]:
    """Bases h apart give the kernel times 1 + 2 Σ exp(-(πlm/h)²/2) cos(πm(x+y)/h)."""
    length, x, y = numbers("4/5 3/10 -1/7")
    for spacing in numbers("2 1 1/2 1/4"):
        centres = [spacing * j for j in range(-int(8 / spacing), int(8 / spacing) + 1)]
        found = spacing * mp.fsum(basis(length, a, x) * basis(length, a, y) for a in centres)
        ripple = 2 * mp.fsum(
            mp.exp(-((mp.pi * length * m / spacing) ** 2) / 2) * mp.cospi(m * (x + y) / spacing)
            for m in range(1, 15)
        )
        error = relative(found, kernel(length, x, y) * (1 + ripple))
        yield Measurement(f"h = {float(spacing):g}", error, FIFTY_DIGITS)
