"""A theory as an HTML report, with plots at one choice of the parameters."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from markupsafe import Markup

from ..kernels.derivation.theory import Theory
from ..runtime.worker import Stopped
from ..runtime.workers import run
from . import fragments
from .page import Heading, page
from .theory_text import pretty, setting

PLOTTING_SECONDS = 30


def _results(theory: Theory) -> Iterator[Heading | Markup]:
    yield Heading("Properties")
    for finding in theory.verdicts:
        yield fragments.result_card(finding.proposal.title, finding.weakest)
    for finding in theory.findings:
        yield Heading(finding.proposal.title)
        for line in finding.proposal.lines:
            yield fragments.formula(pretty(line.words), line.latex, line.formula)
        cards = Markup("").join(fragments.result_card("", result) for result in finding.results)
        summary = f"{finding.weakest.verdict.capitalize()}: the claims and their evidence"
        yield Markup("<details><summary>{}</summary>{}</details>").format(summary, cards)
    yield from map(fragments.paragraph, theory.remarks)


def _introduction(theory: Theory) -> Markup:
    subject = theory.subject
    return fragments.formula(
        pretty(f"The kernel, {setting(theory)}:"), f"k(t, s) = {subject.latex}", subject.kernel
    )


def theory_page(theory: Theory) -> str:
    plots: list[Markup] = []
    with suppress(Stopped):  # the theory stands without its picture
        found = run(
            f"{__package__}.theory_plots:drawn",
            theory.subject,
            theory.formulas,
            timeout=PLOTTING_SECONDS,
        )
        plots = [fragments.figure(*found)] if found else []
    return page("The theory of a kernel", [_introduction(theory), *plots, *_results(theory)])
