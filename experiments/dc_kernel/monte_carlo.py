"""Least squares against the TC, DC and SS kernels, on random stable systems."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from kernelproof import Output, experiment, fit_impulse_response

Array = NDArray[np.float64]

SYSTEMS, SAMPLES, ORDER = 80, 500, 100
SIGNAL_TO_NOISE = 10
_LONG = 1024  # lags, by which every response below has vanished


def random_response(random: np.random.Generator) -> Array:
    """One to five pairs of poles within radius 0.95, fewer zeros, and one sample of delay."""
    delay = np.exp(-2j * np.pi * np.fft.rfftfreq(_LONG))

    def polynomial(pairs: int, radii: tuple[float, float]) -> NDArray[np.complex128]:
        roots = random.uniform(*radii, pairs) * np.exp(1j * np.pi * random.random(pairs) ** 2)
        return np.asarray(np.prod(1 - np.outer(np.append(roots, roots.conj()), delay), axis=0))

    pairs = int(random.integers(1, 6))
    return np.fft.irfft(delay * polynomial(pairs - 1, (0, 1.2)) / polynomial(pairs, (0.4, 0.95)))


def random_record(random: np.random.Generator, samples: int) -> tuple[Array, Array, Array]:
    """A response, a white input that began before the record did, and the noisy output."""
    g, u = random_response(random), random.standard_normal(samples + _LONG - 1)
    clean = np.convolve(u, g, mode="valid")
    noise = clean.std() / np.sqrt(SIGNAL_TO_NOISE) * random.standard_normal(samples)
    return g, u[-samples:], clean + noise


def response_fit(g: Array, estimate: Array) -> float:
    true = g[: len(estimate)]
    return float(100 * (1 - np.linalg.norm(true - estimate) / np.linalg.norm(true - true.mean())))


def least_squares(u: Array, y: Array, order: int) -> Array:
    lagged = np.lib.stride_tricks.sliding_window_view(u, order)[:, ::-1]
    return np.asarray(np.linalg.solve(lagged.T @ lagged, lagged.T @ y[order - 1 :]), dtype=float)


@experiment("dc-kernel")
def monte_carlo(out: Output) -> None:
    random = np.random.default_rng(0)
    records = [random_record(random, SAMPLES) for _ in range(SYSTEMS)]
    fits = {"least squares": [response_fit(g, least_squares(u, y, ORDER)) for g, u, y in records]}
    for kernel in "TC", "DC", "SS":
        fits[kernel] = [
            response_fit(g, fit_impulse_response(u, y, ORDER, kernel).g) for g, u, y in records
        ]
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    spread, example = figure.subplots(1, 2)
    spread.boxplot(list(fits.values()), tick_labels=list(fits))
    spread.set(ylabel="fit to the true response (%)", title=f"{SYSTEMS} random systems")
    g, u, y = records[np.argsort(fits["DC"])[SYSTEMS // 2]]
    model, lags = fit_impulse_response(u, y, ORDER), np.arange(ORDER)
    example.plot(least_squares(u, y, ORDER), ".", color="0.6", label="least squares")
    example.plot(g[:ORDER], color="black", label="true")
    example.plot(model.g, color="C0", label="DC, with two standard errors")
    margin = 2 * model.standard_error
    example.fill_between(lags, model.g - margin, model.g + margin, color="C0", alpha=0.25, lw=0)
    example.set(xlabel="lag", ylabel="g", title="The system with the median DC fit")
    example.legend()
    setting = (
        f"{SYSTEMS} simulated stable systems of order 2 to 10, {SAMPLES} samples of white input, "
        f"a signal-to-noise ratio of {SIGNAL_TO_NOISE}, and {ORDER} lags."
    )
    out.figure("monte_carlo", figure, f"The estimator of section II, in discrete time: {setting}")
    rows = [
        {"method": name, "mean": np.mean(fit), "median": np.median(fit), "worst": min(fit)}
        for name, fit in fits.items()
    ]
    out.table("monte_carlo", rows, f"Fit to the true impulse response, in per cent: {setting}")
