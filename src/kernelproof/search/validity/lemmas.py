"""Look for a derivation of validity. Whatever is found is then judged, obligation by obligation."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import sympy

from ...errors import InputError
from ...language.tree import Witness
from ...symbolic import Exhausted, Proof, Refutation, outcome, spend
from ...theorems.properties import Inapplicable
from ...theorems.validity.closure import Lemma, Valid, Variogram
from .samples import looks_like_a_variogram, looks_valid
from .shapes import Target

Proposals = Iterator[Callable[[], Lemma]]
Strategy = Callable[["Lemmas", Target], Proposals]
STEPS_A_GOAL = 200


class Missing(Exception):
    """A premise has no derivation."""


_SYMPY_GIVES_UP = ValueError, NotImplementedError, sympy.PolynomialError
DEAD_ENDS = Missing, Inapplicable, InputError, *_SYMPY_GIVES_UP


@dataclass
class Lemmas:
    """Strategies propose derivations, and the first whose obligations the prover meets is kept."""

    for_kernels: tuple[Strategy, ...]
    for_variograms: tuple[Strategy, ...]
    depth: int = 12
    hints: list[Witness] = field(default_factory=list)  # where obligations failed
    _found: dict[tuple[Target, bool], Any] = field(default_factory=dict)

    def valid(self, target: Target) -> Valid:
        found: Valid = self._solved(target, True)
        return found

    def variogram(self, target: Target) -> Variogram:
        found: Variogram = self._solved(target, False)
        return found

    def accepts(self, derivation: Lemma) -> bool:
        for statement in derivation.statements():
            if isinstance(found := outcome(statement), Refutation):
                self.hints.append(found.witness)
            if not isinstance(found, Proof):
                return False
        return True

    def _solved(self, target: Target, definite: bool) -> Any:
        if (key := (target, definite)) not in self._found and self.depth:
            spend(STEPS_A_GOAL)
            self._found[key] = None  # a circle proves nothing
            self.depth -= 1
            try:
                self._found[key] = self._first(target, definite)
            except Exhausted:
                del self._found[key]  # a longer search may come back to it
                raise
            finally:
                self.depth += 1
        if self._found.get(key) is None:
            raise Missing
        return self._found[key]

    def _first(self, target: Target, definite: bool) -> Lemma | None:
        with suppress(InputError):  # SymPy wrote something that the language lacks
            looks_right = looks_valid if definite else looks_like_a_variogram
            if not looks_right(target.node, target.domain):
                return None
        for strategy in self.for_kernels if definite else self.for_variograms:
            with suppress(*DEAD_ENDS):
                for propose in strategy(self, target):
                    with suppress(*DEAD_ENDS):
                        if self.accepts(derivation := propose()):
                            return derivation
        return None
