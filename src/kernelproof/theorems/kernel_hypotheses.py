"""Hypotheses that several rules make on the kernel K between Lower and Upper."""

from collections.abc import Iterable

from ..language import tree
from .argument import Argument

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
    kernel = argument.formula("K")
    t, s = kernel.parameters
    match kernel.body:
        case tree.Ranged(tree.Call("*", (first, second)), x, "Integral", lower, upper) if (
            {t, s}.isdisjoint({x, *tree.free_names(lower, upper)})
            and s not in tree.free_names(first)
            and tree.substitute(first, {t: tree.Symbol(s)}) == second
        ):
            argument.let_tree("Start", lower)
            argument.let_tree("Stop", upper)
            argument.require("The features are integrated upwards", "Start <= Stop")
            finite = "converges(K(t, t))"
            argument.require("The features are square integrable", finite, "Lower < t < Upper")
            return True
    return False


def require_valid(argument: Argument) -> None:
    if require_features(argument):
        return
    from ..search.validity.campaign import judge_validity
    from .domain import Domain, S, T  # only workers load the prover

    premises = argument.statement("K(Lower, Upper) == Lower + Upper")
    names = tree.free_names(premises.claim, *premises.assumptions)
    # The rules of validity keep t and s for themselves.
    moved = {name: tree.Symbol(tree.fresh_name(name, names)) for name in names & {"t", "s"}}
    kernel = argument.formula("K")
    values = moved | dict(zip(kernel.parameters, (T, S), strict=True))
    lower, upper = (tree.substitute(argument.formula(end).body, moved) for end in ENDS)

    def renamed(names: Iterable[str]) -> frozenset[str]:
        return frozenset(moved[name].name if name in moved else name for name in names)

    domain = Domain(
        lower,
        upper,
        assumptions=tuple(tree.substitute(each, moved) for each in premises.assumptions),
        integers=renamed(premises.integers),
        parameters=renamed(names),
    )
    argument.require(
        "The kernel is positive semidefinite",
        "K(t, t) >= 0",
        by=lambda _, seconds: judge_validity(tree.substitute(kernel.body, values), domain, seconds),
    )


def require_continuous_kernel(argument: Argument) -> None:
    """For a valid kernel this is joint continuity: the distance between two sections tends to 0."""
    for part in ("K(s, s)", "K(t, s)"):
        continuous = f"Limit({part}, s, t) == K(t, t)"
        argument.require("The kernel is continuous", continuous, "Lower < t < Upper")
