"""Ways of reducing a kernel to simpler ones. Each yields derivations to try, lazily."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from typing import Any

import sympy
from sympy import Add, Expr, Mul, S

from ...language import tree
from ...language.bridge import from_sympy as node
from ...theorems.domain import ZERO, T, form
from ...theorems.validity import calculus, closure
from ...theorems.validity.closure import Valid
from .kinks import is_true
from .lemmas import Proposals, Search
from .shapes import Factors, Goal, clocks, is_mixed, s, squares, summands, swapped, t, tidy, varies

MAX_PARTS = 8


def constant(search: Search, goal: Goal) -> Proposals:
    if not varies(goal.expr):
        yield lambda: closure.constant(goal.node, goal.domain)


def weighted(weight: Expr, part: Any) -> Any:
    return part if weight == 1 else closure.scaled(node(weight), part)


def _signed(weight: Expr, goal: Goal) -> int:
    return 1 if is_true(goal.domain.always(form("c >= 0", c=node(weight)))) else -1


def separable(search: Search, goal: Goal) -> Proposals:
    """u(s) v(t) is a feature times Brownian motion."""
    parts, domain = goal.separated(), goal.domain
    if parts.mixed or not varies(goal.expr):
        return
    ratio = tidy(parts.earlier / parts.later)
    if not varies(ratio):
        yield lambda: weighted(parts.constant * ratio, closure.feature(node(parts.later), domain))
        return

    def brownian(rising: bool, smooth: bool) -> Valid:
        amplitude, clock = (parts.later, ratio) if rising else (parts.earlier, 1 / ratio)
        timed = node(parts.constant * clock)
        motion = (
            calculus.monotone_clock(timed, rising, domain)
            if smooth
            else closure.least(timed, domain)
        )
        if not smooth:
            motion = closure.matching(goal(goal.expr / amplitude / swapped(amplitude)).node, motion)
        return (
            motion
            if amplitude == 1
            else closure.product(closure.feature(node(amplitude), domain), motion)
        )

    for smooth in (True, False):
        yield partial(brownian, parts.earlier != 1, smooth)
        yield partial(brownian, parts.earlier == 1, smooth)


def _halves(parts: Sequence[Expr], join: Any, goal: Goal) -> Iterator[tuple[Goal, Goal]]:
    """Splits into two groups that both look valid."""
    sizes = range(1, len(parts) // 2 + 1 if len(parts) <= MAX_PARTS else 2)
    for chosen in (c for size in sizes for c in combinations(range(len(parts)), size)):
        first = goal(join(*(parts[k] for k in chosen)))
        second = goal(join(*(part for k, part in enumerate(parts) if k not in chosen)))
        if first.looks_valid and second.looks_valid:
            yield first, second


def terms(search: Search, goal: Goal) -> Proposals:
    parts = list(Add.make_args(goal.expr))
    if len(parts) > 1 and all(goal(part).looks_valid for part in parts):
        yield lambda: closure.total(*(search.valid(goal(part)) for part in parts))


def grouped_terms(search: Search, goal: Goal) -> Proposals:
    for pair, _ in zip(_halves(list(summands(goal.expr)), Add, goal), range(3), strict=False):
        yield partial(lambda pair: closure.total(*map(search.valid, pair)), pair)


def factors(search: Search, goal: Goal) -> Proposals:
    parts = Factors.of(goal.expr)
    if parts.constant != 1 and varies(goal.expr):
        sign = _signed(parts.constant, goal)
        if sign * parts.constant != 1:
            rest = goal(sign * parts.separable * Mul(*parts.mixed))
            yield lambda: weighted(sign * parts.constant, search.valid(rest))
            return
    if parts.mixed and (amplitude := parts.amplitude()) != 1:
        bare = goal(
            tidy(parts.constant * parts.separable / amplitude / swapped(amplitude))
            * Mul(*parts.mixed)
        )
        yield lambda: closure.product(
            closure.feature(node(amplitude), goal.domain), search.valid(bare)
        )
    written = [factor for factor in Mul.make_args(goal.expr) if factor != 1]
    regrouped = [
        factor for factor in (parts.constant * parts.separable, *parts.mixed) if factor != 1
    ]
    for group in (written, regrouped):
        for pair, _ in zip(_halves(group, Mul, goal), range(2), strict=False):
            yield partial(lambda pair: closure.product(*map(search.valid, pair)), pair)


def outer_function(search: Search, goal: Goal) -> Proposals:
    expr, domain = goal.expr, goal.domain
    base, exponent = expr.as_base_exp()
    name = type(expr).__name__
    if varies(exponent):
        yield lambda: closure.exponential(search.variogram(goal(-exponent * sympy.log(base))))
    elif exponent != 1:
        if exponent.is_integer is not False:
            yield lambda: closure.whole_power(search.valid(goal(base)), node(exponent))
        yield lambda: closure.inverse_power(search.variogram(goal(base)), node(-exponent))
    if name in closure.SERIES:
        yield lambda: closure.series(name, search.valid(goal(expr.args[0])))
    if name == "Min" and len(expr.args) == 2 and swapped(expr.args[0]) == expr.args[1]:
        yield lambda: closure.least(node(expr.args[0].xreplace({s: t})), domain)
    if isinstance(ranged := goal.node, tree.Ranged):
        inside = closure.mixture_domain(ranged, domain)
        yield lambda: closure.mixture(ranged, search.valid(Goal.of(ranged.body, inside)), domain)


def finite_rank(search: Search, goal: Goal) -> Proposals:
    if goal.domain.dimension == 1 and (found := squares(goal.expr)):
        yield lambda: closure.total(
            *(weighted(c, closure.feature(node(f), goal.domain)) for c, f in found)
        )


def respelt(search: Search, goal: Goal) -> Proposals:
    """The prover's factorisation, which reveals a product however it was spelt."""
    yield lambda: search.valid(goal(goal.factored()))


