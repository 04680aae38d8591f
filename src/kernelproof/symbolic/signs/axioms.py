"""Textbook inequalities that tell the polynomial solver what the atoms are.

Each axiom is an implication between signs. All are checked numerically in the tests.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from math import lcm

from sympy import Add, Expr, Mul, Rational, S, pi

from ...memory import remembered
from ..algebra.atoms import (
    Arbitrary,
    Atan,
    BesselI,
    BesselJ,
    BesselK,
    Cos,
    Erf,
    Exp,
    Floor,
    Gamma,
    Item,
    Log,
    Sin,
    Special,
    Zeta,
)
from ..algebra.enclosures import bounds
from ..algebra.normal import normal
from ..algebra.ring import rational
from ..algebra.values import atoms_of, is_whole, symbols_of
from .facts import Fact, Implication
from .sets import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO

Axioms = Iterator[Implication]
MAX_PAIRED = 10


def _positive(expr: Expr, *conditions: Fact) -> Implication:
    return Implication(conditions, Fact(expr, POSITIVE))


def _nonnegative(expr: Expr, *conditions: Fact) -> Implication:
    return Implication(conditions, Fact(expr, NONNEGATIVE))


def _zero(expr: Expr, *conditions: Fact) -> Implication:
    return Implication(conditions, Fact(expr, ZERO))


def _same_sign(cause: Expr, effect: Expr, *conditions: Fact) -> Axioms:
    for signs in (NEGATIVE, ZERO, POSITIVE):
        yield Implication((*conditions, Fact(cause, signs)), Fact(effect, signs))


def _exponential(x: Expr, y: Expr) -> Axioms:
    """Of y = exp(x)."""
    yield _positive(y)
    yield from _same_sign(x, y - 1)
    if not symbols_of(x):
        return
    yield _positive(y - 1 - x, Fact(x, NONZERO))
    yield _positive(1 - y * (1 - x), Fact(x, NONZERO))


def _wave(angle: Expr) -> Axioms:
    sin, cos = Sin(angle), Cos(angle)
    yield _zero(sin**2 + cos**2 - 1)
    ratio = normal(angle / pi)
    place, unit = (angle, pi) if ratio.has(pi) else (ratio, S.One)
    for k in range(-3, 5):
        for wave, start in ((sin, S(k)), (cos, k - S.Half)):
            inside = (
                Fact(place - start * unit, POSITIVE),
                Fact((start + 1) * unit - place, POSITIVE),
            )
            yield _positive((-1) ** (k % 2) * wave, *inside)
            yield _zero(wave, Fact(place - start * unit, ZERO))
    yield from _same_sign(angle, angle - sin)


def _enveloped(x: Expr, value: Expr, terms: Callable[[Expr, int], tuple[Expr, ...]]) -> Axioms:
    """A series of Euler and Maclaurin's, in x or in x - 1, errs by less than its next term."""
    if not symbols_of(x) or atoms_of(x):  # Arb does better on a constant, and roots stall z3
        return
    for shift in (0, 1) if x.as_coeff_Add()[0] >= 1 else (0,):
        main, first, second = terms(y := x - shift, shift)
        yield _positive(main + first - value, Fact(y, POSITIVE))
        yield _positive(value - main - first + second, Fact(y, POSITIVE))


def _zeta_terms(m: Expr, x: Expr, shift: int) -> tuple[Expr, ...]:
    main = (-Log(x) if m == 1 else x ** (1 - m) / (m - 1)) + (S.Half - shift) * x**-m
    return main, m / (12 * x ** (m + 1)), m * (m + 1) * (m + 2) / (720 * x ** (m + 3))


def _stirling_terms(x: Expr, shift: int) -> tuple[Expr, ...]:
    main = (x - S.Half + shift) * Log(x) - x + (Log(2) + Log(pi)) / 2
    return main, 1 / (12 * x), 1 / (360 * x**3)


def _zeta(atom: Expr) -> Axioms:
    order, x = atom.args
    yield _positive(x)
    if not order.is_Integer and x == 1:
        yield _positive(atom - 1, Fact(order - 1, POSITIVE))
        yield _positive(atom * (order - 1) - 1, Fact(order - 1, POSITIVE))
        yield _positive(order - atom * (order - 1), Fact(order - 1, POSITIVE))
    if order.is_Integer and order > 0:
        yield from _enveloped(x, atom, partial(_zeta_terms, order))
    if order.is_Integer and order > 1:
        # The summand is convex: compare with the trapezium and the midpoint rule.
        yield _positive(atom - x ** (1 - order) / (order - 1) - x**-order / 2)
        middle = x - S.Half
        yield _positive(1 - atom * (order - 1) * middle ** (order - 1), Fact(middle, POSITIVE))


