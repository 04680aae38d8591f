"""Kalman's recursions, which factor K + noise*I as L D L' and apply L, L' and their inverses.

Row i of L has h' A ... A g[j] in column j, for the read-out h and the gains g.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array
from .loops import Loop
from .steps import Objects, Stepper, Stride, symmetric
from .tracing import Tape, Traced, rounded

CANCELLED = 1e-5  # a variance below this share of what it was taken from is found again, wide
_LOST = 1e-29  # and below this share it is 0
Pattern = tuple[float | None, ...]  # the literal entries of a move, and None for the others


def _upper(table: Objects) -> list[Any]:
    return list(table[np.triu_indices(len(table))])


def _from_upper(entries: list[Any], order: int) -> Objects:
    table = np.zeros((order, order), object)
    table[np.triu_indices(order)] = entries
    return symmetric(table)


def _filter_size(order: int) -> int:
    return order * (order + 3) // 2 + 1


class _Update(NamedTuple):
    carried: list[Any]
    variance: Any  # of the function, given the earlier values
    pivot: Any  # that and the noise; 0 if no digit is left
    gains: Objects  # where nothing is seen, the state's covariance with the function


def _update(
    tape: Tape, carried: list[Any], move: Stride, noise: Any, is_seen: Any = None
) -> _Update:
    """It carries the count of cancellations, the variances before the update, and P after it."""
    (a, q, h), order = move, len(move.readout)
    faults, former, p = carried[0], carried[1 : order + 1], _from_upper(carried[order + 1 :], order)
    p = symmetric(a @ p @ a.T + q)
    cross = p @ h
    pivot = (variance := h @ cross) + noise
    if order == 1:  # no variance is a difference
        is_positive = rounded(pivot) > 0
        gains, updated = cross * 1 / pivot, p * noise / pivot
    else:
        former, variances = (list(map(rounded, x)) for x in (former, p.diagonal()))
        scale = (h @ a) ** 2 @ former + h**2 @ variances
        is_positive = rounded(pivot) > _LOST * scale
        faults = faults + (rounded(pivot) < CANCELLED * scale).choose(1, 0)
        gains = cross / pivot
        updated = p - np.outer(gains, cross)
    if is_seen is not None:
        is_used = is_positive.choose(is_seen, 0) > 0
        updated = np.frompyfunc(is_used.choose, 2, 1)(updated, p)
        unused = cross * (1 - is_seen)
        gains = np.frompyfunc(is_used.choose, 2, 1)(gains, unused)
    kept = [faults, *p.diagonal(), *_upper(updated)]
    return _Update(kept, variance, is_positive.choose(pivot, 0), gains)


@cache
def _likelihood(stepper: Stepper, wide: bool) -> Loop:
    """All in one pass, with nothing stored."""
    order = stepper.order

    def body(tape: Tape, carried: list[Any], constants: list[Any], inputs: list[Any]) -> Any:
        before, total, product = map(rounded, carried[:3])
        move = stepper.move(tape, before, constants[1:], inputs[1:])
        update = _update(tape, carried[3 + order :], move, constants[0])
        mean = move.transition @ carried[3 : 3 + order]
        error = inputs[0] - move.readout @ mean
        pivot, longer = rounded(update.pivot), product * rounded(update.pivot)
        # A logarithm costs as much as the rest, so the pivots are multiplied while that is safe.
        logarithm, product = tape.branch(
            longer + 1 / longer < 1e200,
            lambda: (0, longer),
            lambda: (product.log() + pivot.log(), 1),
        )
        total = carried[1] + (rounded(error) * (rounded(error) / pivot) + logarithm)
        return [inputs[1], total, product, *mean + update.gains * error, *update.carried], []

    return Loop(
        body,
        carried=3 + order + _filter_size(order),
        constants=1 + len(stepper.constants),
        inputs=[False] * (2 + len(stepper.rows)),
        wide=wide,
    )


def deviance(
    stepper: Stepper, constants: list[float], rows: list[Array], y: Array, noise: float
) -> float:
    """log det(K + noise*I) + y' inv(K + noise*I) y. The first row holds the times."""
    start = [-math.inf, 0, 1, *[0] * (stepper.order + _filter_size(stepper.order))]
    for wide in (False, True):
        end = _likelihood(stepper, wide)(start, [noise, *constants], [y, *rows])[0].real
        if not end[3 + stepper.order]:
            break
    return float(end[1] + np.log(end[2]))


@cache
def _tabulation(stepper: Stepper) -> tuple[Loop, Pattern]:
    pattern: list[float | None] = []

    def body(tape: Tape, carried: list[Any], constants: list[Any], inputs: list[Any]) -> Any:
        a, q, h = stepper.move(tape, carried[0], constants, inputs)
        entries = [*a.flat, *h, *_upper(q)]
        pattern.extend(None if isinstance(x, Traced) else float(x) for x in entries)
        return inputs[:1], [x for x in entries if isinstance(x, Traced)]

    inputs = [False] * (1 + len(stepper.rows))
    loop = Loop(body, carried=1, constants=len(stepper.constants), inputs=inputs)
    return loop, tuple(pattern)


Pass = Callable[..., tuple[list[Any], list[Any]]]  # of the tape, a move, the carried and the inputs


