"""An integrand on a part of the positive axis, as a sum of powers times tabulated factors."""

from collections.abc import Callable, Iterator
from itertools import permutations, product
from typing import NamedTuple

from sympy import Add, Expr, Mul, S, Symbol

from ...algebra.atoms import ROOT_PI, Atan, BesselI, BesselJ, BesselK, Cos, Erf, Exp, Log, Sin
from ...algebra.collecting import in_lowest_terms, separated
from ...algebra.normal import normal, vanishes
from ...algebra.values import depends, infinite
from ...analysis.monomials import Shape
from ...signs.region import Region
from ...signs.sets import POSITIVE
from ...special.elementary import log, power
from ...special.hypergeometric import Gauss, Kummer
from ...special.incomplete import CosineIntegral, SineIntegral, UpperGamma
from ...work.outcomes import Stuck
from . import transforms
from .transforms import HALF, PRODUCTS, Tabulated, Transform

_ODD = {Erf: transforms.error_function, Atan: transforms.arctangent}
_OF_POSITIVE: dict[type, Callable[..., Transform]] = {
    BesselJ: transforms.bessel_j,
    BesselI: transforms.bessel_j,
    BesselK: transforms.bessel_k,
    UpperGamma: transforms.upper_gamma,
    SineIntegral: transforms.sine_integral,
    CosineIntegral: transforms.cosine_integral,
}


class Summand(NamedTuple):
    """coefficient x**power log(x)**logs Π factors"""

    coefficient: Expr
    power: Expr = S.Zero
    factors: tuple[Tabulated, ...] = ()
    logs: int = 0


def _unfit() -> Stuck:
    return Stuck("a factor has no known Mellin transform")


def summands(region: Region, f: Expr, x: Symbol, lower: Expr, upper: Expr) -> list[Summand]:
    """For (0, oo), (0, c) or (c, oo). The value is taken to be zero outside the range."""
    end = (lower if lower != 0 else None) if infinite(upper) else upper
    found = []
    for monomial, coefficient in in_lowest_terms(normal(f), x):
        shape = Shape.of(monomial, x)
        sums = list(_sums(region, shape, end, infinite(upper)))
        for parts in product(*sums):
            factors = _merged(region, [factor for part in parts for factor in part.factors])
            if end is not None and not any(map(is_step, factors)):
                k = region.sign(factors[0].power) * factors[0].power if factors else S.One
                kind = transforms.outside if infinite(upper) else transforms.inside
                factors.append(Tabulated(kind, (S.Zero,), power(region, end, -k), k))
            if len(factors) > 2 or any(region.is_zero(factor.power) for factor in factors):
                raise _unfit()
            share = Mul(coefficient, shape.constant, *(part.coefficient for part in parts))
            degree, logs = Add(*(part.power for part in parts)), sum(part.logs for part in parts)
            found.append(Summand(share, normal(degree), tuple(factors), logs))
    return [summand for summand in found if not vanishes(summand.coefficient)]


def is_step(factor: Tabulated) -> bool:
    return factor.kind in (transforms.inside, transforms.outside)


def _merged(region: Region, factors: list[Tabulated]) -> list[Tabulated]:
    for (i, first), (j, second) in permutations(enumerate(factors), 2):
        kind = PRODUCTS.get((first.kind, first.turned, second.kind, second.turned))
        if kind and vanishes(first.power - second.power):
            gap = first.size - second.size
            if region.is_zero(gap) if second.kind is first.kind else vanishes(gap):
                both = Tabulated(
                    kind, first.parameters + second.parameters, first.size, first.power
                )
                return _merged(
                    region, [both, *(f for k, f in enumerate(factors) if k not in (i, j))]
                )
    return factors


def _powers(expr: Expr, x: Symbol) -> dict[Expr, Expr] | None:
    """{k: c}, if the value is a sum of terms c x**k."""
    found: dict[Expr, Expr] = {}
    for monomial, coefficient in separated(expr, x, waves=True).items():
        shape = Shape.of(monomial, x)
        if shape.others or shape.exponent != 0 or set(shape.powers) - {x}:
            return None
        k = normal(shape.powers.get(x, S.Zero))
        found[k] = found.get(k, S.Zero) + coefficient * shape.constant
    return found


def _line(expr: Expr, x: Symbol) -> tuple[Expr, Expr, Expr]:
    """(u, v, k) of the value u + v x**k."""
    terms = _powers(expr, x) or {}
    constant = terms.pop(S.Zero, S.Zero)
    if len(terms) != 1:
        raise _unfit()
    ((k, v),) = terms.items()
    return constant, v, k


