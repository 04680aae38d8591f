"""Results as plain text, for the terminal and for test failures."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Iterator
from textwrap import indent
from typing import TYPE_CHECKING

from ..display import visible
from ..verdict.result import Result
from . import wording

if TYPE_CHECKING:
    from ..papers.claims import Outcome
    from ..papers.findings import Findings

_COLOURS = {"proved": "green", "refuted": "red", "supported": "yellow", "undecided": "magenta"}
_LABEL_WIDTH = 13


def show(text: str) -> None:
    """Print on standard output, with the verdicts in colour on a terminal."""
    text = visible(text)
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
    return visible("\n".join(lines))


def _evidence(result: Result) -> Iterator[tuple[str, list[str]]]:
    if wording.statement(result) != result.statement:
        yield "that is", [result.statement]
    yield "assuming", [", ".join(wording.conditions(result))]
    yield "witness", [wording.witness(result)]
    for side, value in result.values.items():
        yield side, [value + wording.approximation(result, side)]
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
    body = outcome.result.detail if outcome.broken else describe(outcome.result)
    return visible(f"{heading}: {outcome.surprise or 'as expected'}\n{indent(body, '  ')}")


def describe_findings(findings: Findings, *, each_claim: bool) -> str:
    """A line for each claim, or for each finding only; then whatever was not as expected."""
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
    blocks.append(f"{wording.tally(findings)}. {wording.conclusion(findings)}")
    return visible("\n\n".join(blocks))


def _totals(findings: Findings) -> str:
    exhibits = Counter[str](each.kind for each in findings.exhibits)
    others = {kind: len(findings.topics(kind)) for kind in ("finding", "question", "remark")}
    others |= {"note": len(findings.notes), "numerical check": len(findings.numerics), **exhibits}
    listed = ", ".join(wording.counted(count, noun) for noun, count in others.items() if count)
    return "; ".join(filter(None, [wording.tally(findings), listed]))


def _listing(findings: Findings, each_claim: bool) -> Iterator[str]:
    if not each_claim:
        for topic in findings.topics("finding"):
            yield f"  {topic.number}. {topic.comment.place.ref}: {_plain(topic.comment.text)}"
        return
    width = max((len(outcome.claim.label) for outcome in findings.outcomes), default=0)
    for outcome in findings.outcomes:
        about = _plain(outcome.claim.about or wording.statement(outcome.result))
        about = about if len(about) <= 64 else f"{about[:61]}..."
        verdict = "unread" if outcome.broken else outcome.result.verdict
        mark = " " if outcome.as_expected else "!"
        yield f"{mark} {verdict:<9}  {outcome.claim.label:<{width}}  {about}"


def _plain(words: str) -> str:
    """On one line, with the mathematics in Unicode."""
    from pylatexenc.latex2text import LatexNodes2Text

    def spelt(maths: re.Match[str]) -> str:
        spaced = maths[1].replace(r"\|", "‖").replace(" ", "{} ")  # or a macro takes its space
        return str(LatexNodes2Text().latex_to_text(spaced))

    return wording.MATHS.sub(spelt, " ".join(words.split()))
