"""The audit of a proof. A wrong step is a false identity, which one point exposes."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ..language import tree
from ..language.builders import both, compare, is_infinite
from ..language.record import Leaf, Record
from ..language.tree import Node, Statement, call
from .evaluator import Memo
from .points import Point, examine, holds
from .precision import CAREFUL, QUICK, Budget
from .sampling import Sampler, Style
from .spot_checks import Discrepancy, Opinion, confirmed, is_closed, stands
from .survey import tightest
from .truth import Truth

# Budgets, in operations on doubles.
EVALUATION = 500_000
SAMPLING = 400_000
ENOUGH = 20_000  # once this is spent, further points are only held against the closed forms
A_POINT = 8000  # to find a point in one leaf, or for one step
STYLES: tuple[Style, ...] = ("generic", "generic", "special", "special", "extreme", "special")


def audit_proof(statement: Statement, record: Record) -> Opinion:
    audit = _Audit(statement, record.leaves)
    try:
        audit.cover()
        audit.remaining_leaves()
        audit.tightest_points()
        check_steps(record.anchors, 4 * ENOUGH)
        if audit.is_in_doubt:
            check_steps(record.workings, EVALUATION)
    except Discrepancy as found:
        return Opinion("disagrees", 1, 0, found.detail)
    if not audit.digits:
        return Opinion("inconclusive", detail="the claim could be evaluated at no admitted point")
    return Opinion("agrees", len(audit.digits), min(audit.digits))


@lru_cache(1024)
def spot_check(statement: Statement) -> Opinion:
    """For a claim that comes with no record."""
    return audit_proof(statement, Record())


def check_steps(steps: Iterable[Statement], operations: int) -> None:
    """Each at one point, for as long as the operations last."""
    budget = Budget(operations)
    for step in sorted(steps, key=lambda step: not is_closed(step.claim)):
        if budget.left <= 0:
            return
        memo: Memo = {}
        with budget.share(A_POINT / budget.left) as share:
            point = Sampler(step, memo).draw("generic", share)
        with budget.share(1 / 3) as share:
            if point is not None:
                point = _by_continuity(point, memo)
                confirmed(point, share, memo, finely=is_closed(point.claim))


def _by_continuity(point: Point, memo: Memo) -> Point:
    """The prover's formulas do not jump, so a limit is the value, where there is one."""
    match point.claim:
        case tree.Relation(_, tree.Limit(body, x, place), value) if not is_infinite(place):
            there = compare(tree.substitute(body, {x: place}), "==", value)
            if isinstance(examine(there, point, QUICK, Budget(ENOUGH), memo), Truth):
                return replace(point, claim=there)
    return point


