"""Read the columns of a text table or a MAT file. No row of data is dropped."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from charset_normalizer import from_bytes
from clevercsv import Detector
from scipy.io import loadmat

from ...errors import InputError
from ..arrays import Array, require_finite

_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity|#?n/?a)", re.I)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_SAMPLE = 60  # lines from the end of the file, where no title stands, that show its layout


class _Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Column:
    position: int  # from 1
    names: tuple[str, ...]  # one from each row of the header
    cells: Sequence[str] | Array
    lines: Sequence[int] = ()
    separator: str = ""

    def __str__(self) -> str:
        return f"{self.position} ({' '.join(self.names)})" if self.names else str(self.position)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.cells, np.ndarray) or any(map(_NUMBER.fullmatch, self.cells))

    def numbers(self) -> Array:
        if isinstance(self.cells, np.ndarray):
            return require_finite(f"column {self}", self.cells)
        self._require_one_meaning_of_comma(self.cells)
        values = np.array([_number(cell) for cell in self.cells])
        if (faults := np.flatnonzero(~np.isfinite(values))).size:
            cell = self.cells[faults[0]]
            fault = f"{cell[:40]!r} is a missing value or not a number" if cell else "missing value"
            others = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
            raise InputError(f"line {self.lines[faults[0]]}, column {self}: {fault}{others}")
        return values

    def times(self) -> Array:
        """Numbers as they are; dates and times of ISO 8601 as seconds from the first."""
        if self.is_numeric:
            return self.numbers()
        try:
            moments = [datetime.fromisoformat(cell) for cell in self.cells]
            return np.array([(moment - moments[0]).total_seconds() for moment in moments])
        except (ValueError, TypeError) as error:
            raise InputError(f"column {self} must hold numbers or ISO times: {error}") from None

    def _require_one_meaning_of_comma(self, cells: Sequence[str]) -> None:
        marked = [i for i, cell in enumerate(cells) if "," in cell]
        grouped = self.separator != ";" and all(_THOUSANDS.fullmatch(cells[i]) for i in marked)
        if marked and (grouped or any("." in cell for cell in cells)):
            raise InputError(
                f"line {self.lines[marked[0]]}, column {self}: the comma in "
                f"{cells[marked[0]][:40]!r} may mark decimals or thousands. "
                "Save the numbers with a decimal point and no grouping."
            )


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    notes: tuple[str, ...] = ()  # what was passed over

    def column(self, wanted: str) -> Column:
        """By name, as it is spelt or else in any case and spacing; or by number, from 1."""
        for spelling in str.strip, _plain:
            found = [c for c in self.columns if spelling(wanted) in map(spelling, c.names)]
            if len(found) > 1:
                raise InputError(f"{wanted!r} names columns {listed(found)}: give a number")
            if found:
                return found[0]
        for column in self.columns:
            if str(column.position) == wanted.strip():
                return column
        raise InputError(f"there is no column {wanted!r}; the columns are {listed(self.columns)}")


def listed(columns: Sequence[Column]) -> str:
    return ", ".join(map(str, columns[:12])) + (", ..." if len(columns) > 12 else "")


def read_table(path: Path) -> Table:
    return _read_mat(path) if path.suffix.lower() == ".mat" else _read_text(path)


def _plain(name: str) -> str:
    """Without case, spacing, or a unit in brackets."""
    return re.sub(r"[(\[].*[)\]]$|[\s_-]", "", name.strip().casefold())


def _number(cell: str) -> float:
    try:
        return np.nan if "_" in cell else float(cell.replace(",", "."))
    except ValueError:
        return np.nan


def _read_mat(path: Path) -> Table:
    with path.open("rb") as file:
        try:
            variables = loadmat(file, simplify_cells=True)
        except Exception as error:  # SciPy raises many kinds for a damaged file
            raise InputError(f"{path} is no MAT file of version 7.2 or below: {error}") from None
    signals = enumerate(_signals(variables), 1)
    return Table([Column(position, (name,), values) for position, (name, values) in signals])


def _signals(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Array]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _signals(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.size > 1:
            if value.ndim == 1:
                yield prefix + name, value.astype(float)
            elif value.ndim == 2:  # time runs along the longer side
                for i, signal in enumerate(value.T if len(value) >= len(value.T) else value, 1):
                    yield f"{prefix}{name}:{i}", signal.astype(float)


def _read_text(path: Path) -> Table:
    text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise InputError(f"{path} is not a text table or a MAT file: save it as CSV")
    lines = str(text).replace("\N{MINUS SIGN}", "-").splitlines()
    filled = [line.strip().rstrip(",;") for line in lines if line.strip(' \t,;"')]
    sample = "\n".join(filled[len(filled) // 2 :][-_SAMPLE:])
    dialect = Detector().detect(sample, delimiters=[",", ";", "\t", " ", "|"]) if sample else None
    separator = (dialect and dialect.delimiter) or ","
    if separator == " ":
        lines = [line.expandtabs(1).strip() for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}; is a quote left open?") from None
    return _table([row for row in rows if any(row.cells)], separator)


def _table(rows: list[_Row], separator: str) -> Table:
    last = [row for row in rows[-_SAMPLE:] if _count_numbers(row)]
    if not last:
        raise InputError("the file holds no rows of numbers, or ends in a long text")
    width = Counter(len(row.cells) for row in last[::-1]).most_common(1)[0][0]
    start = _first_data_row(rows, width, Counter(map(_count_numbers, last)).most_common(1)[0][0])
    above, data = rows[:start], rows[start:]
    for line, cells in data:
        if not any(map(_NUMBER.fullmatch, cells)):
            raise InputError(f"line {line} holds no number: {separator.join(cells)[:40]!r}")
        # Where spaces separate, a short row does not show which of its values is missing.
        if any(cells[width:]) or (len(cells) < width and separator == " "):
            fault = "a missing value" if len(cells) < width else "a stray separator"
            raise InputError(f"line {line} has {len(cells)} fields, not {width}: is there {fault}?")
        cells.extend([""] * (width - len(cells)))
    lines = [row.line for row in data]
    cells_by_column = [[row.cells[i] for row in data] for i in range(width)]
    used = max(i + 1 for i, cells in enumerate(cells_by_column) if any(cells))
    headers = [names for names in map(_names, above[-3:]) if used <= len(names) <= width]
    columns = [
        Column(i + 1, names, cells, lines, separator)
        for i, cells in enumerate(cells_by_column)
        if (names := tuple(name for row in headers for name in row[i : i + 1] if name))
        or any(cells)
    ]
    notes = []
    if len(above) > bool(headers):
        notes.append(f"the data begin at line {lines[0]}; what stands above is read as a heading")
    if blank := lines[-1] - lines[0] + 1 - len(lines):
        notes.append(f"{blank} blank line(s) among the data were passed over")
    return Table(columns, tuple(notes))


def _count_numbers(row: _Row) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in row.cells)


def _first_data_row(rows: list[_Row], width: int, numbers: int) -> int:
    """The first full row of numbers, or an earlier one that may be data with a fault in it."""

    def is_full(row: _Row) -> bool:
        return _count_numbers(row) >= numbers and not any(row.cells[width:])

    start = next((i for i, row in enumerate(rows) if is_full(row) and not _is_comment(row)), 0)
    while start and not _is_comment(row := rows[start - 1]):
        count = _count_numbers(row)
        if not count or (len(row.cells) != width and count < len(row.cells)):
            break
        start -= 1
    return start


def _is_comment(row: _Row) -> bool:
    return row.cells[0].startswith(("#", "%")) and not row.cells[0].startswith(("#N", "#DIV", "#V"))


def _names(row: _Row) -> list[str]:
    first, *others = row.cells
    name = first.lstrip("#% ")
    names = [name, *others] if name or not first else others
    return names[: max((i + 1 for i, name in enumerate(names) if name), default=0)]
