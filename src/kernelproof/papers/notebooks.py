"""Turn a notebook's cells into plain Python that runs outside Jupyter."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

_RUN_THEIR_CELL = {"time", "timeit", "capture", "prun"}


class _Shell:
    """Stands in for IPython. Magics and shell escapes are skipped, but no claim is lost."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in _RUN_THEIR_CELL:
            exec(TransformerManager().transform_cell(cell), self.namespace)

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "time":
            exec(line, self.namespace)

    def system(self, command: str) -> None:
        pass

    getoutput = system


def code_cells(path: Path, namespace: dict[str, Any]) -> list[tuple[int, str]]:
    """Each code cell with its number. Gives `namespace` the names that IPython supplies."""
    try:
        cells = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4).cells
    except (nbformat.ValidationError, AttributeError) as error:
        raise ValueError("it is not a Jupyter notebook") from error
    os.environ.setdefault("MPLBACKEND", "agg")  # a plot must not wait for its window to close
    namespace.update(get_ipython=lambda: _Shell(namespace), display=lambda *_, **__: None)
    transform = TransformerManager().transform_cell
    return [
        (n, transform(cell.source)) for n, cell in enumerate(cells, 1) if cell.cell_type == "code"
    ]
