"""An argument as data: what it concludes, by which theorem, and what must be shown first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..language.printer import text
from ..language.tree import Node, Statement
from ..language.typeset import latex
from .result import CrossCheck, Reason, Result, Step, shown

if TYPE_CHECKING:
    from ..symbolic import Refutation

Phrase = tuple[str | Node, ...]
FALSE_ONLY: tuple[Reason, ...] = ("false",)
EITHER: tuple[Reason, ...] = ("false", "undefined")


class Proposition:
    """A claim that is no statement of the language, such as that a kernel is valid."""

    def sentence(self) -> Sentence:
        raise NotImplementedError


@dataclass(frozen=True)
class Sentence(Proposition):
    """A claim in words and formulas."""

    phrase: Phrase
    assumptions: tuple[Node, ...] = ()
    integers: frozenset[str] = frozenset()
    written: Phrase = ()  # with definitions by name

    def sentence(self) -> Sentence:
        return self


Goal = Statement | Proposition


@dataclass(frozen=True)
class Obligation:
    """Its own ranges may be empty, as 1 <= i < n is for n = 1. It is then met."""

    goal: Goal
    title: str = ""
    # The conclusion and the hypotheses before this one imply it: to fail so refutes the conclusion.
    refutes: tuple[Reason, ...] = ()
    otherwise: str = ""  # what such a failure means
    is_routine: bool = False  # a reader need not see it, unless it fails


@dataclass(frozen=True)
class Derivation:
    """By the rule, the conclusion holds if the obligations do, here and in the premises.

    To build one is to vouch for that, so only theorems/ does.
    """

    rule: str | tuple[str, ...]
    conclusion: Goal
    obligations: tuple[Obligation | Goal, ...] = ()
    premises: tuple[Derivation, ...] = ()
    steps: tuple[Step, ...] = ()

    @property
    def theorems(self) -> tuple[str, ...]:
        return (self.rule,) if isinstance(self.rule, str) else self.rule

    def lemmas(self) -> Iterator[Derivation]:
        """Each after its premises, and itself last."""
        for premise in self.premises:
            yield from premise.lemmas()
        yield self

    def statements(self) -> list[Statement]:
        return [each.goal for each in self.all_obligations() if isinstance(each.goal, Statement)]

    def all_obligations(self) -> list[Obligation]:
        """Its own come first. One that refutes a premise does not refute the conclusion."""
        own = [o if isinstance(o, Obligation) else Obligation(o) for o in self.obligations]
        inherited = (replace(o, refutes=()) for p in self.premises for o in p.all_obligations())
        return list(dict.fromkeys((*own, *inherited)))


@dataclass(frozen=True)
class Objection(Derivation):
    """It proves nothing. If its obligations hold, the conclusion fails at the counterexample."""

    counterexample: Refutation | None = None  # without one, an obligation must refute
    instance: Statement | None = None  # a consequence that fails there, for the audit
    exhibits: Mapping[str, str] = field(default_factory=dict)  # more of the witness
    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Unsettled:
    """What a search returns that has found no derivation."""

    obstacle: str = ""
    is_supported: bool = False
    agreement: CrossCheck | None = None


def sentence_of(goal: Goal) -> Sentence:
    if isinstance(goal, Proposition):
        return goal.sentence()
    return Sentence((goal.claim,), goal.assumptions, goal.integers, (goal.written or goal.claim,))


def as_read(goal: Goal, detail: str = "") -> Result:
    """The goal printed back, and still undecided."""
    sentence = sentence_of(goal)
    written = sentence.written or sentence.phrase
    return Result(
        "undecided",
        _printed(sentence.phrase, text),
        _printed(written, text),
        _printed(written, latex, r"\text{{{}}}"),
        assuming=tuple(map(shown, sentence.assumptions)),
        integers=tuple(sorted(sentence.integers)),
        detail=detail,
    )


def _printed(phrase: Phrase, formula: Callable[[Node], str], words: str = "{}") -> str:
    return "".join(words.format(p) if isinstance(p, str) else formula(p) for p in phrase if p)
