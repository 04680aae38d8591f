"""How a lattice of bases converges to the EQ kernel, and the factor lost in D dimensions."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from kernelproof import Output, experiment

Array = NDArray[np.float64]
SOURCE = "eq-bases"


def features(x: Array, spacing: float, reach: float = 12) -> Array:
    """Bases of length scale 1, centred within `reach` of 0, weighted by the root of the spacing."""
    centres = spacing * np.arange(-int(reach / spacing), int(reach / spacing) + 1)
    return np.asarray(
        np.sqrt(spacing) * (np.pi / 2) ** -0.25 * np.exp(-((x[:, None] - centres) ** 2))
    )


def largest_error(spacing: float, reach: float = 12) -> float:
    x = np.linspace(-1, 1, 41)
    kernel = np.exp(-(np.subtract.outer(x, x) ** 2) / 2)
    rows = features(x, spacing, reach)
    return float(np.max(abs(rows @ rows.T - kernel)))


def predicted_error(spacing: float) -> float:
    return float(2 * np.sum(np.exp(-((np.pi * np.arange(1, 20) / spacing) ** 2) / 2)))


@experiment(SOURCE)
def lattice_convergence(out: Output) -> None:
    figure = Figure(figsize=(7, 2.9))
    left, right = figure.subplots(1, 2)
    x = np.linspace(-3, 3, 241)
    for spacing in (2, 1.5, 1):
        left.plot(x, np.sum(features(x, spacing) ** 2, axis=1), label=f"h = {spacing}")
    left.set(xlabel="x", ylabel="variance (1 for the EQ kernel)", ylim=(0.3, 1.95))
    left.legend(ncols=3, loc="upper center", columnspacing=1, handlelength=1.4)

    densities = np.linspace(0.5, 2.6, 100)
    right.semilogy(
        densities, [predicted_error(1 / d) for d in densities], color="0.6", label="closed form"
    )
    for reach, marker in ((3, "s"), (4, "^"), (12, "o")):
        some = np.arange(2, 11) / 4
        errors = [largest_error(1 / d, reach) for d in some]
        right.plot(
            some, errors, marker, color="black", fillstyle="none", label=f"centres within ±{reach}"
        )
    right.set(xlabel="bases per length scale, 1/h", ylabel="largest error on [−1, 1]")
    right.minorticks_off()
    right.legend(loc="lower left")
    out.figure(
        "lattice",
        figure,
        "Gaussian bases h apart, with length scale 1. A coarse lattice leaves a ripple of period h "
        "in the variance (left). The error follows 2 Σ exp(−(πm/h)²/2), so two bases per length "
        "scale give eight digits, until the finite width of the lattice takes over (right).",
    )
    rows = [
        {"spacing h": h, "largest error": largest_error(h), "closed form": predicted_error(h)}
        for h in (2.0, 1.5, 1.0, 0.75, 0.5)
    ]
    out.table(
        "lattice-error",
        rows,
        "The error of a wide lattice of bases of length scale 1, beside its closed form.",
    )


@experiment(SOURCE)
def lost_factor(out: Output) -> None:
    x = np.linspace(0, 2.5, 101)
    figure = Figure(figsize=(7, 2.6))
    axes = figure.subplots(1, 2, sharey=True)
    overlap = features(x, 0.25) @ features(np.zeros(1), 0.25)[0]
    for ax, d in zip(axes, (1, 3), strict=True):
        ax.plot(
            x[::5], overlap[::5] ** d, "o", color="black", label="overlap of the bases", zorder=3
        )
        ax.plot(x, np.exp(-d * x**2 / 2), label="kernel with the factor 1/2")
        ax.plot(x, np.exp(-d * x**2), "--", label="kernel as printed")
        ax.set(title=f"D = {d}", xlabel="each coordinate of x")
    axes[0].set_ylabel("k(x, 0)")
    axes[1].legend()
    out.figure(
        "lost-factor",
        figure,
        "The overlap of the printed D-dimensional bases, with unit length scales, summed over a "
        "fine lattice. It matches the EQ kernel with a factor 1/2 in its exponent, and not the "
        "printed kernel, whose length scales are shorter by a factor of √2.",
    )
