"""LaTeX is read as its text equivalent is, or refused with a mark."""

import pytest
import sympy
from latex_samples import lines

from kernelproof import InputError
from kernelproof.language.bridge import to_sympy
from kernelproof.language.printer import text
from kernelproof.language.reader import read, read_expression
from kernelproof.language.scope import Scope
from kernelproof.language.tree import TRUE, Logic, Predicate, Relation, children, rebuild

PLAIN = Scope(integers=("n", "m"))


def assert_same(first, second):
    if first == second:
        return
    a, b = (
        to_sympy(node).replace(sympy.Subs, lambda *x: sympy.Subs(*x).doit())
        for node in (first, second)
    )
    positive = {x: sympy.Symbol(x.name, positive=True) for x in a.free_symbols if x.name == "x"}
    assert a == b or sympy.expand((a - b).xreplace(positive)) == 0, (text(first), text(second))


@pytest.mark.parametrize("pair", lines("pairs"), ids=lambda pair: pair[0][:40])
def test_formula(pair):
    source, expected, *definitions = pair
    scope = PLAIN.extended(definitions=definitions, latex=True)
    if expected == "REFUSED":
        with pytest.raises(InputError):
            print(text(read_expression(source, scope)))
        return
    node = read_expression(source, scope)
    assert_same(node, read_expression(expected, PLAIN))
    assert_same(node, read_expression(text(node), PLAIN))


def assert_same_claim(first, second):
    if isinstance(first, Relation | Logic | Predicate):
        assert rebuild(first, lambda _: TRUE) == rebuild(second, lambda _: TRUE)
        for pair in zip(children(first), children(second), strict=True):
            assert_same_claim(*pair)
    else:
        assert_same(first, second)


@pytest.mark.parametrize("pair", lines("claims"), ids=lambda pair: pair[0][:40])
def test_claim(pair):
    source, expected, *definitions = pair
    scope = Scope(definitions=definitions, latex=True)
    if expected == "REFUSED":
        with pytest.raises(InputError):
            print(text(read(source, scope).claim))
        return
    found, wanted = read(source, scope), read(expected, Scope())
    assert_same_claim(found.claim, wanted.claim)
    assert set(map(text, found.assumptions)) == set(map(text, wanted.assumptions))
    assert found.integers == wanted.integers


@pytest.mark.parametrize(
    ("source", "marked"),
    [(r"e^{j\omega} = 1", "j"), (r"\frac{dy}{dx} = 1", "x"), ("n!=1", "!"), (r"a/bc = \pi", "c")],
)
def test_a_refusal_marks_its_place(source, marked):
    with pytest.raises(InputError) as refusal:
        read(source, Scope(latex=True))
    *_, line, mark = str(refusal.value).splitlines()
    assert line[mark.index("^")] == marked


def test_a_grid_with_dots():
    grid = read("t[n] > 0", Scope(assuming=[r"0 < t_1 < \dots < t_n \le 1"], latex=True))
    steps = "t[i] < t[i + 1] for all i in Z with 1 <= i < n"
    assert list(map(text, grid.assumptions)) == ["0 < t[1]", steps, "t[n] <= 1"]


def test_an_assumption_may_spell_a_name_as_text_does():
    found = read(r"\lambda \ell y_0 > 0", Scope(assuming=["lam > 0, l > 0", "y0 > 0"], latex=True))
    assert list(map(text, found.assumptions)) == ["lambda > 0", "ell > 0", "y_0 > 0"]
