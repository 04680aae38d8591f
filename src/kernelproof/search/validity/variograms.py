"""Ways of showing that a formula is a variogram."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import sympy
from sympy import Add, Expr, S

from ...language.bridge import from_sympy as node
from ...theorems.validity import calculus, closure
from ...theorems.validity.closure import Variogram
from . import strategies
from .lemmas import Proposals, Search
from .shapes import Goal, is_mixed, s, squares, summands, swapped, t, varies


def separate_part(search: Search, goal: Goal) -> Proposals:
    """g(t) + g(s) is free. What is left of terms in one time alone is no longer symmetric."""
    parts = list(summands(goal.expr))
    level = Add(*(part for part in parts if not varies(part)))
    later, earlier = (Add(*(p for p in parts if p.has(x) and not is_mixed(p))) for x in (t, s))
    shared = sympy.expand((later + swapped(earlier)) / 2) if goal.domain.dimension == 1 else S.Zero
    shared = level / 2 + shared
    rest = Add(*filter(is_mixed, parts)) + sympy.expand(
        level + later + earlier - shared - swapped(shared)
    )
    if rest == 0:
        yield lambda: closure.additive(node(shared), goal.domain)
    elif shared != 0:
        yield lambda: closure.total(
            closure.additive(node(shared), goal.domain), search.variogram(goal(rest))
        )


def distance(search: Search, goal: Goal) -> Proposals:
    """c (t - s)^p."""
    shape = goal.shape()
    if shape is not None and shape.has(t):
        weight, power = sympy.expand_power_base(
            sympy.factor_terms(shape), force=True
        ).as_independent(t, as_Add=False)
        base, exponent = sympy.powdenest(power, force=True).as_base_exp()
        if base == t:
            square = closure.squared_distance(goal.domain)
            powered = (
                square if exponent == 2 else closure.fractional_power(square, node(exponent / 2))
            )
            yield lambda: closure.scaled(node(weight), powered)


def terms(search: Search, goal: Goal) -> Proposals:
    parts = list(summands(goal.expr))
    if len(parts) > 1 and all(map(is_mixed, parts)):
        yield lambda: closure.total(*(search.variogram(goal(part)) for part in parts))


def outer_function(search: Search, goal: Goal) -> Proposals:
    weight, expr = goal.expr.as_independent(t, s, as_Add=False)
    base, exponent = expr.as_base_exp()

    def scaled(inner: Expr, rule: Callable[[Variogram], Variogram]) -> Variogram:
        return closure.scaled(node(weight), rule(search.variogram(goal(inner))))

    if isinstance(base, sympy.Abs):
        base, exponent = base.args[0] ** 2, exponent / 2
    if exponent != 1 and not varies(exponent):
        yield partial(scaled, base, partial(closure.fractional_power, p=node(exponent)))
    if isinstance(expr, sympy.log):
        yield partial(scaled, expr.args[0], closure.logarithm)


def minus_valid(search: Search, goal: Goal) -> Proposals:
    yield lambda: closure.negated(search.valid(goal(-goal.expr)))


def respelt(search: Search, goal: Goal) -> Proposals:
    """Multiplied out, or with the whole part taken from a fraction."""
    top, bottom = sympy.fraction(sympy.together(goal.expr))
    if is_mixed(bottom) and top.is_polynomial(t) and bottom.is_polynomial(t):
        whole, left = sympy.div(top, bottom, t)
        yield lambda: search.variogram(goal(whole + sympy.factor(left / bottom)))
    yield lambda: closure.restated(goal.node, search.variogram(goal(goal.expanded())))


def derivative(search: Search, goal: Goal) -> Proposals:
    """Minus the formula has valid increments if its mixed derivative is valid."""
    if (
        goal.domain.dimension == 1
        and not goal.domain.discrete
        and not goal.expr.has(sympy.Abs, sympy.Max, sympy.Min, sympy.Piecewise)
    ):
        mixed = goal(goal(-goal.expr.diff(t, s)).factored())
        yield lambda: calculus.integrated(node(-goal.expr), search.valid(mixed))
        if removed := squares(-mixed.expr):
            lost = [node(sympy.sqrt(weight) * function) for weight, function in removed]
            yield lambda: calculus.tied_down(node(-goal.expr), lost, goal.domain)


def changed_time(search: Search, goal: Goal) -> Proposals:
    return strategies.changed_time(search, goal, search.variogram)


def images(search: Search, goal: Goal) -> Proposals:
    return strategies.images(search, goal, search.variogram)


STRATEGIES = (
    distance,
    separate_part,
    terms,
    outer_function,
    images,
    minus_valid,
    respelt,
    changed_time,
    derivative,
)
