"""Hypotheses that several rules make on the kernel K between Lower and Upper."""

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


def require_valid(argument: Argument) -> None:
    require_markov(argument)


def require_continuous_kernel(argument: Argument) -> None:
    """For a valid kernel this is joint continuity: the distance between two sections tends to 0."""
    for part in ("K(s, s)", "K(t, s)"):
        continuous = f"Limit({part}, s, t) == K(t, t)"
        argument.require("The kernel is continuous", continuous, "Lower < t < Upper")
