"""Rewrite values that hold matrices as scalar formulas, and show on the way that they exist."""

from dataclasses import replace
from itertools import pairwise

from ...errors import InputError
from ...language import tree
from ...language.builders import added, both, compare, has_matrices, multiplied, negation, negative
from ...language.limits import rational
from ...language.printer import text
from ...language.sorts import sort_of
from ...language.tree import ONE, Call, Node, Number, call, number
from .entries import COLUMN, ROW, Matrix, over_rows, product, within
from .inverses import determinant, inverse
from .patterns import with_band
from .working import Unproved, Working, existence_of


def is_matrix(node: Node) -> bool:
    return has_matrices(node) and sort_of(node) == "matrix"


def relates_matrices(node: Node) -> bool:
    """Otherwise a matrix on one side of the relation is 1 by 1, and stands for its entry."""
    is_equation = isinstance(node, tree.Relation) and node.operator in ("==", "!=")
    return is_equation and all(map(is_matrix, tree.children(node)))


def same_size(working: Working, first: Node, second: Node, why: str) -> None:
    if first != second:
        try:
            working.require("the shapes fit", compare(first, "==", second))
        except Unproved as failure:
            if failure.refutation is None:
                raise
            raise InputError(
                f"{why}, but the sizes {text(first)} and {text(second)} differ"
            ) from None


def same_shape(working: Working, a: Matrix, b: Matrix, why: str) -> None:
    same_size(working, a.rows, b.rows, why)
    same_size(working, a.columns, b.columns, why)


def square(working: Working, node: Node) -> Matrix:
    found = matrix(working, node)
    same_size(working, found.rows, found.columns, "a square matrix is needed")
    return found


def matrix(working: Working, node: Node) -> Matrix:
    match node:
        case tree.Indexed(body=tree.Indexed() as row):
            return _given(working, node, row)
        case Call("+", args):
            first, *rest = terms = [matrix(working, arg) for arg in args]
            for term in rest:
                same_shape(working, first, term, "the terms of a sum of matrices have one shape")
            return Matrix(added(*(term.body for term in terms)), first.rows, first.columns)
        case Call("transpose", (inner,)):
            return matrix(working, inner).transposed()
    scalars, parts = factors(node)
    found = [factor for part in parts for factor in _factor(working, part)]
    for a, b in pairwise(found):
        same_size(working, a.columns, b.rows, "the inner sizes of a product must agree")
    if len(found) > 1:
        found = [with_band(working, factor) for factor in found]
    return product(found).scaled(coefficient(working, scalars))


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


def coefficient(working: Working, scalars: list[Node]) -> Node:
    lowered = [scalar(working, factor) for factor in scalars]
    for factor in lowered:
        working.exists("a scalar factor exists", factor)
    return multiplied(*lowered)


def _factor(working: Working, node: Node) -> list[Matrix]:
    match node:
        case Call("inv", (inner,)):
            return _inverse(working, inner)
    return [matrix(working, node)]


def _inverse(working: Working, node: Node) -> list[Matrix]:
    """The inverse, as a product."""
    whole = square(working, node)
    match node:
        case Call("inv", (inner,)):
            return [matrix(working, inner)]
        case Call("transpose", (inner,)):
            return [part.transposed() for part in reversed(_inverse(working, inner))]
    if split := _square_factors(working, node, whole):
        with working.attempt():
            scale = coefficient(working, [call("/", ONE, split[0])])
            first, *rest = (f for part in reversed(split[1]) for f in _inverse(working, part))
            working.cite("Inverse of a product", "Invert the factors, in reverse order.")
            return [first.scaled(scale), *rest]
    with existence_of(call("inv", node), "the matrix is singular"):
        return inverse(working, whole)


def _square_factors(working: Working, node: Node, whole: Matrix) -> tuple[Node, list[Node]] | None:
    scalars, parts = factors(node)
    if parts == [node] or any(matrix(working, part).columns != whole.rows for part in parts):
        return None
    return coefficient(working, scalars), parts


