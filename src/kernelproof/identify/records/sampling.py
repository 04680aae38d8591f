"""Place the rows of a record on a regular grid of times, if they lie near one."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..estimator.designs import Indices
from ..signals import Recording

_JITTER = 0.1  # of a step: the root mean square error of the intervals
_ROUNDING = 0.25  # of a step: the largest error of a time, where the errors do not add up
_MOST_LOST = 0.25  # of the rows
_PAUSE = 25  # steps without a row, after which the record goes on as another experiment


class TimeGrid(NamedTuple):
    step: float
    slots: Indices  # of the rows

    @property
    def breaks(self) -> Indices:
        """The rows that follow a pause."""
        return np.flatnonzero(np.diff(self.slots) > _PAUSE) + 1

    @property
    def lost(self) -> int:
        gaps = np.diff(self.slots)
        return int(np.sum(gaps[gaps <= _PAUSE] - 1))

    def recordings(self, u: Array, y: Array) -> list[Recording]:
        parts = (np.split(each, self.breaks) for each in (self.slots, u, y))
        return [_filled(slots - slots[0], u, y) for slots, u, y in zip(*parts, strict=True)]


def grid_of(t: Array) -> TimeGrid | None:
    """For increasing times."""
    if len(t) < 2:
        return TimeGrid(1.0, np.arange(len(t)))
    gaps = np.diff(t)
    usual = np.quantile(gaps, 0.5, method="lower")
    step = float(gaps[np.round(gaps / usual) == 1].mean())
    strides = np.clip(np.round(gaps / step), 1, _PAUSE + 1)
    grid = TimeGrid(step, np.append(0, np.cumsum(strides)).astype(np.intp))
    errors = (gaps / step - strides)[strides <= _PAUSE]
    is_regular = (
        np.sqrt(np.mean(errors**2)) <= _JITTER or np.ptp(np.cumsum(errors)) <= 2 * _ROUNDING
    )
    return grid if is_regular and grid.lost <= _MOST_LOST * len(t) else None


def _filled(slots: Indices, u: Array, y: Array) -> Recording:
    rows = np.arange(slots[-1] + 1)
    outputs = np.full(len(rows), np.nan)
    outputs[slots] = y
    inputs = np.column_stack([np.interp(rows, slots, each) for each in u.T])
    return Recording(inputs, outputs, np.setdiff1d(rows, slots))
