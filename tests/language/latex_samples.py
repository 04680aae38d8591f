"""The sample formulas: LaTeX, its text equivalent or REFUSED, and any definitions."""

from pathlib import Path


def lines(kind):
    rows = (Path(__file__).parent / f"latex_{kind}.txt").read_text(encoding="utf-8").splitlines()
    return [row.replace("⏎", "\n").split(" ¦ ") for row in rows if row[:1] not in ("", "#")]
