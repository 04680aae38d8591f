"""Entropy rates that exist and that do not, and the peak of entropy at independent increments."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from kernelproof import Output, experiment

Array = NDArray[np.float64]
SOURCE = "maxent-spline"


def _entropy(covariance: Array) -> float:
    return float(np.linalg.slogdet(2 * np.pi * np.e * covariance).logabsdet / 2)


@experiment(SOURCE)
def entropy_rates(out: Output) -> None:
    n = np.arange(1, 4097)
    increments = {
        "increments of 2": np.full(len(n), 2.0),
        "1 and e² on alternate dyadic blocks": np.exp(2 * (np.floor(np.log2(n)) % 2)),
        "1/i where i is a power of two, else 1": np.where(n & (n - 1), 1, 1 / n),
        "increments of 1/i": 1 / n,
    }
    figure = Figure(figsize=(7, 3))
    ax = figure.subplots()
    ax.axhline(0, color="0.8", linewidth=0.8)
    for label, steps in increments.items():
        ax.plot(n, np.cumsum(np.log(steps)) / (2 * n), label=label)
    ax.set_xscale("log", base=2)
    ax.set_xticks(4 ** np.arange(7), map(str, 4 ** np.arange(7)))
    ax.set(
        xlabel="number of samples n",
        ylabel="H/n above white noise (nats)",
        xlim=(1, 4096),
        ylim=(-2, 0.9),
    )
    figure.legend(loc="outside right center")
    out.figure(
        "entropy-rates",
        figure,
        "The entropy per sample of the discrete Wiener process on four grids, by (23). The rate "
        "exists on a uniform grid. On dyadic blocks it has no limit, a case that Prop. 2 leaves "
        "out. It can be finite when the increments have no positive lower bound (powers of two), "
        "and it is −∞ when they tend to zero; see Remark 1.",
    )


@experiment(SOURCE)
def rival_processes(out: Output) -> None:
    size = 12
    t = np.linspace(0, 3, size)
    clock = np.exp(-t)
    sums = np.triu(np.ones((size, size))) * np.sqrt(-np.diff(clock, append=0))
    lags = abs(np.subtract.outer(np.arange(size), np.arange(size)))
    best = _entropy(np.minimum.outer(clock, clock))
    figure = Figure(figsize=(7, 2.9))
    left, right = figure.subplots(1, 2)

    correlations = np.linspace(-0.8, 0.8, 81)
    left.plot(
        correlations, [_entropy(sums @ c**lags @ sums.T) - best for c in correlations], color="0.4"
    )
    left.set(
        xlabel="correlation c of successive increments", ylabel="entropy less that of (4) (nats)"
    )
    for c, label in ((0, "c = 0, the kernel (4)"), (0.6, "c = 0.6"), (-0.6, "c = −0.6")):
        covariance = sums @ c**lags @ sums.T
        left.plot(c, _entropy(covariance) - best, "o", markersize=6)
        right.plot(t, np.diag(covariance), "o-", label=label)
    right.set(xlabel="t", ylabel="variance of f(t)", ylim=(0, None))
    right.legend()
    out.figure(
        "rival-processes",
        figure,
        "Gaussian processes on 12 times that all meet the constraints of Prop. 3 (β = λ = 1), but "
        "whose increments k steps apart have correlation c to the power k. Their variances differ "
        "(right), and only the stable spline kernel, with independent increments, has the largest "
        "entropy (left).",
    )

    random = np.random.default_rng(0)
    rows = []
    for samples in (size + 1, 4 * size, 100 * size):
        rivals = (np.corrcoef(random.standard_normal((size, samples))) for _ in range(200))
        deficits = [best - _entropy(sums @ rival @ sums.T) for rival in rivals]
        rows.append(
            {
                "draws behind each correlation matrix": samples,
                "least deficit": min(deficits),
                "median deficit": np.median(deficits),
            }
        )
    out.table(
        "random-rivals",
        rows,
        "The entropy, in nats, by which 200 random processes that meet the constraints of Prop. 3 "
        "fall short of the kernel (4). Their increments have the sample correlations of white "
        "noise, so they come closer with more draws; none reaches it.",
    )
