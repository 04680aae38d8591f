"""On random formulas, error estimates are honest and true identities are never contradicted."""

from fractions import Fraction
from random import Random

import pytest

from kernelproof.language.reader import read, read_expression
from kernelproof.language.scope import Scope
from kernelproof.numeric.audit import spot_check
from kernelproof.numeric.balls import MARGIN, ball
from kernelproof.numeric.evaluator import Evaluator
from kernelproof.numeric.precision import HIGH, QUICK, Budget, NoValue, Precision

SCALES = ["2", "3/7", "5", "40", "1/50", "1000"]
# Continuous and defined on the whole line.
TAME = "sin({0});cos({0});Abs({0});atan({0});tanh({0});erf({0});exp(-({0})^2);exp(-Abs({0}))"
TAME += ";sqrt(1+({0})^2);log(1+({0})^2);1/(1+({0})^2);Min({0},{1});Max({0},{1})"
TAME += ";({0})+({1});({0})-({1});({0})*({1});{c}*({0});({0})-{c}"
WILD = TAME + ";exp({0});log({0});sqrt({0});({0})/({1});({0})^({1});tan({0});gamma({0});cosh({0})"
WILD += ";floor({0});sign({0});asin({0});acosh({0});binomial({0},{1});besselj(1,{0});erfc({0})"


def formula(random, forms, depth):
    if depth == 0:
        return random.choice(["(X)", "(X)", "(X)", "a", random.choice(SCALES[:3])])
    parts = [formula(random, forms, random.randrange(depth)) for _ in range(2)]
    return random.choice(forms.split(";")).format(*parts, c=random.choice(SCALES))


def identities(f):
    def at(x):
        return f"({f.replace('X', x)})"

    yield f"Integral(Derivative({at('x')}, x), (x, p, q)) == {at('q')} - {at('p')}"
    yield f"Integral({at('x')}, (x, p, q)) == Integral({at('p + q - x')}, (x, p, q))"
    yield f"Integral(Derivative({at('x')}*exp(-x), x), (x, p, oo)) == -{at('p')}*exp(-p)"
    yield f"Sum({at('1/k')} - {at('1/(k + 1)')}, (k, 1, oo)) == {at('1')} - {at('0')}"
    yield f"Limit({at('x')}, x, p) == {at('p')}"


@pytest.mark.parametrize("seed", range(12))
def test_true_identities_are_never_contradicted(seed):
    claims = identities(formula(Random(seed), TAME, 4) + " + X")
    outcomes = {claim: spot_check(read(claim, Scope())).outcome for claim in claims}
    assert "disagrees" not in outcomes.values(), outcomes
    assert list(outcomes.values()).count("agrees") >= 3, outcomes


def error_ratios(seeds):
    """The true error of a value in doubles over its estimate, wherever both precisions give one."""
    for seed in seeds:
        random = Random(seed)
        node = read_expression(formula(random, WILD, 5).replace("X", "x"), Scope())
        values = {name: Fraction(random.randint(-40, 90), 17) for name in "ax"}
        precisions = [Precision(level, Budget(1e6)) for level in (QUICK, HIGH)]
        try:
            low, high = (ball(Evaluator(p, {}).value(node, values), p) for p in precisions)
        except (NoValue, OverflowError):
            continue
        yield abs(high.value - low.value) / (low.error + high.error + 1e-300)


def test_error_estimates_cover_the_true_error():
    ratios = list(error_ratios(range(400)))
    assert len(ratios) > 200
    assert max(ratios) < MARGIN / 10
