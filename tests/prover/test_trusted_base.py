"""The parts that a proof rests on, each held against an independent evaluation."""

from itertools import product
from random import Random

import pytest
from flint import acb, ctx, fmpq
from sympy import I, Rational, S, Symbol, pi

from kernelproof.symbolic.algebra import atoms
from kernelproof.symbolic.algebra.atoms import Atan, Cos, Erf, Exp, Floor, Gamma, Log, Sin, Zeta
from kernelproof.symbolic.algebra.collecting import separated
from kernelproof.symbolic.algebra.enclosures import certified_sign, enclose
from kernelproof.symbolic.algebra.normal import cancelled, factored, normal, vanishes
from kernelproof.symbolic.algebra.values import derivative
from kernelproof.symbolic.signs.axioms import axioms_of

x, y, n = Symbol("x"), Symbol("y"), Symbol("n", integer=True)
POSITIVE_ARGUMENTS = [
    x,
    x + 1,
    x + 2,
    y,
    2 * x,
    2 * x + 1,
    x / (x + y),
    Rational(7, 2),
    Rational(2, 3),
]
ARGUMENTS = [*POSITIVE_ARGUMENTS, x - y, -x, pi * n, pi * n / 2, pi * x, pi / 5, x + pi / 3, x**2]


def random_atom(random):
    positive, anything = random.choice(POSITIVE_ARGUMENTS), random.choice(ARGUMENTS)
    order = random.choice([S(0), S(2), S(-1), Rational(3, 2), y, y + 1, y + 2])
    return random.choice(
        [
            *(kind(anything) for kind in (Exp, Exp, Sin, Cos, Sin, Cos, Erf, Atan)),
            *(kind(positive) for kind in (Log, Gamma)),
            *(Exp(power * Log(positive)) for power in (S.Half, Rational(-2, 3), n)),
            Zeta(random.choice([1, 2, 3]), positive),
            random.choice([atoms.BesselJ, atoms.BesselI, atoms.BesselK])(order, positive),
        ]
    )


def random_value(random):
    a, b, c, d = (random.choice([random_atom(random)] * 3 + [x, Exp(I * x)]) for _ in range(4))
    return random.choice(
        [a * b + c * d, (a + b) ** 2 / (3 + c**2), a * (b - c) / (x + y), a * b * c]
    )


def points():
    values = [fmpq(1, 7), fmpq(1), fmpq(23, 10), fmpq(5), fmpq(12)]
    for u, v, k in product(values, values[:3], (-3, 0, 2)):
        yield {x: u, y: v, n: fmpq(k)}


def is_zero(expr, point):
    with ctx.workprec(1200):
        ball = acb(enclose(expr, point))
        return ball.contains(0) and ball.rad() < 1e-20


@pytest.mark.parametrize("seed", range(120))
def test_every_rewriting_keeps_the_value(seed):
    random = Random(seed)
    value = random_value(random)
    terms = sum(monomial * share for monomial, share in separated(value, x).items())
    for point in random.sample(list(points()), 2):
        for form in (normal(value), cancelled(value), factored(value), S(terms)):
            assert is_zero(value - form, point), (value, form, point)
    assert not vanishes(value - normal(value) + Rational(1, 10**40))


@pytest.mark.parametrize("quarters", range(-6, 7))
def test_quarter_turns_leave_an_angle(quarters):
    for angle in (x, -x):
        assert cancelled(Sin(angle + quarters * pi / 2)).atoms(Sin, Cos) <= {Sin(x), Cos(x)}


@pytest.mark.parametrize("seed", range(40))
def test_every_derivative_matches_a_difference_quotient(seed):
    atom, step = random_atom(Random(seed)), Rational(1, 10**15)
    quotient = (atom.xreplace({x: x + step}) - atom.xreplace({x: x - step})) / (2 * step)
    with ctx.workprec(300):
        point = {x: fmpq(3, 7), y: fmpq(5, 4), n: fmpq(3)}
        assert abs(acb(enclose(quotient - derivative(atom, x), point))) < 1e-20


@pytest.mark.parametrize("seed", range(40))
def test_no_axiom_fails_at_any_point(seed):
    random = Random(seed)
    special = Log(Gamma(random.choice(POSITIVE_ARGUMENTS))), Zeta(y + Rational(1, 2), 1)
    chosen = (pi, Floor(x - y), *special, *(random_atom(random) for _ in range(6)))
    for point in random.sample(list(points()), 4):
        for conditions, (expr, signs) in axioms_of(chosen):
            if all(certified_sign(c.expr, point, 1) in c.signs for c in conditions):
                assert certified_sign(expr, point, 2) in {None, *signs}, (conditions, expr, point)
