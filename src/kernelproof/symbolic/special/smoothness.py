"""Put a point into a value, checking that the value stays smooth there."""

from contextlib import suppress

from sympy import Add, Expr, Symbol

from ..algebra.atoms import Area, Bessel, ComplexGamma, Floor, Gamma, Log, Opaque, Special, Zeta
from ..algebra.collecting import separated
from ..algebra.normal import real_and_imaginary
from ..algebra.values import body_at, depends, deputy, infinite, unevaluated
from ..signs.region import Region
from ..signs.sets import NONNEGATIVE, NONZERO, POSITIVE
from ..work.outcomes import Split, Stuck, Undefined
from .elementary import log, power


def at(region: Region, expr: Expr, x: Symbol | None, point: Expr) -> Expr:
    """The value at x = point, checked to be smooth there, so that it is also the limit.

    With no x, the whole value is checked. `Undefined` here speaks of this formula only: the
    function that it came from may well exist at the point.
    """
    if expr == x:
        return point
    if not expr.args or (x is not None and not depends(expr, x)):
        return expr
    if isinstance(expr, Opaque):
        return _opaque_at(region, expr, x, point)
    args = [at(region, arg, x, point) for arg in expr.args]
    if expr.is_Pow:
        return power(region, *args)
    if isinstance(expr, Log):
        return log(region, *args)
    if isinstance(expr, Special):
        return expr.smooth(region, *args)
    if isinstance(expr, ComplexGamma) and region.is_zero(real_and_imaginary(args[0])[1]):
        raise Stuck("the argument of the gamma function turns real")
    if isinstance(expr, Floor) and x is not None and not x.is_integer:
        raise Stuck("the integer part jumps")
    if isinstance(expr, Gamma | Zeta | Bessel) and not region.holds(args[-1], POSITIVE):
        raise Undefined("an argument is not positive")
    if (
        isinstance(expr, Zeta)
        and args[0] != expr.args[0]
        and not region.holds(args[0] - 1, NONZERO if args[1] == 1 else POSITIVE)
    ):
        raise Undefined("the pole of the zeta function")
    return expr.func(*args)


def divides_safely(region: Region, expr: Expr) -> bool:
    """Whether no denominator is zero, of a value that was formed by dividing formally."""
    if isinstance(expr, Opaque):
        return True
    if expr.is_Pow and expr.exp < 0 and region.is_zero(expr.base):
        return False
    return all(divides_safely(region, arg) for arg in expr.args)


def areas(f: Expr, x: Symbol, lower: Expr, upper: Expr) -> Expr:
    """The integral, unevaluated, of a value whose terms each have one."""
    terms = separated(f, x, waves=True).items()
    return Add(
        *(
            c * (upper - lower if m == 1 else unevaluated(Area, m, x, lower, upper))
            for m, c in terms
        )
    )


def _opaque_at(region: Region, expr: Opaque, x: Symbol | None, point: Expr) -> Expr:
    """An integral or a sum is smooth in all else if its body is so on the closed range."""
    body, slot, *ends = expr.args
    lower, upper = (at(region, end, x, point) for end in ends)
    unbounded = infinite(lower) or infinite(upper)
    if unbounded and (x is None or depends(body, x)):
        raise Stuck("a limit may not pass into an infinite range without a bound on the tail")
    z = deputy((expr, x, point, region.moving), "z", integer=bool(slot.is_integer))
    if isinstance(expr, Area) and not unbounded:
        with suppress(Split, Stuck, Undefined):  # a body that is smooth everywhere needs no range
            line = region.binding(z)
            return areas(at(line, at(line, body_at(expr, z), x, point), z, z), z, lower, upper)
    forwards = unbounded or region.holds(upper - lower, NONNEGATIVE)
    if not forwards and not isinstance(expr, Area):
        raise Stuck("a sum is taken outside the range that it was formed on")
    inside = region.binding(z).between(
        z, *((lower, upper) if forwards else (upper, lower)), NONNEGATIVE
    )
    try:
        return unevaluated(
            expr.func, at(inside, at(inside, body_at(expr, z), x, point), z, z), z, lower, upper
        )
    except Undefined as error:
        raise Stuck("an integrand is singular at the limit") from error
    except Split as split:
        if depends(split.expr, z):
            raise Stuck("an integrand may be singular in its range") from split
        raise
