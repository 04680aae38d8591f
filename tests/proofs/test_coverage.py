"""The claim files leave out no numbered result, and say in words what each claim is."""

from pathlib import Path

import pytest

from kernelproof.papers.claims import Claim
from kernelproof.papers.discovery import claim_files, load

LOADED = [load(file) for file in claim_files([Path(__file__).parents[2] / "proofs"])]
CLAIMS = [entry for entries, _ in LOADED for entry in entries if isinstance(entry, Claim)]
NUMBERED = {
    "dc-kernel": [f"Prop. {n}" for n in "II.1 III.1 IV.1 IV.2 V.1 V.2 V.3".split()],
    "maxent-spline": [f"{kind} {n}" for kind in ("Lemma", "Prop.") for n in (1, 2, 3)],
}


def test_every_file_loads():
    assert [problem for _, problems in LOADED for problem in problems] == []


@pytest.mark.parametrize("source", NUMBERED)
def test_every_numbered_result_must_end_proved(source):
    proved = {c.place.ref for c in CLAIMS if c.place.source.name == source and c.expect == "proved"}
    assert proved >= set(NUMBERED[source])


def test_every_claim_has_words_and_every_erratum_its_reasons():
    assert [claim for claim in CLAIMS if not claim.about] == []
    errata = [claim.erratum for claim in CLAIMS if claim.erratum]
    assert errata
    assert all(erratum.explanation and erratum.survives for erratum in errata)
