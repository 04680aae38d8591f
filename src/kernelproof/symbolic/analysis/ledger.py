"""Each step of calculus, noted as it is taken, for the audit."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

from sympy import Expr, Symbol

from ...language.tree import Node
from ..signs.region import Region

Calculation = Literal[
    "Value", "Missing", "Derivative", "Difference", "Integral", "Sum", "Limit", "Sign"
]


class Entry(NamedTuple):
    """Throughout the region, this operation on `body` in `x` gives `result`."""

    region: Region
    kind: Calculation
    body: Expr | Node  # a tree, if "Value" or "Missing"; its free names have the values `places`
    x: Symbol
    places: tuple[Expr, ...]  # the ends of a range; or a point, and the side that it is neared from
    result: Expr
    is_anchor: bool = False  # a proved inequality rests on it


_ledger: ContextVar[list[Entry] | None] = ContextVar("ledger", default=None)


@contextmanager
def recording() -> Iterator[list[Entry]]:
    entries: list[Entry] = []
    token = _ledger.set(entries)
    try:
        yield entries
    finally:
        _ledger.reset(token)


def note(entry: Entry) -> Expr:
    if (entries := _ledger.get()) is not None and entry.body != 0:
        entries.append(entry)
    return entry.result
