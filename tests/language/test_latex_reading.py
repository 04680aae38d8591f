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
