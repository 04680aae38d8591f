"""The verdict on the Markov property."""

from __future__ import annotations

from ...language import tree
from ...language.tree import Node, Statement
from ...referee.result import Result
from ...referee.validity.algebra import below_diagonal, is_true
from ...referee.validity.calculus import kink
from ...referee.validity.closure import chain_rule_of, minor_of
from ...referee.validity.domain import Domain, T, at, form
from ...referee.validity.obligations import Clock, failing, following, heading, judged, symmetry

THEOREM = (
    "Gantmacher and Krein: the Gram matrices are invertible with tridiagonal inverses iff those on "
    "one and on two points are invertible, and k(r, s) k(s, t) = k(r, t) k(s, s) for r < s < t"
)
BY_KINK = "under that identity, a kink along the diagonal makes the correlation fall strictly"


def judge_markov(kernel: Node, domain: Domain, seconds: float) -> Result:
    clock, claim = Clock(seconds), heading("", kernel, "is Markov", domain)
    variance = at(kernel, T, T)
    necessary = {
        "it is not symmetric": symmetry(kernel, domain),
        "the Gram matrix on these three points has no tridiagonal inverse": chain_rule_of(
            kernel, domain
        ),
        "the Gram matrix on this point is singular": domain.always(form("v != 0", v=variance), T),
    }
    minor = minor_of(kernel, domain, "!=")
    instead = _kinked(kernel, domain) if not domain.discrete else ()
    parts = []
    for why, statement in necessary.items():
        parts.append(judged(statement, domain, Clock(clock.left * 0.7)))
        if parts[-1].verdict == "refuted":
            return failing(claim, parts[-1], why)
    if instead and not is_true(minor) and all(map(is_true, instead)):
        parts += [judged(statement, domain, clock) for statement in instead]
        return following(claim, parts, theorems=(THEOREM, BY_KINK))
    parts.append(judged(minor, domain, clock))
    if parts[-1].verdict == "refuted":
        return failing(claim, parts[-1], "the Gram matrix on these two points is singular")
    return following(claim, parts, theorems=(THEOREM,))


def _kinked(kernel: Node, domain: Domain) -> tuple[Statement, ...]:
    """The squared correlation of s and t falls, as t leaves s, at the rate kink/variance."""
    formula = below_diagonal(kernel, domain)
    rate = tree.call("/", kink(formula), at(formula, T, T))
    return domain.pairs(form("a == b", a=kernel, b=formula)), domain.always(
        form("r > 0", r=rate), T
    )
