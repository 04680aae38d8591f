"""The continuous-time estimator, for a piecewise-constant input and outputs at any times.

Cut the lag axis at every distance from a switch of the input to a later output. Each output is
then a linear combination of the integrals of g over the cells, whose covariance the catalogue
gives in closed form. That is the representer solution, (3)-(5) of "Continuous-time DC kernel".
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kernels import catalogue
from . import regression
from .arrays import Array, number, require_equal_lengths, vector
from .arx_test import outlasts
from .evidence import Prior, kernel_name
from .formulas import compile_definition
from .regression import Estimate, Regression, Units, choose_order, offset_of
from .threads import one_thread

_KNOTS = 800  # with more distinct lags than this, the step response is interpolated between knots
_REACH = 20  # after this many time constants the prior has fallen by 2e-9
_ROWS = 2000  # outputs handled at a time
_MOST_EARLY = 6000  # outputs with an incomplete history: their covariance is dense
_FORMULAS = {
    "dc": (catalogue.DC, catalogue.DC_ONCE, catalogue.DC_TWICE),
    "tc": (catalogue.TC, catalogue.TC_ONCE, catalogue.TC_TWICE),
    "ss": (catalogue.SS, catalogue.SS_ONCE, catalogue.SS_TWICE),
}


@dataclass(frozen=True, eq=False)
class ContinuousResponse:
    """The model y(t) = offset + the integral of g(s)*u(t - s) over s > 0, + noise."""

    t: Array  # the lags at which g is given
    g: Array
    standard_error: Array
    offset: float
    kernel: str
    hyperparameters: dict[str, float]  # c, alpha and/or beta, delay, noise (a variance)
    decayed: bool  # False if the lags end too early, or if the system is not stable
    _edges: Array = field(repr=False)
    _integrals: Array = field(repr=False)  # of g, from each edge to the next

    def predict(
        self, t: ArrayLike, u: ArrayLike, output_times: ArrayLike | None = None, *, past: float = 0
    ) -> Array:
        """The output, where the input is `past` until t[0], and u[j] from t[j] on."""
        switches, inputs, times = _read_times(t, u, output_times)
        level = number("past", past)
        blocks = _cell_means(switches, inputs - level, times, self._edges)
        moving = np.concatenate([means @ self._integrals for means in blocks])
        return np.asarray(self.offset + level * self._integrals.sum() + moving)


@dataclass(frozen=True)
class _Record:
    """Time begins at the first switch; u and y have mean 0 and variance 1."""

    switches: Array
    u: Array
    times: Array  # sorted
    y: Array
    rest_levels: tuple[float, ...]

    def resampled(self, step: float) -> tuple[Array, Array]:
        """The start of the record on a regular grid: the input's mean over each step, and y."""
        times = step * np.arange(1, min(self.times[-1] / step + 1, 10 * _ROWS))
        means = _cell_means(self.switches, self.u, times, np.array([0, step]))
        return np.concatenate([*means])[:, 0], np.interp(times, self.times, self.y)

    def split(self, early: int, edges: Array, level: float = 0) -> tuple[Array, Array]:
        """The first rows of the regression, and the summed products of the others."""
        body, head, done = np.zeros((len(edges) + 1,) * 2), [], 0
        for means in _cell_means(self.switches, self.u - level, self.times, edges):
            rows = np.column_stack((means + level, np.ones(len(means)), self.y[done:][:_ROWS]))
            first, rest = np.split(rows, [max(early - done, 0)])
            head.append(first.copy())
            body += rest.T @ rest
            done += len(rows)
        return np.concatenate(head), body


@dataclass(frozen=True)
class _Tuning:
    """The estimate on equal cells, where the prior is the discrete kernel."""

    found: Estimate
    width: float

    @property
    def rate(self) -> float:
        return math.exp(self.found.x[1]) / self.width

    @property
    def delay(self) -> float:
        return self.found.delay * self.width

    @property
    def horizon(self) -> float:
        return len(self.found.solution.g) * self.width


