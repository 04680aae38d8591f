"""The exact range of parameters in which a kernel is valid."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import sympy

from ...errors import InputError
from ...language import tree
from ...language.bridge import from_sympy, to_sympy
from ...language.printer import text
from ...language.tree import Node, Statement
from ...referee.evidence import step
from ...referee.result import Result, Step
from ...referee.rules.templates import is_infinite
from ...referee.validity.algebra import attempt, is_true, pieces
from ...referee.validity.domain import ZERO, Domain, T, at, form, limit
from ...referee.validity.obligations import Clock, following, heading, judged
from ...referee.validity.reading import stationarity
from ...referee.validity.verdict import judge_validity
from ...symbolic.normal import factors
from ...symbolic.readable import neatest
from .notation import Notation
from .properties import ValidExactlyWhen
from .spectra import transform
from .theory import Assertion, Proposal

SECONDS_TO_CONFIRM = 4
MAX_SOLVED_SIZE = 25


@dataclass(frozen=True)
class Necessity:
    """A function of the parameters that is nonnegative for a valid kernel, given the premises."""

    value: Node
    why: str
    premises: tuple[Statement, ...] = ()

    def broken(self, domain: Domain) -> tuple[Statement, ...]:
        return (*self.premises, domain.always(form("x < 0", x=self.value)))


def _two_points(domain: Domain) -> tuple[Node, Node]:
    a, b = domain.lower, domain.upper
    if not (is_infinite(a) or is_infinite(b) or domain.discrete):
        return form("(2*a + b)/3", a=a, b=b), form("(a + 2*b)/3", a=a, b=b)
    start = a if not is_infinite(a) else ZERO if is_infinite(b) else form("b - 3", b=b)
    start = form("floor(x)", x=start) if domain.discrete else start
    return form("x + 1", x=start), form("x + 2", x=start)


def necessities(kernel: Node, domain: Domain) -> Iterator[Necessity]:
    p, q = _two_points(domain)
    inside = tuple(domain.always(bound) for point in (p, q) for bound in domain.inside(point))

    def increment(x: Node, y: Node) -> Node:
        return form("a + b - 2*c", a=at(kernel, x, x), b=at(kernel, y, y), c=at(kernel, x, y))

    yield Necessity(at(kernel, p, p), "a variance is nonnegative", inside)
    minor = form("a*b - c^2", a=at(kernel, p, p), b=at(kernel, q, q), c=at(kernel, p, q))
    yield Necessity(minor, "a determinant on two points is nonnegative", inside)
    if not domain.discrete:
        near, further = (increment(p, form(f"p + {k}*t", p=p)) for k in (1, 2))
        for order in (1, 2):
            rate = limit(form(f"x/t^{order}", x=near), ZERO, 1)
            yield Necessity(rate, "the variance of an increment is nonnegative", inside)
        steps = form("2*a + 2*b", a=near, b=increment(form("p + t", p=p), form("p + 2*t", p=p)))
        slack = limit(form("(x - y)/Abs(x)", x=steps, y=further), ZERO, 1)
        yield Necessity(slack, "the variance of a second difference is nonnegative", inside)
        for end, side in ((domain.lower, 1), (domain.upper, -1)):
            yield Necessity(limit(at(kernel, T, T), end, side), "a variance is nonnegative")
    if is_infinite(domain.lower) and is_infinite(domain.upper):
        for frequency in (ZERO, form("pi"))[: 1 + domain.discrete]:
            spectrum = transform(at(kernel, T, ZERO), frequency, domain.discrete)
            why = "the spectrum of a stationary kernel is nonnegative"
            yield Necessity(spectrum, why, (stationarity(kernel, domain),))


def _violation(kernel: Node, domain: Domain) -> Necessity | None:
    """One that fails at every admitted value."""
    return next(
        (n for n in necessities(kernel, domain) if all(map(is_true, n.broken(domain)))), None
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
        outside = _beyond(domain.given(*conditions[:k]), condition)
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


def proposals(notation: Notation) -> Iterator[Proposal]:
    kernel, domain, subject = notation.kernel, notation.domain, notation.subject
    conditions: list[Node] = []
    for necessity in necessities(kernel, domain) if domain.parameters else ():
        known = len(conditions)
        for condition in _thresholds(necessity, domain.given(*conditions)):
            narrowed = domain.given(*conditions)
            excludes = not is_true(narrowed.always(condition))
            admits = not is_true(narrowed.always(tree.Logic("Not", (condition,))))
            if (
                excludes
                and admits
                and all(map(is_true, necessity.broken(_beyond(narrowed, condition))))
            ):
                conditions.append(condition)
        if (
            len(conditions) > known
            and judge_validity(kernel, domain.given(*conditions), SECONDS_TO_CONFIRM).verdict
            == "proved"
        ):
            valid = conditions[0] if len(conditions) == 1 else tree.Logic("And", tuple(conditions))
            claim = ValidExactlyWhen(
                subject.kernel,
                subject.on,
                subject.discrete,
                subject.dimension,
                condition=", ".join(map(text, conditions)),
            )
            line = step("Within the assumptions, the kernel is valid exactly when", valid)
            yield Proposal(
                "valid_range",
                "Valid range",
                (Assertion(claim),),
                {"valid_range": text(valid)},
                (line,),
            )
            return
