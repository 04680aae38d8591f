"""Numerical checks and experiments: evidence that accompanies the claims and proves none."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..errors import InputError
from . import exhibits

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Measurement:
    """An observed error, and the largest error that the method explains."""

    what: str
    error: float
    tolerance: float

    @property
    def passed(self) -> bool:
        return abs(self.error) <= self.tolerance  # false for NaN


@dataclass(frozen=True)
class NumericalCheck:
    source: str
    ref: str
    function: Callable[[], Iterable[Measurement]]

    @property
    def about(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    def __call__(self) -> tuple[Measurement, ...]:
        found = tuple(
            Measurement(each.what, float(each.error), float(each.tolerance))
            for each in self.function()
        )
        if not found:
            raise InputError(f"the numerical check of {self.ref} measures nothing")
        return found


@dataclass(frozen=True)
class Exhibit:
    """A figure or a table that has been written. A table keeps its cells, header first."""

    source: str
    kind: Literal["figure", "table"]
    name: str
    caption: str
    cells: tuple[tuple[str, ...], ...] = ()


@dataclass
class Output:
    """The folder into which an experiment writes. Captions and cells are plain Unicode text."""

    folder: Path
    source: str = ""
    exhibits: list[Exhibit] = field(default_factory=list)

    def figure(self, name: str, figure: "Figure", caption: str) -> None:
        """Write `name`.png and `name`.pdf."""
        exhibits.write_figure(self._stem(name, "figure"), figure)
        self.exhibits.append(Exhibit(self.source, "figure", name, caption))

    def table(self, name: str, rows: Sequence[Mapping[str, object]], caption: str) -> None:
        """Write `name`.csv and `name`.tex, with floats to four significant digits."""
        cells = exhibits.tabulate(rows)
        exhibits.write_table(self._stem(name, "table"), cells, caption)
        self.exhibits.append(Exhibit(self.source, "table", name, caption, cells))

    def _stem(self, name: str, kind: str) -> Path:
        if not name.replace("-", "").replace("_", "").isalnum():
            raise InputError(f"name a {kind} with letters, digits, - and _, not {name!r}")
        if any((each.kind, each.name) == (kind, name) for each in self.exhibits):
            raise InputError(f"the {kind} {name!r} is written twice")
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / name


@dataclass(frozen=True)
class Experiment:
    source: str
    function: Callable[[Output], None]

    def __call__(self, folder: Path) -> tuple[Exhibit, ...]:
        """Run in the common figure style, and write into `folder`."""
        out = Output(Path(folder), self.source)
        with exhibits.figure_style():
            self.function(out)
        return tuple(out.exhibits)


def numerical_check(
    source: str, ref: str
) -> Callable[[Callable[[], Iterable[Measurement]]], NumericalCheck]:
    """Mark a generator of measurements as backing the claim `ref` of `source`."""
    return lambda function: NumericalCheck(source, ref, function)


def experiment(source: str) -> Callable[[Callable[[Output], None]], Experiment]:
    """Mark a function as writing figures and tables for `source`."""
    return lambda function: Experiment(source, function)
