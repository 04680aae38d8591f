"""The exact range of parameters in which a kernel is valid."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy

from ...errors import InputError
from ...language.bridge import from_sympy, to_sympy
from ...language.builders import both, compare, negation
from ...language.printer import text
from ...language.tree import Node
from ...search.ranges import all_necessities
from ...search.validity.campaign import search_validity
from ...search.validity.samples import parameter_values
from ...symbolic import Allowance, factors, is_true, neatest, pieces, trial
from ...theorems.domain import Domain
from ...theorems.kernel_claims import ValidExactlyWhen
from ...theorems.properties import Validity
from ...theorems.validity.necessities import Necessity
from ...verdict.derivation import Objection, Unsettled
from ...verdict.result import step
from .notation import Notation
from .theory import Assertion, Proposal, Subject

CONFIRMATION = Allowance(4, math.inf, math.inf)  # the job has its own deadline
MAX_SOLVED_SIZE = 25


def _thresholds(necessity: Necessity, domain: Domain) -> Iterator[Node]:
    """Conditions that put one parameter on one side of a zero of the value."""
    found = []
    with trial():
        for _, value in pieces(domain.always(necessity.value)):
            found += [to_sympy(neatest(factor)) for factor, _ in factors(value)[1]]
    small = (factor for factor in dict.fromkeys(found) if sympy.count_ops(factor) < MAX_SOLVED_SIZE)
    for factor in small:
        for name in sorted(factor.free_symbols, key=str):
            with suppress(NotImplementedError, InputError):
                for root in sympy.solve(factor, name, check=False):
                    if not root.has(sympy.I):
                        p, x = from_sympy(name), from_sympy(sympy.simplify(root))
                        yield from (compare(p, "<=", x), compare(p, ">=", x))


def _tightened(conditions: list[Node], necessity: Necessity, domain: Domain) -> list[Node]:
    """With each threshold beyond which the necessity fails, and without what that makes idle."""
    for new in _thresholds(necessity, domain.given(*conditions)):
        narrowed = domain.given(*conditions)
        splits = not is_true(narrowed.always(new)) and parameter_values(narrowed.given(new), 1)
        beyond = replace(necessity.goal, domain=narrowed.given(negation(new)))
        if splits and all(map(is_true, replace(necessity, goal=beyond).fails())):
            conditions = [*(c for c in conditions if not is_true(domain.given(new).always(c))), new]
    return conditions


def proposals(notation: Notation) -> Iterator[Proposal]:
    kernel, domain = notation.kernel, notation.domain
    conditions: list[Node] = []
    for necessity in all_necessities(kernel, domain) if domain.parameters else ():
        if (tighter := _tightened(conditions, necessity, domain)) != conditions:
            conditions = tighter
            found = search_validity(Validity(kernel, domain.given(*tighter)), CONFIRMATION)
            if not isinstance(found, Objection | Unsettled):
                yield _proposal(notation.subject, both(*conditions))
                return


def _proposal(subject: Subject, valid: Node) -> Proposal:
    place = subject.kernel, subject.on, subject.discrete, int(subject.dimension)
    claim = ValidExactlyWhen(*place, condition=text(valid))
    line = step("Within the assumptions, the kernel is valid exactly when", valid)
    formulas = {"valid_range": text(valid)}
    return Proposal("valid_range", "Valid range", (Assertion(claim),), formulas, (line,))
