"""`prove` and `Paper` from Python."""

import json
from dataclasses import replace

import pytest
import sympy

from kernelproof import InputError, Paper, prove
from kernelproof.papers.claims import Outcome
from kernelproof.runtime import requests
from kernelproof.runtime.worker import Stopped


def test_prove_takes_a_lone_string_a_list_or_sympy():
    x = sympy.Symbol("x")
    assert prove("|x| == x", assuming="x > 0").verdict == "proved"
    assert prove("|x| == x", assuming=["x > 0", "x < 1"]).verdict == "proved"
    assert prove(sympy.Eq(abs(x), x), assuming=x > 0).verdict == "proved"


@pytest.mark.parametrize("statement", [None, 3, b"x == x", ""])
def test_prove_refuses_what_is_no_statement(statement):
    with pytest.raises(InputError):
        prove(statement)


def test_a_result_is_data_that_typesets_itself_and_is_not_a_truth_value():
    result = prove("x^2 > 0")
    assert json.loads(json.dumps(result.to_dict()))["witness"] == {"x": "0"}
    assert "<msup>" in result._repr_html_()
    with pytest.raises(TypeError):
        bool(result)


def test_a_search_for_a_repair_that_is_stopped_keeps_the_verdict(monkeypatch):
    def run(job, *args, timeout, run=requests.run):
        if job.endswith(":repair"):
            raise Stopped("the time limit was reached")
        return run(job, *args, timeout=timeout)

    monkeypatch.setattr(requests, "run", run)
    result = prove("min(t, s) == t", repair=True)
    assert (result.verdict, result.repair) == ("refuted", None)


def test_a_section_keeps_its_assumptions_and_definitions_to_itself():
    paper = Paper("mine", assuming="a > 0")
    paper.define("b = 2*a")
    section = paper.section("Large a", assuming="a > 1", define="c = a^2")
    section.claim("(1)", "c > a and b > 2")
    paper.claim("(2)", "b > 2", expect="refuted")
    paper.claim("(3)", "c > 0", expect="refuted")
    findings = paper.check()
    assert findings.as_expected
    assert findings.counts == {"proved": 1, "refuted": 2, "supported": 0, "undecided": 0}
    assert findings._repr_html_().count("<article") == 3


def test_an_erratum_is_two_claims_with_their_own_definitions():
    paper = Paper("mine")
    paper.erratum(
        "(4)",
        printed="k(t, s) <= t",
        printed_define="k(t, s) = max(t, s)",
        corrected_define="k(t, s) = min(t, s)",
        kind="slip",
    )
    claims = paper.check().to_dict()["claims"]
    assert [(c["verdict"], c["expected"], c["erratum"]["side"]) for c in claims] == [
        ("refuted", "refuted", "as printed"),
        ("proved", "proved", "corrected"),
    ]


@pytest.mark.parametrize("change", [{"verdict": "supported"}, {"internal_error": True}])
def test_less_than_a_clean_proof_is_not_as_expected(change):
    outcome = Paper("mine").claim("(1)", "x == x").check()
    assert outcome.as_expected
    assert not Outcome(
        outcome.claim, replace(outcome.result, **{"verdict": "undecided", **change})
    ).as_expected


@pytest.mark.parametrize("stored", ["supported", "undecided"])
def test_a_proof_meets_a_claim_that_was_stored_unsettled_and_a_refutation_does_not(stored):
    paper = Paper("mine")
    assert paper.claim("(1)", "x^2 >= 0", expect=stored).check().as_expected
    assert not paper.claim("(2)", "x^2 > 0", expect=stored).check(repair=False).as_expected


@pytest.fixture(scope="module")
def reviewed():
    results = dict.fromkeys(("(1)", "(2)", "(3)", "(4)", "(5)", "(6)", "(9)"), "words")
    paper = Paper("mine", results=results)
    paper.erratum("(1)", printed="x + x == x", corrected="x + x == 2*x", about="A slip.")
    paper.finding("(7)", "Unproved", effect="minor")
    sign = paper.finding("Sec. 2", "The sign is not fixed", effect="major")
    sign.erratum("(2)", printed="|x| == x", corrected_assuming="x > 0")
    sign.section("Deeper").erratum(
        "(3)", printed="x^3 >= 0", corrected_assuming="x == 1", test_case="Why.", special_case="1"
    )
    sign.note("(8)", "It rests on (2).")
    paper.claim("(4)", "x^2 >= 0")
    paper.claim("(5)", "1 + 1 == 2", special_case="n = 1")
    paper.section(origin="code").claim("(6)", "x == x")
    paper.remark("(6)", "Plainly.").claim("(6)", "2*x == x + x")
    paper.question("(9)", "Why?")
    return paper.check().to_dict()


def test_a_finding_is_a_root_cause_and_they_are_ranked(reviewed):
    assert [(f["source"], f["title"], f["refs"], f["confirmed"]) for f in reviewed["findings"]] == [
        ("mine", "The sign is not fixed", ["Sec. 2", "(2)", "(3)", "(8)"], True),
        ("mine", "Unproved", ["(7)"], False),
        ("mine", "A slip.", ["(1)"], True),
    ]
    assert [each["title"] for each in reviewed["questions"] + reviewed["remarks"]] == [
        "Why?",
        "Plainly.",
    ]


def test_claims_are_counted_apart(reviewed):
    assert reviewed["sources"][0]["census"] == {
        "source": {"proved": 1, "refuted": 2},
        "special case": {"proved": 1},
        "test case": {"refuted": 1},
        "correction": {"proved": 3},
        "beyond": {"proved": 1},
        "code": {"proved": 1},
    }
    sides = [c["erratum"]["side"] for c in reviewed["claims"] if c["ref"] == "(3)"]
    assert sides == ["test case", "corrected"]


def test_only_its_own_claims_give_a_numbered_result_its_verdict(reviewed):
    assert [row["verdict"] for row in reviewed["sources"][0]["results"]] == [
        "holds once corrected",
        "holds once corrected",
        "refuted by a test case",
        "proved",
        "proved in a special case",
        "not checked",
        "not checked",
    ]


def test_a_correction_that_fails_mends_nothing():
    paper = Paper("mine")
    paper.erratum("(1)", printed="x == 1", corrected="x == 2")
    data = paper.check().to_dict()
    assert data["sources"][0]["results"][0]["verdict"] == "refuted"
    assert not data["findings"][0]["confirmed"]


@pytest.mark.parametrize("kind", ["question", "remark"])
def test_a_question_or_a_remark_cannot_hold_a_refutation(kind):
    beneath = getattr(Paper("mine"), kind)("(1)", "Words")
    with pytest.raises(InputError, match="refutes nothing"):
        beneath.erratum("(1)", printed="x == 1")
    with pytest.raises(InputError, match="refutes nothing"):
        beneath.claim("(1)", "x == 1", expect="refuted")


def test_options_that_are_not_understood_are_refused():
    with pytest.raises(InputError, match="effect must be one of"):
        Paper("mine").finding("(1)", "Words", effect="fatal")
    with pytest.raises(InputError, match="maps references"):
        Paper("mine", results=["(1)"])
    assert Paper("mine").claim("(1)", "x == x", origin="ours").check().broken
