"""A fitted impulse response, and what follows from its posterior."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from .arrays import Array, real_array, require_finite, vector
from .estimator.checks import ResidualCheck
from .signals import read_inputs


class Band(NamedTuple):
    value: Any  # a number or an array, with a last axis for the inputs if g has one
    standard_error: Any


class FrequencyResponse(NamedTuple):
    frequency: Array  # in radians per sample
    value: NDArray[np.complex128]
    magnitude: Band
    phase: Band  # in radians, unwrapped along the frequencies


def per_input(name: str, values: ArrayLike, inputs: int) -> Array:
    array = require_finite(name, np.atleast_1d(real_array(name, values)))
    if array.shape not in ((1,), (inputs,)):
        raise InputError(f"{name} must be one number, or one for each of the {inputs} input(s)")
    return np.broadcast_to(array, inputs)


@dataclass(frozen=True, eq=False)
class ImpulseResponse:
    """The model y[t] = offset + sum of g[k]*u[t - k] + noise, for lags k from 0 to order - 1."""

    g: Array  # with a column for each input, if there are several
    standard_error: Array  # the posterior standard deviation of each entry of g
    offsets: tuple[float, ...]  # for each experiment, at its middle
    trends: tuple[float, ...]  # for each experiment, per sample
    kernel: str
    hyperparameters: dict[str, float]  # c, the kernel's own, delay, noise (a variance)
    noise_filter: tuple[Array, Array]  # C and A, where A(q) noise = C(q) innovations
    log_marginal_likelihood: float
    residual_check: ResidualCheck
    choices: dict[str, str]  # what was decided, for the order, the past, the delay and so on
    feedback: bool
    decayed: bool  # False if the order is too short, or if the system is not stable
    residuals: Array = field(repr=False)  # the innovations, one experiment after another
    beyond: Array = field(repr=False)  # about how much the lags after the last add to the gain
    correlation: Array = field(repr=False)  # of the posterior; it cannot overflow in any units

    @property
    def order(self) -> int:
        return len(self.g)

    @property
    def offset(self) -> float:
        return float(np.mean(self.offsets))

    @property
    def trend(self) -> float:
        return float(np.mean(self.trends))

    @property
    def covariance(self) -> Array:
        """Of the posterior of g, with the lags of one input after those of another."""
        errors = self.standard_error.ravel("F")
        return np.asarray(errors[:, None] * self.correlation * errors)

    @property
    def gain(self) -> Band:
        """The sum of g. Its error allows for the lags after the last."""
        value, error = self._band(np.ones((1, self.order, 1)))
        return Band(value[0], np.hypot(error[0], self.beyond))

    def step_response(self) -> Band:
        errors = [
            size * np.sqrt(np.abs(np.cumsum(2 * np.tril(block).sum(axis=1) - block.diagonal())))
            for size, block in self._blocks()
        ]
        return Band(np.cumsum(self.g, axis=0), np.transpose(errors).reshape(self.g.shape))

    def frequency_response(self, frequency: ArrayLike | None = None) -> FrequencyResponse:
        """At frequencies in radians per sample. The bands are of the first order in the error."""
        if frequency is None:
            frequency = np.geomspace(min(0.5 / self.order, 0.1), np.pi, 300)
        omega = vector("frequency", frequency)
        waves = np.exp(-1j * np.outer(omega, np.arange(self.order)))
        value = np.asarray(waves @ self.g, complex)
        angle, size = np.angle(value), np.abs(value)
        turned = waves[:, :, None] * np.exp(-1j * angle).reshape(len(omega), 1, -1)
        along, across = (self._band(part).standard_error for part in (turned.real, turned.imag))
        phase = Band(np.unwrap(angle, axis=0), across / np.maximum(size, across / np.pi + 1e-300))
        return FrequencyResponse(omega, value, Band(size, along), phase)

    def predict(self, u: ArrayLike, *, past: ArrayLike = 0) -> Array:
        """The output for the input u, where the input was held at `past` before u begins.

        A trend belongs to the record that was fitted, and is not carried on.
        """
        responses = self.g.reshape(self.order, -1).T
        inputs = read_inputs("u", u, len(responses))
        levels = per_input("past", past, len(responses))
        moving = np.sum(list(map(np.convolve, (inputs - levels).T, responses)), axis=0)
        return np.asarray(self.offset + levels @ responses.sum(axis=1) + moving[: len(inputs)])

    def _blocks(self) -> list[tuple[float, Array]]:
        """Each input's covariance, as a size and the covariance in units of that size."""
        blocks, n = [], self.order
        for j, errors in enumerate(self.standard_error.reshape(n, -1).T):
            relative, span = errors / errors.max(), slice(j * n, (j + 1) * n)
            blocks.append(
                (errors.max(), relative[:, None] * self.correlation[span, span] * relative)
            )
        return blocks

    def _band(self, weights: Array) -> Band:
        """Of weighted sums of g. The weights' axes are the sums, the lags and the inputs."""
        g = self.g.reshape(self.order, -1)
        rows = np.broadcast_to(weights, (len(weights), *g.shape)).transpose(2, 0, 1)
        errors = [
            size * np.sqrt(np.abs(np.sum(row @ block * row, axis=1)))
            for row, (size, block) in zip(rows, self._blocks(), strict=True)
        ]
        shape = len(weights), *self.g.shape[1:]
        return Band((weights * g).sum(axis=1).reshape(shape), np.transpose(errors).reshape(shape))