def _single(atom: Expr) -> Axioms:
    if not symbols_of(atom) and (enclosure := bounds(atom)):
        yield _nonnegative(atom - rational(enclosure[0]))
        yield _nonnegative(rational(enclosure[1]) - atom)
    if atom is pi:
        return
    x = atom.args[-1]
    if isinstance(atom, Exp):
        terms = [term.as_coeff_Mul() for term in Add.make_args(x)]
        degree = lcm(*(share.q for share, _ in terms))
        if degree <= 6 and all(isinstance(log, Log) and abs(share) <= 6 for share, log in terms):
            yield _positive(atom)
            yield _zero(atom**degree - Mul(*(log.args[0] ** (c * degree) for c, log in terms)))
        else:
            yield from _exponential(x, atom)
    elif isinstance(atom, Log):
        yield from _exponential(atom, x)
        if isinstance(x, Gamma):
            yield from _enveloped(x.args[0], atom, _stirling_terms)
    elif isinstance(atom, Sin | Cos):
        yield from _wave(x)
    elif isinstance(atom, Erf | Atan):
        top = S.One if isinstance(atom, Erf) else pi / 2
        yield from (_positive(top - atom), _positive(top + atom), *_same_sign(x, atom))
    elif isinstance(atom, Gamma | BesselK):
        yield from (_positive(x), _positive(atom))
    elif isinstance(atom, BesselI):
        yield _positive(atom, Fact(atom.args[0] + 1, POSITIVE))
    elif isinstance(atom, BesselJ):
        for side in (1, -1):
            order = () if is_whole(atom.args[0]) else (Fact(atom.args[0], NONNEGATIVE),)
            yield _positive(1 + side * atom, *order)
    elif isinstance(atom, Zeta):
        yield from _zeta(atom)
    elif isinstance(atom, Special) and (sign := atom.sign()):
        yield _positive(sign * atom)
    elif isinstance(atom, Floor):
        yield from (_nonnegative(x - atom), _positive(atom + 1 - x))
        if not is_whole(x) and not any(name.is_integer for name in symbols_of(x)):
            yield _zero(x - atom, Fact(normal(Sin(pi * x)), ZERO))
            yield _zero(normal(Sin(pi * x)), Fact(x - atom, ZERO))


def _graph(atom: Expr) -> tuple[Expr, Expr]:
    """(x, exp(x)), for an exponential or a logarithm."""
    return (atom.args[0], atom) if isinstance(atom, Exp) else (atom, atom.args[0])


def _paired(first: Expr, second: Expr) -> Axioms:
    if isinstance(first, Exp | Log) and isinstance(second, Exp | Log):
        (x, y), (u, v) = _graph(first), _graph(second)
        yield from _same_sign(x - u, y - v)
        (a, basis), (b, other) = x.as_coeff_Mul(), u.as_coeff_Mul()
        ratio = Rational(a / b) if b else S.Zero
        if basis == other and ratio and abs(ratio.p) + ratio.q <= 8:
            yield _zero(y**ratio.q - v**ratio.p)
        elif x + u == 0:
            yield _zero(y * v - 1)
    elif first.func is second.func:
        gaps = [a - b for a, b in zip(first.args, second.args, strict=True)]
        if isinstance(first, Erf | Atan):
            yield from _same_sign(gaps[0], first - second)
        elif isinstance(first, Zeta):
            yield from _same_sign(gaps[1], second - first, Fact(gaps[0], ZERO))
        elif isinstance(first, Sin | Cos):
            # The cosine falls on [0, pi], and the sine is the cosine of pi/2 less the angle.
            angles = [
                a.args[0] if isinstance(a, Cos) else pi / 2 - a.args[0] for a in (first, second)
            ]
            within = [Fact(gap, NONNEGATIVE) for angle in angles for gap in (angle, pi - angle)]
            yield from _same_sign(angles[0] - angles[1], second - first, *within)
        if isinstance(first, Item | Arbitrary | Floor | Sin | Cos):
            yield _zero(first - second, *(Fact(gap, ZERO) for gap in gaps))


@remembered
def axioms_of(atoms: Sequence[Expr]) -> tuple[Implication, ...]:
    found = [axiom for atom in atoms for axiom in _single(atom)]
    for pair in combinations(atoms[-2 * MAX_PAIRED :], 2):
        found += _paired(*pair)
    graphs = dict(_graph(atom) for atom in atoms if isinstance(atom, Exp | Log))
    for x, u in combinations(list(graphs)[:MAX_PAIRED], 2):
        if x + u in graphs:
            found.append(_zero(graphs[x] * graphs[u] - graphs[x + u]))
    angles = dict.fromkeys(atom.args[0] for atom in atoms if isinstance(atom, Sin | Cos))
    for half, angle in permutations(angles, 2):
        if angle == 2 * half:
            found.append(_zero(Cos(angle) - 2 * Cos(half) ** 2 + 1))
            found.append(_zero(Sin(angle) - 2 * Sin(half) * Cos(half)))
    return tuple(dict.fromkeys(found))
