"""Ways of showing that a formula is a variogram."""

from collections.abc import Callable
from functools import partial

import sympy
from sympy import Add, Expr

from ...language.bridge import from_sympy as node
from ...theorems.validity import calculus, closure
from ...theorems.validity.closure import Variogram
from . import strategies
from .lemmas import Lemmas, Proposals
from .shapes import Target, is_mixed, s, squares, summands, swapped, t, varies


def separate_part(search: Lemmas, target: Target) -> Proposals:
    """g(t) + g(s) is free. What is left of terms in one time alone is no longer symmetric."""
    parts = list(summands(target.expr))
    level = Add(*(part for part in parts if not varies(part)))
    later, earlier = (Add(*(p for p in parts if p.has(x) and not is_mixed(p))) for x in (t, s))
    shared = level / 2
    if target.domain.dimension == 1:
        shared += sympy.expand((later + swapped(earlier)) / 2)
    left = sympy.expand(level + later + earlier - shared - swapped(shared))
    rest = Add(*filter(is_mixed, parts)) + left
    if rest == 0:
        yield lambda: closure.additive(node(shared), target.domain)
    elif shared != 0:
        yield lambda: closure.total(
            closure.additive(node(shared), target.domain), search.variogram(target(rest))
        )


def distance(search: Lemmas, target: Target) -> Proposals:
    """c (t - s)^p."""
    shape = target.shape()
    if shape is not None and shape.has(t):
        product = sympy.expand_power_base(sympy.factor_terms(shape), force=True)
        weight, power = product.as_independent(t, as_Add=False)
        base, exponent = sympy.powdenest(power, force=True).as_base_exp()
        if base == t:
            powered = closure.squared_distance(target.domain)
            if exponent != 2:
                powered = closure.fractional_power(powered, node(exponent / 2))
            yield lambda: closure.scaled(node(weight), powered)


def terms(search: Lemmas, target: Target) -> Proposals:
    parts = list(summands(target.expr))
    if len(parts) > 1 and all(map(is_mixed, parts)):
        yield lambda: closure.total(*(search.variogram(target(part)) for part in parts))


def outer_function(search: Lemmas, target: Target) -> Proposals:
    weight, expr = target.expr.as_independent(t, s, as_Add=False)
    base, exponent = expr.as_base_exp()

    def scaled(inner: Expr, rule: Callable[[Variogram], Variogram]) -> Variogram:
        return closure.scaled(node(weight), rule(search.variogram(target(inner))))

    if isinstance(base, sympy.Abs):
        base, exponent = base.args[0] ** 2, exponent / 2
    if exponent != 1 and not varies(exponent):
        yield partial(scaled, base, partial(closure.fractional_power, p=node(exponent)))
    if isinstance(expr, sympy.log):
        yield partial(scaled, expr.args[0], closure.logarithm)


def minus_valid(search: Lemmas, target: Target) -> Proposals:
    yield lambda: closure.negated(search.valid(target(-target.expr)))


def respelt(search: Lemmas, target: Target) -> Proposals:
    """Multiplied out, or with the whole part taken from a fraction."""
    top, bottom = sympy.fraction(sympy.together(target.expr))
    if is_mixed(bottom) and top.is_polynomial(t) and bottom.is_polynomial(t):
        whole, left = sympy.div(top, bottom, t)
        yield lambda: search.variogram(target(whole + sympy.factor(left / bottom)))
    yield lambda: closure.restated(target.node, search.variogram(target.expanded()))


def derivative(search: Lemmas, target: Target) -> Proposals:
    """Minus the formula has valid increments if its mixed derivative is valid."""
    kinks = sympy.Abs, sympy.Max, sympy.Min, sympy.Piecewise
    if target.is_on_an_interval and not target.expr.has(*kinks):
        mixed = target(-target.expr.diff(t, s)).factored()
        yield lambda: calculus.integrated(node(-target.expr), search.valid(mixed))
        if removed := squares(-mixed.expr):
            lost = [node(sympy.sqrt(weight) * function) for weight, function in removed]
            yield lambda: calculus.tied_down(node(-target.expr), lost, target.domain)


STRATEGIES = (
    distance,
    separate_part,
    terms,
    outer_function,
    partial(strategies.images, solve=Lemmas.variogram),
    minus_valid,
    respelt,
    partial(strategies.changed_time, solve=Lemmas.variogram),
    derivative,
)
