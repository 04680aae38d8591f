"""The columns of a file, and their values. What could be read in two ways is refused."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ..arrays import Array
from .cells import SPELLINGS, is_missing, is_moment, is_number, numbers, readings_of_times

_COMPACT_DATE = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?")
_SENTINEL = re.compile(r"-?(9{3,}(\.[09]+)?|9\.91?e\+37)")  # what loggers write for no value
_FAR = 5  # times the range of the other samples


@dataclass(frozen=True)
class Column:
    position: int  # from 1
    names: tuple[str, ...]  # one from each row of the heading
    cells: Sequence[str] | Array
    lines: Sequence[int] = ()
    likely_mark: str = ""  # the decimal mark that the rest of the file suggests

    def __str__(self) -> str:
        return f"{self.position} ({' '.join(self.names)})" if self.names else str(self.position)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.cells, np.ndarray) or any(map(is_number, self.cells))

    @property
    def holds_dates(self) -> bool:
        if isinstance(self.cells, np.ndarray):
            return False
        return is_moment(self.cells[0]) or all(map(_COMPACT_DATE.fullmatch, self.cells))

    def place(self, index: int) -> str:
        return f"line {self.lines[index]}" if self.lines else f"row {index + 1}"

    def numbers(self, may_be_missing: bool = False) -> Array:
        values = self.cells if isinstance(self.cells, np.ndarray) else self._parsed(self.cells)
        gaps = np.flatnonzero(~np.isfinite(values)).tolist()
        if faults := [i for i in gaps if not (may_be_missing and is_missing(str(self.cells[i])))]:
            cell = str(self.cells[faults[0]])[:40]
            fault = "missing value" if is_missing(cell) else f"{cell!r} is not a finite number"
            others = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
            raise self._error(faults[0], fault + others)
        self._require_no_sentinel(values)
        return values

    def times(self) -> Array:
        """Numbers as they are; dates and times of day as seconds from the first."""
        if not self.holds_dates:
            return self.numbers()
        cells = [_COMPACT_DATE.sub(_with_separator, str(cell), count=1) for cell in self.cells]
        if not (readings := readings_of_times(cells)):
            raise InputError(f"column {self} must hold numbers, or times in one customary format")
        steady = [t for t in readings if np.all(np.diff(t) >= 0) or np.all(np.diff(t) <= 0)]
        if any(np.any(t != steady[0]) for t in steady):
            raise self._error(0, f"{cells[0]!r} may begin with the day or the month: use ISO 8601")
        return (steady or readings)[0]

    def _error(self, index: int, fault: str) -> InputError:
        return InputError(f"{self.place(index)}, column {self}: {fault}")

    def _parsed(self, cells: Sequence[str]) -> Array:
        """With the decimal mark that suits every number of the column."""
        points = numbers(cells, ".")
        with_comma = next((i for i, cell in enumerate(cells) if "," in cell), None)
        if with_comma is None and not all(map(SPELLINGS[","].fullmatch, filter(is_number, cells))):
            return points
        commas = numbers(cells, ",")
        suits = [np.isnan(a) <= np.isnan(b) for a, b in ((points, commas), (commas, points))]
        if suits[0].all() != suits[1].all():
            return points if suits[0].all() else commas
        if np.array_equal(points, commas, equal_nan=True):
            return points
        if suits[0].all():  # each mark has three digits after it
            differs = points != commas
            fractions = np.abs((points if with_comma is None else commas)[differs])
            are_wholes_larger = np.any(np.abs(points[~differs]) > 10 * np.nanmax(fractions))
            mark = "." if with_comma is None else ","
            if mark == (self.likely_mark or ".") and not are_wholes_larger:
                return points if mark == "." else commas
        index = int(np.argmax((points != commas) & ~np.isnan(commas)))
        raise self._error(
            index,
            f"the mark in {cells[index][:40]!r} may be for decimals or thousands. "
            "Save the numbers with a decimal point and no grouping.",
        )

    def _require_no_sentinel(self, values: Array) -> None:
        for extreme in np.nanmin(values, initial=np.inf), np.nanmax(values, initial=-np.inf):
            if _SENTINEL.fullmatch(f"{extreme:g}") and is_far(extreme, values[values != extreme]):
                raise self._error(
                    int(np.argmax(values == extreme)),
                    f"{extreme:g} looks like a code for a missing value. Leave such cells empty.",
                )


def _with_separator(match: re.Match[str]) -> str:
    return f"{match[1]}T{match[2]}" if match[2] else match[1]


def is_far(value: float, others: Array, ranges: float = _FAR) -> bool:
    """Whether a value lies so many times their range outside the others, which must vary."""
    low, high = np.nanmin(others, initial=np.inf), np.nanmax(others, initial=-np.inf)
    return bool(low < high and max(value - high, low - value) > ranges * (high - low))


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    notes: tuple[str, ...] = ()  # what was passed over

    def column(self, wanted: str) -> Column:
        """By number, from 1; or by name, as it is spelt or else in any case and spacing."""
        for column in self.columns:
            if str(column.position) == wanted.strip():
                return column
        for spelling in str.strip, _plain:
            found = [c for c in self.columns if spelling(wanted) in map(spelling, c.names)]
            if len(found) > 1:
                raise InputError(f"{wanted!r} names columns {listed(found)}: give a number")
            if found:
                return found[0]
        raise InputError(f"there is no column {wanted!r}; the columns are {listed(self.columns)}")


def listed(columns: Sequence[Column]) -> str:
    return ", ".join(map(str, columns[:12])) + (", ..." if len(columns) > 12 else "")


def without_unit(name: str) -> str:
    return re.sub(r"(?<=.)[(\[].*[)\]]$", "", name.strip()).strip()


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", without_unit(name).casefold())
