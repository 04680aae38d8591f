"""Each theorem of validity, once where its hypotheses hold and once where one of them fails."""

from dataclasses import replace

import pytest

from kernelproof.language import tree
from kernelproof.language.reader import read_expression
from kernelproof.language.scope import Scope
from kernelproof.search.validity.lemmas import Lemmas
from kernelproof.theorems.domain import Domain
from kernelproof.theorems.properties import Inapplicable
from kernelproof.theorems.validity import calculus, closure, radial
from kernelproof.theorems.validity.radial import Profile


def e(source):
    return read_expression(source, Scope())


LINE = Domain()
HALF, UNIT = LINE.over(e("0")), LINE.over(e("0"), e("1"))
INTEGERS = replace(LINE, discrete=True)
SQUARE = closure.squared_distance(LINE)


def space(dimension):
    return replace(LINE, dimension=int(dimension))


def dot(domain):
    return closure.feature(e("t"), domain)


def lifted(level):
    return closure.total(closure.additive(e(level), LINE), SQUARE)


def triangle(power):
    return Profile(e(f"(1 - t)^{power}"), e("1"), e("1"))


def brownian(formula):
    return calculus.integrated(e(formula), closure.constant(e("0"), HALF))


def montee(shape):
    steeper = radial.askey(Profile(e("exp(-t)"), e("1")), space(3))
    return radial.montee(Profile(e(shape), e("1")), steeper, LINE)


def mixture(weight):
    node = e(f"Sum({weight}, (k, 0, 3))")
    term = closure.constant(e(weight), closure.mixture_domain(node, LINE))
    return closure.mixture(node, term, LINE)


def integral(ends):
    node = e(f"Integral(exp(-x^2), (x, {ends}))")
    return closure.mixture(
        node, closure.constant(node.body, closure.mixture_domain(node, LINE)), LINE
    )


IMAGINARY = tree.call("*", tree.Constant("imaginary"), e("t"))

