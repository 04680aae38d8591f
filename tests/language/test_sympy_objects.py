"""SymPy objects are judged as received."""

import pytest
import sympy as sp

from kernelproof import InputError
from kernelproof.language.bridge import from_sympy, to_sympy
from kernelproof.language.printer import text
from kernelproof.language.reader import read, read_expression
from kernelproof.language.scope import Scope

x, y = sp.symbols("x y", real=True)
n = sp.Symbol("n", integer=True)


@pytest.mark.parametrize(
    "expression",
    [
        sp.Integral(sp.exp(-sp.Abs(x - y)) / sp.sqrt(2 * y), (x, 0, sp.oo)),
        sp.Sum(sp.IndexedBase("t", real=True)[n] * (-1) ** n / 3, (n, 1, 5)),
        sp.Piecewise((sp.E, (x > 0) & (y < 1)), (sp.I * sp.pi * sp.Heaviside(x), True)),
        sp.Limit(sp.besselk(y, x), x, 0, "-"),
        sp.Function("q", real=True)(2 * x).diff(x),
    ],
)
def test_round_trip(expression):
    assert (to_sympy(from_sympy(expression)) - expression).doit(integrals=False, deep=False) == 0


def test_what_symbols_assume_is_stated():
    a, m = sp.Symbol(r"\alpha", positive=True), sp.Symbol("m", even=True)
    statement = read(sp.Eq(a * m, 0.1 * sp.I * x, evaluate=False), Scope([x < n, a > 0]))
    assert text(statement.claim) == "m*alpha == 1/10*1j*x"
    assert list(map(text, statement.assumptions)) == ["x < n", "alpha > 0", "(-1)**m == 1"]
    assert statement.integers == {"m", "n"}


def test_definitions_apply():
    node = read_expression(sp.Function("k")(x) + y, Scope(definitions=["k(t) = t^2", "y = 3"]))
    assert to_sympy(node) == x**2 + 3
    term = read_expression(sp.IndexedBase("d")[n], Scope(definitions="d[i] = 2*i"))
    assert to_sympy(term, {"n"}) == 2 * n


def test_a_sign_that_admits_infinity_is_stated():
    statement = read(sp.Eq(sp.Symbol("a", extended_positive=True), 1), Scope())
    assert list(map(text, statement.assumptions)) == ["a > 0"]


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (sp.Eq(x, x), "evaluate=False"),
        (x == y, "evaluate=False"),
        (sp.Eq(x, sp.Symbol("x")), "same name"),
        (sp.Eq(sp.Symbol("z", complex=True), 1), "real or an integer"),
        (sp.Eq(sp.Integral(x, x), 1), "limits"),
        (sp.Eq(sp.LambertW(x), 1), "not supported"),
        (sp.Eq(sp.IndexedBase("t")[sp.Idx("i", (1, 5))], 1), "range of a free Idx"),
        (sp.Eq(sp.Function("q", positive=True)(0), 1), "with `for all`"),
        (None, "expected text"),
        ([x > 0], "expected text"),
    ],
)
def test_refusals(claim, cause):
    with pytest.raises(InputError, match=cause):
        read(claim, Scope())
