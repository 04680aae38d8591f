"""The eigenfunctions, the convergence of (31), and the comparison with Lebesgue measure."""

import numpy as np
from matplotlib.figure import Figure
from scipy.integrate import simpson

from kernelproof import Output, experiment

from .formulas import DC, SOURCE, Array, frequencies

KERNEL = DC(1 / 2, 1 / 3)


@experiment(SOURCE)
def eigenfunctions(out: Output) -> None:
    tau, t = np.linspace(1e-9, 1, 300), np.linspace(0, 8, 300)
    panels = {
        ("Spline kernel (22), under μ", "τ"): (
            tau,
            KERNEL.modes(4, -np.log(tau) / (2 * KERNEL.beta)),
        ),
        ("DC kernel, under ι", "t"): (t, KERNEL.modes(4, t)),
        ("DC kernel, under dt", "t"): (t, KERNEL.lebesgue_pairs(4, t)[1] * [1, -1, 1, -1]),
    }
    figure = Figure(figsize=(7, 2.7))
    for ax, ((title, name), curves) in zip(
        figure.subplots(1, 3, sharey=True), panels.items(), strict=True
    ):
        ax.axhline(0, color="0.8", linewidth=0.8)
        lines = ax.plot(*curves)
        ax.set(title=title, xlabel=name, xlim=(0, curves[0][-1]))
    figure.axes[0].set_ylabel("eigenfunction")
    figure.legend(lines, [f"i = {i}" for i in range(1, 5)], loc="outside lower center", ncols=4)
    out.figure(
        "eigenfunctions",
        figure,
        "The first four eigenfunctions for α = 1/2 and β = 1/3, so ρ = 1/4. Those of Prop. IV.2 "
        "(middle) are those of Prop. IV.1 (left) at τ = exp(−2βt). Under Lebesgue measure (right) "
        "they are Bessel functions of exp(−αt), whose oscillations reach later times.",
    )


def sup_errors(rho: float, count: int) -> Array:
    """The largest remainder of (31) after 1, ..., count terms. It lies on the diagonal."""
    tau = np.geomspace(1e-5, 1, 1200)[:, None]
    terms = 2 * (np.sin(frequencies(count) * tau) / frequencies(count)) ** 2
    return np.asarray(np.max(tau ** (2 * rho) * (tau - np.cumsum(terms, axis=1)), axis=0))


@experiment(SOURCE)
def convergence(out: Output) -> None:
    errors = {rho: sup_errors(rho, 1000) for rho in (-0.4, -0.25, -0.1, 0, 1)}
    figure = Figure(figsize=(7, 2.9))
    left, right = figure.subplots(1, 2)
    for rho in (-0.4, -0.25, -0.1, 0):
        label = f"ρ = −{-rho}" if rho else "ρ ≥ 0"
        left.loglog(np.arange(1, 1001), errors[rho], label=label)
    left.set(xlabel="number of terms N", ylabel="largest error")
    left.minorticks_off()
    left.legend()
    rhos = np.linspace(-0.45, 0.45, 10)
    rates = [np.log2(np.divide(*sup_errors(rho, 200)[[99, 199]])) for rho in rhos]
    right.plot([-0.5, 0, 0.5], [0, 1, 1], color="0.6", label="min(1, 1 + 2ρ)")
    right.plot(rhos, rates, "o", color="black", label="measured")
    right.set(xlabel="ρ", ylabel="order of convergence")
    right.legend(loc="lower right")
    out.figure(
        "convergence",
        figure,
        "The largest error of N terms of (31) on the square, which is also that of (34) on the "
        "whole quadrant (left), and its order between N = 100 and 200 (right). Convergence is "
        "uniform for every ρ > −1/2, but never faster than 1/N, and it stalls as ρ nears −1/2.",
    )
    rows = [
        {
            "ρ": f"{rho:g}",
            **{f"N = {n}": error[n - 1] for n in (10, 100, 1000)},
            "measured order": np.log10(error[99] / error[999]),
            "min(1, 1 + 2ρ)": min(1.0, 1 + 2 * rho),
        }
        for rho, error in errors.items()
    ]
    out.table(
        "truncation-error",
        rows,
        "The largest error of N terms of (31), and its order from N = 100 to 1000.",
    )


def _missed_energy(k: DC, count: int) -> tuple[Array, Array]:
    """The share of a path's mean energy that 1, ..., count terms of each expansion leave out."""
    t = np.linspace(0, 40 / (2 * k.alpha), 20001)
    paper = simpson(k.modes(count, t) ** 2, x=t, axis=0) / frequencies(count) ** 2
    lebesgue = k.lebesgue_pairs(count, t[:1])[0]
    return 1 - 2 * k.alpha * np.cumsum(paper), 1 - 2 * k.alpha * np.cumsum(lebesgue)


@experiment(SOURCE)
def lebesgue_comparison(out: Output) -> None:
    rows = []
    for k in (DC(0.5, 1), KERNEL, DC(0.5, 0.25), DC(0.5, 0.1)):
        paper, lebesgue = _missed_energy(k, 30)
        rows += [
            {
                "α": k.alpha,
                "β": k.beta,
                "N": n,
                "expansion (34)": paper[n - 1],
                "Lebesgue expansion": lebesgue[n - 1],
                "ratio": paper[n - 1] / lebesgue[n - 1],
            }
            for n in (3, 30)
        ]
    out.table(
        "lebesgue-comparison",
        rows,
        "The two expansions of Remark IV.1: the share of a path's mean energy, the integral of "
        "g(t)², that N terms leave out. The Lebesgue expansion is the best possible by this "
        "measure. That of (34) equals it at α = 2β, and falls behind on either side.",
    )
