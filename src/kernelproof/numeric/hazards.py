"""Ways for a claim to fail that no sampled value shows: at one root, or far out."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from ..language import tree
from ..language.builders import compare, conjuncts, difference, is_infinite
from ..language.functions import FUNCTIONS, gamma_divisors, is_rough
from ..language.tree import Call, Node, call
from .balls import MARGIN, Ball, Value, ball, sign
from .calculus import WAVES
from .evaluator import Evaluator, Memo
from .landmarks import factors_of, is_linear, roots
from .points import Point, examine
from .precision import CAREFUL, HIGHER, Budget, NoValue, Precision
from .sampling import GRID
from .truth import Truth

FAR_OUT = (10**7, 10**14, 10**28)


def _unguarded(node: Node) -> Iterator[Node]:
    """The parts of a value that must exist if it does, with the names that it has."""
    yield node
    if isinstance(node, Call):
        for arg in node.args:
            yield from _unguarded(arg)


def _required(claim: Node) -> Iterator[Node]:
    for link in conjuncts(claim):
        if isinstance(link, tree.Relation) and not any(map(is_infinite, tree.children(link))):
            yield from (part for side in tree.children(link) for part in _unguarded(side))


def _divisors(claim: Node) -> Iterator[Node]:
    """What the claim needs not to be zero."""
    if isinstance(claim, tree.Relation) and claim.operator == "!=":
        yield claim.left if claim.right == tree.ZERO else difference(claim.left, claim.right)
    for part in _required(claim):
        if isinstance(part, Call) and part.name == "/":
            arguments, others = gamma_divisors(part)
            yield from others if arguments else part.args[1:]
        elif isinstance(part, Call) and part.name in ("tan", "cot", "sec", "csc"):
            yield from FUNCTIONS[part.name].switches(*part.args)


def vanishing_divisor(point: Point, integers: frozenset[str], memo: Memo) -> Point | None:
    """An admitted point at which a divisor changes sign, found by moving one name."""
    budget = Budget(20_000)
    evaluator = Evaluator(precision := Precision(CAREFUL, budget), memo)
    for divisor in dict.fromkeys(x for each in _divisors(point.claim) for x in factors_of(each)):
        if any(isinstance(part, tree.Binder) or is_rough(part) for part in tree.walk(divisor)):
            continue
        for name in sorted(tree.free_names(divisor) - integers):
            with suppress(NoValue, OverflowError):
                f = evaluator.function(divisor, name, point.values(precision))
                for root in roots(precision, f, is_linear(divisor, name), GRID):
                    reach = 1e-9 * (1 + abs(root))
                    ends = {sign(f(Ball(root + x, 0, precision))) for x in (reach, -reach)}
                    numbers = {**point.numbers, name: Fraction(root)}
                    there = replace(point, numbers=numbers, errors={**point.errors, name: reach})
                    given = tree.Logic("And", point.assumptions)
                    if ends == {1, -1} and examine(given, there, CAREFUL, budget, memo) == Truth(
                        True
                    ):
                        return replace(there, claim=compare(divisor, "!=", tree.ZERO))
    return None


def runaway(point: Point, memo: Memo) -> Node | None:
    """A limit, an integral or a series that must exist, and that grows at least like a root."""
    evaluator = Evaluator(precision := Precision(HIGHER, Budget(100_000)), memo)
    for node in _required(point.claim):
        if not isinstance(node, tree.Limit | tree.Ranged) or any(
            isinstance(part, tree.Binder) or getattr(part, "name", "") in WAVES
            for part in tree.walk(node.body)
        ):
            continue
        for weighted, end in _far_ends(node):
            with suppress(NoValue, OverflowError):
                f = evaluator.function(weighted, node.variable, point.values(precision), exact=True)
                if _grows([f(x if end == tree.INFINITY else -x) for x in FAR_OUT], precision):
                    return node
    return None


def _far_ends(node: tree.Limit | tree.Ranged) -> Iterator[tuple[Node, Node]]:
    """(what must stay bounded, an infinite end)."""
    if isinstance(node, tree.Limit):
        weighted, ends = node.body, [node.point]
    else:
        weighted = call("*", node.body, tree.Symbol(node.variable))
        ends = [] if node.kind == "Product" else [node.lower, node.upper]
    return ((weighted, end) for end in ends if is_infinite(end))


def _grows(values: list[Value], precision: Precision) -> bool:
    balls = [ball(x, precision) for x in values]
    if any(abs(x.value) <= MARGIN * x.error for x in balls):
        return False
    return all(abs(b.value) > 1000 * abs(a.value) for a, b in pairwise(balls))
