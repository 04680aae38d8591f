"""LaTeX is read as its text equivalent is, or refused with a mark."""

from pathlib import Path

import pytest
import sympy

from kernelproof import InputError
from kernelproof.language.bridge import to_sympy
from kernelproof.language.printer import text
from kernelproof.language.reader import read, read_expression
from kernelproof.language.scope import Scope

LINES = (Path(__file__).parent / "latex_pairs.txt").read_text(encoding="utf-8").splitlines()
PAIRS = [line.split(" ¦ ") for line in LINES if line and not line.startswith("#")]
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


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[0][:40])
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
