"""The phrases that the terminal, the errata and the HTML report share."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..verdict.result import CrossCheck, Result

if TYPE_CHECKING:
    from ..papers.claims import Outcome
    from ..papers.findings import Findings

_NAME = re.compile(r"[^\W\d]\w*")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def verdict(result: Result) -> str:
    if result.internal_error:
        return f"{result.verdict} (internal error)"
    return f"{result.verdict} ({result.reason})" if result.reason else result.verdict


def statement(result: Result) -> str:
    return result.written or result.statement


def conditions(result: Result) -> list[str]:
    return [*result.assuming, *([integers(result.integers)] if result.integers else [])]


def integers(names: tuple[str, ...]) -> str:
    return f"{'integer' if len(names) == 1 else 'integers'} {', '.join(names)}"


def detail_label(result: Result) -> str:
    return "note" if result.verdict == "proved" else "because"


def approximation(result: Result, side: str) -> str:
    """A side's decimal expansion at the witness, where that says more than its value does."""
    is_plain = re.fullmatch(r"-?[\d.]+(e[-+]?\d+|/\d)?", result.values[side])
    return "" if is_plain or side not in result.decimals else f" ≈ {result.decimals[side]}"


def values(result: Result) -> dict[str, str]:
    return {side: value + approximation(result, side) for side, value in result.values.items()}


def cross_check(check: CrossCheck) -> str:
    points = f" at {counted(check.points, 'point')}" if check.points else ""
    digits = f" to {check.digits} digits" if check.digits else ""
    outcome = "is inconclusive" if check.outcome == "inconclusive" else check.outcome
    return f"mpmath {outcome}{points}{digits}" + (f": {check.detail}" if check.detail else "")


def added_assumptions(part: Result, whole: Result) -> list[str]:
    return [text for text in part.assuming if text not in whole.assuming]


def first_failure(result: Result) -> Result | None:
    return next((part for part in result.parts if part.verdict == "refuted"), None)


def tally(findings: Findings) -> str:
    """As in "12 claims: 10 proved, 2 refuted"."""
    verdicts = ", ".join(f"{count} {name}" for name, count in findings.counts.items() if count)
    return f"{counted(len(findings.outcomes), 'claim')}: {verdicts or 'none'}"


def conclusion(findings: Findings) -> str:
    if findings.as_expected:
        numerics = ", and every numerical check passes" if findings.numerics else ""
        return f"Every verdict is as expected{numerics}."
    faults = (
        (findings.surprises, "claim"),
        (findings.failed_numerics, "numerical check"),
        (findings.problems, "file or study", "files or studies"),
    )
    listed = ", ".join(counted(len(found), *nouns) for found, *nouns in faults if found)
    return f"Not as expected: {listed}."


def definitions_used(outcome: Outcome) -> list[str]:
    """The definitions that a claim names, directly or through another."""
    result, scope = outcome.result, outcome.claim.scope
    named = set(_NAME.findall(" ".join([statement(result), *scope.assuming])))
    used: set[str] = set()
    while new := {text for text in scope.definitions if _head(text) in named} - used:
        used |= new
        named.update(_NAME.findall(" ".join(new)))
    return [text for text in scope.definitions if text in used or scope.latex]


def _head(definition: str) -> str:
    return next(iter(_NAME.findall(definition)), "")


def is_confirmed(sides: list[Outcome]) -> bool:
    """Whether an erratum's printed claim was refuted and its correction proved."""
    return all(side.as_expected for side in sides)