def _filtered(tape: Tape, move: Stride, carried: list[Any], is_seen: Any, noise: Any) -> Any:
    update = _update(tape, carried, move, noise, is_seen)
    return update.carried, [update.variance, update.pivot, *update.gains]


def _forwards(tape: Tape, move: Stride, mean: list[Any], y: Any, feedback: Any, *gains: Any) -> Any:
    predicted = move.readout @ (state := move.transition @ mean)
    error = y - feedback * predicted
    return state + np.array(gains) * error, [predicted, error]


def _backwards(
    tape: Tape, move: Stride, later: list[Any], y: Any, scale: Any, feedback: Any, *gains: Any
) -> Any:
    explained = np.array(gains) @ later
    weight = y / scale - feedback * explained
    return move.transition.T @ (move.readout * weight + later), [explained, weight]


def _informed(
    tape: Tape, move: Stride, carried: list[Any], pivot: Any, is_seen: Any, *gains: Any
) -> Any:
    """What the later values tell of the state, after Bryson and Frazier."""
    (a, _, h), later = move, _from_upper(carried, len(gains))
    explained = (pull := later @ gains) @ gains
    change = np.outer(h, h) * (explained + 1 / pivot) - np.outer(h, pull) - np.outer(pull, h)
    return _upper(a.T @ symmetric(later + change * is_seen) @ a), [explained]


@cache
def _loop(
    step: Pass, order: int, pattern: Pattern, inputs: tuple[bool, ...], wide: bool
) -> tuple[Loop, int]:
    tabulated = pattern.count(None)

    def body(tape: Tape, carried: list[Any], constants: list[Any], items: list[Any]) -> Any:
        rest = iter(items)
        entries = (next(rest) if x is None else x for x in pattern)
        a, h = (
            np.array(list(islice(entries, order**2)), object),
            np.array(list(islice(entries, order)), object),
        )
        move = Stride(a.reshape(order, order), _from_upper(list(entries), order), h)
        return step(tape, move, carried, *rest, *constants)

    carried = {_filtered: _filter_size(order), _informed: order * (order + 1) // 2}.get(step, order)
    loop = Loop(
        body,
        carried=carried,
        constants=int(step is _filtered),
        inputs=(False,) * tabulated + inputs,
        wide=wide,
        backwards=step in (_backwards, _informed),
    )
    return loop, carried


@dataclass(frozen=True, eq=False)
class Moves:
    """The transition, noise and read-out at each of the sorted times."""

    order: int
    pattern: Pattern
    table: Array

    @classmethod
    def of(cls, stepper: Stepper, constants: list[float], rows: list[Array]) -> "Moves":
        loop, pattern = _tabulation(stepper)
        return cls(stepper.order, pattern, loop([-math.inf], constants, rows)[1])

    def run(self, step: Pass, wide: bool, *inputs: NDArray[Any], noise: float | None = None) -> Any:
        kinds = tuple(x.dtype.kind == "c" for x in inputs)
        loop, carried = _loop(step, self.order, self.pattern, kinds, wide)
        return loop([0] * carried, [] if noise is None else [noise], [*self.table, *inputs])

    def factor(self, noise: float, seen: Array, wide: bool = False) -> "Factor":
        """`seen` is 1 at the times that have a value, and else 0."""
        end, (variances, pivots, *gains) = self.run(_filtered, wide, seen, noise=noise)
        # A pivot far below the others makes large weights, which cancel on the way back.
        if not wide and (end[0] or pivots.min() < CANCELLED * pivots.max()):
            return self.factor(noise, seen, wide=True)
        return Factor(self, wide, seen, variances, np.where(seen, pivots, 1), gains)


@dataclass(frozen=True, eq=False)
class Factor:
    moves: Moves
    wide: bool
    seen: Array
    variances: NDArray[Any]  # of the function, given the earlier values
    pivots: NDArray[Any]  # 1 where nothing is seen
    gains: list[NDArray[Any]]

    def below(self, y: Array) -> Array:
        """The part of L y that is below the diagonal."""
        inputs = y, 0 * self.seen, *self.gains
        found: Array = self.moves.run(_forwards, self.wide, *inputs)[1][0].real
        return found

    def above(self, y: Array) -> Array:
        """That of L' y above it."""
        inputs = y, self.pivots, 0 * self.seen, *self.gains
        found: Array = self.moves.run(_backwards, self.wide, *inputs)[1][0].real
        return found

    def solve(self, y: Array) -> tuple[Array, Array]:
        """inv(K + noise*I) y; and where nothing is seen, the mean. There y must be 0."""
        run, wide = self.moves.run, self.wide
        predicted, errors = run(_forwards, wide, y, self.seen, *self.gains)[1]
        explained, weights = run(_backwards, wide, errors, self.pivots, self.seen, *self.gains)[1]
        return weights.real, _joined(predicted + explained)

    def posterior_variances(self) -> Array:
        """They are right where nothing is seen."""
        (explained,) = self.moves.run(_informed, self.wide, self.pivots, self.seen, *self.gains)[1]
        return _joined(self.variances - explained)


def _joined(values: NDArray[Any]) -> Array:
    total: Array = values.real + values.imag
    return total
