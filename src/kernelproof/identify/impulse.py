"""Estimate an impulse response from regularly sampled input and output."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import toeplitz

from . import regression
from .arrays import Array, number, require_equal_lengths, vector
from .arx_test import outlasts
from .evidence import Prior, kernel_name
from .regression import Estimate, Regression, Units
from .threads import one_thread


@dataclass(frozen=True, eq=False)
class ImpulseResponse:
    """The model y[t] = offset + sum of g[k]*u[t - k] + noise, for lags k from 0 to order - 1."""

    g: Array
    standard_error: Array  # the posterior standard deviation of each g[k]
    offset: float
    kernel: str
    hyperparameters: dict[str, float]  # c, lambda, rho (DC only), delay, noise (a variance)
    decayed: bool  # False if the order is too short, or if the system is not stable

    @property
    def order(self) -> int:
        return len(self.g)

    def predict(self, u: ArrayLike, *, past: float = 0) -> Array:
        """The output for the input u, where the input was held at `past` before u begins."""
        inputs, level = vector("u", u), number("past", past)
        steady = self.offset + level * self.g.sum()
        return np.asarray(steady + np.convolve(inputs - level, self.g)[: len(inputs)])


def fit_percent(y: Array, predicted: Array) -> float:
    """100 for a perfect prediction, 0 for one that is no better than the mean of y."""
    units = Units.of("output", y)
    return 100 * (1 - math.sqrt(np.mean(((y - predicted) / units.spread) ** 2)))


@one_thread()
def fit_impulse_response(
    u: ArrayLike, y: ArrayLike, order: int | None = None, kernel: str = "dc"
) -> ImpulseResponse:
    """Estimate the response at lags 0 to order - 1, under a prior tuned by marginal likelihood.

    The kernel is "dc", "tc" or "ss". Without an order, it doubles until the response has decayed.
    """
    inputs, outputs = vector("u", u), vector("y", y)
    require_equal_lengths(u=inputs, y=outputs)
    prior, orders = Prior(kernel_name(kernel)), regression.orders_to_try(order, len(outputs))
    u_units, y_units = Units.of("input", inputs), Units.of("output", outputs)
    inputs, outputs = u_units.remove(inputs), y_units.remove(outputs)

    def fit(order: int, has_offset: bool = True) -> Estimate:
        body, head, autocovariance = _sums(inputs, outputs, order)
        known, levels = np.arange(1.0, order), u_units.rest_levels(inputs)
        data = Regression(body, head, known, autocovariance, levels, has_offset)
        return regression.estimate(data, prior)

    order, found = regression.choose_order(orders, fit)
    offset = regression.offset_of(found.products, found.solution.g)
    if u_units.is_centred and y_units.is_centred:
        # To remove both means is the usual way to state that no offset is left. That is taken as
        # given, unless it doubles the residual, as it does for a step test or for exact data.
        plain = fit(order, has_offset=False)
        if plain.solution.noise < 4 * found.solution.noise:
            found, offset = plain, 0.0
    gain = y_units.spread / u_units.spread
    _, g, variance, noise = found.solution
    lasting = outlasts(inputs[: len(inputs) - found.delay], outputs[found.delay :], order, noise)
    shape = prior.parameters(found.x)
    if prior.kernel == "tc":
        del shape["rho"]
    offset -= g.sum() * u_units.mean / u_units.spread
    return ImpulseResponse(
        g=gain * g,
        standard_error=gain * np.sqrt(variance),
        offset=float(y_units.mean + y_units.spread * offset),
        kernel=prior.kernel,
        hyperparameters={
            "c": math.exp(found.x[0]) * noise * gain * gain,
            **shape,
            "delay": found.delay,
            "noise": noise * y_units.spread * y_units.spread,
        },
        decayed=found.has_decayed() and not lasting,
    )


def _sums(u: Array, y: Array, order: int) -> tuple[Array, Array, Array]:
    """The sums of products, from correlations: the matrix of lagged inputs is never built."""
    early = order - 1
    padded = np.concatenate((np.zeros(early), u, np.zeros(early)))
    rows = np.lib.stride_tricks.sliding_window_view(padded, order)[:, ::-1]
    ends = np.concatenate((rows[:early], rows[len(u) :]))
    correlation = np.correlate(padded[early:], u)
    sums, late = np.concatenate(([0.0], np.cumsum(u))), y[early:]
    body = np.empty((order + 2, order + 2))
    body[:-2, :-2] = toeplitz(correlation) - ends.T @ ends
    body[-2, :-2] = body[:-2, -2] = (sums[-order:] - sums[:order])[::-1]
    body[-1, :-2] = body[:-2, -1] = np.correlate(u, late)[::-1]
    body[-2:, -2:] = [[len(late), late.sum()], [late.sum(), late @ late]]
    head = np.column_stack((ends[:early], np.ones(early), y[:early]))
    return body, head, correlation / len(u)