@dataclass
class _Audit:
    statement: Statement
    leaves: tuple[Leaf, ...]
    digits: list[int] = field(default_factory=list)
    visited: set[int] = field(default_factory=set)
    seen: list[tuple[Point, Sampler]] = field(default_factory=list)
    is_in_doubt: bool = False  # a value could not be confirmed directly
    budget: Budget = field(default_factory=lambda: Budget(EVALUATION))
    memo: Memo = field(default_factory=dict)

    def cover(self) -> None:
        """Points drawn from the statement alone each fall in one leaf, whose values are right."""
        sampler, sampling = Sampler(self.statement, self.memo), Budget(SAMPLING)
        tried: list[Point] = []
        for style in STYLES * 3:
            spent = SAMPLING - sampling.left + EVALUATION - self.budget.left
            if len(self.digits) > 1 and spent > (3 if self.leaves else 1) * ENOUGH:
                break
            point = sampler.draw(style, sampling)
            if point is None or (tried and not point.numbers):
                break
            if point not in tried:
                tried.append(point)
                self._at(point, sampler, style)
        self.is_in_doubt |= not self.digits

    def _at(self, point: Point, sampler: Sampler, style: Style) -> None:
        homes = self._homes(point)
        if homes is not None and len(homes) != 1:
            admitted = tree.Logic("And", point.assumptions)
            if holds(examine(admitted, point, CAREFUL, Budget(SAMPLING), self.memo)):
                raise Discrepancy(f"{len(homes)} cases of the proof hold {point}")
        # Far out, quadrature and extrapolation are easily misled.
        is_cheap = EVALUATION - self.budget.left < ENOUGH or len(self.digits) < 2
        directly = is_cheap and (style != "extreme" or is_closed(point.claim))
        if homes and self.leaves[homes[0]].sides:
            is_new = homes[0] not in self.visited and style != "extreme"
            self._in_leaf(point, sampler, self.leaves[homes[0]], directly or is_new, is_new)
        elif directly:
            self._confirm(point)
        if homes and style == "generic":
            self.visited.add(homes[0])

    def _homes(self, point: Point) -> list[int] | None:
        """The leaves that hold the point; None if rounding leaves that open."""
        truths: dict[Node, bool] = {}

        def is_met(condition: Node) -> bool:
            if condition not in truths:
                concrete = self._concrete(condition, point)
                found = examine(concrete, point, QUICK, Budget(A_POINT), self.memo)
                if not isinstance(found, Truth) or not found.clear:
                    raise LookupError
                truths[condition] = found.holds
            return truths[condition]

        with suppress(LookupError):
            homes = [k for k, leaf in enumerate(self.leaves) if all(map(is_met, leaf.conditions))]
            return homes if self.leaves else None
        return None

    def _concrete(self, node: Node, point: Point) -> Node:
        return tree.instantiate(node, point.formulas) if point.formulas else node

    def _in_leaf(
        self, point: Point, sampler: Sampler, leaf: Leaf, directly: bool, finely: bool
    ) -> None:
        """The closed forms stand in the claimed relation, and are the values of the sides."""
        claim = point.claim
        assert isinstance(claim, tree.Relation) and leaf.sides
        left, right, gap = (self._concrete(side, point) for side in leaf.sides)
        checks = [
            stands(claim.operator, left, right, gap),
            compare(claim.left, "==", left),
            compare(claim.right, "==", right),
        ]
        quick, slow = ([c for c in checks if is_closed(c) == wanted] for wanted in (True, False))
        found = confirmed(
            replace(point, claim=both(*quick)), Budget(4 * ENOUGH), self.memo, finely=finely
        )
        if found is not None and not slow:
            self.digits.append(found)
        if directly and slow:
            self._confirm(replace(point, claim=both(*slow)))
        if not (leaf.pins and leaf.conditions):  # else a step aside would leave the leaf
            within = (*point.assumptions, *(self._concrete(c, point) for c in leaf.conditions))
            closed = replace(claim, left=left, right=right)
            self.seen.append((replace(point, claim=closed, assumptions=within), sampler))

    def _confirm(self, point: Point) -> None:
        if (found := confirmed(point, self.budget, self.memo)) is None:
            self.is_in_doubt = True
        else:
            self.digits.append(found)

    def remaining_leaves(self) -> None:
        """Diagonals and boundaries among them, which a random point seldom finds."""
        statement, sampling = self.statement, Budget(SAMPLING / 4)
        for k, leaf in enumerate(self.leaves):
            if k in self.visited or not tree.free_names(statement.claim, *leaf.conditions):
                continue
            if sampling.left <= 0 or self.budget.left <= EVALUATION / 2:
                self.is_in_doubt = True
                return
            claim, *conditions = (
                tree.substitute(node, leaf.pins)
                for node in (statement.claim, *statement.assumptions, *leaf.conditions)
            )
            # A name that is pinned must still be an integer, if it was one.
            pinned = (leaf.pins[name] for name in sorted(statement.integers & leaf.pins.keys()))
            conditions += (compare(x, "<=", call("floor", x)) for x in pinned)
            sampler = Sampler(Statement(claim, tuple(conditions), statement.integers), self.memo)
            with sampling.share(A_POINT / sampling.left) as share:
                point = sampler.draw("generic", share)
            if point and leaf.sides:
                self._in_leaf(
                    point, sampler, replace(leaf, conditions=()), directly=True, finely=True
                )
            elif point:
                self._confirm(point)

    def tightest_points(self) -> None:
        """An inequality that fails on a thin set does so where it is tightest."""
        for point in tightest(self.seen, Budget(2 * ENOUGH)):
            confirmed(point, Budget(4 * ENOUGH), self.memo)
