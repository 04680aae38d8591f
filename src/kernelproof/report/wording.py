"""The phrases that the terminal, the errata and the HTML report share."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..language.builders import compare
from ..language.linear.operations import is_law
from ..language.scope import Scope
from ..language.tree import Predicate
from ..language.typeset import latex
from ..verdict.result import CrossCheck, Result, Shown

if TYPE_CHECKING:
    from ..papers.findings import Findings

MATHS = re.compile(r"\\\((.+?)\\\)")  # in a user's words
_NAME = re.compile(r"[^\W\d]\w*")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def verdict(result: Result) -> str:
    if result.internal_error:
        return f"{result.verdict} (internal error)"
    return f"{result.verdict} ({result.reason})" if result.reason else result.verdict


def statement(result: Result) -> str:
    return result.written or result.statement


def typeset(text: str) -> str:
    """The LaTeX of a formula of a result. Text that has no tree, such as a decimal, has none."""
    return latex(text.tree) if isinstance(text, Shown) else ""


def assignments(result: Result) -> list[tuple[str, str]]:
    """The witness, as LaTeX and as text."""
    return [_assignment(name, value) for name, value in result.witness.items()]


def _assignment(name: str, value: str) -> tuple[str, str]:
    if not isinstance(name, Shown) or not isinstance(value, Shown):
        return "", f"{name} = {value}"
    if is_law(value.tree):
        return latex(Predicate("law", (name.tree, value.tree))), f"{name} ~ {value}"
    return latex(compare(name.tree, "==", value.tree)), f"{name} = {value}"


def witness(result: Result) -> str:
    return ", ".join(_assignment(name, value)[1] for name, value in result.witness.items())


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


def cross_check(check: CrossCheck) -> str:
    points = f" at {counted(check.points, 'point')}" if check.points else ""
    digits = f" to {check.digits} digits" if check.digits else ""
    outcome = "is inconclusive" if check.outcome == "inconclusive" else check.outcome
    return f"{check.by} {outcome}{points}{digits}" + (f": {check.detail}" if check.detail else "")


def added_assumptions(part: Result, whole: Result) -> list[str]:
    return [text for text in part.assuming if text not in whole.assuming]


def first_failure(result: Result) -> Result | None:
    return next((part for part in result.parts if part.verdict == "refuted"), None)


def tally(findings: Findings) -> str:
    """As in "12 claims: 10 proved, 2 refuted"."""
    return f"{counted(len(findings.outcomes), 'claim')}: {listed(findings.counts) or 'none'}"


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items()) if count)


def conclusion(findings: Findings) -> str:
    if findings.as_expected:
        numerics = ", and every numerical check passes" if findings.numerics else ""
        return f"Every verdict is as expected{numerics}."
    faults = (
        (findings.surprises, "claim"),
        (findings.failed_numerics, "numerical check"),
        (findings.problems, "file or study", "files or studies"),
    )
    return f"Not as expected: {', '.join(counted(len(f), *nouns) for f, *nouns in faults if f)}."


def definitions_used(claim: object, scope: Scope) -> list[str]:
    """The definitions that a claim names, directly or through another; if in doubt, all."""
    said, used = " ".join([str(claim), *scope.assuming]), list[str]()
    if scope.latex or not "".join([said, *scope.definitions]).isascii():
        return list(scope.definitions)
    while True:
        names = _NAME.findall(" ".join([said, *used]))
        named = {*names, *(name.partition("_")[0] for name in names)}  # t_0 may be a term of t
        found = [text for text in scope.definitions if _head(text) in named]
        if found == used:
            return used
        used = found


def _head(definition: str) -> str:
    """The name that it defines. `d_i` and `d_{i}` define the sequence d."""
    return re.sub("_[a-z]?$", "", next(iter(_NAME.findall(definition)), ""))