def _sums(region: Region, shape: Shape, end: Expr | None, beyond: bool) -> Iterator[list[Summand]]:
    """Sums whose product is the monomial."""
    x, bases = shape.x, dict(shape.powers)
    yield [Summand(S.One, bases.pop(x, S.Zero))]
    for term, share in separated(shape.exponent, x, waves=True).items():
        if isinstance(term, Log):
            bases[term.args[0]] = share
        elif term == 1:
            yield [Summand(Exp(share))]
        elif not region.is_zero(share):
            _, v, k = _line(term, x)
            side = region.sign(share * v)
            yield _one(S.One, Tabulated(transforms.decay, (), side * share * v, k, side > 0))
    for atom, times in shape.others.items():
        if atom.is_Add:
            bases[atom] = bases.get(atom, S.Zero) + times
        elif times < 0:
            raise _unfit()
        else:
            yield from [_of_atom(region, atom, x)] * times
    for base, exponent in _grouped(bases, x):
        if exponent.is_Integer and exponent >= 0:
            if (terms := _powers(base**exponent, x)) is None:
                raise _unfit()
            yield [Summand(c, k) for k, c in terms.items()]
        else:
            yield _of_binomial(region, *_line(base, x), exponent, end, beyond)


def _grouped(bases: dict[Expr, Expr], x: Symbol) -> Iterator[tuple[Expr, Expr]]:
    """Put 1 - x and 1 + x together again, where their powers differ by an integer."""
    while bases:
        first = next(iter(bases.values()))
        gaps = {base: gap for base, q in bases.items() if (gap := normal(q - first)).is_Integer}
        if len(gaps) == 1 or len(_powers(Mul(*gaps), x) or ()) != 2:
            yield from ((base, normal(bases.pop(base))) for base in gaps)
            continue
        least = min(gaps.values())
        yield Mul(*gaps), normal(first + least)
        yield Mul(*(base ** (gap - least) for base, gap in gaps.items())), S.One
        bases = {base: q for base, q in bases.items() if base not in gaps}


def _one(coefficient: Expr, factor: Tabulated, degree: Expr = S.Zero) -> list[Summand]:
    return [Summand(coefficient, degree, (factor._replace(size=normal(factor.size)),))]


def _of_binomial(
    region: Region, u: Expr, v: Expr, k: Expr, q: Expr, end: Expr | None, beyond: bool
) -> list[Summand]:
    """(u + v x**k)**q, whose base is positive in the range unless q is an integer."""
    if region.is_zero(v):
        return [Summand(power(region, u, q))]
    if region.is_zero(u):
        return [Summand(power(region, v, q), k * q)]
    if region.holds(u * v, POSITIVE):
        return _one(power(region, u, q), Tabulated(transforms.binomial, (q,), v / u, k))
    if end is None or not region.holds(k, POSITIVE):
        raise _unfit()
    if region.is_zero(u + v * power(region, end, k)):
        kind, constant = (transforms.outside, -u) if beyond else (transforms.inside, u)
        return _one(power(region, constant, q), Tabulated(kind, (q,), -v / u, k))
    if beyond:
        return _one(
            power(region, v, q), Tabulated(transforms.binomial, (q,), -u / v, -k, True), k * q
        )
    return _one(power(region, u, q), Tabulated(transforms.binomial, (q,), -v / u, k, True))


def _of_atom(region: Region, atom: Expr, x: Symbol) -> list[Summand]:
    if atom == Log(x):
        return [Summand(S.One, logs=1)]
    *parameters, argument = atom.args
    if atom.func not in (Log, Sin, Cos, Kummer, Gauss, *_ODD, *_OF_POSITIVE):
        raise _unfit()
    u, v, k = _line(argument, x)
    if (side := region.sign(v)) == 0 or any(depends(p, x) for p in parameters):
        raise _unfit()
    if isinstance(atom, Log):
        if side < 0 or not region.holds(u, POSITIVE):
            raise _unfit()
        return [
            Summand(log(region, u)),
            *_one(S.One, Tabulated(transforms.logarithm, (), v / u, k)),
        ]
    if isinstance(atom, Sin | Cos):
        shares = (Sin(u), side * Cos(u)) if isinstance(atom, Sin) else (Cos(u), -side * Sin(u))
        root = ROOT_PI * power(region, side * v / 2, HALF)  # a wave is a Bessel function
        waves = (Tabulated(transforms.bessel_j, (n,), side * v, k) for n in (-HALF, HALF))
        pairs = zip(map(normal, shares), waves, strict=True)
        return [_one(root * share, wave, k / 2)[0] for share, wave in pairs if share != 0]
    if u != 0:
        raise _unfit()
    if atom.func in _ODD:
        return _one(S(side), Tabulated(_ODD[atom.func], (), side * v, k))
    if isinstance(atom, Kummer | Gauss):
        kind, turned = transforms.hypergeometric, side > 0
        return _one(S.One, Tabulated(kind, tuple(parameters), side * v, k, turned))
    turned = isinstance(atom, BesselI)
    return _one(S.One, Tabulated(_OF_POSITIVE[atom.func], tuple(parameters), v, k, turned))
