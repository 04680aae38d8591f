"""Reduce a condition on matrices to obligations on their entries."""

from itertools import product as pairs

from ...language import tree
from ...language.builders import both, compare, difference, implication, negation
from ...language.tree import ONE, ZERO, Call, Logic, Node, Predicate, Relation, call, number
from . import lowering
from .entries import Matrix, expansion, within
from .inverses import require_invertible, require_positive_definite
from .lowering import coefficient, matrix, relates_matrices, scalar, square
from .stated import MULTIPLICATION, require_inverse, require_value
from .working import Unproved, Working

CLOSURE = "Closure of positive definite matrices"
CORNER = 3  # the entries of a condition that are tried when it is to be contradicted


def is_entrywise(node: Node) -> bool:
    """Whether the condition speaks of whole matrices, and not just of values taken from them."""
    match node:
        case Logic(_, args):
            return any(map(is_entrywise, args))
        case Relation():
            return relates_matrices(node)
    return isinstance(node, Predicate) and node.name != "converges"


def establish(working: Working, claim: Node) -> None:
    """Raises `Unproved` unless the claim exists and holds wherever the assumptions do."""
    match claim:
        case Logic("And" | "Chain", args):
            for arg in args:
                establish(working, arg)
        case Relation("==", left, right):
            _equation(working, left, right)
        case _ if not is_entrywise(claim):
            _written_out(working, claim)
        case Relation("!=", left, right):
            establish(working, negation(compare(left, "==", right)))
        case Predicate("banded", (inner, width)):
            _banded(working, matrix(working, inner), coefficient(working, [width]))
        case Predicate("positive_definite", (inner,)):
            _positive_definite(working, inner)
        case Logic("Not", (Logic("Not", (inner,)),)):
            establish(working, inner)
        case Logic("Not", (inner,)):
            fails = negation(consequence(working, inner))
            working.require("the condition fails in a corner of its matrix", fails)
        case Logic("Implies", (premise, conclusion)):
            establish(working.given(_defined(working, premise)), conclusion)
        case Logic("Iff", args):
            for way in (args, args[::-1]):
                establish(working, Logic("Implies", way))
        case Logic("Or", (first, *rest)):
            _alternative(working, first, rest[0] if len(rest) == 1 else Logic("Or", tuple(rest)))
        case _:
            raise Unproved("no rule applies to this condition on matrices")


def _defined(working: Working, condition: Node) -> Node:
    """A consequence of the condition, which is shown to be either true or false throughout."""
    known = consequence(working, condition)
    working.require("a condition has a meaning", Logic("Or", (known, tree.TRUE)))
    return known


def _alternative(working: Working, first: Node, second: Node) -> None:
    if is_entrywise(first) and not is_entrywise(second):
        _defined(working, first)  # it is evaluated first, so it must exist throughout
        first, second = second, first
    establish(working, first if is_entrywise(first) else implication(negation(first), second))


def consequence(working: Working, condition: Node) -> Node:
    """A scalar condition that follows from this one, which is shown to exist if that does."""
    if not is_entrywise(condition):
        return scalar(working, condition)
    match condition:
        case Logic("And" | "Chain", args):
            return both(*(consequence(working, arg) for arg in args))
        case Relation("==", left, right):
            a, b = _sides(working, left, right)
            facts = [(inside, compare(a(i, j), "==", b(i, j))) for i, j, inside in _corners(a)]
        case Predicate("banded", (inner, width)):
            a, bound = matrix(working, inner), coefficient(working, [width])
            facts = [
                (both(inside, _outside(i, j, bound)), compare(a(i, j), "==", ZERO))
                for i, j, inside in _corners(a)
            ]
        case Predicate("positive_definite", (inner,)):
            a = square(working, inner)
            blocks = ([number(k + 1) for k in range(size)] for size in range(1, CORNER))
            facts = [
                (compare(block[-1], "<=", a.rows), compare(expansion(a.block(block)), ">", ZERO))
                for block in blocks
            ]
        case _:
            raise Unproved("no rule draws a conclusion from this condition on matrices")
    return both(*(implication(where, fact) for where, fact in facts))


def _corners(a: Matrix) -> list[tuple[Node, Node, Node]]:
    """Some entries, each with the condition under which the matrix has it."""
    first = [number(k + 1) for k in range(CORNER)]
    places = [*pairs(first, first), (a.rows, a.columns), (ONE, a.columns), (a.rows, ONE)]
    return [(i, j, both(*within(i, a.rows), *within(j, a.columns))) for i, j in places]


def _outside(i: Node, j: Node, width: Node) -> Node:
    return compare(call("Abs", difference(i, j)), ">", width)


def _banded(working: Working, a: Matrix, width: Node) -> None:
    if isinstance(width, tree.Number) and max(a.below, a.above) <= width.value:
        words = "The bandwidths of the factors add up to no more than is claimed."
        return working.cite("Product of banded matrices", words)
    i, j, inside = working.entry(a)
    inside.given(_outside(i, j, width)).require(
        "each entry outside the band is zero", compare(a(i, j), "==", ZERO), decisive=True
    )


def _positive_definite(working: Working, node: Node) -> None:
    match node:
        case Call("inv" | "transpose", (inner,)):
            _positive_definite(working, inner)
            return working.cite(CLOSURE, "The inverse and the transpose stay positive definite.")
        case Call("+", terms):
            square(working, node)
            with working.attempt():
                for term in terms:
                    _positive_definite(working, term)
                return working.cite(CLOSURE, "Each term of the sum is positive definite.")
    require_positive_definite(working, square(working, node))


def _sides(working: Working, left: Node, right: Node) -> tuple[Matrix, Matrix]:
    a, b = matrix(working, left), matrix(working, right)
    lowering.same_shape(working, a, b, "the sides of an equation have one shape")
    return a, b


def _written_out(working: Working, claim: Node) -> None:
    lowered = scalar(working, claim)
    working.require("the claim holds with its matrices written out", lowered, decisive=True)


def _entrywise(working: Working, a: Matrix, b: Matrix) -> None:
    i, j, inside = working.entry(a)
    words = f"the two sides agree in entry ({i.name}, {j.name})"
    inside.require(words, compare(a(i, j), "==", b(i, j)), decisive=True)


def _equation(working: Working, left: Node, right: Node) -> None:
    entrywise = relates_matrices(claim := compare(left, "==", right))
    try:
        if entrywise:
            return _entrywise(working, *_sides(working, left, right))
        return _written_out(working, claim)
    except Unproved as failure:
        verify = _without_inverse if entrywise else require_value
        for one, other in () if failure.decisive else ((left, right), (right, left)):
            with working.attempt():
                return verify(working, one, other)
        raise


def _without_inverse(working: Working, left: Node, right: Node) -> None:
    """Multiply away an inverse at either end of the left side, for which no formula is known."""
    scalars, parts = lowering.factors(left)
    match parts:
        case [Call("inv", (inner,))]:
            a, b = square(working, inner), square(working, right)
            lowering.same_size(working, a.rows, b.rows, "the sides of an equation have one shape")
            reciprocal = coefficient(working, [call("/", ONE, x) for x in scalars])
            return require_inverse(working, a, b.scaled(reciprocal))
        case [Call("inv", (inner,)), *rest]:
            moved = call("*", inner, right)
        case [*rest, Call("inv", (inner,))]:
            moved = call("*", right, inner)
        case _:
            raise Unproved("no inverse stands at an end of the product")
    require_invertible(working, square(working, inner))
    _equation(working, call("*", ONE, *scalars, *rest), moved)
    working.cite(MULTIPLICATION, "Multiply both sides by the invertible matrix.")
