"""Hypotheses that several rules make on the kernel K between Lower and Upper."""

from ..language import tree
from ..language.tree import Node
from ..verdict.derivation import Obligation
from .argument import Argument
from .domain import Domain
from .properties import Validity
from .roles import Roles

ENDS = {"Lower": "+", "Upper": "-"}  # each end, and the side from which it is approached


def require_markov(argument: Argument) -> None:
    """K is a(t) a(s) min(c(t), c(s)), with c strictly monotone; so it is positive definite."""
    pair = "Lower < s < t < Upper"
    argument.require("The kernel is symmetric", "K(t, s) == K(s, t)", pair)
    argument.require("The variance is positive", "K(t, t) > 0", "Lower < t < Upper")
    argument.require(
        "The correlation is neither 0 nor perfect", "0 < K(s, t)^2 < K(s, s)*K(t, t)", pair
    )
    argument.require(
        "The kernel is Markov",
        "K(r, s)*K(s, t) == K(r, t)*K(s, s)",
        "Lower < r < s < t < Upper",
    )


def require_features(argument: Argument) -> bool:
    """K is written as the integral of f(t, x) f(s, x), so it is valid if f is square integrable.

    False, and no hypothesis, if it is written otherwise.
    """
    t, s = argument.variables["t"], argument.variables["s"]
    match argument.formula("K(t, s)"):
        case tree.Ranged(tree.Call("*", (first, second)), x, "Integral", lower, upper) if (
            {t, s}.isdisjoint({x, *tree.free_names(lower, upper)})
            and s not in tree.free_names(first)
            and tree.substitute(first, {t: tree.Symbol(s)}) == second
        ):
            argument.define("Start", lower)
            argument.define("Stop", upper)
            argument.require("The features are integrated upwards", "Start <= Stop")
            finite = "converges(K(t, t))"
            argument.require("The features are square integrable", finite, "Lower < t < Upper")
            return True
    return False


def require_valid(argument: Argument) -> None:
    if not require_features(argument):
        goal = Validity(*kernel_on_domain(argument))
        argument.obligations.append(Obligation(goal, "The kernel is positive semidefinite"))


def _new_names(roles: Roles) -> dict[str, str]:
    """The theorems on kernels keep t and s for their points: a parameter gives way."""
    moved = {x: tree.fresh_name(x, set(roles.parameters)) for x in roles.parameters & {"t", "s"}}
    return moved | {roles.variables[x]: x for x in "ts"}


def in_t_and_s(roles: Roles, node: Node) -> Node:
    return tree.substitute(node, {old: tree.Symbol(new) for old, new in _new_names(roles).items()})


def kernel_on_domain(roles: Roles) -> tuple[Node, Domain]:
    moved = _new_names(roles)
    kernel, lower, upper, *assumptions = (
        in_t_and_s(roles, node)
        for node in (*map(roles.formula, ("K(t, s)", "Lower", "Upper")), *roles.assumptions)
    )
    integers, parameters = (
        frozenset(moved.get(x, x) for x in names) for names in (roles.integers, roles.parameters)
    )
    return kernel, Domain(lower, upper, False, 1, tuple(assumptions), integers, parameters)


def require_continuous_kernel(argument: Argument) -> None:
    """For a valid kernel this is joint continuity: the distance between two sections tends to 0."""
    for part in ("K(s, s)", "K(t, s)"):
        continuous = f"Limit({part}, s, t) == K(t, t)"
        argument.require("The kernel is continuous", continuous, "Lower < t < Upper")