# A rule as a function of one ingredient; a value that meets its hypotheses; and one that does not.
RULES = {
    "constant": (lambda x: closure.constant(e(x), LINE), "2", "-1/10^9"),
    "least": (lambda x: closure.least(e(x), LINE), "t^2", "t"),
    "scaled": (lambda x: closure.scaled(e(x), dot(LINE)), "0", "-1"),
    "mixture": (mixture, "k", "k - 1"),
    "integral": (integral, "0, oo", "1, 0"),
    "inner interval": (
        lambda x: closure.retimed(dot(LINE.over(*map(e, x))), e("t"), HALF),
        ("0", "oo"),
        ("oo", "0"),
    ),
    "whole power": (lambda x: closure.whole_power(dot(HALF), e(x)), "3", "5/2"),
    "negative power": (lambda x: closure.whole_power(dot(HALF), e(x)), "0", "-1"),
    "series": (lambda x: closure.series("tan", dot(LINE.over(e("0"), e(x)))), "1", "2"),
    "chain rule": (lambda x: closure.markov_chain(e(x), HALF), "s", "s + exp(s - t)"),
    "chain minor": (lambda x: closure.markov_chain(e(x), HALF), "exp(s - t)", "exp(t - s)"),
    "chain sign": (lambda x: closure.markov_chain(e(x), HALF), "s", "-s"),
    "retimed": (lambda x: closure.retimed(closure.least(e("t"), HALF), e(x), LINE), "exp(t)", "t"),
    "image": (lambda x: closure.imaged(closure.feature(e(x), LINE), -1, HALF), "t", "1 + t"),
    "fractional": (lambda x: closure.fractional_power(SQUARE, e(x)), "1", "1001/1000"),
    "fractional base": (lambda x: closure.fractional_power(lifted(x), e("1")), "0", "-1"),
    "logarithm": (lambda x: closure.logarithm(lifted(x)), "1", "0"),
    "inverse power": (lambda x: closure.inverse_power(lifted("1"), e(x)), "1/2", "-1/2"),
    "inverse base": (lambda x: closure.inverse_power(lifted(x), e("1")), "1", "-1"),
    "gibbs": (lambda x: closure.gibbs(closure.additive(e(x), LINE), e("t")), "1 + t^2", "t"),
    "bifractional": (lambda x: closure.bifractional(e("t^2"), dot(LINE), e(x)), "1/2", "2"),
    "bifractional base": (lambda x: closure.bifractional(e(x), dot(LINE), e("1")), "t^2", "0"),
    "restated": (lambda x: closure.restated(e(x), SQUARE), "(s - t)^2", "(s + t)^2"),
    "matching": (lambda x: closure.matching(e(x), dot(LINE)), "s*t", "s*t + (t - s)/10^30"),
    "noise": (lambda x: closure.matching(e(f"s*t {x} KroneckerDelta(t, s)"), dot(LINE)), "+", "-"),
    "clock": (lambda x: calculus.monotone_clock(e(x), True, HALF), "t", "exp(-t)"),
    "clock sign": (lambda x: calculus.monotone_clock(e(x), True, HALF), "t", "log(t)"),
    "kink": (brownian, "s", "t"),
    "mixed derivative": (brownian, "s", "s - s*t"),
    "anchor": (lambda x: calculus.anchored(brownian(x), e("0")), "s", "s - 1"),
    "anchor row": (lambda x: calculus.anchored(brownian(x), e("0")), "s", "2*s + t"),
    "tied down": (lambda x: calculus.tied_down(e(f"s - {x}^2*s*t"), [e(x)], UNIT), "1", "1.001"),
    "polya": (lambda x: radial.askey(triangle(x), LINE), "1", "0.99"),
    "askey": (lambda x: radial.askey(triangle(x), space(2)), "2", "1"),
    "jump at the reach": (lambda x: radial.askey(triangle(x), LINE), "2", "0"),
    "low peak": (lambda x: radial.askey(Profile(e("exp(-t)"), e(x)), LINE), "1", "1/2"),
    "montee": (montee, "(1 + t)*exp(-t)", "2*(1 + t)*exp(-t) - 1"),
    "montee diagonal": (
        lambda x: radial.montee(
            Profile(e("(1 + t)*exp(-t)"), e("1")), closure.Valid(e(x), space(3), "given"), LINE
        ),
        "exp(s - t)",
        "exp(s - t)*(t - s)/(t - s)",
    ),
    "bochner": (
        lambda x: radial.bochner(Profile(e(f"(1 + {x}*t)*exp(-t)"), e("1")), LINE),
        "1",
        "1.001",
    ),
    "bochner in space": (
        lambda x: radial.bochner(Profile(e("exp(-t)*cos(t)"), e("1")), space(x)),
        "1",
        "3",
    ),
    "cosines": (lambda x: radial.cosine_series(e("1 - t"), LINE.over(e("0"), e(x))), "2", "2.01"),
    "herglotz": (
        lambda x: radial.herglotz(e(f"KroneckerDelta(t, 0) + {x}*KroneckerDelta(t, 1)"), INTEGERS),
        "0.5",
        "0.51",
    ),
    "matern": (lambda x: radial.matern(e(x), e("1"), LINE), "1/3", "-1/3"),
    "spherical wave": (lambda x: radial.spherical_wave(e("0"), e("1"), space(x)), "2", "3"),
}


@pytest.mark.parametrize("name", RULES)
def test_a_rule_needs_its_hypotheses(name):
    rule, good, bad = RULES[name]
    assert Lemmas((), ()).accepts(rule(good))
    assert not Lemmas((), ()).accepts(rule(bad))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: closure.constant(e("t"), LINE),
        lambda: closure.feature(e("t - s"), LINE),
        lambda: closure.feature(IMAGINARY, LINE),
        lambda: closure.gibbs(lifted("1"), IMAGINARY),
        lambda: calculus.tied_down(e("s + s*t"), [IMAGINARY], UNIT),
        lambda: closure.markov_chain(e("s + r"), HALF),
        lambda: dot(LINE.over(e("0"), e("t + 1"))),
        lambda: integral("oo, 0"),
        lambda: integral("0, -oo"),
        lambda: closure.feature(e("t"), space(2)),
        lambda: closure.total(dot(LINE), SQUARE),
        lambda: closure.product(dot(LINE), dot(HALF)),
        lambda: closure.series("sin", dot(LINE)),
        lambda: closure.imaged(SQUARE, -1, LINE),
        lambda: closure.retimed(dot(INTEGERS), e("t/2"), LINE),
        lambda: calculus.monotone_clock(e("t"), True, INTEGERS),
        lambda: calculus.anchored(brownian("s"), e("-oo")),
        lambda: brownian("Abs(t - s)"),
        lambda: radial.bochner(triangle(2), space(4)),
        lambda: radial.cosine_series(e("1 - t"), HALF),
        lambda: radial.herglotz(e("exp(-t)"), LINE),
    ],
)
def test_a_rule_refuses_what_its_theorem_does_not_cover(misuse):
    with pytest.raises(Inapplicable):
        misuse()
