"""Series in the order of a Bessel function, or in the degree of a polynomial."""

from sympy import Add, Expr, Mul, S, Symbol, pi

from ..algebra.atoms import BesselI, BesselJ, Cos, Exp, Gamma
from ..algebra.collecting import linear
from ..algebra.normal import cancelled, known_real, normal, real_and_imaginary, vanishes
from ..algebra.values import depends, derivative, fresh, outer_atoms, replaced
from ..analysis.monomials import shapes
from ..signs.region import Region
from ..signs.sets import NONNEGATIVE, POSITIVE
from ..special.elementary import power
from ..special.polynomials import Chebyshev, Hermite, Laguerre, OfDegree
from ..special.smoothness import at
from ..work.outcomes import Stuck

MAX_CORRECTED = 12
Geometric = list[tuple[Expr, int, Expr]]  # (c, d, r) for each term c k**d exp(r k)


def _counted(f: Expr, k: Symbol) -> list[Expr]:
    """The functions whose order runs with k. Nothing else in them does."""
    kinds = BesselI | BesselJ | OfDegree
    atoms = list(dict.fromkeys(a for a in outer_atoms(f) if isinstance(a, kinds) and depends(a, k)))
    return [] if any(depends(arg, k) for atom in atoms for arg in atom.args[1:]) else atoms


def _geometric(f: Expr, k: Symbol) -> Geometric:
    found = []
    for coefficient, _, shape in shapes(f, k):
        degree, rates = shape.degree(), shape.rates(1)
        if degree is None or rates is None or shape.others:
            raise Stuck("the weights of a series are not geometric")
        found.append((coefficient * shape.constant * Exp(rates[0]), degree, rates[1]))
    return found


def falls_factorially(region: Region, f: Expr, k: Symbol) -> bool:
    """Each term has Bessel functions of rising order, which beat any power and exponential."""
    for _, _, shape in shapes(f, k) if _counted(f, k) else ():
        lines = [linear(atom.args[0], k) for atom in _counted(Mul(*shape.others), k)]
        kinds = (isinstance(a, BesselI | BesselJ) and n > 0 for a, n in shape.others.items())
        if not (lines and all(kinds) and len(lines) == len(shape.others) and shape.rates(1)):
            return False
        if not all(line and region.holds(line[1], POSITIVE) for line in lines):
            return False
    return bool(_counted(f, k))


def by_generating_function(region: Region, f: Expr, k: Symbol, lower: Expr) -> Expr | None:
    atoms = _counted(f, k)
    line = linear(atoms[0].args[0], k) if atoms else None
    if not line or line[1] not in (1, 2) or len({atom.args[0] for atom in atoms}) > 1:
        return None
    start = normal(line[0] + line[1] * lower)
    if not (line[0].is_Integer and start.is_Integer and 0 <= start <= MAX_CORRECTED):
        return None
    # Count by the order itself, with a weight that is zero where the order is skipped.
    gate = (1 + Cos(pi * (k - line[0]))) / 2 if line[1] == 2 else S.One
    term = normal(gate * replaced(f, {k: (k - line[0]) / line[1]}))
    atoms = _counted(term, k)
    rule = _of_polynomials if isinstance(atoms[0], OfDegree) else _of_bessel
    first = Add(*(at(region, term, k, S(j)) for j in range(start)))
    return known_real(rule(region, term, atoms, k) - first)


def _summed(weights: Geometric, formula: Expr, rate: Symbol) -> Expr:
    """From the sum with exp(rate k): a factor k is a derivative in the rate."""
    total = S.Zero
    for coefficient, degree, value in weights:
        slope = formula
        for _ in range(degree):
            slope = derivative(slope, rate)
        total += coefficient * replaced(slope, {rate: value})
    return total


def _of_bessel(region: Region, term: Expr, atoms: list[Expr], k: Symbol) -> Expr:
    """Half of the sum over all integers, if the terms are even in the order."""
    (atom, *others), rate = atoms, fresh("r")
    weight = cancelled(term / atom)
    weights, side = _geometric(weight, k), -1 if isinstance(atom, BesselJ) else 1
    mirrored = replaced(weight, {k: -k}) * (Cos(pi * k) if side < 0 else 1)
    if others or not vanishes(weight - mirrored):
        raise Stuck("a series of Bessel functions is not symmetric")
    formula = Exp(atom.args[1] * (Exp(rate) + side * Exp(-rate)) / 2)
    return (_summed(weights, formula, rate) + at(region, term, k, S.Zero)) / 2


def _of_polynomials(region: Region, term: Expr, atoms: list[Expr], k: Symbol) -> Expr:
    atom, rate = atoms[0], fresh("r")
    x, t = atom.args[-1], Exp(rate)
    if len(atoms) == 1 and cancelled(term / atom).has(atom):
        atoms = [atom, atom]
    divisor = Gamma(k + 1) if isinstance(atom, Hermite) else S.One
    weights = _geometric(cancelled(term * divisor / Mul(*atoms)), k)
    radius, base, exponent = S.One, 1 - 2 * x * t + t**2, S.NegativeOne
    if [each.func for each in atoms] == [Hermite]:
        return _summed(weights, Exp(2 * x * t - t**2), rate)
    if [each.func for each in atoms] == [Hermite, Hermite]:  # Mehler's
        y, radius, base, exponent = atoms[1].args[-1], S.Half, 1 - 4 * t**2, -S.Half
        factor = Exp((4 * x * y * t - 4 * (x**2 + y**2) * t**2) / base)
    elif len(atoms) > 1:
        raise Stuck("a series of products of polynomials")
    elif isinstance(atom, Laguerre):
        base, exponent, factor = 1 - t, -atom.args[1] - 1, Exp(-x * t / (1 - t))
    elif not region.holds(1 - x**2, NONNEGATIVE):
        raise Stuck("a series of polynomials outside their interval")
    else:
        factor, exponent = (1 - x * t, exponent) if atom.func is Chebyshev else (1, -atom.args[1])
    total = S.Zero
    for coefficient, degree, value in weights:
        size, turn = real_and_imaginary(value)
        if not region.holds(radius - Exp(size), POSITIVE) or not vanishes(Cos(2 * turn * k) - 1):
            raise Stuck("a power series outside the real diameter of its disc")
        slope = S(factor)  # of the formula, over base**exponent
        for _ in range(degree):
            slope = derivative(slope, rate) + slope * exponent * derivative(base, rate) / base
        slope, there = (normal(replaced(each, {rate: value})) for each in (slope, base))
        total += coefficient * slope * power(region, there, exponent)
    return total
