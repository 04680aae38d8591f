"""The tridiagonal inverse: Fig. 1, and where a dense inverse in doubles loses it."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure

from kernelproof import Output, experiment

from .formulas import DC, SOURCE, Array


@experiment(SOURCE)
def figure_1(out: Output) -> None:
    t = np.sort(np.random.default_rng(0).random(10))
    figure, rows = Figure(figsize=(7, 3.2)), []
    cases = {"As printed": DC(-0.2, -0.3), "Valid": DC(0.2, 0.3)}
    scale = SymLogNorm(1, vmin=-300, vmax=300)
    for ax, (name, k) in zip(figure.subplots(1, 2), cases.items(), strict=True):
        inverse, spectrum = np.linalg.inv(k.gram(t)), np.linalg.eigvalsh(k.gram(t))
        edges = np.arange(11) + 0.5
        image = ax.pcolormesh(
            edges, edges, inverse, cmap=colormaps["RdBu_r"].resampled(255), norm=scale
        )
        title = f"{name}: α = {k.alpha}, β = {k.beta}".replace("-", "−")
        ax.set(title=title, xlabel="column", ylabel="row", aspect=1, ylim=(10.5, 0.5))
        ax.set(xticks=[1, 4, 7, 10], yticks=[1, 4, 7, 10])
        ax.spines[:].set_visible(True)
        rows.append(
            {
                "parameters": name.lower(),
                "α": k.alpha,
                "β": k.beta,
                "negative eigenvalues": int(np.sum(spectrum < 0)),
                "smallest eigenvalue": spectrum[0],
                "largest eigenvalue": spectrum[-1],
            }
        )
    ticks = [-100, -10, 0, 10, 100]
    bar = figure.colorbar(image, ax=figure.axes, ticks=ticks, format="{x:g}")
    bar.set_label("entry of the inverse")
    bar.minorticks_off()
    out.figure(
        "fig-1",
        figure,
        "Fig. 1 redrawn on ten seeded random times; the paper does not give its own. The inverse "
        "is tridiagonal for the printed parameters (left) and with their signs changed (right). "
        "But on the left its diagonal is negative, so that matrix is not a covariance.",
    )
    out.table(
        "example-V1",
        rows,
        "The spectrum of the kernel matrix of Example V.1, on the times of Fig. 1.",
    )


def off_band(k: DC, t: Array) -> float:
    """The largest partial correlation off the band in a dense inverse. It should be zero."""
    inverse = np.linalg.inv(k.gram(t))
    scale = np.sqrt(abs(np.diag(inverse)))
    return float(np.max(abs(np.triu(inverse / scale / scale[:, None], 2))))


@experiment(SOURCE)
def loss_in_doubles(out: Output) -> None:
    random = np.random.default_rng(0)
    figure = Figure(figsize=(7, 2.9))
    left, right = figure.subplots(1, 2, sharey=True)

    grids = [np.cumsum(random.uniform(0.5, 1.5, 30)) for _ in range(9)]
    spacings = np.geomspace(1e-15, 1, 31)
    losses = [np.median([off_band(DC(0.5, 1), h * t) for t in grids]) for h in spacings]
    left.loglog(spacings, losses, "o", label="dense inverse")
    left.loglog(spacings, np.finfo(float).eps / spacings, color="0.6", label="machine epsilon/(βh)")
    left.set(
        title="Close times",
        xlabel="mean spacing h, with β = 1",
        ylabel="largest entry off the band",
    )
    left.set(xticks=[1e-15, 1e-10, 1e-5, 1], yticks=[1e-15, 1e-10, 1e-5, 1])
    left.legend()

    ends = np.linspace(10, 350, 18)
    losses = [np.median([off_band(DC(end / t[-1], 1), t) for t in grids]) for end in ends]
    limit = np.log(np.finfo(float).max) / 2
    right.semilogy(ends, losses, "o")
    right.axvspan(limit, 500, color="0.92")
    right.text((limit + 500) / 2, 1e-7, "the inverse\noverflows", ha="center")
    right.set(title="A wide range", xlabel="α times the last time, with h = β = 1", xlim=(0, 500))
    for ax in (left, right):
        ax.minorticks_off()
    out.figure(
        "doubles",
        figure,
        "Where a dense inverse in doubles loses the structure of Prop. V.3: the largest entry off "
        "the band, scaled by its two diagonal entries (median of nine grids of 30 times). It grows "
        "as βh shrinks, until no digit is left (left). Decay alone does no harm, until "
        "exp(2αt) overflows at αt ≈ 355 (right).",
    )
