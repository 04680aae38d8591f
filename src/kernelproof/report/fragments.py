"""Pieces of HTML for pages and for Jupyter. Whatever text goes in is escaped."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..papers.exhibits import Cells, is_numeric
from ..verdict.result import Result
from . import maths, wording

if TYPE_CHECKING:
    from ..papers.claims import Outcome
    from ..papers.findings import Findings

ASSETS = Path(__file__).with_name("assets")


def paragraph(text: str) -> Markup:
    return Markup("<p>{}</p>").format(text)


def formula(words: str, latex: str, text: str = "") -> Markup:
    """A line of words above a displayed formula."""
    return render("formula", words, latex, text)


def result_card(heading: str, result: Result) -> Markup:
    """A verdict with its statement and its evidence."""
    return render("result_card", heading, result)


def figure(png: bytes, caption: str) -> Markup:
    return render("figure", b64encode(png).decode(), caption)


def table(cells: Cells, caption: str) -> Markup:
    numeric = [is_numeric(column[1:]) for column in zip(*cells, strict=True)]
    return render("table", cells, numeric, caption)


def claim_cards(findings: Findings, anchors: dict[int, str]) -> list[tuple[Outcome, Markup]]:
    """A card for each claim, and one for both sides of each erratum, beside its first outcome."""
    errata = {id(sides[0]): sides for sides in findings.errata}
    cards = []
    for outcome in findings.outcomes:
        anchor = anchors.get(id(outcome), "")
        if not outcome.claim.erratum:
            cards.append((outcome, render("claim_card", outcome, anchor)))
        elif id(outcome) in errata:
            cards.append((outcome, render("erratum_card", errata[id(outcome)], anchor)))
    return cards


def for_jupyter(shown: Result | Findings) -> str:
    blocks: Sequence[Markup]
    if isinstance(shown, Result):
        blocks = [render("result_card", "", shown, True)]
    else:
        totals = paragraph(f"{wording.tally(shown)}. {wording.conclusion(shown)}")
        blocks = [totals, *(card for _, card in claim_cards(shown, {}))]
    style = (ASSETS / "cards.css").read_text(encoding="utf-8")
    content = f"<style>{style}</style>{''.join(blocks)}"
    return f'<div class="kp tex2jax_ignore mathjax_ignore">{content}</div>'


def render(macro: str, *args: object) -> Markup:
    """Call a macro of assets/fragments.html.j2."""
    return Markup(getattr(_macros(), macro)(*args))


@cache
def _macros() -> object:
    environment = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(maths=maths, wording=wording)
    template = environment.get_template("fragments.html.j2")
    return template.module
