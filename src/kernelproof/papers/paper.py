"""Write a paper's claims down in the order, and with the references, in which it prints them."""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from ..language.scope import Scope
from ..runtime.requests import Texts, widened
from ..verdict.result import Reason, Verdict
from .claims import Claim, Erratum, ErratumKind, Note, Source, Whereabouts
from .discovery import caller, register

if TYPE_CHECKING:
    from .findings import Findings

Entry = TypeVar("Entry", Claim, Note)

CLAIM_TIMEOUT = 30  # generous, so that a busy machine does not fail a regression test


class Paper:
    """The claims of one source. Nothing is decided until they are checked.

    `assuming`, `integers` and `functions` hold for every claim. `summary` says in words whether
    the main results survive.
    """

    def __init__(
        self,
        source: str,
        *,
        title: str = "",
        summary: str = "",
        assuming: Texts = (),
        integers: Texts = (),
        functions: Texts = (),
        imaginary: str | None = None,
        latex: bool = False,
    ) -> None:
        self.source = Source(str(source), title, summary)
        self.scope = widened(
            Scope(imaginary=imaginary, latex=latex), assuming, integers, (), functions
        )
        self.entries: list[Claim | Note] = []
        self._section = ""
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
    ) -> Paper:
        """A part of the paper whose further assumptions and definitions stay inside it."""
        section = copy.copy(self)
        section._section = title or self._section
        scope = widened(self.scope, assuming, integers, define, functions)
        section.scope = scope.extended(imaginary=imaginary)
        return section

    def define(self, text: Texts, *, ref: str = "") -> None:
        """Define a constant, function, sequence or matrix for the claims that follow."""
        known, self.scope = self.scope.definitions, widened(self.scope, define=text)
        added = self.scope.definitions[len(known) :]
        self._definition_refs = self._definition_refs | dict.fromkeys(added, ref)

    def claim(
        self,
        ref: str,
        statement: object,
        *,
        assuming: Texts = (),
        integers: Texts = (),
        define: Texts = (),
        functions: Texts = (),
        expect: Verdict = "proved",
        reason: Reason | None = None,
        about: str = "",
        timeout: float = CLAIM_TIMEOUT,
    ) -> Claim:
        """State the claim that the source prints at `ref`. `about` says it in a line of words."""
        scope = widened(self.scope, assuming, integers, define, functions)
        place, refs = self._place(ref), self._definition_refs
        return self._enter(Claim(place, statement, scope, expect, reason, about, timeout, refs))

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
        timeout: float = CLAIM_TIMEOUT,
    ) -> None:
        """Two claims: `printed`, to be refuted for `reason`, and `corrected`, to be proved.

        Leave `corrected` out if only its assumptions or definitions differ. `survives` says in
        words what becomes of the results that rest on the printed claim.
        """
        shared = widened(self.scope, assuming, integers, define, functions)
        as_printed = Claim(
            self._place(ref),
            printed,
            widened(shared, printed_assuming, define=printed_define),
            "refuted",
            reason,
            about,
            timeout,
            self._definition_refs,
            Erratum(kind, explanation, survives),
        )
        correction = replace(
            as_printed,
            statement=printed if corrected is None else corrected,
            scope=widened(shared, corrected_assuming, define=corrected_define),
            expect="proved",
            reason=None,
        )
        self._enter(as_printed)
        self._enter(correction)

    def note(self, ref: str, text: str, *, kind: str = "note") -> None:
        """Record what no machine can check, under a `kind` such as "typo" or "not reproducible"."""
        self._enter(Note(self._place(ref), text, kind))

    @property
    def claims(self) -> list[Claim]:
        return [entry for entry in self.entries if isinstance(entry, Claim)]

    def check(self) -> Findings:
        """Decide every claim of the paper, those of its sections included, on all cores."""
        from .findings import examine

        return examine(self.entries)

    def _place(self, ref: str) -> Whereabouts:
        return Whereabouts(self.source, self._section, str(ref), *caller())

    def _enter(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        register(entry)
        return entry
