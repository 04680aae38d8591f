"""What a claim file holds, as plain data, and what became of each claim."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from ..errors import InputError
from ..language.scope import Scope
from ..runtime.requests import decide
from ..verdict.result import Reason, Result, Verdict
from .account import record_check

ErratumKind = Literal["error", "unstated hypothesis", "slip"]
Origin = Literal["source", "test case", "correction", "beyond", "code"]
Effect = Literal["major", "amendment", "gap", "minor"]  # in order of rank


@dataclass(frozen=True)
class Source:
    name: str
    title: str = ""
    summary: str = ""
    results: tuple[tuple[str, str], ...] = ()  # the numbered results: a reference, and words


@dataclass(frozen=True)
class Whereabouts:
    """Where an entry stands, in its source and in its claim file."""

    source: Source
    section: str
    ref: str
    file: str
    line: int
    beneath: Comment | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Note:
    """What no machine can check. It is listed, and never counted as checked."""

    place: Whereabouts
    text: str
    kind: str


@dataclass(frozen=True)
class Comment(Note):
    """A finding, a question or a remark. Claims and notes may stand beneath it."""

    effect: Effect | None = None
    says: str = ""
    explanation: str = ""
    fix: str = ""
    survives: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        """The same whichever claim file imported the module that makes it."""
        return self.place.source.name, self.place.ref, self.kind, self.text


@dataclass(frozen=True, eq=False)
class Erratum:
    """What two claims, the printed one and its correction, say of their source."""

    kind: ErratumKind
    explanation: str
    survives: str


@dataclass(frozen=True, repr=False)
class Claim:
    place: Whereabouts
    statement: object
    scope: Scope
    expect: Verdict
    reason: Reason | None
    about: str
    timeout: float
    definition_refs: dict[str, str] = field(default_factory=dict, compare=False)
    erratum: Erratum | None = None
    origin: Origin = "source"
    special_case: str = ""  # what it is confined to
    test_case: str = ""  # why a stand-in bears on what the source says

    @property
    def category(self) -> str:
        """What it is counted as. To refute a special case is to refute the claim itself."""
        is_partial = self.origin == "source" and self.special_case and self.expect != "refuted"
        return "special case" if is_partial else self.origin

    @property
    def side(self) -> str:
        if self.erratum is None:
            return ""
        return {"source": "as printed", "correction": "corrected"}.get(self.origin, self.origin)

    @property
    def label(self) -> str:
        return f"{self.place.ref} {self.side}".strip()

    def check(self, *, repair: bool = True) -> Outcome:
        """Decide the claim. A claim that cannot be read gives an outcome too, not an exception."""
        record_check(self)
        try:
            require_choice("expect", self.expect, get_args(Verdict))
            if self.reason is not None:
                require_choice("reason", self.reason, get_args(Reason))
            if self.erratum:
                require_choice("kind", self.erratum.kind, get_args(ErratumKind))
            require_choice("origin", self.origin, get_args(Origin))
            # An erratum brings its own repair.
            result = decide(self.statement, self.scope, self.timeout, repair and not self.erratum)
        except InputError as error:
            unread = Result("undecided", str(self.statement), detail=str(error))
            return Outcome(self, unread, broken=True)
        return Outcome(self, result)

    def __repr__(self) -> str:
        return f"<Claim {self.label} of {self.place.source.name}>"


@dataclass(frozen=True)
class Outcome:
    claim: Claim
    result: Result
    broken: bool = False  # the claim is bad input, and `result.detail` says why

    @property
    def as_expected(self) -> bool:
        claim, result = self.claim, self.result
        if self.broken or result.internal_error:
            return False
        if claim.expect in ("supported", "undecided") and result.verdict in ("proved", "supported"):
            return True  # a stored claim must not fail because the prover has improved
        return result.verdict == claim.expect and claim.reason in (None, result.reason)

    @property
    def surprise(self) -> str:
        """How the outcome departs from what was expected; empty if it does not."""
        if self.as_expected:
            return ""
        if self.broken or self.result.internal_error:
            return "cannot be read" if self.broken else "internal error"
        expected = _with_reason(self.claim.expect, self.claim.reason)
        return f"expected {expected}, but {_with_reason(self.result.verdict, self.result.reason)}"

    def to_dict(self) -> dict[str, Any]:
        claim, place = self.claim, self.claim.place
        erratum = claim.erratum and {"side": claim.side, **vars(claim.erratum)}
        return {
            "source": place.source.name,
            "ref": place.ref,
            "section": place.section,
            "about": claim.about,
            "category": claim.category,
            "special_case": claim.special_case,
            "test_case": claim.test_case,
            "beneath": place.beneath and place.beneath.text,
            "expected": claim.expect,
            "as_expected": self.as_expected,
            **self.result.to_dict(),
            "erratum": erratum,
            "error": self.result.detail if self.broken else None,
            "file": place.file,
            "line": place.line,
        }


def require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def _with_reason(verdict: str, reason: str | None) -> str:
    return f"{verdict} ({reason})" if reason else verdict
