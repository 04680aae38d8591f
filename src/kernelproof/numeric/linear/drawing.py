"""Small matrices and numbers, as trees, of the kinds that assumptions ask for."""

from collections.abc import Iterator, Set
from fractions import Fraction
from random import Random

import numpy as np

from ...language import tree
from ...language.builders import added, multiplied
from ...language.linear.operations import blocks
from ...language.tree import Node, Symbol, call, number
from .arrays import Stack

ENTRIES = (1, 1, 2, 2, -1, 0, 3)
NUMBERS = tuple(map(Fraction, "2 3 1/2 2 3 1 -1 -2 0 1/3 -1/2 3/2 5 1/10 10".split()))
_TURN = np.array([[3, 4], [-4, 3]]) / 5


def exact(x: float) -> Node:
    value = Fraction(float(x)).limit_denominator(10**6)
    return call("-", number(-value)) if value < 0 else number(value)


def as_tree(matrix: Stack) -> Node:
    return (
        exact(matrix[0, 0]) if matrix.shape == (1, 1) else blocks(map(exact, row) for row in matrix)
    )


def _any(chance: Random, rows: int, columns: int) -> Stack:
    return np.array([[chance.choice(ENTRIES) for _ in range(columns)] for _ in range(rows)], float)


def _orthogonal(chance: Random, size: int) -> Stack:
    found = np.eye(size)
    if size > 1:
        found[:2, :2] = _TURN
    return found[chance.sample(range(size), size)] * chance.choice((1, -1))


def matrix(
    chance: Random, rows: int, columns: int, said: Set[str], is_special: bool = False
) -> Stack:
    """`said` holds its properties. A special one has a low rank."""
    found = _any(chance, rows, columns)
    if is_special and not said & {"invertible", "positive_definite"}:
        found = (
            _any(chance, rows, 1)
            @ _any(chance, 1, columns)
            * chance.choice((0, 1, 1))
            * (min(rows, columns) > 1)
        )
    if "diagonal" in said:
        found = np.diag(np.diag(found))
    if said & {"positive_definite", "positive_semidefinite"}:
        half = np.tril(np.clip(found, -1, 1))
        is_full = "positive_definite" in said or not is_special
        return half @ half.T + np.diag([chance.choice((1, 2)) * is_full for _ in range(rows)])
    if "symmetric" in said:
        return np.tril(found) + np.tril(found, -1).T
    if "exponent" in said and rows == columns > 1:  # so that its exponential has a short formula
        return np.triu(found, chance.choice((1, 1, 0)))
    return found


def structured(chance: Random, rows: int, columns: int) -> Iterator[Stack]:
    """Those that meet equations such as Q'Q = I, P P = P or N N = 0."""
    turn = _orthogonal(chance, max(rows, columns))
    yield turn[:rows, :columns]
    if rows == columns > 1:
        yield turn[:, :1] @ turn[:, :1].T
        yield np.eye(rows) - 2 * turn[:, :1] @ turn[:, :1].T
        yield np.eye(rows, k=rows - 1)
    yield from (
        np.eye(rows, columns),
        np.full((rows, columns), 1 / rows),
        np.zeros((rows, columns)),
    )


def feature(arguments: list[tuple[Symbol, int, int]]) -> Node:
    """One number that varies with every entry of every argument."""
    terms = []
    for k, (name, rows, columns) in enumerate(arguments, 1):
        weights = as_tree(np.arange(float(k), k + rows * columns).reshape(rows, columns))
        terms.append(
            multiplied(weights, name) if rows == columns == 1 else call("dot", weights, name)
        )
    return added(*terms)


def shapes_of_number(x: Node) -> list[Node]:
    square = call("^", x, number(2))
    return [
        x,
        added(square, tree.ONE),
        call("/", tree.ONE, added(square, number(2))),
        added(x, tree.ONE),
        square,
    ]
