"""Limits and derivatives of the user's expressions, from their form close to the point."""

from collections.abc import Callable

from sympy import Expr, S, Symbol

from ..algebra.collecting import linear
from ..algebra.values import depends, derivative, infinite
from ..signs.region import Region
from ..special.smoothness import at
from ..work.budget import spend
from ..work.outcomes import Diverges, Split, Stuck, Undefined
from .ledger import Entry, note
from .limits import eventual_sign, is_bounded, limit

Body = Callable[[Expr, Region], Expr]
_ONE_SIDED = "the expression exists on one side only: mark the limit as one-sided"


def germ(region: Region, body: Body, x: Symbol, point: Expr, side: int) -> Expr:
    """One formula for the body at all x close enough to the point, on one side of it."""
    near = region.binding(x)
    if not infinite(point):
        near = near.between(side * (x - point), S.Zero, S.One)
    while True:
        spend()
        try:
            return body(x, near)
        except Split as split:
            if not depends(split.expr, x):
                raise
            sign = eventual_sign(region, split.expr, x, point, side)
            if linear(split.expr, x):  # any other value may change sign too late to be seen
                note(Entry(region, "Sign", split.expr, x, (point, S(side)), S(sign)))
            near = near.knowing(split.expr, frozenset({sign}))


def _germs(
    region: Region, body: Body, x: Symbol, point: Expr, sides: tuple[int, ...]
) -> dict[int, Expr]:
    """On each side where the body exists. It must on one."""
    formulas, missing = {}, []
    for side in sides:
        try:
            formulas[side] = germ(region, body, x, point, side)
        except Undefined as error:
            missing.append(error)
    if not formulas:
        raise missing[0]
    return formulas


def limit_of(region: Region, body: Body, x: Symbol, point: Expr, sides: tuple[int, ...]) -> Expr:
    values, directions = [], []
    formulas = _germs(region, body, x, point, sides)
    for side, formula in formulas.items():
        try:
            values.append(limit(region, formula, x, point, side))
        except Diverges as divergence:
            directions.append(divergence.direction)
    if directions:
        agreed = directions == directions[:1] * len(sides)
        raise Diverges("it has no finite limit", direction=directions[0] if agreed else 0)
    if len(formulas) < len(sides):
        raise Stuck(_ONE_SIDED)
    if not region.is_zero(values[0] - values[-1]):
        raise Diverges("the limits from the left and from the right differ")
    return values[0]


def stays_bounded(
    region: Region, body: Body, x: Symbol, point: Expr, sides: tuple[int, ...]
) -> bool:
    formulas = _germs(region, body, x, point, sides)
    if not all(is_bounded(region, formula, x, point, side) for side, formula in formulas.items()):
        return False
    if len(formulas) < len(sides):
        raise Stuck(_ONE_SIDED)
    return True


def derivative_of(region: Region, body: Body, x: Symbol, point: Expr) -> Expr:
    near = region.binding(x).between(x, point - 1, point + 1)
    while True:
        spend()
        try:
            formula = body(x, near)
        except Split as split:
            if not depends(split.expr, x):
                raise
            # A strict sign at the point persists around it. A zero there may be a kink.
            sign = region.sign(_smoothly_at(region, split.expr, x, point))
            if sign == 0:
                return _at_kink(region, body, x, point)
            near = near.knowing(split.expr, frozenset({sign}))
        else:
            _smoothly_at(region, formula, x, point)
            return _smoothly_at(region, derivative(formula, x), x, point)


def _smoothly_at(region: Region, expr: Expr, x: Symbol, point: Expr) -> Expr:
    try:
        return at(region, expr, x, point)
    except Undefined as error:
        raise Stuck("a closed form is singular where its derivative is needed") from error


def _at_kink(region: Region, body: Body, x: Symbol, point: Expr) -> Expr:
    value = body(point, region)

    def quotient(y: Expr, near: Region) -> Expr:
        return (body(y, near) - value) / (y - point)

    try:
        return limit_of(region, quotient, x, point, (1, -1))
    except Diverges as divergence:
        if divergence.node is not None:
            raise
        raise Undefined(
            "there is no derivative: the slopes on the two sides differ, or are infinite"
        ) from None
