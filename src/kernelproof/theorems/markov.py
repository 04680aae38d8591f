"""When the Gram matrices of a kernel have tridiagonal inverses."""

from ..language.tree import Node
from ..verdict.derivation import EITHER, Derivation, Obligation
from .domain import T, at
from .forms import form
from .properties import MarkovProperty, asymmetry, require
from .validity.calculus import kink
from .validity.closure import chain_rule_of, correlations_of, minor_of

THEOREM = (
    "Gantmacher and Krein: the Gram matrices are invertible with tridiagonal inverses iff those on "
    "one and on two points are invertible, and k(r, s) k(s, t) = k(r, t) k(s, s) for r < s < t"
)


def _chain_rule(goal: MarkovProperty) -> tuple[Obligation, ...]:
    otherwise = "the Gram matrix on these three points has no tridiagonal inverse"
    identity = Obligation(
        chain_rule_of(goal.kernel, goal.domain), refutes=EITHER, otherwise=otherwise
    )
    return (*asymmetry(goal).all_obligations(), identity)


def by_minors(goal: MarkovProperty) -> Derivation:
    kernel, domain = goal.kernel, goal.domain
    regular = {
        "this point": domain.always(form("v != 0", v=at(kernel, T, T)), T),
        "these two points": domain.pairs(form("m != 0", m=minor_of(kernel)), "s < t"),
    }
    minors = (
        Obligation(statement, refutes=EITHER, otherwise=f"the Gram matrix on {points} is singular")
        for points, statement in regular.items()
    )
    return Derivation(THEOREM, goal, (*_chain_rule(goal), *minors))


def by_neighbours(goal: MarkovProperty) -> Derivation:
    """Correlations of 2 and 1/2 multiply to 1, so each must be below 1."""
    require(goal.domain.discrete)
    theorem = "under that identity, correlations are products of those between neighbours"
    correlations = correlations_of(goal.kernel, goal.domain, ">")
    return Derivation((THEOREM, theorem), goal, (*_chain_rule(goal), *correlations))


def by_kink(goal: MarkovProperty, formula: Node) -> Derivation:
    """The squared correlation of s and t falls, as t leaves s, at the rate kink/variance.

    These obligations have one time where the determinant has two.
    """
    domain = goal.domain
    require(not domain.discrete)
    obligations = (
        domain.pairs(form("a == b", a=goal.kernel, b=formula)),
        *(domain.always(form("x > 0", x=x), T) for x in (at(formula, T, T), kink(formula))),
    )
    theorem = "under that identity, a kink along the diagonal makes the correlation fall strictly"
    return Derivation((THEOREM, theorem), goal, (*_chain_rule(goal), *obligations))
