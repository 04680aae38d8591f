"""The claim files leave out no numbered result, and are fair to their sources."""

import re

import pytest

import kernelproof
from kernelproof.language.scope import Scope
from kernelproof.papers.claims import Claim, Comment
from kernelproof.papers.reproduction import load_sources
from kernelproof.report import notebook, wording
from kernelproof.report.maths import maths
from kernelproof.runtime.jobs import goal_of
from kernelproof.verdict.derivation import Derivation, as_read

ENTRIES, PROBLEMS = load_sources(())
CLAIMS = [entry for entry in ENTRIES if isinstance(entry, Claim)]
FINDINGS = [entry for entry in ENTRIES if isinstance(entry, Comment) and entry.kind == "finding"]
SOURCES = {entry.place.source.name: entry.place.source for entry in ENTRIES}
NUMBERED = {
    "dc-kernel": [f"Prop. {n}" for n in "II.1 III.1 IV.1 IV.2 V.1 V.2 V.3".split()],
    "maxent-spline": [f"{kind} {n}" for kind in ("Lemma", "Prop.") for n in (1, 2, 3)],
}


def test_every_file_loads():
    assert PROBLEMS == []


@pytest.mark.parametrize("source", NUMBERED)
def test_every_numbered_result_is_listed_and_must_end_proved_in_general(source):
    proved = {
        c.place.ref
        for c in CLAIMS
        if c.place.source.name == source and c.origin in ("source", "correction")
        if c.expect == "proved" and not c.special_case
    }
    assert proved & dict(SOURCES[source].results).keys() >= set(NUMBERED[source])


def test_every_claim_has_words_and_every_finding_its_reasons_and_evidence():
    assert [claim for claim in CLAIMS if not claim.about] == []
    assert all(claim.erratum.explanation for claim in CLAIMS if claim.erratum)
    assert FINDINGS and all(f.says and f.explanation and f.fix and f.survives for f in FINDINGS)
    checked = {claim.place.beneath.key for claim in CLAIMS if claim.place.beneath}
    assert checked >= {finding.key for finding in FINDINGS}


def test_every_refutation_has_a_correction_and_a_root_cause():
    refuted = [claim for claim in CLAIMS if claim.expect == "refuted"]
    assert refuted and all(claim.erratum for claim in refuted)
    assert {claim.place.beneath.key for claim in refuted} <= {f.key for f in FINDINGS}


def read_back(statement, scope):
    goal = goal_of(statement, scope)
    return as_read(goal.conclusion if isinstance(goal, Derivation) else goal)


@pytest.mark.parametrize("source", SOURCES)
def test_each_cell_of_the_report_states_its_claim_by_itself(source, monkeypatch):
    def prove(statement, define=(), timeout=0, **scope):
        stated.append(read_back(statement, Scope(definitions=define, **scope)))

    monkeypatch.setattr(kernelproof, "prove", prove)
    for claim in (claim for claim in CLAIMS if claim.place.source.name == source):
        stated, meant = [], read_back(claim.statement, claim.scope)
        exec(notebook.proof(claim.statement, claim.scope, claim.timeout, meant)["source"], {})
        assert stated == [meant]


def test_the_words_typeset_all_their_mathematics():
    holders = [*ENTRIES, *SOURCES.values(), *(claim.erratum for claim in CLAIMS if claim.erratum)]
    texts = [v for each in holders for k, v in vars(each).items() if k != "statement"]
    texts += [words for source in SOURCES.values() for _, words in source.results]
    for text in (text for text in texts if isinstance(text, str)):
        assert not re.search(r"[\\^$*α-ω]", wording.MATHS.sub("", text)), text
        for formula in wording.MATHS.findall(text):
            assert not re.search(r"\\|<code>", maths(formula)), formula
