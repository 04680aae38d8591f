"""The errata, as a page of Markdown to send to the authors."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..papers.claims import Outcome
from ..papers.findings import Findings
from . import wording

_PREAMBLE = """Each entry gives a statement as printed, with the values at which it fails, and a
correction that has been proved. An *error* is false as it stands, an *unstated hypothesis* is a
condition that the statement needs, and a *slip* is a misprint."""


def errata_page(findings: Findings) -> str:
    blocks = ["# Errata", _PREAMBLE]
    for source, part in findings.by_source().items():
        blocks += [f"## {_text(source.title or source.name)}", _text(source.summary)]
        for sides in part.errata:
            blocks += _erratum(sides)
        if part.notes:
            notes = (f"{note.place.ref}, {note.kind}: {note.text}" for note in part.notes)
            blocks += ["### Notes, not checked by machine", _list([_text(note) for note in notes])]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _erratum(sides: list[Outcome]) -> Iterator[str]:
    claim = sides[0].claim
    assert claim.erratum
    confirmed = "" if wording.is_confirmed(sides) else " (not confirmed)"
    yield f"### {_text(claim.place.ref)}: {_text(claim.erratum.kind)}{confirmed}"
    yield _text(claim.erratum.explanation or claim.about)
    for side in sides:
        result = side.result
        yield f"**{side.claim.side.capitalize()}**, {wording.verdict(result)}:"
        facts = {
            "Statement": [wording.statement(result)],
            "Where": wording.definitions_used(side),
            "Assuming": wording.conditions(result),
            "Witness": [f"{name} = {value}" for name, value in result.witness.items()],
            "Values": [f"{name} = {value}" for name, value in wording.values(result).items()],
        }
        items = [
            f"{label}: {', '.join(map(_code, found))}" for label, found in facts.items() if found
        ]
        yield _list([*items, _text(result.detail)])
    if claim.erratum.survives:
        yield f"**What survives.** {_text(claim.erratum.survives)}"


def _list(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def _text(text: str) -> str:
    """One line in which nothing is markup."""
    return re.sub(r"[\\`*_\[\]<>|$~&#]|^[-+=]|(?<=^\d)[.)]", r"\\\g<0>", " ".join(text.split()))


def _code(text: str) -> str:
    line = " ".join(text.split())
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"
