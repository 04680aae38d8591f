"""Judge a list of obligations, and say what follows from them."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..language.printer import text
from ..language.tree import Node, Statement
from ..language.typeset import latex
from ..verdict.discharge import judge_obligation
from ..verdict.result import Result, Step, Verdict
from .argument import pooled
from .domain import Domain, S, T, at, form

_WEAKEST_FIRST: tuple[Verdict, ...] = ("undecided", "supported", "proved")


@dataclass(frozen=True)
class Clock:
    seconds: float
    started: float = field(default_factory=time.monotonic)

    @property
    def left(self) -> float:
        return max(self.seconds - (time.monotonic() - self.started), 0)


def symmetry(kernel: Node, domain: Domain) -> Statement:
    return domain.pairs(form("a == b", a=kernel, b=at(kernel, S, T)))


def heading(before: str, formula: Node, after: str, domain: Domain) -> Result:
    """A claim in words, still undecided."""
    lower, upper = domain.lower, domain.upper
    place = (
        f"in {domain.dimension} dimensions"
        if domain.dimension > 1
        else "on the integers in"
        if domain.discrete
        else "on"
    )
    words = f"{before}{text(formula)} {after} {place}"
    typeset = rf"\text{{{before}}}{latex(formula)}\text{{ {after} {place} }}"
    if domain.dimension == 1:
        words += f" ({text(lower)}, {text(upper)})"
        typeset += f"({latex(lower)}, {latex(upper)})"
    assuming = tuple(map(text, domain.assumptions))
    return Result("undecided", words, words, typeset, assuming, tuple(sorted(domain.integers)))


def judged(statement: Statement, domain: Domain, clock: Clock) -> Result:
    return judge_obligation(statement, domain.assumptions, clock.left * 0.8)


def following(
    claim: Result, parts: Iterable[Result], steps: Iterable[Step] = (), theorems: Iterable[str] = ()
) -> Result:
    """The claim follows from the parts: it is proved if all of them are, and never refuted."""
    parts = tuple(parts)
    verdicts: list[Verdict] = [
        "undecided" if part.verdict == "refuted" else part.verdict for part in parts
    ]
    verdict = min(verdicts, key=_WEAKEST_FIRST.index)
    weak = parts[verdicts.index(verdict)]
    return replace(
        claim,
        verdict=verdict,
        detail="" if verdict == "proved" else f"this is {weak.verdict}: {weak.written}",
        steps=tuple(steps),
        theorems=tuple(dict.fromkeys([*theorems, *(t for part in parts for t in part.theorems)])),
        parts=parts,
        cross_check=pooled(parts),
        internal_error=any(part.internal_error for part in parts),
    )


def failing(claim: Result, consequence: Result, why: str) -> Result:
    """The claim implies a statement that is refuted."""
    assert consequence.verdict == "refuted"
    detail = "; ".join(filter(None, (why, consequence.detail)))
    return replace(
        claim,
        verdict="refuted",
        reason=consequence.reason,
        witness=consequence.witness,
        detail=detail,
        parts=(consequence,),
        cross_check=consequence.cross_check,
    )
