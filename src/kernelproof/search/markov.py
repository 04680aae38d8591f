"""Choose the theorem for the Markov property whose obligations are the easiest."""

from contextlib import suppress

from ..errors import InputError
from ..language.bridge import from_sympy
from ..symbolic import Allowance, Exhausted, Refutation, is_true, outcome
from ..theorems import markov
from ..theorems.properties import MarkovProperty
from ..theorems.validity.closure import chain_rule_of
from ..verdict.derivation import Derivation
from .validity.kinks import below_diagonal
from .validity.shapes import Target


def search_markov(goal: MarkovProperty, allowance: Allowance) -> Derivation:
    plain = markov.by_minors(goal)
    with suppress(Exhausted, InputError, ValueError), allowance.budget(1 / 2):
        if not isinstance(outcome(chain_rule_of(goal.kernel, goal.domain)), Refutation):
            shortcut = markov.by_neighbours(goal) if goal.domain.discrete else _by_kink(goal)
            if shortcut and all(map(is_true, shortcut.statements()[2:])):
                return shortcut
    return plain


def _by_kink(goal: MarkovProperty) -> Derivation | None:
    parts = Target.of(below_diagonal(goal.kernel, goal.domain), goal.domain).separated()
    if parts.mixed:
        return None
    return markov.by_kink(goal, from_sympy(parts.constant * parts.separable))
