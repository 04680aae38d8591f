"""What a verdict carries, and when one is withheld."""

import pytest
import sympy

from kernelproof import InputError, prove
from kernelproof.language.reader import read
from kernelproof.language.scope import Scope
from kernelproof.search.solve import judge
from kernelproof.symbolic.prover import Proof
from kernelproof.symbolic.work.budget import _budgets, budget
from kernelproof.verdict import discharge as verdicts


def judged(statement, *assuming, seconds=20):
    return judge(read(statement, Scope(assuming=assuming)), seconds)


def test_a_refutation_has_the_simplest_witness_and_both_values():
    result = judged("min(t, s) == t", "t >= 1, s >= 1")
    assert (result.reason, result.witness) == ("false", {"s": "1", "t": "2"})
    assert result.values == {"left": "1", "right": "2"}


def test_decimals_have_enough_digits_to_differ():
    result = judged("exp(1) == exp(1) + 1e-40")
    assert result.decimals["left"] != result.decimals["right"]
    assert result.decimals["left"].startswith("2.71828182845904523536")


def test_an_undefined_side_is_named():
    result = judged("(a^2 - b^2)/(a - b) == a + b")
    assert result.reason == "undefined"
    assert result.witness["a"] == result.witness["b"]
    assert "division by zero" in result.detail


def test_a_witness_may_be_irrational():
    assert judged("1/sin(t) != 0", "0 < t < 4").witness == {"t": "pi"}


def test_a_witness_makes_functions_and_sequences_concrete():
    assert judged("Integral(g'(s), (s, 0, 1)) == g(1)").witness == {"g(x)": "1"}
    assert "t[i]" in judged("t[2] - t[1] == 1", "t[i] < t[i+1] for all i").witness


def test_a_name_may_be_both_a_number_and_a_sequence():
    assert set(judged("min(t, t[1]) == t").witness) == {"t", "t[i]"}


def test_a_proof_shows_each_case():
    steps = judged("Integral(min(t, s), (s, 0, 1)) == t - t^2/2", "0 < t < 1").steps
    assert judged(f"{steps[-1].formula} == t - t^2/2").verdict == "proved"


def test_a_chain_points_to_its_first_false_link():
    result = judged("x^2 + 1 > x^2 >= x > x - 1")
    assert [part.verdict for part in result.parts] == ["proved", "refuted", "proved"]
    assert result.detail.startswith("link 2")


@pytest.mark.parametrize(
    "assumption", ["x > 1, x < 0", "x^2 < 0", "exp(x) < x", "1/x == 0", "sin(x) > x, x > 0"]
)
def test_assumptions_that_nothing_satisfies_are_refused(assumption):
    with pytest.raises(InputError, match="contradict"):
        judged("x == x + 1", assumption)


def test_nothing_is_proved_from_hypotheses_that_no_function_meets():
    assert judged("g(1) > 0", "g(x) > 0 for all x", "g'(x) > 1 for all x").verdict != "proved"


def test_a_failure_with_no_exact_witness_is_not_called_supported():
    assert judged("1/(x - cos(x)) != 0").verdict == "undecided"


def test_a_false_proof_is_withheld_by_the_audit(monkeypatch):
    monkeypatch.setattr(verdicts, "decide", lambda _: Proof(()))
    result = judged("exp(x) == 1 + x")
    assert (result.verdict, result.internal_error) == ("undecided", True)


def test_the_gaps_between_integers_are_known():
    statement = read("i + 1 <= n", Scope("i < n", "i, n"))
    assert judge(statement).verdict == "proved"


def test_the_steps_taken_do_not_depend_on_what_ran_before():
    """So the least budget that proves a statement does so cold, warm and after any other."""
    claim = "Integral(exp(-x^2), (x, 0, t)) >= t - t^3/3"

    def steps():
        with budget(10**9):
            assert judged(claim, "t > 0", seconds=600).verdict == "proved"
            return 10**9 - _budgets.get()[0].steps

    cold = steps()
    judged("Integral(exp(-x^2)*cos(x), (x, 0, t)) <= t", "t > 0")
    assert steps() == steps() == cold > 100


def test_a_sympy_relation_arrives_as_it_was_built():
    x = sympy.Symbol("x", positive=True)
    assert prove(sympy.Gt(x**2 + 2 * x, x, evaluate=False)).verdict == "proved"
