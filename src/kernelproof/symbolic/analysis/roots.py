"""Every real zero of a value in one variable, and every pole of a rational function."""

from collections.abc import Iterator
from typing import NamedTuple

from sympy import Add, Expr, I, Mul, S, Symbol, factorial, pi

from ..algebra.atoms import Atan, Cos, Exp, Log, Sin
from ..algebra.collecting import coefficients
from ..algebra.normal import factors, normal
from ..algebra.values import (
    depends,
    deputy,
    derivative,
    infinite,
    outer_atoms,
    replaced,
    symbols_of,
)
from ..signs.region import Region
from ..signs.sets import NONNEGATIVE, POSITIVE
from ..special.elementary import asin, floor, log, power, sqrt
from ..work.budget import spend
from ..work.outcomes import Endless, Stuck

MAX_PERIODS = 64


def zeros(region: Region, expr: Expr, x: Symbol, lower: Expr, upper: Expr) -> list[Expr]:
    """Numbers among which are all the zeros between the limits, unless all points are zeros."""
    found = []
    for factor, times in factors(expr)[1]:
        if times > 0 and depends(factor, x) and not isinstance(factor, Exp):
            found += _zeros_of_factor(region, factor, x, lower, upper)
    return found


def _zeros_of_factor(region: Region, expr: Expr, x: Symbol, lower: Expr, upper: Expr) -> list[Expr]:
    if (polynomial := coefficients(expr, x)) is not None:
        return _real_roots(region, list(polynomial))
    atoms = list(dict.fromkeys(atom for atom in outer_atoms(expr) if depends(atom, x)))
    y = deputy(x, "atom")
    if len(atoms) == 2 and (merged := _merged(region, expr, x, *atoms)):
        return _preimages(region, *merged, x, lower, upper)
    outer = replaced(expr, {atoms[0]: y}) if len(atoms) == 1 else x
    if depends(outer, x) or (polynomial := coefficients(outer, y)) is None:
        raise Stuck("the place of a kink could not be found")
    return [
        zero
        for value in _real_roots(region, list(polynomial))
        for zero in _preimages(region, atoms[0], value, x, lower, upper)
    ]


def _merged(
    region: Region, expr: Expr, x: Symbol, first: Expr, second: Expr
) -> tuple[Expr, Expr] | None:
    """a p + b q = 0, for two exponentials or a sine and a cosine, as one atom and its value."""
    y, z = deputy(x, "p"), deputy(x, "q")
    form = replaced(expr, {first: y, second: z})
    a, b = derivative(form, y), derivative(form, z)
    if normal(form - a * y - b * z) != 0 or {x, y, z} & (symbols_of(a) | symbols_of(b)):
        return None
    if isinstance(first, Exp) and isinstance(second, Exp):
        return Exp(normal(first.args[0] - second.args[0])), S.Zero if region.is_zero(a) else -b / a
    if {first.func, second.func} == {Sin, Cos} and first.args == second.args:
        a, b = (a, b) if isinstance(first, Sin) else (b, a)
        return Cos(*first.args) if region.is_zero(a) else Sin(first.args[0] + Atan(b / a)), S.Zero
    return None


def _preimages(
    region: Region, atom: Expr, value: Expr, x: Symbol, lower: Expr, upper: Expr
) -> list[Expr]:
    argument = atom.args[0]
    if isinstance(atom, Exp):
        targets = [log(region, value)] if region.holds(value, POSITIVE) else []
    elif isinstance(atom, Log):
        targets = [Exp(value)]
    elif isinstance(atom, Sin | Cos):
        targets = list(_phases(region, atom, value, x, lower, upper))
    else:
        raise Stuck("the place of a kink could not be found")
    return [zero for t in targets for zero in zeros(region, argument - t, x, lower, upper)]


