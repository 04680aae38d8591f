"""Results as plain text, for the terminal and for test failures."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from textwrap import indent
from typing import TYPE_CHECKING

from ..verdict.result import Result
from . import wording

if TYPE_CHECKING:
    from ..papers.claims import Outcome
    from ..papers.findings import Findings

_COLOURS = {"proved": "green", "refuted": "red", "supported": "yellow", "undecided": "magenta"}
_LABEL_WIDTH = 13
# Control characters in a user's text would otherwise steer the terminal.
_VISIBLE = {code: "?" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def show(text: str) -> None:
    """Print on standard output, with the verdicts in colour on a terminal."""
    text = text.translate(_VISIBLE)
    if not sys.stdout.isatty():
        print(text, flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    styled = Text(text)
    for verdict, colour in _COLOURS.items():
        styled.highlight_regex(rf"\b{verdict}\b", f"bold {colour}")
    Console().print(styled, soft_wrap=True)


def describe(result: Result) -> str:
    """The verdict and the statement as read, then the evidence."""
    lines = [f"{wording.verdict(result)}: {wording.statement(result)}"]
    for label, entries in _evidence(result):
        body = "\n".join(entry for entry in entries if entry)
        if body:
            lines.append(
                f"  {label:<{_LABEL_WIDTH}}" + indent(body, " " * (_LABEL_WIDTH + 2)).lstrip()
            )
    return "\n".join(lines)


def _evidence(result: Result) -> Iterator[tuple[str, list[str]]]:
    if wording.statement(result) != result.statement:
        yield "that is", [result.statement]
    yield "assuming", [", ".join(wording.conditions(result))]
    yield "witness", [", ".join(f"{name} = {value}" for name, value in result.witness.items())]
    yield from ((side, [value]) for side, value in wording.values(result).items())
    yield wording.detail_label(result), [result.detail]
    yield "parts", list(_parts(result))
    yield (
        "proof" if result.verdict == "proved" else "steps",
        [
            f"{number}. {step.words}" + (f"\n     {step.formula}" if step.formula else "")
            for number, step in enumerate(result.steps, 1)
        ],
    )
    yield "theorems", list(result.theorems)
    if result.cross_check:
        yield "cross-check", [wording.cross_check(result.cross_check)]
    if repair := result.repair:
        assuming = f"assuming {', '.join(repair.assuming)}" if repair.assuming else ""
        yield "repair", [repair.description, f"proved: {repair.statement}", assuming]


def _parts(result: Result) -> Iterator[str]:
    failure = wording.first_failure(result)
    for number, part in enumerate(result.parts, 1):
        title = f"{part.title}: " if part.title else ""
        added = ", ".join(wording.added_assumptions(part, result))
        claim = wording.statement(part) + (f", assuming {added}" if added else "")
        yield f"{number}. {wording.verdict(part)}: {title}{claim}"
        if part is failure:
            yield "   ^ the first that fails"


def describe_outcome(outcome: Outcome) -> str:
    claim = outcome.claim
    heading = f"{claim.place}: {claim.place.source.name} {claim.label}"
    if outcome.broken:
        return f"{heading}: {outcome.surprise}\n{indent(outcome.result.detail, '  ')}"
    return (
        f"{heading}: {outcome.surprise or 'as expected'}\n{indent(describe(outcome.result), '  ')}"
    )


def describe_findings(findings: Findings, *, each_claim: bool) -> str:
    """A line for each claim, or for each erratum only; then whatever was not as expected."""
    blocks = [
        "\n".join([f"{source.name}: {_totals(part)}", *_listing(part, each_claim)])
        for source, part in findings.by_source().items()
    ]
    blocks += [describe_outcome(outcome) for outcome in findings.surprises]
    blocks += [
        f"{check.source} {check.ref}: {each.what}: error {each.error:.2g} > {each.tolerance:.2g}"
        for check in findings.numerics
        for each in check.measurements
        if not each.passed
    ]
    blocks += [f"{problem.where}: {problem.message}" for problem in findings.problems]
    return "\n\n".join([*blocks, f"{wording.tally(findings)}. {wording.conclusion(findings)}"])


def _totals(findings: Findings) -> str:
    others = (
        (findings.errata, "erratum", "errata"),
        (findings.notes, "note"),
        (findings.numerics, "numerical check"),
        ([each for each in findings.exhibits if each.kind == "figure"], "figure"),
        ([each for each in findings.exhibits if each.kind == "table"], "table"),
    )
    listed = ", ".join(wording.counted(len(found), *nouns) for found, *nouns in others if found)
    return "; ".join(filter(None, [wording.tally(findings), listed]))


def _listing(findings: Findings, each_claim: bool) -> Iterator[str]:
    if not each_claim:
        kinds: dict[str, list[str]] = {}
        for printed, *_ in findings.errata:
            if printed.claim.erratum and printed.as_expected:
                kinds.setdefault(printed.claim.erratum.kind, []).append(printed.claim.place.ref)
        yield from (f"  {kind}: {'; '.join(dict.fromkeys(refs))}" for kind, refs in kinds.items())
        return
    width = max((len(outcome.claim.label) for outcome in findings.outcomes), default=0)
    for outcome in findings.outcomes:
        about = " ".join((outcome.claim.about or wording.statement(outcome.result)).split())
        about = about if len(about) <= 64 else f"{about[:61]}..."
        verdict = "unread" if outcome.broken else outcome.result.verdict
        mark = " " if outcome.as_expected else "!"
        yield f"{mark} {verdict:<9}  {outcome.claim.label:<{width}}  {about}"
