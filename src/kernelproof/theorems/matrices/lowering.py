"""Rewrite values that hold matrices as scalar formulas, and show on the way that they exist."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from ...errors import InputError
from ...language import tree
from ...language.limits import rational
from ...language.printer import text
from ...language.sorts import sort_of
from ...language.tree import Call, Node, Number, call, number
from .entries import (
    COLUMN,
    ONE,
    ROW,
    Matrix,
    added,
    both,
    compare,
    has_matrices,
    multiplied,
    negation,
    negative,
    over_rows,
    product,
    within,
)
from .inverses import determinant, inverse
from .patterns import with_band
from .working import Argument, Unproved, existence_of


def is_matrix(node: Node) -> bool:
    return has_matrices(node) and sort_of(node) == "matrix"


def relates_matrices(node: Node) -> bool:
    """Otherwise a matrix on one side of the relation is 1 by 1, and stands for its entry."""
    is_equation = isinstance(node, tree.Relation) and node.operator in ("==", "!=")
    return is_equation and all(map(is_matrix, tree.children(node)))


def same_size(argument: Argument, first: Node, second: Node, why: str) -> None:
    if first != second:
        try:
            argument.require("the shapes fit", compare(first, "==", second))
        except Unproved as failure:
            if failure.refutation is None:
                raise
            raise InputError(
                f"{why}, but the sizes {text(first)} and {text(second)} differ"
            ) from None


def same_shape(argument: Argument, a: Matrix, b: Matrix, why: str) -> None:
    same_size(argument, a.rows, b.rows, why)
    same_size(argument, a.columns, b.columns, why)


def square(argument: Argument, node: Node) -> Matrix:
    found = matrix(argument, node)
    same_size(argument, found.rows, found.columns, "a square matrix is needed")
    return found


def matrix(argument: Argument, node: Node) -> Matrix:
    match node:
        case tree.Indexed(body=tree.Indexed() as row):
            return _given(argument, node, row)
        case Call("+", args):
            first, *rest = terms = [matrix(argument, arg) for arg in args]
            for term in rest:
                same_shape(argument, first, term, "the terms of a sum of matrices have one shape")
            return Matrix(added(term.body for term in terms), first.rows, first.columns)
        case Call("transpose", (inner,)):
            return matrix(argument, inner).transposed()
    scalars, parts = factors(node)
    found = [factor for part in parts for factor in _factor(argument, part)]
    for a, b in pairwise(found):
        same_size(argument, a.columns, b.rows, "the inner sizes of a product must agree")
    if len(found) > 1:
        found = [with_band(argument, factor) for factor in found]
    return product(found).scaled(coefficient(argument, scalars))


def factors(node: Node) -> tuple[list[Node], list[Node]]:
    """The scalar factors of a product, and its matrix factors in order."""
    if not is_matrix(node):
        return [node], []
    match node:
        case Call("*", args):
            found = [factors(arg) for arg in args]
            return [x for pair in found for x in pair[0]], [x for pair in found for x in pair[1]]
        case Call("-", (inner,)):
            return factors(call("*", negative(ONE), inner))
        case Call("/", (top, bottom)):
            return factors(call("*", call("/", ONE, bottom), top))
    return [], [node]


def coefficient(argument: Argument, scalars: list[Node]) -> Node:
    lowered = [scalar(argument, factor) for factor in scalars]
    for factor in lowered:
        argument.exists("a scalar factor exists", factor)
    return multiplied(*lowered)


def _factor(argument: Argument, node: Node) -> list[Matrix]:
    match node:
        case Call("inv", (inner,)):
            return _inverse(argument, inner)
    return [matrix(argument, node)]


def _inverse(argument: Argument, node: Node) -> list[Matrix]:
    """The inverse, as a product."""
    whole = square(argument, node)
    match node:
        case Call("inv", (inner,)):
            return [matrix(argument, inner)]
        case Call("transpose", (inner,)):
            return [part.transposed() for part in reversed(_inverse(argument, inner))]
    if split := _square_factors(argument, node, whole):
        with argument.attempt():
            scale = coefficient(argument, [call("/", ONE, split[0])])
            first, *rest = (f for part in reversed(split[1]) for f in _inverse(argument, part))
            argument.cite("Inverse of a product", "Invert the factors, in reverse order.")
            return [first.scaled(scale), *rest]
    with existence_of(call("inv", node), "the matrix is singular"):
        return inverse(argument, whole)


def _square_factors(
    argument: Argument, node: Node, whole: Matrix
) -> tuple[Node, list[Node]] | None:
    scalars, parts = factors(node)
    if parts == [node] or any(matrix(argument, part).columns != whole.rows for part in parts):
        return None
    return coefficient(argument, scalars), parts


def _determinant(argument: Argument, node: Node) -> Node:
    whole = square(argument, node)
    match node:
        case Call("inv", (inner,)):
            return call("/", ONE, _determinant(argument, inner))
        case Call("transpose", (inner,)):
            return _determinant(argument, inner)
    if split := _square_factors(argument, node, whole):
        with argument.attempt():
            scale = (
                ONE if split[0] == ONE else call("^", split[0], call("Max", whole.rows, number(0)))
            )
            found = multiplied(scale, *(_determinant(argument, part) for part in split[1]))
            argument.cite("Determinant of a product", "Multiply the determinants of the factors.")
            return found
    return determinant(argument, whole)


def _size(argument: Argument, node: Node) -> Node:
    count = rational(node)
    return coefficient(argument, [node]) if count is None else number(max(int(count), 0))


def _given(argument: Argument, node: tree.Indexed, row: tree.Indexed) -> Matrix:
    if node.variable in tree.free_names(row.size):
        raise InputError("the rows of a matrix must have one length")
    rows, columns = (_size(argument, size) for size in (node.size, row.size))
    body = tree.substitute(row.body, {node.variable: ROW, row.variable: COLUMN})
    found = Matrix(body, rows, columns)
    if not has_matrices(body):
        with argument.attempt():
            i, j, inside = argument.about(found.names()).entry(found)
            inside.exists("every entry exists", found(i, j))
            return found
    i, j, inside = argument.entry(found)
    entry = scalar(inside, found(i, j))
    with existence_of(node, "one of its entries does not"):
        inside.exists("every entry exists", entry)
    return replace(found, body=tree.substitute(entry, {i.name: ROW, j.name: COLUMN}))


def scalar(argument: Argument, node: Node) -> Node:
    """A value, or a condition on values, without matrices."""
    if not has_matrices(node):
        return node
    match node:
        case Call("det", (inner,)):
            return _determinant(argument, inner)
        case Call("trace", (inner,)):
            found = square(argument, inner)
            return over_rows("Sum", found(ROW, ROW), found.rows)
        case Call("entry", (inner, *indices)):
            found, (i, j) = matrix(argument, inner), (scalar(argument, k) for k in indices)
            inside = both(*within(i, found.rows), *within(j, found.columns))
            with existence_of(node, "it lies outside the matrix"):
                argument.require("the entry lies inside its matrix", inside)
            return found(i, j)
        case tree.Piecewise():
            return _piecewise(argument, node)
        case tree.Logic("And" | "Chain" | "Or" | "Implies" as name, args):
            lowered = []
            for arg in args:  # each is evaluated only if those before it leave the question open
                lowered.append(scalar(argument, arg))
                argument = argument.given(negation(lowered[-1]) if name == "Or" else lowered[-1])
            return tree.Logic(name, tuple(lowered))
        case tree.Ranged() | tree.Derivative() | tree.Limit():
            return _bound(argument, node)
        case tree.ForAll() | tree.Predicate("banded" | "positive_definite"):
            raise Unproved("a condition on every entry stands where it cannot be reduced")
    if relates_matrices(node):
        raise Unproved("an equation of matrices stands where it cannot be reduced")
    if is_matrix(node):
        found = matrix(argument, node)
        same_shape(argument, found, Matrix(ONE, ONE, ONE), "only a 1 by 1 matrix is a number")
        return found(ONE, ONE)
    return tree.rebuild(node, lambda child: scalar(argument, child))


def _piecewise(argument: Argument, node: tree.Piecewise) -> Node:
    values, conditions = [], []
    for value, condition in zip(node.values, node.conditions, strict=True):
        conditions.append(scalar(argument, condition))
        values.append(scalar(argument.given(conditions[-1]), value))
        argument = argument.given(negation(conditions[-1]))
    return tree.Piecewise(tuple(values), tuple(conditions))


def _bound(argument: Argument, node: tree.Binder) -> Node:
    """The body is rewritten for every value of the variable on which the result depends."""
    shell = tree.rebuild(replace(node, body=ONE), lambda child: scalar(argument, child))
    integer = getattr(node, "kind", "Integral") != "Integral" or _is_sequence_limit(node)
    x, inside = argument.fresh(node.variable, integer=integer)
    match shell:
        case tree.Ranged(kind="Integral"):
            ends = shell.lower, shell.upper
            ways = (both(compare(a, "<", x), compare(x, "<", b)) for a, b in (ends, ends[::-1]))
            inside = inside.given(tree.Logic("Or", tuple(ways)))
        case tree.Ranged():
            inside = inside.given(compare(shell.lower, "<=", x), compare(x, "<=", shell.upper))
        case tree.Limit(point=tree.INFINITY):
            inside = inside.given(compare(x, ">=", ONE))
        case tree.Derivative(at=tree.Symbol(name)):
            nearby = (tree.substitute(a, {name: x}) for a in argument.assumptions if _is_open(a))
            inside = inside.given(*nearby)
    body = scalar(inside, tree.substitute(node.body, {node.variable: x}))
    assert isinstance(shell, tree.Binder)
    return replace(shell, body=body, variable=x.name)


def _is_sequence_limit(node: tree.Binder) -> bool:
    return isinstance(node, tree.Limit) and node.integer and node.point == tree.INFINITY


def _is_open(condition: Node) -> bool:
    """A strict inequality between polynomials, which also holds at all points near by."""
    return (
        isinstance(condition, tree.Relation)
        and condition.operator in ("<", ">", "!=")
        and all(
            isinstance(part, Number | tree.Symbol)
            or (isinstance(part, Call) and part.name in ("+", "-", "*"))
            for side in (condition.left, condition.right)
            for part in tree.walk(side)
        )
    )
