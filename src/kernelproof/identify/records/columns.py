"""Fit the record in a file: choose its columns and the estimator, and score a hold-out."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import InputError
from ..arrays import Array
from ..continuous import ContinuousResponse, fit_continuous_response
from ..impulse import fit_impulse_response, fit_percent
from ..response import ImpulseResponse
from .tables import Column, Table, listed, read_table

_JITTER = 0.01  # of a step: times this near to a regular grid are regular
_NAMES = {"input": r"u|in|.*input.*", "output": r"y|out|.*output.*", "time": r"t|time\b.*"}


@dataclass(frozen=True)
class RecordFit:
    columns: dict[str, Column]  # by role: input, output, and perhaps time
    samples: int
    response: ImpulseResponse | ContinuousResponse
    lags: Array  # in the units of the time column, or else in samples
    hold_out_fit: float | None
    notes: tuple[str, ...]

    @property
    def estimator(self) -> str:
        return "discrete" if isinstance(self.response, ImpulseResponse) else "continuous"


def fit_record(path: Path, wanted: dict[str, str], order: int | None, kernel: str) -> RecordFit:
    """`wanted` gives the name or number of the column for each role that the user has chosen."""
    table = read_table(path)
    columns = _choose(table, wanted)
    u, y = columns["input"].numbers(), columns["output"].numbers()
    t = _times(columns["time"]) if "time" in columns else np.arange(len(u), dtype=float)
    step = (t[-1] - t[0]) / max(len(t) - 1, 1)
    regular = len(t) == len(u) and np.ptp(t - step * np.arange(len(t))) <= _JITTER * step
    response: ImpulseResponse | ContinuousResponse
    if regular:
        response = fit_impulse_response(u, y, order, kernel)
        lags = step * np.arange(response.order)
    else:
        response = fit_continuous_response(t, u, y, order=order, kernel=kernel)
        lags = response.t
    score, notes = None, table.notes
    try:
        score = _hold_out(None if regular else t, u, y, len(lags), kernel)
    except InputError as error:
        notes += (f"there is no hold-out fit, because in half of the record: {error}",)
    return RecordFit(columns, len(y), response, lags, score, notes)


def _choose(table: Table, wanted: dict[str, str]) -> dict[str, Column]:
    chosen = {role: table.column(name) for role, name in wanted.items()}
    taken = {column.position for column in chosen.values()}
    if len(taken) < len(chosen):
        raise InputError(f"{' and '.join(chosen)} must be different columns")
    roles = [role for role in ("input", "output") if role not in chosen]
    free = [c for c in table.columns if c.is_numeric and c.position not in taken]
    if len(free) < len(roles):
        raise InputError(
            "an input and an output column of numbers are needed, but the columns of numbers are: "
            + (listed([column for column in table.columns if column.is_numeric]) or "none")
        )
    options = " and ".join(f"--{role}" for role in roles)
    if roles and len(free) > len(roles):
        raise InputError(
            f"{len(free)} columns could be meant: {listed(free)}. Choose with {options}"
        )
    # Columns go in order, unless their names say otherwise.
    for arranged in free, free[::-1]:
        guess = dict(zip(roles, arranged, strict=False))
        if all(_named_for(column) <= {role} for role, column in guess.items()):
            return chosen | guess
    raise InputError(f"the names of columns {listed(free)} do not suit. Choose with {options}")


def _named_for(column: Column) -> set[str]:
    """The role that a column's name plainly gives it, if there is just one."""
    roles = {r for r in _NAMES for name in column.names if re.fullmatch(_NAMES[r], name, re.I)}
    return roles if len(roles) == 1 else set()


def _times(column: Column) -> Array:
    t = column.times()
    if (stalled := np.flatnonzero(np.diff(t) <= 0) + 1).size:
        i = stalled[0]
        place = f"line {column.lines[i]}" if column.lines else f"row {i + 1}"
        raise InputError(f"{place}: the times must increase, but {t[i]} follows {t[i - 1]}")
    return t


def _hold_out(t: Array | None, u: Array, y: Array, order: int, kernel: str) -> float:
    """The first half trains, with its means removed; the second half is simulated and scored."""
    half = max(len(y) // 2, 1)
    u, y, order = u - u[:half].mean(), y - y[:half].mean(), min(order, half - 1)
    if t is None:
        predicted = fit_impulse_response(u[:half], y[:half], order, kernel).predict(u)
    else:
        model = fit_continuous_response(t[:half], u[:half], y[:half], order=order, kernel=kernel)
        predicted = model.predict(t, u)
    return fit_percent(y[half:], predicted[half:])
