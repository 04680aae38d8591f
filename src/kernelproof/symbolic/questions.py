"""Quick questions to the prover, which steer a search or propose a formula. They prove nothing.

Where a value is asked for, the expression stands in the place of the statement's claim.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial

from sympy import Expr

from ..errors import Contradiction
from ..language import tree
from ..language.builders import both, compare
from ..language.tree import Node, Statement
from ..memory import remembered
from .algebra.normal import vanishes
from .algebra.values import is_complex
from .cover import admitted, common_cases
from .evaluation import holds, names_of, value
from .prover import Open, Proof, decide
from .readable import neatest, relation
from .signs.region import Region, by_cases
from .witnesses import UNSURE, Refutation
from .work.budget import attempt
from .work.outcomes import Undefined

QUICK_STEPS = 8000


def trial(steps: int = QUICK_STEPS) -> AbstractContextManager[None]:
    """Work that may come to nothing, in any of the prover's ways."""
    return attempt(steps, Undefined, *UNSURE)


@remembered
def outcome(statement: Statement) -> Proof | Refutation | Open:
    with trial():
        try:
            return decide(statement)
        except Contradiction:
            return Proof(())  # its range is empty
    return Open("it is too hard")


def is_true(statement: Statement) -> bool:
    return isinstance(outcome(statement), Proof)


@remembered
def _regions(premises: Statement) -> list[Region]:
    return admitted(premises, names_of(premises))


def regions(statement: Statement) -> list[Region]:
    return _regions(Statement(tree.TRUE, statement.assumptions, statement.integers))


def is_evident(statement: Statement) -> bool:
    """Whether the claim holds without a split into cases."""
    with trial():
        return all(holds(statement.claim, each, names_of(statement)) for each in regions(statement))
    return False


def pieces(statement: Statement) -> list[tuple[Region, Expr]]:
    """The value case by case, with the fewest equations first. Raises where it has none."""
    work = partial(value, statement.claim, names=names_of(statement))
    found = (pair for region in regions(statement) for pair in by_cases(region, work))
    return sorted(((case, case.resolved(x)) for case, x in found), key=lambda p: len(p[0].values))


def closed_form(statement: Statement, write: Callable[[Expr], Node] = neatest) -> Node | None:
    """One formula for the value, apart from cases that an equation pins down."""
    with trial():
        found = pieces(statement)
        formulas = {write(x) for case, x in found if len(case.values) == len(found[0][0].values)}
        if len(formulas) == 1:
            return formulas.pop()
    return None


def form_by_cases(statement: Statement) -> Node | None:
    """One formula for a real value if one will do, else a formula for each case."""
    with trial():
        found = pieces(statement)
        if any(is_complex(x) for _, x in found):
            return None
        values = [neatest(x) for _, x in found]
        if is_true(replace(statement, claim=compare(statement.claim, "==", values[0]))):
            return values[0]
        shared = common_cases(regions(statement))
        tests = [both(*map(relation, case.trail[shared:])) for case, _ in found[:-1]]
        return tree.Piecewise(tuple(values), (*tests, tree.TRUE))
    return None


@remembered
def short_form(statement: Statement) -> Node:
    """A short formula that seems to have the value wherever that exists; else the one given."""
    names = names_of(statement)

    def evaluated(region: Region) -> Expr | None:
        with suppress(Undefined):
            return region.resolved(value(statement.claim, region, names))
        return None

    def agrees(short: Node, region: Region) -> bool:
        long = evaluated(region)
        return long is None or vanishes(region.resolved(value(short, region, names)) - long)

    with trial(QUICK_STEPS // 2):
        found = (pair for region in regions(statement) for pair in by_cases(region, evaluated))
        existing = sorted((p for p in found if p[1] is not None), key=lambda p: len(p[0].values))
        for short in (neatest(x) for _, x in existing[:2]):
            work = partial(agrees, short)
            if all(same for region, _ in existing for _, same in by_cases(region, work)):
                return short
    return statement.claim
