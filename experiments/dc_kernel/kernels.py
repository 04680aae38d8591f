"""The kernels, the change of coordinate that links them, and their sample paths."""

import numpy as np
from matplotlib.figure import Figure

from kernelproof import Output, experiment

from .formulas import DC, SOURCE


@experiment(SOURCE)
def coordinate_change(out: Output) -> None:
    k, tc, rate = DC(0.5, 0.25), DC(0.25, 0.25), 0.25
    t, unit = np.linspace(0, 6, 121), np.linspace(0, 1, 121)
    low, latest = np.minimum.outer(unit, unit), np.maximum.outer(t, t)
    stable_spline = (
        np.exp(-rate * (np.add.outer(t, t) + latest)) / 2 - np.exp(-3 * rate * latest) / 6
    )
    columns = {
        ("First-order spline (9)", "TC (6b)"): (low, tc.gram(t)),
        ("Generalized spline (22)", "DC (6c)"): (np.outer(unit, unit) ** k.rho * low, k.gram(t)),
        ("Second-order spline (10)", "SS (6a)"): (
            np.outer(unit, unit) * low / 2 - low**3 / 6,
            stable_spline,
        ),
    }
    figure = Figure(figsize=(7, 4.5))
    axes = figure.subplots(2, 3, sharey="row")
    for column, (titles, kernels) in zip(axes.T, columns.items(), strict=True):
        for ax, title, kernel, grid, names in zip(
            column, titles, kernels, (unit, t), ("τν", "ts"), strict=True
        ):
            shading = ax.contourf(grid, grid, kernel / kernel.max(), np.linspace(0, 1, 11))
            ax.set(title=title, xlabel=names[0], aspect=1, xticks=grid[::60], yticks=grid[::60])
            ax.set_ylabel(names[1] if ax in axes[:, 0] else "", rotation=0, va="center", labelpad=8)
    figure.colorbar(shading, ax=axes, shrink=0.7, label="kernel over its largest value")
    out.figure(
        "kernels",
        figure,
        "Three spline kernels on the unit square (top), and the kernels that they become when τ "
        "decays exponentially with t (bottom), by (11), (12) and (21). The corner τ = ν = 1 goes "
        "to t = s = 0, and the axes go to infinity. TC: β = 1/4. DC: α = 1/2 and β = 1/4, so "
        "ρ = 1/2. SS: α = 1/4.",
    )


@experiment(SOURCE)
def sample_paths(out: Output) -> None:
    t = np.linspace(0, 8, 400)
    noise = np.random.default_rng(3).standard_normal((len(t), 3))
    figure = Figure(figsize=(7, 2.5))
    for ax, k in zip(
        figure.subplots(1, 3, sharey=True), (DC(0.4, 2), DC(0.4, 0.4), DC(0.4, 0.05)), strict=True
    ):
        steps = -np.diff(np.exp(-2 * k.beta * t), append=0)
        from_the_end = np.cumsum((noise * np.sqrt(steps)[:, None])[::-1], axis=0)[::-1]
        band = 2 * np.exp(-k.alpha * t)
        ax.fill_between(t, -band, band, color="0.92")
        ax.plot(t, np.exp(-2 * k.beta * k.rho * t)[:, None] * from_the_end, linewidth=0.8)
        ax.set(title=f"β = {k.beta:g}, ρ = {k.rho:g}".replace("-", "−"), xlabel="t", xlim=(0, 8))
    figure.axes[0].set_ylabel("g(t)")
    out.figure(
        "sample-paths",
        figure,
        "Paths of the maximum-entropy process (41) with α = 0.4, from the same noise in each "
        "panel. The band of two standard deviations depends on α alone, while β sets how fast "
        "a path forgets its past. The middle panel is the TC kernel.",
    )
