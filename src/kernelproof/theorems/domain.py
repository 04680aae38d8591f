"""Where a kernel in t and s lives, and the statements that are made about it there."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

from ..language import tree
from ..language.builders import is_infinite
from ..language.tree import MINUS_INFINITY, Node, Statement, Witness, substitute
from .forms import form

T, S = tree.Symbol("t"), tree.Symbol("s")
EVERY_DIMENSION = 10**9  # it stands for all at once, so no theorem may count with it


def at(formula: Node, t: Node, s: Node = S) -> Node:
    return substitute(formula, {"t": t, "s": s})


def slope(formula: Node, name: str = "t", order: int = 1) -> Node:
    for _ in range(order):
        formula = tree.Derivative(formula, name, tree.Symbol(name))
    return formula


def limit(formula: Node, point: Node, side: int, name: str = "t", integer: bool = False) -> Node:
    """From above (side 1), from below (-1) or from both sides (0)."""
    if is_infinite(point) or not side:
        return tree.Limit(formula, name, point, "both", integer)
    return tree.Limit(formula, name, point, "+" if side > 0 else "-")


def is_constant(*formulas: Node) -> bool:
    return tree.free_names(*formulas).isdisjoint("ts")


def ascending(lower: Node, upper: Node) -> tuple[Node, ...]:
    """lower < upper, unless an infinite end on its own side makes that plain."""
    plain = lower != upper and (lower == MINUS_INFINITY or upper == tree.INFINITY)
    return () if plain else (tree.Relation("<", lower, upper),)


@dataclass(frozen=True)
class Domain:
    """An open interval or its integers, and the admitted parameters.

    In more dimensions it is the whole space, and t - s stands for the distance.
    """

    lower: Node = MINUS_INFINITY
    upper: Node = tree.INFINITY
    discrete: bool = False
    dimension: int = 1
    assumptions: tuple[Node, ...] = ()
    integers: frozenset[str] = frozenset()
    parameters: frozenset[str] = frozenset()

    def over(self, lower: Node = MINUS_INFINITY, upper: Node = tree.INFINITY) -> Self:
        """Another real interval, under the same assumptions."""
        return replace(self, lower=lower, upper=upper, discrete=False)

    def given(self, *more: Node) -> Self:
        return replace(self, assumptions=(*self.assumptions, *more))

    def fresh(self, stem: str) -> tree.Symbol:
        return tree.Symbol(tree.fresh_name(stem, {"t", "s", *self.parameters}))

    def inside(self, point: Node) -> tuple[Node, ...]:
        return (*ascending(self.lower, point), *ascending(point, self.upper))

    def always(self, claim: Node, *points: tree.Symbol, given: tuple[Node, ...] = ()) -> Statement:
        """The claim, for all admitted parameters and all such points of the domain."""
        inside = (condition for point in points for condition in self.inside(point))
        whole = {point.name for point in points if self.discrete}
        return Statement(claim, (*self.assumptions, *inside, *given), self.integers | whole)

    def pairs(self, claim: Node, order: str = "s <= t") -> Statement:
        return self.always(claim, S, T, given=(form(order),))


def fixed(domain: Domain, parameters: Witness) -> Domain:
    lower, upper = (tree.instantiate(end, parameters) for end in (domain.lower, domain.upper))
    return Domain(lower, upper, domain.discrete, domain.dimension)