def _determinant(working: Working, node: Node) -> Node:
    whole = square(working, node)
    match node:
        case Call("inv", (inner,)):
            return call("/", ONE, _determinant(working, inner))
        case Call("transpose", (inner,)):
            return _determinant(working, inner)
    if split := _square_factors(working, node, whole):
        with working.attempt():
            factor, parts = split
            scale = ONE if factor == ONE else call("^", factor, call("Max", whole.rows, number(0)))
            found = multiplied(scale, *(_determinant(working, part) for part in parts))
            working.cite("Determinant of a product", "Multiply the determinants of the factors.")
            return found
    return determinant(working, whole)


def _size(working: Working, node: Node) -> Node:
    count = rational(node)
    return coefficient(working, [node]) if count is None else number(max(int(count), 0))


def _given(working: Working, node: tree.Indexed, row: tree.Indexed) -> Matrix:
    if node.variable in tree.free_names(row.size):
        raise InputError("the rows of a matrix must have one length")
    rows, columns = (_size(working, size) for size in (node.size, row.size))
    body = tree.substitute(row.body, {node.variable: ROW, row.variable: COLUMN})
    found = Matrix(body, rows, columns)
    if not has_matrices(body):
        with working.attempt():
            i, j, inside = working.about(found.names()).entry(found)
            inside.exists("every entry exists", found(i, j))
            return found
    i, j, inside = working.entry(found)
    entry = scalar(inside, found(i, j))
    with existence_of(node, "one of its entries does not"):
        inside.exists("every entry exists", entry)
    return replace(found, body=tree.substitute(entry, {i.name: ROW, j.name: COLUMN}))


def scalar(working: Working, node: Node) -> Node:
    """A value, or a condition on values, without matrices."""
    if not has_matrices(node):
        return node
    match node:
        case Call("det", (inner,)):
            return _determinant(working, inner)
        case Call("trace", (inner,)):
            found = square(working, inner)
            return over_rows("Sum", found(ROW, ROW), found.rows)
        case Call("entry", (inner, *indices)):
            found, (i, j) = matrix(working, inner), (scalar(working, k) for k in indices)
            inside = both(*within(i, found.rows), *within(j, found.columns))
            with existence_of(node, "it lies outside the matrix"):
                working.require("the entry lies inside its matrix", inside)
            return found(i, j)
        case tree.Piecewise():
            return _piecewise(working, node)
        case tree.Logic("And" | "Chain" | "Or" | "Implies" as name, args):
            lowered = []
            for arg in args:  # each is evaluated only if those before it leave the question open
                lowered.append(scalar(working, arg))
                working = working.given(negation(lowered[-1]) if name == "Or" else lowered[-1])
            return tree.Logic(name, tuple(lowered))
        case tree.Ranged() | tree.Derivative() | tree.Limit():
            return _bound(working, node)
        case tree.ForAll() | tree.Predicate("banded" | "positive_definite"):
            raise Unproved("a condition on every entry stands where it cannot be reduced")
    if relates_matrices(node):
        raise Unproved("an equation of matrices stands where it cannot be reduced")
    if is_matrix(node):
        found = matrix(working, node)
        same_shape(working, found, Matrix(ONE, ONE, ONE), "only a 1 by 1 matrix is a number")
        return found(ONE, ONE)
    return tree.rebuild(node, lambda child: scalar(working, child))


def _piecewise(working: Working, node: tree.Piecewise) -> Node:
    values, conditions = [], []
    for value, condition in zip(node.values, node.conditions, strict=True):
        conditions.append(scalar(working, condition))
        values.append(scalar(working.given(conditions[-1]), value))
        working = working.given(negation(conditions[-1]))
    return tree.Piecewise(tuple(values), tuple(conditions))


def _bound(working: Working, node: tree.Binder) -> Node:
    """The body is rewritten for every value of the variable on which the result depends."""
    shell = tree.rebuild(replace(node, body=ONE), lambda child: scalar(working, child))
    integer = getattr(node, "kind", "Integral") != "Integral" or _is_sequence_limit(node)
    x, inside = working.fresh(node.variable, integer=integer)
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
            nearby = (tree.substitute(a, {name: x}) for a in working.assumptions if _is_open(a))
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
