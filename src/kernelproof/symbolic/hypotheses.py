"""The assumptions of a statement, taken into a region."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from sympy import Expr

from ..language import tree
from ..language.builders import conjuncts, unknowns
from ..language.tree import Node
from .algebra.atoms import Area, Total
from .algebra.normal import normal
from .algebra.values import depends, fresh, is_complex, unevaluated
from .analysis.germs import germ
from .evaluation import (
    Names,
    body_of,
    counts,
    endpoint,
    holds,
    infinity,
    is_comparison,
    sides,
    value,
)
from .signs.facts import Fact, KnownLimit, Universal
from .signs.region import Region, by_cases
from .signs.sets import NONNEGATIVE, OF_RELATION, POSITIVE
from .work.outcomes import Split, Stuck, Undefined


def assumed(region: Region, assumption: Node, names: Names) -> Region | None:
    """The region with what the assumption adds; None if it fails throughout. May split."""
    try:
        match assumption:
            case tree.ForAll():
                return _universal(region, assumption, names)
            case tree.Relation("==", tree.Limit() as limit, right) if unknowns(limit):
                return _known_limit(region, limit, right, names)
            case tree.Predicate("converges", (tree.Ranged() as ranged,)) if unknowns(ranged):
                return _convergent(region, ranged, names)
        return region if holds(assumption, region, names) else None
    except Undefined:
        return None


def implication(node: tree.ForAll) -> tuple[list[Node], list[Node]]:
    """(the guards, the conclusions)."""
    if isinstance(node.body, tree.Logic) and node.body.name == "Implies":
        return list(conjuncts(node.body.args[0])), list(conjuncts(node.body.args[1]))
    return [], list(conjuncts(node.body))


def _universal(region: Region, node: tree.ForAll, names: Names) -> Region:
    """One formula for each case of the variable. To drop a case that has none is sound."""
    if isinstance(inner := node.body, tree.ForAll):
        # Of a hypothesis on pairs, use what it says of neighbours.
        for step in (1, -1):
            neighbour = tree.call("+", tree.Symbol(node.variable), tree.number(step))
            if node.integer or not inner.integer:
                body = tree.substitute(inner.body, {inner.variable: neighbour})
                region = _universal(region, replace(node, body=body), names)
        return region
    x = fresh(node.variable, integer=node.integer)
    anywhere = region.binding(x)
    names = {**names, node.variable: x}
    guards, conclusions = implication(node)

    def concluded(conclusion: Node, case: Region) -> Fact | None:
        with suppress(Stuck, Undefined):
            if all(holds(guard, case, names) for guard in guards) and is_comparison(conclusion):
                gap = value(conclusion.left, case, names) - value(conclusion.right, case, names)
                return Fact(normal(gap), OF_RELATION[conclusion.operator])
        return None

    each_existing = [
        Universal(x, case.trail[len(region.trail) :], fact)
        for conclusion in conclusions
        for case, fact in by_cases(anywhere, partial(concluded, conclusion))
        if fact and not is_complex(fact.expr)
    ]
    return region.changed(universals=(*region.universals, *each_existing))


def _known_limit(region: Region, limit: tree.Limit, right: Node, names: Names) -> Region:
    if infinity(right):
        return region
    point, target = endpoint(limit.point, region, names), value(right, region, names)
    known = []
    for side in sides(limit, point):
        x = fresh(limit.variable, integer=counts(limit))
        body = germ(region, body_of(limit, names), x, point, side)
        known.append(KnownLimit(x, body, point, side, target))
    return region.changed(limits=(*region.limits, *known))


def _convergent(region: Region, node: tree.Ranged, names: Names) -> Region:
    lower, upper = (endpoint(end, region, names) for end in (node.lower, node.upper))
    if node.kind == "Product" or not region.is_below(lower, upper):
        return region
    series = node.kind == "Sum"
    x = fresh(node.variable, integer=series)
    inside = region.binding(x).between(x, lower, upper, NONNEGATIVE if series else POSITIVE)
    try:
        body: Expr = body_of(node, names)(x, inside)
    except Split as split:
        if not depends(split.expr, x):
            raise
        return region
    atom = unevaluated(Total if series else Area, body, x, lower, upper)
    return region.changed(convergent=(*region.convergent, atom))
