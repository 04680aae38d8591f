"""A theory as a report, with plots at one choice of the parameters."""

from contextlib import suppress

from ..kernels.derivation.theory import Theory
from ..runtime.requests import DEFAULT_TIMEOUT
from ..runtime.worker import Stopped
from ..runtime.workers import run
from .notebook import figure, notebook, proof, words
from .page import page
from .theory_text import pretty, setting

PLOTTING_SECONDS = 30
_TITLE = "The theory of a kernel"


def theory_page(theory: Theory) -> str:
    subject = theory.subject
    cells = [words("theory", _TITLE, pretty(setting(theory)), subject, theory.remarks)]
    with suppress(Stopped):  # the theory stands without its picture
        job = f"{__package__}.theory_plots:drawn"
        if drawn := run(job, subject, theory.formulas, timeout=PLOTTING_SECONDS):
            cells.append(figure(*drawn))
    for finding in (*theory.verdicts, *theory.findings):
        cells.append(words("established", finding, pretty))
        for each, result in zip(finding.proposal.assertions, finding.results, strict=True):
            cells.append(words("heading", 4, finding.proposal.title, tags=["card", result.verdict]))
            cells.append(proof(each.statement, each.within(subject.scope), DEFAULT_TIMEOUT, result))
    return page(notebook(_TITLE, cells))
