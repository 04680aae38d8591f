"""Quick questions to the prover, which steer the searches. No verdict rests on the answers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any

from ...errors import InputError
from ...language import tree
from ...language.tree import Node, Statement
from ...symbolic.cover import admitted
from ...symbolic.evaluation import holds, names_of, value
from ...symbolic.prover import Open, Proof, decide
from ...symbolic.readable import neatest
from ...symbolic.signs.region import Region, by_cases
from ...symbolic.witnesses import Refutation
from ...symbolic.work.outcomes import Empty, Exhausted, Split, Stuck, Undefined, budget, spend
from ...theorems.domain import ZERO, Domain, S, T, form

QUICK_STEPS = 8000
QUICK_SECONDS = 2


@contextmanager
def attempt(steps: int = QUICK_STEPS) -> Iterator[None]:
    """Work that may come to nothing. Only the end of an outer budget passes through."""
    failures = Exhausted, Stuck, Split, Empty, Undefined, RecursionError
    with suppress(*failures), budget(steps, QUICK_SECONDS * steps / QUICK_STEPS):
        yield
    spend(0)


@lru_cache(2000)
def outcome(statement: Statement) -> Proof | Refutation | Open:
    with attempt():
        try:
            return decide(statement)
        except InputError:
            return Proof(())  # its range is empty
    return Open("it is too hard")


def is_true(statement: Statement) -> bool:
    return isinstance(outcome(statement), Proof)


@lru_cache(200)
def _regions(premises: Statement) -> list[Region]:
    return admitted(premises, names_of(premises))


def regions(statement: Statement) -> list[Region]:
    return _regions(Statement(tree.TRUE, statement.assumptions, statement.integers))


def pieces(statement: Statement) -> Iterator[tuple[Region, Any]]:
    """The value of an expression, which stands in place of the claim, case by case."""
    work = partial(value, statement.claim, names=names_of(statement))
    for region in regions(statement):
        for case, found in by_cases(region, work):
            yield case, case.resolved(found)


def closed(statement: Statement, write: Callable[[Any], Node] = neatest) -> Node | None:
    """One formula for an expression, apart from cases that an equation pins down."""
    with attempt():
        found = sorted(pieces(statement), key=lambda piece: len(piece[0].values))
        formulas = {write(v) for case, v in found if len(case.values) == len(found[0][0].values)}
        if len(formulas) == 1:
            return formulas.pop()
    return None


def resolved(node: Node, where: Statement) -> Node:
    """The formula without the kinks that the assumptions of `where` settle, else as written."""

    def surely(condition: Node) -> bool:
        names = names_of(Statement(condition, where.assumptions, where.integers))
        with attempt():
            return all(holds(condition, region, names) for region in regions(where))
        return False

    def visit(node: Node) -> Node:
        if isinstance(node, tree.Binder):
            return node
        node = tree.rebuild(node, visit)
        if isinstance(node, tree.Piecewise):
            cases = zip(node.values, node.conditions, strict=True)
            kept = [case for case in cases if not surely(tree.Logic("Not", case[1:]))]
            node = tree.Piecewise(*zip(*kept, strict=True)) if kept else node
        return next((branch for test, branch in _branches(node) if surely(test)), node)

    return visit(node)


def _branches(node: Node) -> Iterator[tuple[Node, Node]]:
    match node:
        case tree.Piecewise(values, conditions):
            for k, branch in enumerate(values):
                earlier = (tree.Logic("Not", (test,)) for test in conditions[:k])
                yield tree.Logic("And", (*earlier, conditions[k])), branch
        case tree.Call("Min" | "Max" as name, args):
            order = "a <= b" if name == "Min" else "a >= b"
            for a in args:
                yield tree.Logic("And", tuple(form(order, a=a, b=b) for b in args if b != a)), a
        case tree.Call(name, (x, *rest)) if name in _KINKS:
            for condition, choice in _KINKS[name]:
                parts = {"x": x, "y": rest[0] if rest else ZERO}
                yield form(condition, **parts), form(choice, **parts)


_KINKS = {
    "Abs": (("x >= 0", "x"), ("x <= 0", "-x")),
    "sign": (("x > 0", "1"), ("x < 0", "-1")),
    "Heaviside": (("x > 0", "1"), ("x < 0", "0")),
    "positive_power": (("x > 0", "x^y"), ("x <= 0", "0")),
    "KroneckerDelta": (("x == y", "1"), ("x != y", "0")),
}


def below_diagonal(node: Node, domain: Domain) -> Node:
    """The formula for s < t, with its integrals, sums and derivatives worked out if they can be."""

    def worked_out(node: Node) -> Node:
        if isinstance(node, tree.Binder):
            return closed(domain.pairs(node, "s < t")) or node
        return tree.rebuild(node, worked_out)

    return resolved(worked_out(node), domain.always(tree.TRUE, S, T, given=(form("s < t"),)))