def _phases(
    region: Region, wave: Expr, value: Expr, x: Symbol, lower: Expr, upper: Expr
) -> Iterator[Expr]:
    line = coefficients(wave.args[0], x)
    if line is None or len(line) != 2:
        raise Stuck("a wave does not have a constant frequency")
    if region.is_zero(line[1]) or not region.holds(1 - value**2, NONNEGATIVE):
        return
    period = normal(2 * pi / (region.sign(line[1]) * line[1]))
    if infinite(lower) or infinite(upper):
        raise Endless(x, period)
    turns = [normal((line[0] + line[1] * end) / (2 * pi)) for end in (lower, upper)]
    ends = [floor(region, turn) for turn in turns]
    if not (count := normal(ends[1] - ends[0])).is_Integer or abs(count) > MAX_PERIODS:
        raise Endless(x, period)
    angle = asin(region, value)
    shift = 0 if isinstance(wave, Sin) else -pi / 2
    for k in range(min(0, int(count)), max(0, int(count)) + 2):
        yield from (phase + shift + 2 * pi * (ends[0] + k) for phase in (angle, pi - angle))


def _real_roots(region: Region, polynomial: list[Expr]) -> list[Expr]:
    while len(polynomial) > 1 and region.is_zero(polynomial[-1]):
        polynomial.pop()
    degree = len(polynomial) - 1
    if degree <= 2:
        return [root for root in _roots(region, polynomial) if not root.has(I)] if degree else []
    if any(c != 0 for c in polynomial[1:-1]):
        raise Stuck("the roots of a polynomial of high degree")
    value = -polynomial[0] / polynomial[-1]
    size = power(region, region.sign(value) * value, S.One / degree)
    return [size, -size]


def _any_root(region: Region, square: Expr) -> Expr:
    side = region.sign(square := normal(square))
    return sqrt(region, side * square) * (I if side < 0 else 1)


def _roots(region: Region, polynomial: list[Expr]) -> list[Expr]:
    """All complex roots of a real polynomial whose leading coefficient is not zero."""
    monic = [normal(c / polynomial[-1]) for c in polynomial]
    if len(monic) == 2:
        return [-monic[0]]
    if len(monic) == 3:
        middle = -monic[1] / 2
        reach = _any_root(region, middle**2 - monic[0])
        return [middle + reach, middle - reach]
    if len(monic) == 5 and monic[1] == monic[3] == 0:
        q, p = monic[0], monic[2]
        if not region.holds(q, POSITIVE):
            squares = _roots(region, [q, p, S.One])
            return [side * _any_root(region, square) for square in squares for side in (1, -1)]
        u, v = (_any_root(region, -p + side * 2 * sqrt(region, q)) for side in (1, -1))
        return [(a + b) / 2 for a in (u, -u) for b in (v, -v)]
    raise Stuck("the roots of a polynomial of high degree")


class PartialFraction(NamedTuple):
    """coefficient / (x - pole)**order"""

    coefficient: Expr
    pole: Expr
    order: int


def is_rational(expr: Expr, x: Symbol) -> bool:
    return not any(depends(atom, x) for atom in outer_atoms(expr))


def partial_fractions(region: Region, expr: Expr, x: Symbol) -> list[PartialFraction]:
    """The principal parts of a rational function whose denominator is real."""
    constant, found = factors(expr)
    top, poles = constant, dict[Expr, int]()
    for factor, times in found:
        if times > 0 or not depends(factor, x):
            top *= factor**times
            continue
        polynomial = list(coefficients(factor, x) or ())
        if not polynomial or factor.has(I) or region.is_zero(polynomial[-1]):
            raise Stuck("a denominator is degenerate")
        top *= polynomial[-1] ** times
        for root in _roots(region, polynomial):
            same = next((pole for pole in poles if region.is_zero(pole - root)), root)
            poles[same] = poles.get(same, 0) - times
    fractions = []
    for pole, order in poles.items():
        rest = top / Mul(*((x - other) ** n for other, n in poles.items() if other != pole))
        for k in range(order):
            spend(k * k)
            coefficient = normal(replaced(rest, {x: pole}) / factorial(k))
            fractions.append(PartialFraction(coefficient, pole, order - k))
            rest = derivative(rest, x)
    return [fraction for fraction in fractions if fraction.coefficient != 0]


def polynomial_part(expr: Expr, fractions: list[PartialFraction], x: Symbol) -> Expr:
    return normal(expr - Add(*(c / (x - pole) ** order for c, pole, order in fractions)))
