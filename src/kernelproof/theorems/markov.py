"""The verdict on the Markov property."""

from __future__ import annotations

from contextlib import suppress

from ..errors import InputError
from ..language.bridge import from_sympy
from ..language.tree import Node, Statement
from ..search.validity.kinks import below_diagonal, is_true
from ..search.validity.shapes import Goal
from ..verdict.result import Result
from .domain import Domain, T, at, form
from .properties import Clock, failing, following, heading, judged, symmetry
from .validity.calculus import kink
from .validity.closure import chain_rule_of, correlations_of, minor_of

THEOREM = (
    "Gantmacher and Krein: the Gram matrices are invertible with tridiagonal inverses iff those on "
    "one and on two points are invertible, and k(r, s) k(s, t) = k(r, t) k(s, s) for r < s < t"
)
BY_KINK = "under that identity, a kink along the diagonal makes the correlation fall strictly"
BY_NEIGHBOURS = "under that identity, correlations are products of those between neighbours"


def judge_markov(kernel: Node, domain: Domain, seconds: float) -> Result:
    clock, claim = Clock(seconds), heading("", kernel, "is Markov", domain)
    necessary = {
        "it is not symmetric": symmetry(kernel, domain),
        "the Gram matrix on these three points has no tridiagonal inverse": chain_rule_of(
            kernel, domain
        ),
        "the Gram matrix on this point is singular": domain.always(
            form("v != 0", v=at(kernel, T, T)), T
        ),
        "the Gram matrix on these two points is singular": domain.pairs(
            form("m != 0", m=minor_of(kernel)), "s < t"
        ),
    }
    shortcut, theorem = (_stepwise, BY_NEIGHBOURS) if domain.discrete else (_kinked, BY_KINK)
    parts: list[Result] = []
    for why, statement in necessary.items():
        if len(parts) == 2 and (instead := shortcut(kernel, domain)):
            parts += [judged(each, domain, clock) for each in instead]
            return following(claim, parts, theorems=(THEOREM, theorem))
        parts.append(judged(statement, domain, Clock(clock.left / 2)))
        if parts[-1].verdict == "refuted":
            return failing(claim, parts[-1], why)
    return following(claim, parts, theorems=(THEOREM,))


def _stepwise(kernel: Node, domain: Domain) -> tuple[Statement, ...]:
    """Correlations of 2 and 1/2 multiply to 1, so each must be below 1. None, unless they are."""
    obligations = correlations_of(kernel, domain, ">")
    return obligations if all(map(is_true, obligations)) else ()


def _kinked(kernel: Node, domain: Domain) -> tuple[Statement, ...]:
    """The squared correlation of s and t falls, as t leaves s, at the rate kink/variance.

    These obligations have one time where the determinant has two. None, unless they are met.
    """
    with suppress(InputError, ValueError):
        parts = Goal.of(below_diagonal(kernel, domain), domain).separated()
        formula = from_sympy(parts.constant * parts.separable)
        obligations = (
            domain.pairs(form("a == b", a=kernel, b=formula)),
            *(domain.always(form("x > 0", x=x), T) for x in (at(formula, T, T), kink(formula))),
        )
        if not parts.mixed and all(map(is_true, obligations)):
            return obligations
    return ()
