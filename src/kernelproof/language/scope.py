"""What a statement is read against: its assumptions, definitions and declarations, as text."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from ..errors import InputError

_LISTS = ("assuming", "integers", "definitions", "functions")


@dataclass(frozen=True)
class Scope:
    """Each list may be given as one entry or several; SymPy entries are turned into text."""

    assuming: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    imaginary: str | None = None
    latex: bool = False
    where_defined: bool = False  # a claim is made only where its sides exist

    def __post_init__(self) -> None:
        for field in _LISTS:
            texts = (_as_text(entry, field) for entry in _entries(getattr(self, field)))
            object.__setattr__(self, field, tuple(dict.fromkeys(filter(str.strip, texts))))
        if self.imaginary is not None:
            object.__setattr__(self, "imaginary", _as_text(self.imaginary, "imaginary"))

    def extended(self, **more: Any) -> Self:
        """This scope with more entries. The other options, if set, replace ours."""
        for field in more.keys() & _LISTS:
            more[field] = getattr(self, field) + _entries(more[field])
        return replace(self, **{field: value for field, value in more.items() if value})


def _entries(given: Any) -> tuple[Any, ...]:
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return tuple(given)
    return () if given is None else (given,)


def _as_text(entry: Any, field: str) -> str:
    if isinstance(entry, str):
        return entry
    if not isinstance(entry, bool) and not hasattr(entry, "free_symbols"):
        raise InputError(f"`{field}` takes text or SymPy objects, not {type(entry).__name__}")
    if field not in ("assuming", "definitions"):
        return str(entry)
    from .bridge import condition_text

    return condition_text(entry)
