"""Print back a statement that has been read but not decided."""

from __future__ import annotations

from ..language.printer import text
from ..language.reader import read
from ..language.scope import Scope
from ..language.typeset import latex
from .result import Result


def as_read(statement: object, scope: Scope) -> Result:
    parsed = read(statement, scope)
    written = parsed.written or parsed.claim
    return Result(
        "undecided",
        statement=text(parsed.claim),
        written=text(written),
        latex=latex(written),
        assuming=tuple(map(text, parsed.assumptions)),
        integers=tuple(sorted(parsed.integers)),
    )
