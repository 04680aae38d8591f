"""Turn a notebook's cells into plain Python that runs outside Jupyter."""

import ast
import re
from pathlib import Path
from textwrap import dedent

import nbformat

_TIMER = re.compile(r"%%?(?:timeit|time|prun)\b(?:\s+(?:-[nrplsTD] ?[\w.]+|-[\w-]+))*\s*")
_MAGIC = re.compile(r"(\s*(?:[\w\s,.]+=\s*(?=[%!]))?)([%!?].*|[\w.*]+\?\??\s*)", re.DOTALL)


def code_cells(path: Path) -> dict[int, str]:
    """The code cells, by number. Magics and shell escapes become calls of `get_ipython()`."""
    try:
        cells = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4).cells
        return {n: _python(c.source) for n, c in enumerate(cells, 1) if c.cell_type == "code"}
    except (nbformat.ValidationError, AttributeError, TypeError) as error:
        raise ValueError("it is not a Jupyter notebook") from error


def _python(cell: str) -> str:
    if re.match(r"\s*%%(?!(timeit|time|prun|capture)\b)", cell):
        return f"get_ipython().magic({cell.strip()!r})"
    lines = dedent(cell).split("\n")
    # Only a line that Python rejects is a magic: % and != may also continue a string or a formula.
    while (at := _first_error(lines)) is not None:
        while lines[at].endswith("\\") and at + 1 < len(lines):
            lines[at : at + 2] = [lines[at][:-1] + lines[at + 1]]
        if not (magic := _MAGIC.fullmatch(lines[at])):
            break
        start, command = magic.groups()
        timer = _TIMER.match(command)
        code = command[timer.end() :] if timer else f"get_ipython().magic({command!r})"
        lines[at] = start + (code or "pass")
    return "\n".join(lines)


def _first_error(lines: list[str]) -> int | None:
    try:
        ast.parse("\n".join(lines))
    except SyntaxError as error:
        return min(error.lineno or 1, len(lines)) - 1
    return None
