"""Small dense matrices of exact numbers and balls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

from .balls import Ball, Value, divide, index
from .precision import Precision, Unsure

LARGEST = 60


@dataclass(frozen=True)
class Dense:
    rows: list[list[Value]]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def size(self) -> int:
        if self.shape[0] != self.shape[1]:
            raise Unsure("a square matrix is needed here")
        return len(self.rows)

    def entries(self) -> Iterator[tuple[int, int, Value]]:
        return ((i, j, x) for i, row in enumerate(self.rows) for j, x in enumerate(row))

    def __neg__(self) -> Value:
        return self * -1

    def __add__(self, other: Value) -> Dense:
        other = matrix(other)
        if self.shape != other.shape:
            raise Unsure("the sizes of two matrices differ")
        pairs = zip(self.rows, other.rows, strict=True)
        return Dense([[x + y for x, y in zip(a, b, strict=True)] for a, b in pairs])

    def __mul__(self, other: Value) -> Value:
        if not isinstance(other, Dense):
            return Dense([[x * other for x in row] for row in self.rows])
        if self.shape[1] != other.shape[0]:
            raise Unsure("the sizes of two matrices do not match")
        columns = list(zip(*other.rows, strict=True))
        return built([[_dot(row, column) for column in columns] for row in self.rows])

    __radd__ = __add__
    __rmul__ = __mul__


def built(rows: list[list[Value]]) -> Value:
    """A matrix; but one of size 1 by 1, such as a quadratic form, is just its entry."""
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else Dense(rows)


def matrix(x: Value) -> Dense:
    return x if isinstance(x, Dense) else Dense([[x]])


def _dot(a: list[Value], b: Sequence[Value]) -> Value:
    return sum(x * y for x, y in zip(a, b, strict=True))


def transpose(m: Value) -> Value:
    return built([list(column) for column in zip(*matrix(m).rows, strict=True)])


def identity(size: int) -> Dense:
    return Dense([[int(i == j) for j in range(size)] for i in range(size)])


def entry(m: Value, i: Value, j: Value) -> Value:
    rows, columns = matrix(m).shape
    if not (1 <= index(i) <= rows and 1 <= index(j) <= columns):
        raise Unsure("an index lies outside its matrix")
    return matrix(m).rows[index(i) - 1][index(j) - 1]


def trace(m: Value) -> Value:
    return sum(matrix(m).rows[i][i] for i in range(matrix(m).size))


def _magnitude(x: Value) -> float:
    return float(abs(x.value if type(x) is Ball else x))


def _eliminate(precision: Precision, rows: list[list[Value]]) -> Iterator[Value]:
    """Gauss-Jordan elimination in place. Yields each pivot, signed, before dividing by it."""
    precision.spend(4 * len(rows) ** 2 * len(rows[0]))
    for k in range(len(rows)):
        best = max(range(k, len(rows)), key=lambda i: _magnitude(rows[i][k]))
        rows[k], rows[best] = rows[best], rows[k]
        pivot = rows[k][k]
        yield pivot if best == k else -pivot
        rows[k][k + 1 :] = [divide(x, pivot) for x in rows[k][k + 1 :]]
        for row in rows[:k] + rows[k + 1 :]:
            for j in range(k + 1, len(row)):
                row[j] = row[j] - row[k] * rows[k][j]


def _is_zero(x: Value) -> bool:
    return bool(x.error == 0 == x.value if isinstance(x, Ball) else x == 0)


def determinant(precision: Precision, m: Value) -> Value:
    pivots = []
    for pivot in _eliminate(precision, [list(row) for row in matrix(m).rows]):
        pivots.append(pivot)
        if len(pivots) == matrix(m).size or _is_zero(pivot):
            break
    return prod(pivots)


def inverse(precision: Precision, m: Value) -> Value:
    size = matrix(m).size
    rows = [a + b for a, b in zip(matrix(m).rows, identity(size).rows, strict=True)]
    list(_eliminate(precision, rows))
    return built([row[size:] for row in rows])


def matrix_power(precision: Precision, m: Dense, exponent: Value) -> Value:
    count = index(exponent)
    factor = m if count >= 0 else inverse(precision, m)
    precision.spend(2 * abs(count) * m.size**3)
    return prod([factor] * abs(count), start=identity(m.size))


def leading_minors(precision: Precision, m: Dense) -> Iterator[Value]:
    for size in range(1, m.size + 1):
        yield determinant(precision, Dense([row[:size] for row in m.rows[:size]]))
