"""One use of a rule: its obligations, and the verdict that follows from theirs."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..language.printer import text
from ..language.scope import Scope
from ..language.tree import Statement
from ..language.typeset import latex
from ..verdict.result import CrossCheck, Reason, Result, Step, Verdict
from .roles import Roles

Interval = tuple[object, object]
Judge = Callable[[Statement, float], Result]

EITHER: tuple[Reason, ...] = ("false", "undefined")
_SHARE = 0.8  # of the time that is left; the rest is for the obligations to come


@dataclass(frozen=True)
class _Obligation:
    words: str
    result: Result
    is_hypothesis: bool
    refutes: bool


class Argument(Roles):
    def __init__(self, scope: Scope, seconds: float, variables: dict[str, str]) -> None:
        super().__init__(scope, variables)
        self._deadline = time.monotonic() + seconds
        self._obligations: list[_Obligation] = []

    def let_interval(self, on: Interval, *, whole: bool = False) -> None:
        """Fill the roles Lower and Upper. An empty range would make every obligation vacuous."""
        self.let_ends("Lower", "Upper", on, whole=whole)
        self.require("The range is not empty", "Lower <= Upper" if whole else "Lower < Upper")

    def require(self, words: str, template: str, *ranges: str, by: Judge | None = None) -> None:
        """A hypothesis, which `by` may decide. If it fails, nothing is known of the claim."""
        if not self._is_settled:
            statement = self.statement(template, *ranges)
            result = by(statement, self._seconds) if by else self._judged(statement)
            self._obligations.append(_Obligation(words, result, True, False))

    def check(
        self, words: str, template: str, *ranges: str, reasons: Sequence[Reason] = ("false",)
    ) -> None:
        """What the claim implies, given the hypotheses so far. To fail for `reasons` refutes it."""
        if self._is_settled:
            return
        statement = self.statement(template, *ranges)
        result = self._judged(statement)
        grounded = all(o.result.verdict == "proved" for o in self._obligations if o.is_hypothesis)
        refutes = grounded and result.reason in reasons
        if refutes and (narrower := self.as_declared(statement)) != statement:
            # The user may have meant to leave out the very point at which it fails.
            refutes = self._judged(narrower).reason in reasons
        self._obligations.append(_Obligation(words, result, False, refutes))

    def holds(self, template: str, *ranges: str) -> bool:
        """Choose between the forms of a theorem. The answer is no part of the proof."""
        if self._is_settled:
            return False
        return self._judged(self.statement(template, *ranges)).verdict == "proved"

    def conclude(self, conclusion: str, *theorems: str) -> Result:
        """The verdict on `conclusion`, which is words with templates between dollar signs."""
        parts = tuple(each.result for each in self._obligations)
        steps = [Step(f"{o.words}: part {k}.") for k, o in enumerate(self._obligations, 1)]
        steps += [
            Step("This assumption is not used, for the claim sets the range:", text(n), latex(n))
            for n in self.unused
        ]
        result = Result(
            self._verdict,
            self.sentence(conclusion, text, named=False),
            self.sentence(conclusion, text),
            self.sentence(conclusion, latex, r"\text{{{}}}"),
            assuming=tuple(map(text, self.usable)),
            integers=tuple(sorted(self.integers)),
            steps=tuple(steps),
            theorems=tuple(dict.fromkeys([*theorems, *(t for p in parts for t in p.theorems)])),
            parts=parts,
            cross_check=pooled(parts),
            internal_error=any(part.internal_error for part in parts),
        )
        if result.verdict == "proved":
            return result
        last = self._obligations[-1]
        weak = last if self._is_settled else self._weakest
        detail = f"{weak.words}: this is {weak.result.verdict}"
        if not weak.refutes:
            outside = ", so the theorem does not apply" if weak.result.reason else ""
            return replace(result, detail=detail + outside)
        return replace(
            result,
            reason=weak.result.reason,
            witness=weak.result.witness,
            values=weak.result.values,
            decimals=weak.result.decimals,
            detail="; ".join(filter(None, (detail, weak.result.detail))),
            cross_check=weak.result.cross_check,
        )

    @property
    def _verdict(self) -> Verdict:
        """The one place where a higher claim becomes `proved`: every obligation is."""
        if any(each.refutes for each in self._obligations):
            return "refuted"
        weakest = self._weakest.result.verdict
        return "undecided" if weakest == "refuted" else weakest

    @property
    def _weakest(self) -> _Obligation:
        order = ["refuted", "undecided", "supported", "proved"]
        return min(self._obligations, key=lambda each: order.index(each.result.verdict))

    @property
    def _is_settled(self) -> bool:
        return any(each.result.verdict == "refuted" for each in self._obligations)

    @property
    def _seconds(self) -> float:
        return max(self._deadline - time.monotonic(), 0) * _SHARE

    def _judged(self, statement: Statement) -> Result:
        from ..verdict.discharge import judge_obligation  # only workers load the prover

        return judge_obligation(statement, self.usable, self._seconds)


def pooled(parts: Sequence[Result]) -> CrossCheck:
    checks = [part.cross_check or CrossCheck("inconclusive") for part in parts]
    agreeing = [check for check in checks if check.outcome == "agrees"]
    detail = f"on {len(agreeing)} of the {len(parts)} parts"
    if any(check.outcome == "disagrees" for check in checks):
        return CrossCheck("disagrees", detail="on one of the parts")
    if len(agreeing) < len(checks):
        return CrossCheck("inconclusive", detail=f"it agrees {detail}")
    points, digits = sum(c.points for c in agreeing), min(c.digits for c in agreeing)
    return CrossCheck("agrees", points, digits, detail)
