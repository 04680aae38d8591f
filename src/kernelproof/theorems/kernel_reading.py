"""Read a kernel and its domain. Bad input raises InputError."""

from __future__ import annotations

import math
from dataclasses import replace

import sympy

from ..errors import InputError
from ..language import tree
from ..language.bridge import claim_from_sympy
from ..language.integers import needed_integers
from ..language.printer import text
from ..language.reader import declared_integers
from ..language.scope import Scope
from ..language.tree import Node, Statement
from ..search.validity.kinks import is_true, outcome
from ..symbolic.witnesses import Refutation
from ..verdict.evidence import witness_text
from .domain import MINUS_INFINITY, Domain, S, T, at, form
from .forms import is_infinite
from .properties import Clock, judged
from .roles import Roles

MAX_DIMENSION = 1000


def read_kernel(
    kernel: object, on: object, discrete: bool, dimension: int, scope: Scope
) -> tuple[Node, Domain]:
    if type(dimension) is not int or not 1 <= dimension <= MAX_DIMENSION:
        raise InputError(
            f"the dimension is a whole number from 1 to {MAX_DIMENSION}, not {dimension!r}"
        )
    if isinstance(kernel, sympy.Expr) and kernel.free_symbols:  # its symbols may have signs
        scope = scope.extended(assuming=claim_from_sympy(sympy.Eq(kernel, 0, evaluate=False))[1])
    if isinstance(on, tuple | list):
        on = [
            {math.inf: "oo", -math.inf: "-oo"}.get(x, x) if isinstance(x, float) else x for x in on
        ]
    reading = Roles(scope.extended(integers=("t", "s") if discrete else ()), {"t": "t", "s": "s"})
    reading.let("K", kernel, "t", "s")
    reading.let_ends("Lower", "Upper", on)
    formula, lower, upper = (reading.formula(role).body for role in ("K", "Lower", "Upper"))
    premises = reading.statement("K(t, s) + Lower + Upper == 0")
    parameters = tree.free_names(premises.claim, *premises.assumptions) - {"t", "s"}
    whole = declared_integers(scope) | needed_integers(formula)
    discrete = bool(discrete) or not whole.isdisjoint("ts")
    domain = Domain(
        lower,
        upper,
        discrete,
        1,
        premises.assumptions,
        premises.integers - {"t", "s"},
        frozenset(parameters),
    )
    _check_interval(domain)
    for assumption in reading.unused:
        if not is_true(domain.always(assumption, T, S)):
            raise InputError(
                f"the assumption `{text(assumption)}` restricts t or s: use the interval for that"
            )
    if dimension == 1:
        return formula, domain
    if discrete or not (is_infinite(lower) or is_infinite(upper)):
        raise InputError(
            "in more than one dimension the points fill the space, and are not discrete"
        )
    return formula, replace(domain.over(), dimension=dimension)


def stationarity(kernel: Node, domain: Domain) -> Statement:
    shift = domain.fresh("d")
    moved = at(kernel, form("t + d", d=shift), form("s + d", d=shift))
    inside = (*domain.inside(form("t + d", d=shift)), form("d > 0", d=shift), form("s <= t"))
    statement = domain.always(form("a == b", a=moved, b=kernel), S, T, given=inside)
    return replace(
        statement, integers=statement.integers | ({shift.name} if domain.discrete else set())
    )


def require_radial(kernel: Node, domain: Domain, clock: Clock) -> None:
    if (
        domain.dimension > 1
        and judged(stationarity(kernel, domain), domain, clock).verdict != "proved"
    ):
        raise InputError("in more than one dimension the kernel must be a function of Abs(t - s)")


def _where(refutation: Refutation) -> str:
    values = (" = ".join(witness_text(*pair)) for pair in sorted(refutation.witness.items()))
    return f" at {', '.join(values)}" if refutation.witness else ""


def _check_interval(domain: Domain) -> None:
    lower, upper = domain.lower, domain.upper
    interval = f"the interval ({text(lower)}, {text(upper)})"
    if lower == tree.INFINITY or upper == MINUS_INFINITY:
        raise InputError(f"{interval} is empty")
    if any(tree.INFINITY in tree.walk(end) and not is_infinite(end) for end in (lower, upper)):
        raise InputError(f"{interval}: write an infinite end as oo or -oo")
    if not is_infinite(lower) and not is_infinite(upper):
        filled = form("floor(a) + 1 < b" if domain.discrete else "a < b", a=lower, b=upper)
        if isinstance(found := outcome(domain.always(filled)), Refutation):
            raise InputError(
                f"{interval} {'holds no integer' if domain.discrete else 'is empty'}{_where(found)}"
            )
