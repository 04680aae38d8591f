"""The HTML report: what holds and what does not, then each claim's evidence, then the figures."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from ..papers.claims import Source
from ..papers.findings import Findings
from . import fragments
from .fragments import render
from .page import Heading, page

Blocks = Iterator[Heading | Markup]


def findings_page(findings: Findings, figures: Path = Path()) -> str:
    """`figures` is the folder into which the experiments wrote."""
    anchors = {id(outcome): f"claim-{n}" for n, outcome in enumerate(findings.outcomes, 1)}
    for printed, *others in findings.errata:
        anchors |= {id(other): anchors[id(printed)] for other in others}
    blocks = list(_overview(findings, anchors))
    for source, part in findings.by_source().items():
        blocks += _source(source, part, anchors, figures)
    return page("Referee’s report", blocks)


def _overview(findings: Findings, anchors: dict[int, str]) -> Blocks:
    sources = findings.by_source()
    yield Heading("What holds and what does not")
    yield render("totals", findings, sources)
    if not findings.as_expected:
        yield render("surprises", findings, [(o, anchors[id(o)]) for o in findings.surprises])
    for source, part in sources.items():
        unproved = [o for o in part.outcomes if o.result.verdict != "proved" and o.as_expected]
        if source.summary or unproved:
            yield render("source_summary", source, [(o, anchors[id(o)]) for o in unproved])
    yield render("legend")


def _source(source: Source, part: Findings, anchors: dict[int, str], figures: Path) -> Blocks:
    yield Heading(source.title or source.name)
    sections: dict[str, list[Markup]] = {}
    for outcome, card in fragments.claim_cards(part, anchors):
        sections.setdefault(outcome.claim.place.section, []).append(card)
    for title, cards in sections.items():
        yield Heading(title or "Claims", 3)
        yield from cards
    if part.numerics:
        backed = {o.claim.place.ref: anchors[id(o)] for o in reversed(part.outcomes)}
        yield Heading("Numerical checks", 3)
        yield render("numerics", part.numerics, backed)
    if part.exhibits:
        yield Heading("Figures and tables", 3)
    for exhibit in part.exhibits:
        if exhibit.kind == "table":
            yield fragments.table(exhibit.cells, exhibit.caption)
        else:
            png = figures / exhibit.source / f"{exhibit.name}.png"
            yield fragments.figure(png.read_bytes(), exhibit.caption)
    if part.notes:
        yield Heading("Notes", 3)
        yield render("notes", part.notes)
