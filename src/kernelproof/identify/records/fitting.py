"""Fit records with the estimator that suits their times, and score a hold-out."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...errors import InputError
from ..arrays import Array
from ..continuous import ContinuousResponse, fit_continuous_response
from ..impulse import FitOptions, fit_percent, fit_recordings
from ..response import ImpulseResponse, per_input
from ..signals import Recording
from .record import MeasuredRecord

_SAME_STEP = 0.01


@dataclass(frozen=True)
class RecordFit:
    records: list[MeasuredRecord]
    response: ImpulseResponse | ContinuousResponse
    lags: Array  # of the response
    step: float  # between the lags of `model`
    is_timed: bool  # whether the lags are in the unit of the time column, or in samples
    hold_out_fit: float | None
    notes: tuple[str, ...]

    @property
    def model(self) -> ImpulseResponse:
        """At irregular times, that of the response's integrals over equal cells of lag."""
        return self.response if isinstance(self.response, ImpulseResponse) else self.response.cells

    @property
    def estimator(self) -> str:
        return "discrete" if self.response is self.model else "continuous"


def fit_records(records: list[MeasuredRecord], options: FitOptions, is_timed: bool) -> RecordFit:
    """The records are experiments on one system."""
    if len({record.u.shape[1] for record in records}) > 1:
        raise InputError("every file must have the same number of inputs")
    if all(record.grid for record in records):
        return _fit_regular(records, options, is_timed)
    return _fit_irregular(records, options)


def _fit_regular(records: list[MeasuredRecord], options: FitOptions, is_timed: bool) -> RecordFit:
    steps = [record.grid.step for record in records if record.grid and record.time]
    if steps and max(steps) > (1 + _SAME_STEP) * min(steps):
        raise InputError(f"the files have different steps of time: {min(steps):g}, {max(steps):g}")
    step = steps[0] if is_timed else 1.0
    recordings = [part for r in records if r.grid for part in r.grid.recordings(r.u, r.y)]
    model = fit_recordings(recordings, options)
    halves = [len(recording.y) // 2 for recording in recordings]

    def score() -> float:
        cut = zip(recordings, halves, strict=True)
        firsts = [Recording(u[:n], y[:n], lost[lost < n]) for (u, y, lost), n in cut]
        trained = fit_recordings(firsts, replace(options, order=min(model.order, max(halves) - 1)))
        pairs = [
            (y[n:], trained.predict(u, past=u[0])[n:] - trained.offset + offset)
            for (u, y, _), n, offset in zip(recordings, halves, trained.offsets, strict=True)
        ]
        return fit_percent(*np.hstack(pairs))

    return RecordFit(
        records, model, step * np.arange(model.order, dtype=float), step, is_timed, *_tried(score)
    )


def _fit_irregular(records: list[MeasuredRecord], options: FitOptions) -> RecordFit:
    record = next(record for record in records if not record.grid)
    needs = {
        "several files": len(records) > 1,
        "several inputs": record.u.shape[1] > 1,
        "a kernel's formula": not isinstance(options.kernel, str),
        "--fix": bool(options.fixed),
        **{f"--{name}": getattr(options, name) is not None for name in ("delay", "offset")},
    }
    for what in filter(needs.get, needs):
        raise InputError(
            f"column {record.time} holds irregular times, for which {what} cannot be used. "
            "To take the rows as equally spaced, give --ignore-times"
        )
    t, u, y = record.t, record.u[:, 0], record.y

    def fitted(end: int, order: int | None) -> ContinuousResponse:
        seen = np.flatnonzero(~np.isnan(y[:end]))
        return fit_continuous_response(
            *(t[:end], u[:end], y[seen], t[seen]),
            order=order,
            kernel=str(options.kernel),
            past=None if options.past is None else per_input("past", options.past, 1)[0],
            trend=options.trend,
            noise=options.noise,
        )

    response, half = fitted(len(t), options.order), len(t) // 2

    def score() -> float:
        trained = fitted(half, min(len(response.t), half - 1))
        return fit_percent(y[half:], trained.predict(t, u, past=u[0])[half:])

    return RecordFit([record], response, response.t, response.cell_width, True, *_tried(score))


def _tried(score: Callable[[], float]) -> tuple[float | None, tuple[str, ...]]:
    """The first half trains a second model, and the second half is simulated."""
    try:
        return score(), ()
    except InputError as error:
        return None, (f"there is no hold-out fit, because in half of the record: {error}",)
