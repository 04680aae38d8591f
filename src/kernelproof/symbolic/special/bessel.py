"""The Bessel functions: where each exists, and its value there."""

from sympy import Expr, S, pi

from ..algebra.atoms import ROOT_PI, Bessel, BesselI, BesselJ, BesselK, Cos, Exp, Sin
from ..algebra.normal import normal, whole
from ..algebra.values import atoms_of, replaced
from ..signs.region import Region
from ..signs.sets import NONNEGATIVE, ZERO
from ..work.outcomes import Stuck, Undefined
from .elementary import cosh, real, sinh, sqrt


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
