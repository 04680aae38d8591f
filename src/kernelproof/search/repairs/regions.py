"""What the prover makes of the two sides of a claim, region by region."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sympy import Expr

from ...language import tree
from ...language.tree import Node, Statement
from ...symbolic.cover import admitted, examined
from ...symbolic.evaluation import Names, names_of, value
from ...symbolic.signs.facts import Fact
from ...symbolic.signs.region import Region, by_cases
from ...symbolic.work.outcomes import Exhausted, Stuck, Undefined, budget
from ..matrices import holds_matrices

STEPS = 8000
MAX_REGIONS = 40


@dataclass(frozen=True)
class Piece:
    """`sides` are the values in the region; None for one that has none, or none that is known."""

    region: Region
    cases: tuple[Fact, ...]  # what sets the region apart from the others
    sides: tuple[Expr | None, ...]


def pieces(
    statement: Statement, seconds: float, scalar: Callable[[Statement], Statement]
) -> tuple[list[Piece], Names]:
    """As many regions as the budget allows, those with the fewest equations first.

    `scalar` gives the statement to look at in place of one that holds matrices.
    """
    found: list[Piece] = []
    names: Names = {}

    def side(node: Node, region: Region) -> Expr | None:
        with suppress(Undefined, Stuck):
            return region.resolved(value(node, region, names))
        return None

    def sides(region: Region) -> tuple[Expr | None, ...]:
        if isinstance(claim, tree.Relation):
            return side(claim.left, region), side(claim.right, region)
        examined(region, claim, names)  # for the cases that it opens
        return None, None

    with suppress(Exhausted, Stuck, RecursionError), budget(STEPS, seconds):
        statement = scalar(statement) if holds_matrices(statement) else statement
        claim, names = statement.claim, names_of(statement)
        regions = admitted(statement, names)
        shared = len(regions[0].trail) if len(regions) == 1 else 0
        for region, values in (pair for start in regions for pair in by_cases(start, sides)):
            found.append(Piece(region, region.trail[shared:], values))
            if len(found) == MAX_REGIONS:
                break
    return sorted(found, key=lambda piece: len(piece.region.values)), names
