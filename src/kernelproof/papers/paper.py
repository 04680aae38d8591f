"""Write a paper's claims down in the order, and with the references, in which it prints them."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar, get_args

from ..display import visible
from ..errors import InputError
from ..language.scope import Scope
from ..runtime.requests import Texts, widened
from ..verdict.result import Reason, Verdict
from .account import caller, register
from .claims import (
    Claim,
    Comment,
    Effect,
    Erratum,
    ErratumKind,
    Note,
    Origin,
    Source,
    Whereabouts,
    require_choice,
)

if TYPE_CHECKING:
    from .findings import Findings

Entered = TypeVar("Entered", Claim, Note)

CLAIM_TIMEOUT = 30  # generous, so that a busy machine does not fail a regression test


class Paper:
    r"""The claims of one source. Nothing is decided until they are checked.

    `assuming`, `integers` and `functions` hold for every claim. `summary` says in words whether
    the main results survive, and `results` maps the reference of each numbered result to words.
    In any words, mathematics stands between \( and \).
    """

    def __init__(
        self,
        source: str,
        *,
        title: str = "",
        summary: str = "",
        results: Mapping[str, str] = {},
        assuming: Texts = (),
        integers: Texts = (),
        functions: Texts = (),
        imaginary: str | None = None,
        latex: bool = False,
    ) -> None:
        if not isinstance(results, Mapping):
            raise InputError(
                '`results` maps references to words, as in {"Prop. 1": "It is valid."}'
            )
        numbered = tuple((visible(ref), visible(words)) for ref, words in results.items())
        self.source = Source(visible(source), visible(title), visible(summary), numbered)
        self.scope = widened(
            Scope(imaginary=imaginary, latex=latex), assuming, integers, (), functions
        )
        self.entries: list[Claim | Note] = []
        self._section = ""
        self._origin: Origin = "source"
        self._beneath: Comment | None = None
        self._definition_refs: dict[str, str] = {}

    def section(
        self,
        title: str = "",
        *,
        assuming: Texts = (),
        integers: Texts = (),
        define: Texts = (),
        functions: Texts = (),
        imaginary: str | None = None,
        origin: Origin | None = None,
    ) -> Paper:
        """A part of the paper whose further assumptions and definitions stay inside it."""
        section = copy.copy(self)
        section._section = visible(title) or self._section
        section._origin = origin or self._origin
        scope = widened(self.scope, assuming, integers, define, functions)
        section.scope = scope.extended(imaginary=imaginary)
        return section

    def define(self, text: Texts, *, ref: str = "") -> None:
        """Define a constant, function, sequence or matrix for the claims that follow."""
        known, self.scope = self.scope.definitions, widened(self.scope, define=text)
        added = self.scope.definitions[len(known) :]
        self._definition_refs = self._definition_refs | dict.fromkeys(added, visible(ref))

    def claim(
        self,
        ref: str,
        statement: object,
        *,
        assuming: Texts = (),
        integers: Texts = (),
        define: Texts = (),
        functions: Texts = (),
        where_defined: bool = False,
        expect: Verdict = "proved",
        reason: Reason | None = None,
        about: str = "",
        origin: Origin | None = None,
        special_case: str = "",
        timeout: float = CLAIM_TIMEOUT,
    ) -> Claim:
        """State the claim that the source prints at `ref`. `about` says it in a line of words.

        `origin` says whose claim it is, if not the source's. `special_case` says what it is
        confined to, if the source claims more.
        """
        scope = widened(self.scope, assuming, integers, define, functions)
        claim = Claim(
            self._place(ref),
            statement,
            scope.extended(where_defined=where_defined),
            expect,
            reason,
            visible(about),
            timeout,
            self._definition_refs,
            origin=origin or self._origin,
            special_case=visible(special_case),
        )
        return self._enter(claim)

    def erratum(
        self,
        ref: str,
        *,
        printed: object,
        corrected: object = None,
        kind: ErratumKind = "error",
        reason: Reason = "false",
        explanation: str = "",
        survives: str = "",
        assuming: Texts = (),
        printed_assuming: Texts = (),
        corrected_assuming: Texts = (),
        integers: Texts = (),
        define: Texts = (),
        printed_define: Texts = (),
        corrected_define: Texts = (),
        functions: Texts = (),
        about: str = "",
        test_case: str = "",
        special_case: str = "",
        timeout: float = CLAIM_TIMEOUT,
    ) -> None:
        """Two claims: `printed`, to be refuted for `reason`, and `corrected`, to be proved.

        Leave `corrected` out if only its assumptions or definitions differ. `survives` says in
        words what becomes of the results that rest on the printed claim. If `printed` is a
        stand-in, `test_case` says why it bears on the source. `special_case` is of the correction.
        Outside a finding, an erratum is a finding by itself.
        """
        place = self._place(ref)
        alone = Comment(place, visible(about or kind), "finding")
        shared = widened(self.scope, assuming, integers, define, functions)
        as_printed = Claim(
            replace(place, beneath=place.beneath or alone),
            printed,
            widened(shared, printed_assuming, define=printed_define),
            "refuted",
            reason,
            visible(about),
            timeout,
            self._definition_refs,
            Erratum(kind, visible(explanation), visible(survives)),
            origin="test case" if test_case else "source",
            test_case=visible(test_case),
        )
        correction = replace(
            as_printed,
            statement=printed if corrected is None else corrected,
            scope=widened(shared, corrected_assuming, define=corrected_define),
            expect="proved",
            reason=None,
            origin="correction",
            special_case=visible(special_case),
            test_case="",
        )
        self._enter(as_printed)
        self._enter(correction)

    def finding(
        self,
        ref: str,
        title: str,
        *,
        effect: Effect,
        says: str = "",
        explanation: str = "",
        fix: str = "",
        survives: str = "",
    ) -> Paper:
        """One root cause, as a section: its errata, claims and notes are its consequences.

        `effect` ranks it by what it does to the results. `says` is the source's claim, in words.
        """
        require_choice("effect", effect, get_args(Effect))
        return self._comment(ref, title, "finding", effect, says, explanation, fix, survives)

    def question(self, ref: str, question: str, *, explanation: str = "") -> Paper:
        """A doubt about method, as a section. What stands beneath it refutes nothing."""
        return self._comment(ref, question, "question", None, "", explanation)

    def remark(self, ref: str, text: str) -> Paper:
        """What any reader would supply, as a section. What stands beneath it refutes nothing."""
        return self._comment(ref, text, "remark", None)

    def note(self, ref: str, text: str, *, kind: str = "note") -> None:
        """Record what no machine can check, under a `kind` such as "typo" or "not reproducible"."""
        self._enter(Note(self._place(ref), visible(text), visible(kind)))

    @property
    def claims(self) -> list[Claim]:
        return [entry for entry in self.entries if isinstance(entry, Claim)]

    def check(self) -> Findings:
        """Decide every claim of the paper, those of its sections included, on all cores."""
        from .findings import examine

        return examine(self.entries)

    def _comment(self, ref: str, text: str, kind: str, effect: Effect | None, *words: str) -> Paper:
        place = replace(self._place(ref), beneath=None)
        section = self.section(origin="beyond")
        section._beneath = Comment(place, visible(text), kind, effect, *map(visible, words))
        self._enter(section._beneath)
        return section

    def _place(self, ref: str) -> Whereabouts:
        return Whereabouts(self.source, self._section, visible(ref), *caller(), self._beneath)

    def _enter(self, entry: Entered) -> Entered:
        above = entry.place.beneath
        if above and above.kind != "finding" and getattr(entry, "expect", "") == "refuted":
            raise InputError(f"a {above.kind} refutes nothing: put the refutation in a finding")
        self.entries.append(entry)
        register(entry)
        return entry
