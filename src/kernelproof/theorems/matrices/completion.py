"""The rule for the maximum-entropy completion of a band."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ...language import tree
from ...language.printer import text
from ...language.reader import read, read_expression
from ...language.scope import Scope
from ...language.sorts import require
from ...language.tree import Node, Predicate, Statement
from ...verdict.result import Result
from ..argument import Argument, Judge

DEMPSTER = (
    "Dempster's theorem: a positive definite matrix whose inverse vanishes outside a band has "
    "the greatest determinant among those that agree with it inside the band"
)


@dataclass(frozen=True)
class BandCompletion:
    """`matrix` is the maximum-entropy completion of its entries within `bandwidth` of the diagonal.

    That is, of all covariances with these entries it alone has the greatest determinant.
    """

    matrix: object
    bandwidth: object

    def decide(self, scope: Scope, seconds: float) -> Result:
        from ...search.matrices import with_sizes  # only workers load the prover

        require("matrix", matrix := read_expression(self.matrix, scope))
        named = self.matrix if isinstance(self.matrix, str) and not scope.latex else text(matrix)
        sized = with_sizes(read(f"det({named}) > 0", scope))
        argument = Argument(scope.extended(assuming=map(text, sized.assumptions)), seconds, {})
        argument.let("Det", f"det({named})")
        argument.let("Width", self.bandwidth)
        width = argument.formula("Width").body
        argument.require("The band holds the diagonal", "Width >= 0")
        argument.require(
            "The matrix is a covariance",
            "Det > 0",
            by=_of_matrix(lambda m: Predicate("positive_definite", (m,))),
        )
        argument.require(
            "Its inverse is banded",
            "Det > 0",
            by=_of_matrix(lambda m: Predicate("banded", (tree.call("inv", m), width))),
        )
        return argument.conclude(
            "Maximum-entropy completion: of the covariances with the same band of width $Width$, "
            "no other has a determinant as large as $Det$",
            DEMPSTER,
        )


def _of_matrix(condition: Callable[[Node], Node]) -> Judge:
    """Roles are scalars, so the matrix comes inside its determinant: judge this of it instead."""

    def restated(claim: Node) -> Node:
        determinant = next(tree.children(claim))
        return condition(next(tree.children(determinant)))

    def judged(statement: Statement, seconds: float) -> Result:
        from ...verdict.discharge import judge

        claim, written = (
            restated(node) for node in (statement.claim, statement.written or statement.claim)
        )
        return judge(replace(statement, claim=claim, written=written), seconds)

    return judged
