"""Estimate a response from a record whose first outputs depend on inputs that were not measured."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack, toeplitz

from ..errors import InputError
from .arrays import Array, counting_number
from .evidence import Moments, Prior, Solution

FEWEST_SAMPLES = 8
LONGEST_ORDER = 3000
_ORDERS = (100, 200, 400, 800)
_ROUNDING = 1e-13  # the relative error of summed products; it bounds the signal-to-noise ratio
_DELAY_EVIDENCE = 6  # twice the log-odds that a delay must earn
_MOTION_EVIDENCE = 10  # and a start in motion, whose transient is shaped by the same data
_LONGER_EVIDENCE = 20  # and a longer order, where the response seems to have ended


class Units(NamedTuple):
    """The change of units that gives a signal mean 0 and variance 1."""

    mean: float
    spread: float

    @classmethod
    def of(cls, name: str, signal: Array) -> "Units":
        lowest, highest = signal.min(), signal.max()
        if lowest == highest:
            raise InputError(f"the {name} is constant, so it says nothing about the response")
        size = max(-lowest, highest)  # squares of the raw values may overflow
        scaled = signal / size
        return cls(float(scaled.mean() * size), float(scaled.std() * size))

    @property
    def is_centred(self) -> bool:
        return abs(self.mean) < 1e-9 * self.spread

    def remove(self, signal: Array) -> Array:
        return (signal - self.mean) / self.spread

    def rest_levels(self, u: Array) -> tuple[float, ...]:
        """In these units: zero, and the first input if it is held."""
        return tuple({-self.mean / self.spread, *([float(u[0])] if u[0] == u[1] else [])})


@dataclass(frozen=True)
class Regression:
    """Rows of (the input at each lag, 1, the output), in units of mean 0 and variance 1."""

    body: Array  # the summed outer products of the rows whose history is complete
    head: Array  # the other rows, with 0 for each input from before the record
    known: Array  # how many lags of each head row lie within the record
    autocovariance: Array  # of the input
    rest_levels: tuple[float, ...]  # the inputs at which the system may have been at rest
    has_offset: bool = True

    @property
    def order(self) -> int:
        return len(self.body) - 2

    @property
    def count(self) -> int:
        return int(self.body[-2, -2]) + len(self.head)

    def moments(self, products: Array, count: int) -> Moments:
        return moments_of(products, count, self.has_offset)


@dataclass(frozen=True)
class Start:
    """What is assumed of the input before the record: a level, and a spread about it."""

    level: float = 0.0
    factor: Array | None = None  # the Cholesky factor of the head rows' relative error covariance

    def whiten(self, head: Array) -> Array:
        return head if self.factor is None else blas.dtrsm(1.0, self.factor, head, trans_a=1)

    @property
    def logdet(self) -> float:
        return 0.0 if self.factor is None else float(2 * np.log(self.factor.diagonal()).sum())


@dataclass(frozen=True)
class Estimate:
    x: Array  # the hyperparameters, as `Prior` searches them
    solution: Solution
    start: Start
    products: Array  # of all the rows, as `start` weighs them
    delay: int = 0

    @property
    def cost(self) -> float:
        return self.solution.cost + self.start.logdet

    def has_decayed(self, share: float = 0.1) -> bool:
        """Whether the last fifth of the lags adds at most this share of the output, or noise."""
        g, count = self.solution.g, math.ceil(len(self.solution.g) / 5)
        gram = moments_of(self.products, 0).gram
        tail = g[-count:] @ gram[-count:, -count:] @ g[-count:]
        return bool(tail <= max(share**2 * float(g @ gram @ g), 2 * count * self.solution.noise))

    @property
    def explains_most(self) -> bool:
        total = moments_of(self.products, 0).energy
        return bool(self.solution.noise * self.products[-2, -2] < total / 2)


def choose_order(orders: list[int], fit: Callable[[int], Estimate]) -> tuple[int, Estimate]:
    """The first order at which the response dies out, unless a later part may yet be found."""
    order, best = orders[0], fit(orders[0])
    for longer in orders[1:]:
        ended = best.has_decayed(share=0.01)
        if ended and best.explains_most:
            break
        found = fit(longer)
        if not ended or found.cost < best.cost - _LONGER_EVIDENCE:
            order, best = longer, found
    return order, best


def orders_to_try(order: int | None, count: int) -> list[int]:
    if count < FEWEST_SAMPLES:
        raise InputError(f"too few samples: there are {count}, and {FEWEST_SAMPLES} are needed")
    if order is None:
        return sorted({min(order, count // 4) for order in _ORDERS})
    if (order := counting_number("order", order, LONGEST_ORDER)) >= count:
        raise InputError(f"too few samples: order {order} needs more than the {count} given")
    return [order]


def moments_of(products: Array, count: int, has_offset: bool = True) -> Moments:
    """Eliminate the constant column: the offset has a flat prior."""
    ones = products[-2]
    centred = products - np.outer(has_offset * ones / ones[-2], ones)
    gram = np.array(centred[:-2, :-2].T, order="F")
    gram.ravel("F")[:: len(gram) + 1] += _ROUNDING * count
    energy = centred[-1, -1] + _ROUNDING * count
    return Moments(gram, centred[-1, :-2], energy, count - has_offset)


def offset_of(products: Array, g: Array) -> float:
    ones = products[-2]
    return float((ones[-1] - ones[:-2] @ g) / ones[-2])


def _products(data: Regression, start: Start) -> Array:
    head = data.head
    if start.level:
        head = head.copy()
        head[:, :-2] += start.level * np.clip(np.arange(data.order) + 1 - data.known[:, None], 0, 1)
    head = start.whiten(head)
    return data.body + head.T @ head


def _unknown_past(data: Regression, solution: Solution, spread: float = 1) -> Start:
    """Take the unmeasured inputs for more of the same signal, and their effect for noise."""
    if not len(data.head):
        return Start()
    lags = np.arange(data.order)
    padded = np.concatenate((solution.g, np.zeros(data.order + 1)))
    hankel = np.lib.stride_tricks.sliding_window_view(padded, data.order)[data.known.astype(int)]
    covariance = hankel @ toeplitz(data.autocovariance) @ hankel.T
    doubt = np.interp(data.known, lags, np.cumsum(solution.variance[::-1])[::-1])
    diagonal = covariance.ravel()[:: len(covariance) + 1]
    diagonal += doubt + solution.noise / spread + 1e-12 * diagonal.max()
    relative = covariance.T * (spread / solution.noise)
    return Start(factor=lapack.dpotrf(relative, overwrite_a=True)[0])


def _refit(data: Regression, prior: Prior, start: Start, x: Array | None = None) -> Estimate:
    products = _products(data, start)
    moments = data.moments(products, data.count)
    x = prior.tune(moments, x)
    return Estimate(x, prior.solve(moments, x), start, products)


def _from_long_record(data: Regression, prior: Prior) -> Estimate:
    """The complete rows fix the prior; the head rows then add what they can."""
    moments = data.moments(data.body, data.count - len(data.head))
    x = prior.tune(moments)
    pilot = prior.solve(moments, x)

    def with_head(start: Start) -> Estimate:
        products = _products(data, start)
        return Estimate(x, prior.solve(data.moments(products, data.count), x), start, products)

    usual = with_head(_unknown_past(data, pilot))
    if usual.solution.noise < pilot.noise * (1 + len(data.head) / data.count):
        return usual
    # The head rows hold twice the error that was expected: the past was unlike the record.
    starts = [*map(Start, data.rest_levels), *(_unknown_past(data, pilot, s) for s in (1e2, 1e4))]
    return min(usual, *map(with_head, starts), key=lambda candidate: candidate.cost)


def _from_short_record(data: Regression, prior: Prior) -> Estimate:
    """The head rows hold much of the information, so the evidence decides how the system began."""
    pilots = []
    for skipped in {min(data.count // 4, len(data.head)), len(data.head)}:
        late = data.head[skipped:]
        if (count := data.count - skipped) > min(data.order, data.count // 2):
            moments = data.moments(data.body + late.T @ late, count)
            x = prior.tune(moments)
            pilots.append(_refit(data, prior, _unknown_past(data, prior.solve(moments, x)), x))
    moving = min(pilots, key=lambda candidate: candidate.cost)
    for _ in range(3):
        before, moving = moving, _refit(data, prior, _unknown_past(data, moving.solution), moving.x)
        if abs(before.cost - moving.cost) < 3:
            break
    rests = [_refit(data, prior, Start(level)) for level in data.rest_levels]
    resting = min(rests, key=lambda candidate: candidate.cost)
    if data.count >= 2 * data.order and resting.solution.noise <= moving.solution.noise:
        return resting  # with rows to spare, g cannot have soaked up a transient
    return moving if moving.cost < resting.cost - _MOTION_EVIDENCE else resting


def _onset(solution: Solution) -> int:
    """The lag at which the response begins its first clear rise from zero."""
    score = solution.g / np.sqrt(solution.variance + 1e-300)
    onset = int(np.argmax(np.abs(score) > 4))
    while onset and score[onset - 1] * np.sign(score[onset]) > 1:
        onset -= 1
    return onset


def _with_delay(data: Regression, prior: Prior, prompt: Estimate) -> Estimate:
    """A prior that decays from lag 0 suits a late response badly: try one that starts later."""
    moments, seen = data.moments(prompt.products, data.count), prompt.solution
    if not prompt.explains_most:  # the prior may have hidden it: look with a white one
        seen = Prior("dc").solve(moments, np.array([-math.log(data.order), -10, 0]))
    if (delay := min(_onset(seen), data.order - 2)) < 4:
        return prompt
    moments = moments.delayed(delay)
    x = prior.tune(moments)
    late = prior.solve(moments, x)
    if late.cost > prompt.solution.cost - _DELAY_EVIDENCE:
        return prompt
    g, variance = np.pad([late.g, late.variance], ((0, 0), (delay, 0)))
    return replace(prompt, x=x, solution=late._replace(g=g, variance=variance), delay=delay)


def estimate(data: Regression, prior: Prior) -> Estimate:
    complete = data.count - len(data.head)
    variation = data.body.diagonal()[:-2] - data.body[-2, :-2] ** 2 / max(complete, 1)
    long = complete >= max(3 * data.order, FEWEST_SAMPLES) and variation.min() > data.count / 2
    prompt = _from_long_record(data, prior) if long else _from_short_record(data, prior)
    return _with_delay(data, prior, prompt)