@one_thread()
def fit_continuous_response(
    t: ArrayLike,
    u: ArrayLike,
    y: ArrayLike,
    output_times: ArrayLike | None = None,
    *,
    order: int | None = None,
    spacing: float | None = None,
    kernel: str = "dc",
) -> ContinuousResponse:
    """Estimate g, where the input is u[j] from t[j] on, and y is read at `output_times` (or t).

    g is given at `order` lags from 0, `spacing` apart: by default, the outputs' median spacing.
    """
    switches, inputs, times = _read_times(t, u, output_times)
    outputs, prior = vector("y", y), Prior(kernel_name(kernel), lowest_correlation=0)
    require_equal_lengths(**{"t" if output_times is None else "output_times": times}, y=outputs)
    orders = regression.orders_to_try(order, len(outputs))
    if len(distinct := np.unique(times[times > 0])) < 2:
        raise InputError("too few outputs follow the first input: two distinct times are needed")
    gap = float(np.median(np.diff(distinct)) if spacing is None else number("spacing", spacing))
    if gap <= 0:
        raise InputError(f"spacing must be positive, not {spacing}")
    u_units, y_units = Units.of("input", inputs), Units.of("output", outputs)
    inputs, by_time = u_units.remove(inputs), np.argsort(times)
    outputs = y_units.remove(outputs[by_time])
    record = _Record(switches, inputs, times[by_time], outputs, u_units.rest_levels(inputs))
    order, found = choose_order(orders, lambda n: _tune(record, prior, n * gap, _cells(n)).found)
    tuning, lags = _Tuning(found, order * gap / _cells(order)), gap * np.arange(order, dtype=float)
    if tuning.rate * tuning.width > 0.2:  # the response is over within a few cells: look closer
        tuning = _tune(record, prior, tuning.delay + _REACH / 2 / tuning.rate, cells=100)
    return _solve(record, prior, tuning, lags, u_units, y_units)


def _read_times(
    t: ArrayLike, u: ArrayLike, output_times: ArrayLike | None
) -> tuple[Array, Array, Array]:
    switches, inputs = vector("t", t), vector("u", u)
    require_equal_lengths(t=switches, u=inputs)
    if (stalled := np.flatnonzero(np.diff(switches) <= 0)).size:
        before, after = switches[stalled[0] :][:2]
        raise InputError(f"the input's times must increase, but {after} follows {before}")
    times = switches if output_times is None else vector("output_times", output_times)
    return switches - switches[0], inputs, times - switches[0]


def _cell_means(switches: Array, u: Array, times: Array, edges: Array) -> Iterator[Array]:
    """For each time, the mean input over each cell of lags; in blocks of times."""
    corners = np.append(switches, max(switches[-1], times.max()))
    area = np.concatenate(([0.0], np.cumsum(u * np.diff(corners))))
    for start in range(0, len(times), _ROWS):
        areas = np.interp(times[start : start + _ROWS, None] - edges, corners, area)
        yield -np.diff(areas) / np.diff(edges)


def _cells(order: int) -> int:
    return min(max(order, 100), 400)


def _tune(record: _Record, prior: Prior, horizon: float, cells: int) -> _Tuning:
    width, early = horizon / cells, int(np.searchsorted(record.times, horizon))
    if early > _MOST_EARLY:
        raise InputError(
            f"{early} outputs lie within the response's length of the start, and the limit is "
            f"{_MOST_EARLY}: shorten the order"
        )
    head, body = record.split(early, width * np.arange(cells + 1, dtype=float))
    u, _ = record.resampled(width)
    autocovariance = np.correlate(np.append(u, np.zeros(cells - 1)), u) / len(u)
    known = np.maximum(record.times[:early], 0) / width
    data = Regression(body, head, known, autocovariance, record.rest_levels)
    return _Tuning(regression.estimate(data, prior), width)


