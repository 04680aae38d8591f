"""What the referee returns: a verdict and its evidence, as plain data."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NoReturn

Verdict = Literal["proved", "refuted", "supported", "undecided"]
Reason = Literal["false", "undefined"]


@dataclass(frozen=True)
class Step:
    """One line of an argument: words, then a formula in our syntax and in LaTeX."""

    words: str
    formula: str = ""
    latex: str = ""


@dataclass(frozen=True)
class CrossCheck:
    """The second opinion of mpmath."""

    outcome: Literal["agrees", "disagrees", "inconclusive"]
    points: int = 0
    digits: int = 0
    detail: str = ""


@dataclass(frozen=True)
class Repair:
    """A nearby statement that has been proved."""

    description: str
    statement: str
    latex: str
    assuming: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    statement: str  # as read, with definitions expanded; for a higher claim, its conclusion
    written: str = ""  # as read, with definitions by name
    latex: str = ""  # `written`, typeset
    assuming: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    reason: Reason | None = None
    witness: dict[str, str] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)  # "left" and "right" at the witness
    decimals: dict[str, str] = field(default_factory=dict)  # the same values, from Arb
    detail: str = ""  # why a side does not exist, or what stopped the proof
    steps: tuple[Step, ...] = ()
    theorems: tuple[str, ...] = ()
    parts: tuple[Result, ...] = ()  # the links of a chain, or the obligations of a rule
    cross_check: CrossCheck | None = None
    repair: Repair | None = None
    internal_error: bool = False  # a crash, or a cross-check that disagrees

    def to_dict(self) -> dict[str, Any]:
        return asdict(self, dict_factory=_with_lists)

    def __str__(self) -> str:
        from ..report.terminal import describe

        return describe(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from ..report.fragments import for_jupyter

        return for_jupyter(self)

    def __bool__(self) -> NoReturn:
        raise TypeError("a result is neither true nor false: compare its .verdict with 'proved'")


def _with_lists(items: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in items}
