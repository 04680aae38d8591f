"""What the prover makes of the two sides of a claim, region by region."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sympy import Expr

from ... import symbolic
from ...language import tree
from ...language.builders import is_scalar
from ...language.tree import Node, Statement
from ...symbolic import Allowance, Exhausted, Fact, Names, Region, Stuck, Undefined, budget

STEPS = 8000
MAX_REGIONS = 40


@dataclass(frozen=True)
class Piece:
    """`sides` are the values in the region; None for one that has none, or none that is known."""

    region: Region
    cases: tuple[Fact, ...]  # what sets the region apart from the others
    sides: tuple[Expr | None, ...]


def sides_by_region(
    statement: Statement, allowance: Allowance, scalar: Callable[[Statement], Statement]
) -> tuple[list[Piece], Names]:
    """As many regions as the budget allows, those with the fewest equations first.

    `scalar` gives the statement to look at in place of one that holds matrices.
    """
    found: list[Piece] = []
    names: Names = {}

    def side(node: Node, region: Region) -> Expr | None:
        with suppress(Undefined, Stuck):
            return region.resolved(symbolic.value(node, region, names))
        return None

    def sides(region: Region) -> tuple[Expr | None, ...]:
        if isinstance(claim, tree.Relation):
            return side(claim.left, region), side(claim.right, region)
        symbolic.examined(region, claim, names)  # for the cases that it opens
        return None, None

    with suppress(Exhausted, Stuck, RecursionError), budget(STEPS, allowance.deadline):
        statement = statement if is_scalar(statement) else scalar(statement)
        claim, names = statement.claim, symbolic.names_of(statement)
        regions = symbolic.admitted(statement, names)
        shared = symbolic.common_cases(regions)
        for region, values in (
            pair for start in regions for pair in symbolic.by_cases(start, sides)
        ):
            found.append(Piece(region, region.trail[shared:], values))
            if len(found) == MAX_REGIONS:
                break
    return sorted(found, key=lambda piece: len(piece.region.values)), names
