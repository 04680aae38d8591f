"""The exact range of parameters in which a kernel is valid."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import sympy

from ...errors import InputError
from ...language import tree
from ...language.bridge import from_sympy, to_sympy
from ...language.printer import text
from ...language.tree import Node
from ...search.validity.campaign import judge_validity
from ...search.validity.kinks import attempt, is_true, pieces
from ...search.validity.samples import parameter_values
from ...symbolic.algebra.normal import factors
from ...symbolic.readable import neatest
from ...theorems.domain import ZERO, Domain, form
from ...theorems.properties import Clock, following, heading, judged
from ...theorems.validity.necessities import Necessity, necessities
from ...verdict.evidence import step
from ...verdict.result import Result, Step
from .notation import Notation
from .properties import ValidExactlyWhen
from .theory import Assertion, Proposal, Subject

SECONDS_TO_CONFIRM = 4
MAX_SOLVED_SIZE = 25


def _necessities(kernel: Node, domain: Domain) -> list[Necessity]:
    frequencies = (ZERO, form("pi"))[: 1 + domain.discrete]
    return list(dict.fromkeys(n for w in frequencies for n in necessities(kernel, domain, w)))


def _violation(kernel: Node, domain: Domain) -> Necessity | None:
    """One that fails at every admitted value."""
    return next(
        (n for n in _necessities(kernel, domain) if all(map(is_true, n.broken(domain)))), None
    )


def _beyond(domain: Domain, condition: Node) -> Domain:
    return domain.given(tree.Logic("Not", (condition,)))


def judge_range(
    kernel: Node, conditions: tuple[Node, ...], domain: Domain, seconds: float
) -> Result:
    clock, wanted = Clock(seconds), " and ".join(map(text, conditions))
    claim = heading("", kernel, f"is positive semidefinite exactly when {wanted},", domain)
    parts = [judge_validity(kernel, domain.given(*conditions), seconds / 2)]
    steps = [Step("It is valid in that range.")]
    for k, condition in enumerate(conditions):
        before = domain.given(*conditions[:k])
        # Where the condition is undefined, neither it nor its negation would admit the parameters.
        either = tree.Logic("Or", (condition, tree.Logic("Not", (condition,))))
        parts.append(judged(before.always(either), domain, clock))
        outside = _beyond(before, condition)
        if (necessity := _violation(kernel, outside)) is None:
            unknown = Result("undecided", words := f"it is invalid unless {text(condition)}", words)
            parts.append(unknown)
        else:
            parts += [judged(statement, domain, clock) for statement in necessity.broken(outside)]
            steps.append(step(f"For a valid kernel {necessity.why}. That fails unless", condition))
    return following(claim, parts, steps)


def _thresholds(necessity: Necessity, domain: Domain) -> Iterator[Node]:
    """Conditions that put one parameter on one side of a zero of the value."""
    found = []
    with attempt():
        for _, value in pieces(domain.always(necessity.value)):
            found += [to_sympy(neatest(factor)) for factor, _ in factors(value)[1]]
    for factor in dict.fromkeys(found):
        for name in (
            sorted(factor.free_symbols, key=str)
            if sympy.count_ops(factor) < MAX_SOLVED_SIZE
            else ()
        ):
            with suppress(NotImplementedError, InputError):
                for root in sympy.solve(factor, name, check=False):
                    for order in ("<=", ">=") if not root.has(sympy.I) else ():
                        yield form(
                            f"p {order} x", p=from_sympy(name), x=from_sympy(sympy.simplify(root))
                        )


def _tightened(conditions: list[Node], necessity: Necessity, domain: Domain) -> list[Node]:
    """With each threshold beyond which the necessity fails, and without what that makes idle."""
    for new in _thresholds(necessity, domain.given(*conditions)):
        narrowed = domain.given(*conditions)
        splits = not is_true(narrowed.always(new)) and parameter_values(narrowed.given(new), 1)
        if splits and all(map(is_true, necessity.broken(_beyond(narrowed, new)))):
            conditions = [*(c for c in conditions if not is_true(domain.given(new).always(c))), new]
    return conditions


def proposals(notation: Notation) -> Iterator[Proposal]:
    kernel, domain = notation.kernel, notation.domain
    conditions: list[Node] = []
    for necessity in _necessities(kernel, domain) if domain.parameters else ():
        if (tighter := _tightened(conditions, necessity, domain)) != conditions:
            conditions = tighter
            if (
                judge_validity(kernel, domain.given(*tighter), SECONDS_TO_CONFIRM).verdict
                == "proved"
            ):
                yield _proposal(notation.subject, conditions)
                return


def _proposal(subject: Subject, conditions: list[Node]) -> Proposal:
    valid = conditions[0] if len(conditions) == 1 else tree.Logic("And", tuple(conditions))
    place = subject.kernel, subject.on, subject.discrete, subject.dimension
    claim = ValidExactlyWhen(*place, condition=text(valid))
    line = step("Within the assumptions, the kernel is valid exactly when", valid)
    return Proposal(
        "valid_range", "Valid range", (Assertion(claim),), {"valid_range": text(valid)}, (line,)
    )