def multiplied_out(search: Search, goal: Goal) -> Proposals:
    yield lambda: search.valid(goal(goal.expanded()))
    if goal.expr.has(sympy.acos):
        yield lambda: search.valid(
            goal(goal.expr.replace(sympy.acos, lambda x: sympy.pi / 2 - sympy.asin(x)))
        )


def normalised(search: Search, goal: Goal) -> Proposals:
    """Divide by the standard deviations."""
    variance = goal(goal.expr.xreplace({s: t})).factored()
    if varies(variance) and goal.domain.dimension == 1 and Factors.of(goal.expr).amplitude() == 1:
        amplitude = sympy.sqrt(variance.as_independent(t, as_Add=False)[1])
        bare = goal(goal(goal.expr / amplitude / swapped(amplitude)).factored())
        if bare.shape() is not None:
            yield lambda: closure.product(
                closure.feature(node(amplitude), goal.domain), search.valid(bare)
            )


def changed_time(
    search: Search, goal: Goal, solve: Callable[[Goal], Any] | None = None
) -> Proposals:
    domain, x, y = goal.domain, sympy.Dummy(), sympy.Dummy()

    def through(clock: Expr, expr: Expr, lower: tree.Node) -> Any:
        inner = (solve or search.valid)(Goal.of(node(expr), domain.over(lower)))
        return closure.retimed(inner, node(clock), domain)

    for clock in clocks(goal.expr) if domain.dimension == 1 else ():
        if not varies(expr := goal.expr.xreplace({clock: x, swapped(clock): y})):
            positive = is_true(domain.always(form("c > 0", c=node(clock)), T))
            lower = ZERO if positive else domain.over().lower
            for later, earlier in ((t, s), (s, t)):
                yield partial(
                    _checked,
                    goal,
                    partial(through, clock, expr.xreplace({x: later, y: earlier}), lower),
                )
    if domain.lower == ZERO and goal.shape() is None:
        logged = Goal(
            sympy.expand_log(goal.expr.xreplace({t: sympy.exp(t), s: sympy.exp(s)})), domain.over()
        )
        if (shape := logged.shape()) is not None:
            yield partial(through, sympy.log(t), shape.xreplace({t: t - s}), domain.over().lower)
    if domain.discrete:
        yield partial(
            through,
            t,
            goal.expr,
            domain.lower if domain.upper == tree.INFINITY else domain.over().lower,
        )


def _checked(goal: Goal, propose: Callable[[], Any]) -> Any:
    """A guess, kept only if it has the goal's formula."""
    found = propose()
    closure.require(
        is_true(goal.domain.pairs(form("a == b", a=goal.node, b=found.formula), "s < t"))
    )
    return found


def images(search: Search, goal: Goal, solve: Callable[[Goal], Any] | None = None) -> Proposals:
    parts = list(summands(goal.expr))
    direct = Add(*(part for part in parts if is_mixed(part) and goal(part).shape() is not None))
    if direct != 0 and direct != goal.expr and goal.domain.dimension == 1:
        for sign in (1, -1):
            if goal(goal.expr - direct - sign * direct.xreplace({s: -s})).expanded() == 0:
                whole = Goal(direct, goal.domain.over())
                yield partial(
                    lambda k, w=whole: closure.imaged((solve or search.valid)(w), k, goal.domain),
                    sign,
                )


def widened(search: Search, goal: Goal) -> Proposals:
    """A kernel that is valid from 0 on is valid on any later interval."""
    domain = goal.domain
    if domain.lower != ZERO and is_true(domain.always(form("t > 0"), T)):
        yield lambda: closure.retimed(search.valid(Goal(goal.expr, domain.over(ZERO))), T, domain)


def markov_chain(search: Search, goal: Goal) -> Proposals:
    if is_mixed(goal.expr) and goal.looks_markov:
        yield lambda: closure.markov_chain(goal.node, goal.domain)


def gibbs(search: Search, goal: Goal) -> Proposals:
    parts = Factors.of(goal.expr)
    for root in (factor for factor in parts.mixed if factor.as_base_exp()[1] == -S.Half):
        width = root.base
        for bell in (factor for factor in parts.mixed if isinstance(factor, sympy.exp)):
            weight = sympy.cancel(-bell.args[0] * width / (t - s) ** 2)
            if not varies(weight):
                rest = goal(parts.constant * parts.separable * Mul(*parts.mixed) / root / bell)
                gap = node(sympy.sqrt(weight) * t)
                yield partial(
                    lambda w, g, r: closure.product(
                        closure.gibbs(search.variogram(goal(w)), g), search.valid(r)
                    ),
                    width,
                    gap,
                    rest,
                )


def bifractional(search: Search, goal: Goal) -> Proposals:
    def derived(level: Expr, gap: Expr, power: Expr) -> Valid:
        inner = search.valid(goal(level - sympy.powdenest(gap ** (1 / power), force=True)))
        return closure.bifractional(node(level.xreplace({s: t}) / 2), inner, node(power))

    for first, second in (
        permutations(goal.expr.args) if goal.expr.is_Add and len(goal.expr.args) == 2 else ()
    ):
        level, power = first.as_base_exp()
        if power != 1 and not varies(power) and level.is_Add and not any(map(is_mixed, level.args)):
            yield partial(_checked, goal, partial(derived, level, -second, power))
