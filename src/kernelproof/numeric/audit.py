"""A second opinion on the prover's verdicts, from code that shares only the tree with it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..language import tree
from .evaluator import Memo
from .points import Observation, Point, examine, fails, holds
from .precision import CAREFUL, HIGH, LADDER, QUICK, Budget, NoLimit, Nonexistent, Singular, TooLong
from .sampling import Sampler, Style
from .truth import Truth

# Budgets, in operations on doubles.
CHECK = 500_000
ENOUGH = 20_000  # once this is spent, two points will do; once four times this, one
SAMPLING = 400_000
MOST_POINTS = 10
MOST_E_FOLDS = 20  # a constant beyond 5e8 or below 2e-9 is extreme
STYLES: tuple[Style, ...] = ("generic", "generic", "special", "generic", "special")


@dataclass(frozen=True)
class Opinion:
    outcome: Literal["agrees", "disagrees", "inconclusive"]
    points: int = 0
    digits: int = 0
    detail: str = ""


def _digits(finding: Observation, limit: int) -> int:
    return int(min(finding.digits, limit)) if isinstance(finding, Truth) else 0


def _wrong(finding: Observation) -> bool:
    return finding == Truth(False) or isinstance(finding, Nonexistent)


def _second_look(point: Point, budget: Budget, memo: Memo) -> Observation:
    """Raise the precision until the claim holds, or two precisions agree that it does not.

    Multiprecision has the last word wherever it can be afforded.
    """
    findings: list[Observation] = []
    for level in LADDER[1:]:
        finding = examine(point.claim, point, level, budget, memo)
        if holds(finding) or (isinstance(finding, NoLimit) and level is HIGH):
            return finding
        if isinstance(finding, TooLong) and findings:
            break
        findings.append(finding)
        if _wrong(finding) and level is not CAREFUL:
            break
    return findings[-1]


def _objection(point: Point, detail: str) -> Opinion:
    """Sampling goes only so far, and an extreme constant may put the true behaviour beyond it."""
    for constant in _inside_limits(point.claim, set(point.numbers)):
        size = tree.call("Abs", tree.call("log", tree.call("Abs", constant)))
        extreme = tree.Relation(">", size, tree.number(MOST_E_FOLDS))
        if holds(examine(extreme, point, HIGH, Budget(SAMPLING), {})):
            return Opinion("inconclusive", detail="a constant puts a limit out of reach")
    return Opinion("disagrees", 1, 0, detail)


def _inside_limits(claim: tree.Node, known: set[str]) -> Iterator[tree.Node]:
    """The parts that do not vary, of what stands under a limit or has an infinite range."""
    for node in tree.walk(claim):
        endless = isinstance(node, tree.Ranged) and any(
            tree.INFINITY in tree.walk(end) for end in (node.lower, node.upper)
        )
        if isinstance(node, tree.Binder) and (endless or isinstance(node, tree.Limit)):
            for part in tree.walk(node.body):
                is_value = isinstance(part, tree.Number | tree.Symbol | tree.Call)
                if is_value and tree.free_names(part) <= known - {node.variable}:
                    yield part


@lru_cache(1024)
def cross_check_proof(statement: tree.Statement) -> Opinion:
    """Try a claim that is believed true at a few admitted points."""
    memo: Memo = {}
    sampler, sampling, budget = Sampler(statement, memo), Budget(SAMPLING), Budget(CHECK)
    tried: list[Point] = []
    digits: list[int] = []
    doubt = "no admitted point was found"
    for style in STYLES * 4:
        spent = CHECK - budget.left + (SAMPLING - sampling.left) * (len(digits) > 1)
        if len(digits) >= (MOST_POINTS if spent < ENOUGH else 2 if spent < 4 * ENOUGH else 1):
            break
        point = sampler.draw(style, sampling)
        if point is None or budget.left <= 0 or (tried and not point.numbers):
            break
        if point in tried:
            continue
        tried.append(point)
        finding = examine(point.claim, point, QUICK, budget, memo)
        if not holds(finding):  # a point that is merely hard must leave something for the others
            with budget.share(1 if _wrong(finding) or not point.numbers else 0.3) as share:
                finding = _second_look(point, share, memo)
        if holds(finding):
            digits.append(_digits(finding, QUICK.digits))
            continue
        admitted = tree.Logic("And", point.assumptions)
        if not holds(examine(admitted, point, CAREFUL, Budget(SAMPLING), memo)):
            continue
        doubt = f"at {point}: {'the claim fails' if isinstance(finding, Truth) else finding}"
        if _wrong(finding):
            return _objection(point, doubt)
        if fails(finding) or isinstance(finding, Singular):
            return Opinion("inconclusive", len(digits), 0, doubt)
        if isinstance(finding, Truth):
            doubt = f"at {point}: too few digits are left"
    if digits:
        return Opinion("agrees", len(digits), min(digits))
    return Opinion("inconclusive", detail=doubt)


def cross_check_witness(
    statement: tree.Statement, witness: tree.Witness, reason: Literal["false", "undefined"]
) -> Opinion:
    """See whether the assumptions hold at a witness, and the claim fails there for that reason."""
    claim, *assumptions = (
        tree.instantiate(node, witness) for node in (statement.claim, *statement.assumptions)
    )
    if missing := tree.free_names(claim, *assumptions):
        return Opinion("inconclusive", detail=f"no value is given for {', '.join(sorted(missing))}")
    memo: Memo = {}
    budget = Budget(CHECK)
    admitted = tree.Logic("And", tuple(assumptions))
    point = Point(claim, admitted.args)
    admission = examine(admitted, point, QUICK, budget, memo)
    if not holds(admission):
        admission = _second_look(Point(admitted, ()), budget, memo)
    if _wrong(admission):
        return _objection(Point(admitted, ()), "an assumption fails at the witness")
    if not holds(admission):
        return Opinion("inconclusive", detail="an assumption cannot be confirmed at the witness")
    return (_check_false if reason == "false" else _check_undefined)(point, budget, memo)


def _check_false(point: Point, budget: Budget, memo: Memo) -> Opinion:
    opinion = Opinion("inconclusive", detail="the evaluation is too long")
    for level in LADDER:
        finding = examine(point.claim, point, level, budget, memo)
        if isinstance(finding, TooLong):
            break
        if finding == Truth(False):
            return Opinion("agrees", 1, 0, "the claim clearly fails there")
        if finding == Truth(True) and level is not QUICK:
            opinion = _objection(point, "the claim holds at the witness")
            if level is not CAREFUL:
                break
        elif fails(finding):  # a strict inequality between equal sides, or a divergence
            opinion = Opinion("agrees", 1, _digits(finding, level.digits))
            if not isinstance(point.claim, tree.Relation) or level is HIGH:
                break
        elif isinstance(finding, Truth):
            detail = f"the sides agree to {_digits(finding, level.digits)} digits"
            opinion = Opinion("inconclusive", detail=detail)
        else:
            opinion = Opinion("inconclusive", detail=str(finding))
    return opinion


def _check_undefined(point: Point, budget: Budget, memo: Memo) -> Opinion:
    opinion = Opinion("inconclusive", detail="the evaluation is too long")
    for level in LADDER[:4]:
        finding = examine(point.claim, point, level, budget, memo)
        if isinstance(finding, TooLong):
            break
        if isinstance(finding, Nonexistent | Singular):
            opinion = Opinion("agrees", 1, 0, str(finding))
            if isinstance(finding, Nonexistent | NoLimit) or level is HIGH:
                break
        elif isinstance(finding, Truth) and _plain(point.claim):
            return Opinion("disagrees", 1, 0, "both sides exist at the witness")
        else:
            detail = "both sides seem to exist" if isinstance(finding, Truth) else str(finding)
            opinion = Opinion("inconclusive", detail=detail)
    return opinion


def _plain(claim: tree.Node) -> bool:
    """Whether existence hangs on no limit and no edge of a domain, which rounding may misjudge."""
    return not any(
        isinstance(node, tree.Binder | tree.Logic | tree.Predicate)
        or (isinstance(node, tree.Call) and node.name in ("sqrt", "asin", "acos", "acosh"))
        or (isinstance(node, tree.Call) and node.name == "^" and not _whole(node.args[1]))
        for node in tree.walk(claim)
    )


def _whole(node: tree.Node) -> bool:
    return isinstance(node, tree.Number) and node.value.denominator == 1
