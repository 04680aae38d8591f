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
