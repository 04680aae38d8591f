"""Write figures and tables, with the same bytes on every run."""

import csv
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from numbers import Rational, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Cells = tuple[tuple[str, ...], ...]

# Okabe and Ito's colours, which stay distinct under colour blindness.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_STYLE: dict[str, Any] = {
    "figure.figsize": (6.4, 3.6),
    "figure.constrained_layout.use": True,
    "savefig.dpi": 150,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # to search for its place would measure every tick label again
    "axes.prop_cycle": f"cycler(color={_COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "mathtext.fontset": "cm",
}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def figure_style() -> AbstractContextManager[None]:
    """The look of every figure, whatever the user's own Matplotlib settings."""
    import matplotlib.style

    return matplotlib.style.context(["default", _STYLE])


def write_figure(stem: Path, figure: "Figure") -> None:
    from matplotlib import rc_context

    if engine := figure.get_layout_engine():
        engine.execute(figure)
    # While it has an engine, even "none", a figure is drawn twice for each file.
    with rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
        figure.savefig(stem.with_suffix(".png"), metadata={"Software": None})
        figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})


def tabulate(rows: Sequence[Mapping[str, object]]) -> Cells:
    """The header, then each row, as text."""
    if not rows:
        raise InputError("a table needs at least one row")
    header = tuple(dict.fromkeys(column for row in rows for column in row))
    return (header, *(tuple(_cell(row.get(column)) for column in header) for row in rows))


def write_table(stem: Path, cells: Cells, caption: str) -> None:
    write_csv(stem.with_suffix(".csv"), cells)
    header, *body = (" & ".join(f"{{{latex_text(c)}}}" for c in row) + r" \\" for row in cells)
    columns = "".join("r" if is_numeric(column[1:]) else "l" for column in zip(*cells, strict=True))
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        *(r"\hline", header, r"\hline", *body, r"\hline"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    stem.with_suffix(".tex").write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_csv(path: Path, cells: Cells) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_inert(cell) for cell in row] for row in cells)


def latex_text(text: str) -> str:
    """LaTeX that prints `text` as it stands."""
    from pylatexenc.latexencode import unicode_to_latex

    return str(unicode_to_latex(text, unknown_char_warning=False))


def is_numeric(column: Sequence[str]) -> bool:
    return all(_NUMBER.fullmatch(cell) for cell in column if cell)


def _cell(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, Rational):
        return f"{float(value):.4g}"
    return "" if value is None else str(value)


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
