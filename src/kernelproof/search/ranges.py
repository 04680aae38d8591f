"""Find, beyond each condition of a range, something that no valid kernel does."""

from contextlib import suppress

from ..language.builders import negation
from ..language.printer import text
from ..language.tree import ZERO, Node
from ..symbolic import Allowance, Exhausted, is_true
from ..theorems.domain import Domain
from ..theorems.forms import form
from ..theorems.properties import ExactRange, Validity
from ..theorems.validity.necessities import Necessity, exact_range, necessities
from ..verdict.derivation import Derivation, Unsettled


def all_necessities(kernel: Node, domain: Domain) -> list[Necessity]:
    frequencies = (ZERO, form("pi")) if domain.discrete else (ZERO,)
    goal = Validity(kernel, domain)
    return list(dict.fromkeys(each for w in frequencies for each in necessities(goal, w)))


def search_range(goal: ExactRange, allowance: Allowance) -> Derivation | Unsettled:
    broken: list[Necessity] = []
    with suppress(Exhausted), allowance.budget():
        for k, condition in enumerate(goal.conditions):
            beyond = goal.domain.given(*goal.conditions[:k], negation(condition))
            candidates = all_necessities(goal.kernel, beyond)
            failing = (each for each in candidates if all(map(is_true, each.fails())))
            if (necessity := next(failing, None)) is None:
                return Unsettled(f"it was not shown to be invalid unless {text(condition)}")
            broken.append(necessity)
        return exact_range(goal, *broken)
    return Unsettled("the search ran out of time")
