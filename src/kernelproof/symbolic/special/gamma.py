"""The gamma, zeta and Bessel functions: where each exists, and its value there."""

from sympy import Expr, Mul, S, pi

from ..algebra.atoms import (
    ROOT_PI,
    Bessel,
    BesselI,
    BesselJ,
    BesselK,
    Cos,
    Exp,
    Gamma,
    Sin,
    Zeta,
    atoms_of,
    replaced,
)
from ..algebra.identities import leads_negative
from ..algebra.normal import normal, whole
from ..signs.region import Region
from ..signs.sets import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO
from ..work.outcomes import Stuck, Undefined
from .elementary import cosh, is_integer, real, sinh, sqrt


def gamma(region: Region, x: Expr) -> Expr:
    """By reflection and shifts, to a positive argument that leads with a plus where it can."""
    x = normal(region.resolved(real(x)))
    positive = region.holds(x, POSITIVE)
    if not positive and is_integer(region, x):
        raise Undefined("a pole of the gamma function")
    falling = leads_negative(x.as_coeff_Add()[1]) and not whole(2 * x)
    if falling and (not positive or region.surely(Sin(pi * x), NONZERO)):
        return pi / (Sin(pi * x) * _shifted_gamma(region, 1 - x))
    return _shifted_gamma(region, x)


def _shifted_gamma(region: Region, x: Expr) -> Expr:
    """For an x that is no pole."""
    for shift in range(5):
        if region.surely(x + shift, POSITIVE):
            return Gamma(x + shift) / Mul(*(x + k for k in range(shift)))
    return Gamma(x) if region.holds(x, POSITIVE) else pi / (Sin(pi * x) * Gamma(1 - x))


def _inverse_gamma(region: Region, x: Expr) -> Expr:
    return 1 / Gamma(x) if region.holds(x, POSITIVE) else Sin(pi * x) * Gamma(1 - x) / pi


def binomial(region: Region, n: Expr, k: Expr) -> Expr:
    n, k = (normal(region.resolved(real(x))) for x in (n, k))
    if k.is_Integer and 0 <= k <= 200:
        return Mul(*((n - j) / (j + 1) for j in range(int(k))))
    if whole(k) and region.holds(k, NEGATIVE):
        if region.holds(n + 1, POSITIVE):
            return S.Zero
        raise Stuck("conventions differ on a binomial coefficient of two negative numbers")
    if whole(k) and region.holds(n, NEGATIVE):
        return Cos(pi * k) * Gamma(k - n) / (Gamma(-n) * Gamma(k + 1))
    if not region.holds(n + 1, POSITIVE):
        raise Stuck("conventions differ on this binomial coefficient")
    return Gamma(n + 1) * _inverse_gamma(region, k + 1) * _inverse_gamma(region, n - k + 1)


def zeta(region: Region, order: Expr) -> Expr:
    order = normal(real(order))
    if region.holds(order - 1, POSITIVE):
        return Zeta(order, 1)
    raise Undefined("the pole of the zeta function") if order == 1 else Stuck("zeta below 1")


def bessel(kind: type[Bessel], region: Region, order: Expr, x: Expr) -> Expr:
    order, x = normal(real(order)), normal(real(x))
    side = region.sign(x)
    if side <= 0 and kind is BesselK:
        raise Undefined("besselk of a number that is not positive")
    if side == 0 and region.holds(order, NONNEGATIVE):
        return S(int(region.holds(order, ZERO)))
    if side <= 0 and not whole(order):
        raise Stuck("a Bessel function off the positive axis")
    if side <= 0:
        return Cos(pi * order) * kind(order, -x) if side else S.Zero
    expr = normal(kind(order, x))
    halves = [a for a in atoms_of(expr) if isinstance(a, kind) and abs(a.args[0]) == S.Half]
    return replaced(expr, {atom: _half_order(region, atom) for atom in halves})


def _half_order(region: Region, atom: Expr) -> Expr:
    order, x = atom.args
    odd = order > 0
    shapes = {
        BesselJ: Sin(x) if odd else Cos(x),
        BesselI: sinh(x) if odd else cosh(x),
        BesselK: pi / 2 * Exp(-x),
    }
    return sqrt(region, 2 / x) / ROOT_PI * shapes[atom.func]
