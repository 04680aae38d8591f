"""Find a criterion of integrability, or of divergence, whose hypotheses hold."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice
from typing import Any

import numpy as np
import sympy

from ..errors import InputError
from ..language import tree
from ..language.bridge import from_sympy as node
from ..language.bridge import to_sympy
from ..language.builders import is_infinite
from ..language.tree import Node, Statement, Witness
from ..symbolic import Allowance, Exhausted, Refutation, admits, is_true, outcome
from ..theorems import integrability as convergence
from ..theorems.domain import Domain, T, ascending, at, fixed
from ..theorems.properties import Inapplicable, Integrability, Validity
from ..verdict.derivation import Derivation, Objection, Unsettled
from .validity.campaign import search_validity
from .validity.kinks import below_diagonal
from .validity.samples import ends, gram, line, parameter_values, spread
from .validity.shapes import Factors, Target, is_mixed, t

PARAMETER_VALUES = 5
LIKELY = 4  # criteria of divergence that are tried before the costlier ones of convergence


def search_integrability(goal: Integrability, allowance: Allowance) -> Derivation | Unsettled:
    with suppress(Exhausted, Inapplicable), allowance.budget():
        for criterion, parameters in _candidates(goal.kernel, goal.domain):
            if _is_met(criterion, allowance):
                if parameters is None:
                    return criterion
                return convergence.divergence_at(goal, parameters, criterion)
    return Unsettled("no criterion was found that applies")


def _is_met(criterion: Derivation, allowance: Allowance) -> bool:
    """But for the symmetry, which comes first in every criterion and may be hard."""
    needs = (each for each in criterion.obligations if isinstance(each, Validity))
    return all(map(is_true, criterion.statements()[1:])) and not any(
        isinstance(search_validity(each, allowance), Objection | Unsettled) for each in needs
    )


def _candidates(kernel: Node, domain: Domain) -> Iterator[tuple[Derivation, Witness | None]]:
    """Criteria of convergence; and of divergence, with admitted parameters. Likely ones first."""
    values = list(parameter_values(domain, PARAMETER_VALUES))
    target = Target.of(below_diagonal(kernel, domain), domain)
    diagonal = list(_by_diagonal(kernel, domain))
    yield from ((criterion, None) for criterion in diagonal)
    for failure in (outcome(criterion.statements()[-1]) for criterion in diagonal):
        if isinstance(failure, Refutation) and values:
            values.insert(0, {name: failure.witness.get(name, x) for name, x in values[-1].items()})
    nonempty = ascending(domain.lower, domain.upper)
    premises = Statement(tree.TRUE, (*domain.assumptions, *nonempty), domain.integers)
    values = [w for k, w in enumerate(values) if w not in values[:k] and admits(premises, w)]
    divergent = [_divergent(kernel, domain, parameters) for parameters in values]
    yield from (found for stream in divergent[:1] for found in islice(stream, LIKELY))
    with suppress(InputError, Inapplicable):
        yield from ((criterion, None) for criterion in _majorants(kernel, target))
    yield from (found for stream in divergent[1:] for found in islice(stream, LIKELY))
    yield from chain(*divergent)


def _envelope(expr: Any) -> Any:
    """A guess at a bound on the absolute value, without waves and signs."""
    if isinstance(expr, sympy.sin | sympy.cos):
        return sympy.S.One
    if expr.is_Add or expr.is_Mul:
        return expr.func(*map(_envelope, expr.args))
    if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        return _envelope(expr.base) ** expr.exp
    if expr.is_Pow and expr.exp.has(t):
        return sympy.Abs(expr.base) ** expr.exp
    return sympy.Abs(expr) if expr.is_Atom else expr


def _by_diagonal(kernel: Node, domain: Domain) -> Iterator[Derivation]:
    bounds = [at(kernel, T, T)]
    with suppress(InputError):
        if (variance := to_sympy(bounds[0])).has(sympy.sin, sympy.cos):
            bounds.insert(0, node(_envelope(variance)))
    for bound in bounds:
        yield convergence.by_decay(kernel, bound, domain)
        yield convergence.by_diagonal(kernel, bound, domain)


def _inner_point(domain: Domain, parameters: Witness) -> Node:
    lower, upper = ends(domain, parameters)
    for step in (Fraction(1, 10**k) for k in range(6)):
        for x in line(lower, upper, 1, step, Fraction(0), domain.discrete):
            return tree.number(x)
    return tree.ZERO


def _majorants(kernel: Node, target: Target) -> Iterator[Derivation]:
    domain, bound = target.domain, _envelope(target.expr)
    for spelling in dict.fromkeys((bound, target.expr, target.factored().expr)):
        parts = Factors.of(spelling)
        amplitude = parts.amplitude()
        shape = None if amplitude == 1 else target(spelling).divided(amplitude).shape()
        if shape is not None:
            yield convergence.by_young(kernel, node(amplitude), node(sympy.Abs(shape)), domain)
        if not parts.mixed and domain.upper == tree.INFINITY and not domain.discrete:
            middle = node(sympy.Max(to_sympy(domain.lower), 0) + 1)
            earlier, later = node(parts.earlier), node(parts.constant * parts.later)
            yield convergence.by_growth(kernel, earlier, later, middle, domain)
    if not domain.parameters and np.isfinite(ends(domain, {})).all():
        largest = np.nan_to_num(np.abs(gram(target.node, {}, spread(domain, {}))).max(initial=0))
        yield convergence.by_majorant(kernel, tree.number(4 * int(largest) + 4), domain)
    for spelling in dict.fromkeys((target.expr, bound)):
        yield convergence.by_majorant(kernel, node(spelling), domain)


def _divergent(
    kernel: Node, domain: Domain, parameters: Witness
) -> Iterator[tuple[Derivation, Witness]]:
    concrete, place = tree.instantiate(kernel, parameters), fixed(domain, parameters)
    point = _inner_point(domain, parameters)
    criteria: Iterable[Derivation]
    if domain.discrete:
        criteria = [convergence.by_row(concrete, x, place) for x in (T, point)]
        criteria.append(convergence.by_minorant(concrete, at(concrete, T, T), place))
    else:
        criteria = chain(
            _periodic(concrete, point, place), convergence.by_fatou(concrete, point, place)
        )
    return ((c, parameters) for c in chain(criteria, [convergence.by_closed_form(concrete, place)]))


def _periodic(kernel: Node, point: Node, domain: Domain) -> Iterator[Derivation]:
    if is_infinite(domain.lower) or is_infinite(domain.upper):
        yield convergence.by_stationarity(kernel, domain)
        for wave in sorted(to_sympy(kernel).atoms(sympy.sin, sympy.cos), key=str):
            rate = wave.args[0].diff(t)
            if not is_mixed(wave) and rate.is_number and rate != 0:
                yield convergence.by_period(kernel, node(2 * sympy.pi / abs(rate)), point, domain)