def _knots(record: _Record, tuning: _Tuning) -> Array:
    """The distinct lags past the delay, if they are few; else a grid that thins as g decays."""
    reach = min(_REACH / tuning.rate, record.times[-1])
    switches = record.switches[np.diff(record.u, prepend=np.inf) != 0]
    if len(switches) * len(record.times) <= _KNOTS**2:
        lags = np.clip(record.times[:, None] - switches - tuning.delay, 0, reach)
        # Lags that differ by rounding alone are one knot.
        distinct = np.unique(np.round(np.append(lags, [0, reach]) / reach, 10)) * reach
        if len(distinct) <= _KNOTS:
            return np.asarray(distinct)
    return _graded(min(reach, 3 * tuning.horizon), tuning.rate)


def _graded(reach: float, rate: float) -> Array:
    return np.asarray(-3 / rate * np.log(np.linspace(1, math.exp(-rate * reach / 3), _KNOTS)))


def _parameters(prior: Prior, tuning: _Tuning) -> tuple[dict[str, float], float]:
    """The continuous kernel whose values at the cells' middles are the tuned discrete kernel."""
    shape, rate = prior.parameters(tuning.found.x), tuning.rate
    scale = math.exp(tuning.found.x[0] + rate * tuning.width) / tuning.width**2
    if prior.kernel == "dc":
        return {"alpha": rate, "beta": -math.log(shape["rho"]) / tuning.width}, scale
    return {"beta": rate} if prior.kernel == "tc" else {"alpha": 2 * rate / 3}, scale


def _solve(
    record: _Record, prior: Prior, tuning: _Tuning, lags: Array, u_units: Units, y_units: Units
) -> ContinuousResponse:
    kernel, once, twice = map(compile_definition, _FORMULAS[prior.kernel])
    parameters, scale = _parameters(prior, tuning)
    knots, start = _knots(record, tuning), tuning.found.start
    values = {**parameters, "a": parameters.get("alpha"), "b": parameters.get("beta"), "y": knots}

    def with_cells(edges: Array) -> Array:
        """The covariance of the integrals of g between these edges with those between knots."""
        return np.asarray(scale * np.diff(np.diff(twice({**values, "x": edges[:, None]})), axis=0))

    early = 0 if start.factor is None else len(start.factor)
    head, body = record.split(early, knots + tuning.delay, start.level)
    head = start.whiten(head)
    products = body + head.T @ head
    moments, covariance = regression.moments_of(products, len(record.y)), with_cells(knots)
    since = np.maximum(lags - tuning.delay, 0)
    sections = scale * np.diff(once({**values, "t": since[:, None]}))
    solved = np.linalg.solve(
        np.eye(len(covariance)) + moments.gram @ covariance,
        np.column_stack((moments.cross, moments.gram @ sections.T)),
    )
    weights, noise = solved[:, 0], tuning.found.solution.noise
    explained = np.einsum("ij,ji->i", sections, solved[:, 1:])
    variance = noise * np.maximum(scale * kernel({**values, "t": since, "s": since}) - explained, 0)
    gain, begun = y_units.spread / u_units.spread, lags >= tuning.delay
    integrals, edges = covariance @ weights, _graded(knots[-1], tuning.rate)
    offset = offset_of(products, integrals) - integrals.sum() * u_units.mean / u_units.spread
    u, y = record.resampled(tuning.width)
    return ContinuousResponse(
        t=lags,
        g=gain * begun * (sections @ weights),
        standard_error=gain * begun * np.sqrt(variance),
        offset=float(y_units.mean + y_units.spread * offset),
        kernel=prior.kernel,
        hyperparameters={
            "c": scale * noise * gain * gain,
            **parameters,
            "delay": tuning.delay,
            "noise": noise * y_units.spread * y_units.spread,
        },
        decayed=tuning.found.has_decayed()
        and not outlasts(u, y, len(tuning.found.solution.g), noise),
        _edges=edges + tuning.delay,
        _integrals=gain * with_cells(edges) @ weights,
    )
