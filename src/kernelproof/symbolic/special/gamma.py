"""The gamma and zeta functions: where each exists, and its value there."""

from sympy import Expr, Mul, S, pi

from ..algebra.atoms import Cos, Gamma, Sin, Zeta
from ..algebra.identities import leads_negative
from ..algebra.normal import normal, whole
from ..signs.region import Region
from ..signs.sets import NEGATIVE, NONZERO, POSITIVE
from ..work.outcomes import Stuck, Undefined
from .elementary import is_integer, real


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
