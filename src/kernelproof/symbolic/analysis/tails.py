"""A constant's sign when it holds improper integrals or series: cut them short, bound the rest."""

from contextlib import suppress

from flint import arb, ctx
from sympy import Expr, Mul, Rational, S, Symbol

from ..algebra.atoms import Arbitrary, Area, Cos, Item, Opaque, Sin, Total
from ..algebra.collecting import separated
from ..algebra.enclosures import NoEnclosure, enclose, sign_of
from ..algebra.normal import normal
from ..algebra.values import (
    atoms_of,
    base_and_power,
    body_at,
    derivative,
    fresh,
    infinite,
    replaced,
)
from ..signs.region import Region
from ..signs.sets import NONNEGATIVE, NONPOSITIVE
from ..special.smoothness import at
from ..work.outcomes import Split, Stuck, Undefined

_CUTS = ((8, 64), (32, 200), (256, 200), (4096, 64))
_POWERS = (Rational(9, 8), Rational(3, 2), 2, 3, 4, 8)


def sign_with_tails(expr: Expr) -> int | None:
    expr = normal(expr)
    opaque = [atom for atom in atoms_of(expr) if isinstance(atom, Area | Total)]
    for cut, precision in _CUTS if opaque and not expr.has(Item, Arbitrary) else ():
        with suppress(Split, Stuck, Undefined, NoEnclosure), ctx.workprec(precision):
            if sign := sign_of(enclose(expr, {atom: _enclosed(atom, S(cut)) for atom in opaque})):
                return sign
    return None


def _enclosed(atom: Opaque, cut: Expr) -> arb:
    """Each end at which the body is singular is moved to infinity, where a tail is bounded."""
    _, slot, *ends = atom.args
    x = fresh("x")
    inner, slack = [], S.Zero
    for end, side in zip(ends, (1, -1), strict=True):
        if infinite(end):
            far = cut + sum(abs(other).ceiling() for other in ends if other.is_Rational)
            inner.append(-side * far)
            slack += _tail(body_at(atom, -side * x), x, far)
        elif _is_singular(atom, end):
            inner.append(end + side / cut**8)
            slack += _tail(body_at(atom, end + side / x) / x**2, x, cut**8)
        else:
            inner.append(end)
    if isinstance(atom, Area):
        gap = arb(enclose(inner[1] - inner[0], {}))
        head = enclose(Area(atom.args[0], slot, *inner), {}) if gap > 0 else arb("nan")
    elif all(end.is_Integer for end in inner) and inner[1] - inner[0] < 10_000:
        head = sum(enclose(body_at(atom, S(k)), {}) for k in range(inner[0], inner[1] + 1))
    else:
        raise NoEnclosure("sum")
    return head + arb(0, 1) * enclose(slack, {})


def _is_singular(atom: Opaque, end: Expr) -> bool:
    try:
        at(Region(), atom.args[0], atom.args[1], end)
    except Undefined:
        return True
    return False


def _tail(f: Expr, x: Symbol, start: Expr) -> Expr:
    """A bound on the integral, or the sum, of |f| beyond the start."""
    region = Region().knowing(x - start, NONNEGATIVE)
    bound = S.Zero
    for monomial, coefficient in separated(at(region, f, x, x), x, waves=True).items():
        factors = Mul.make_args(monomial)
        envelope = Mul(
            *(
                g
                for g in factors
                if not (isinstance(base_and_power(g)[0], Sin | Cos) and base_and_power(g)[1] > 0)
            )
        )
        size = region.sign(coefficient * envelope) * coefficient * envelope
        decay = normal(derivative(envelope, x) / envelope)
        # If it falls at least like exp(-c x), or like x**-p, so much is the most that remains.
        lengths = [
            1 / Rational(c)
            for c in (16, 1, Rational(1, 16))
            if region.surely(decay + c, NONPOSITIVE)
        ]
        lengths += [start / (p - 1) for p in _POWERS if region.surely(x * decay + p, NONPOSITIVE)]
        if not lengths:
            raise Stuck("no bound on a tail")
        bound += replaced(size, {x: start}) * min(lengths)
    return bound
