"""A model's transition, noise and read-out from one time to the next, with all their digits.

A closed form of the noise may be a difference, as 1 - exp(-2 h)(1 + 2 h + 2 h^2) is for a gap h.
Where the gap is short, the differential equation gives the noise without one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import factorial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...language import tree
from ...language.builders import size
from ...language.tree import ONE, ZERO, Node
from ...numeric.programs import compile_node
from .tracing import Tape

Objects = NDArray[Any]  # of trees, or of traced numbers
_TRACEABLE = {"+", "-", "*", "/", "^", "exp", "log", "sqrt", "sin", "cos", "Abs"}
_REACH = 0.5  # of Taylor's series, in units of the fastest time scale
_CANCELLED = 1e-4  # a noise below this share of the variance has lost digits
_NODES = 6  # of Gauss's rule
_program = cache(compile_node)


class Stride(NamedTuple):
    transition: Objects
    innovation: Objects
    readout: Objects


def _is_constant(*tables: Objects) -> bool:
    return tree.free_names(*(x for table in tables for x in table.flat)).isdisjoint("ts")


def _may_cancel(node: Node) -> bool:
    """Unless it is a product, of whose factors those in both times are t - s and 1 - exp(x)."""
    match node:
        case tree.Call("*" | "/" | "-" | "^", args):
            return any(map(_may_cancel, args))
        case tree.Call("+", (one, tree.Call("-", (tree.Call("exp", (x,)),)))) if one == ONE:
            return _may_cancel(x)
        case tree.Call("+", (tree.Symbol(), tree.Call("-", (tree.Symbol(),)))) | tree.Call("exp"):
            return False
    return tree.free_names(node) >= {"t", "s"}


def symmetric(table: Objects) -> Objects:
    """From its upper triangle. The compiler drops the work for the lower."""
    return np.where(np.tri(len(table), dtype=bool), table.T, table)


def _values(table: Objects, names: dict[str, Any]) -> Objects:
    return np.frompyfunc(lambda node: _program(node)(names), 1, 1)(table)  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Subsystem:
    """A part of the state that is independent of the rest."""

    transition: Objects
    innovation: Objects
    covariance: Objects
    drift: Objects | None = None
    diffusion: Objects | None = None

    def moved(self, tape: Tape, names: dict[str, Any]) -> list[Any]:
        """The entries of the transition, and then those of the noise."""
        is_exact = not _may_cancel(self.innovation[0, 0])
        if is_exact or self.drift is None or self.diffusion is None:
            return self._closed(names)
        if _is_constant(self.drift, self.diffusion):
            drift, diffusion = _values(self.drift, names), _values(self.diffusion, names)
            gap = names["t"] - names["s"]
            return tape.branch(
                gap * _fastest_rate(drift) < _REACH,
                lambda: _by_series(drift, diffusion, gap),
                lambda: self._closed(names, by_balance=_is_constant(self.covariance)),
            )
        found, order = self._closed(names), len(self.transition)
        used = tree.free_names(*self.transition.flat, *self.diffusion.flat)
        if any(name[0] == "@" for name in used):
            return found  # those are known at the given times alone
        noise, variance = found[order**2 :], _program(self.covariance[0, 0])(names)
        is_short = noise[0] < _CANCELLED * variance
        refined = tape.branch(is_short, lambda: self._by_quadrature(names), lambda: noise)
        agrees = abs(refined[0] - noise[0]) < 1e-13 * variance  # a wide gap defeats the rule
        return [*found[: order**2], *map(agrees.choose, refined, noise)]

    def _closed(self, names: dict[str, Any], by_balance: bool = False) -> list[Any]:
        a = _values(self.transition, names)
        if by_balance:  # which saves the sines of the doubled angle
            p = _values(self.covariance, names)
            return [*a.flat, *symmetric(p - a @ p @ a.T).flat]
        return [*a.flat, *_values(self.innovation, names).flat]

    def _by_quadrature(self, names: dict[str, Any]) -> list[Any]:
        """The integral of A(t, r) D(r) A(t, r)' over s < r < t."""
        assert self.diffusion is not None
        half, total = (names["t"] - names["s"]) / 2, np.zeros(self.transition.shape, object)
        for node, weight in np.transpose(np.polynomial.legendre.leggauss(_NODES)).tolist():
            r = names["s"] + half * (1 + node)
            a = _values(self.transition, names | {"s": r})
            total = total + a @ _values(self.diffusion, names | {"t": r}) @ a.T * (half * weight)
        return list(symmetric(total).flat)


def _fastest_rate(drift: Objects) -> Any:
    """About the largest eigenvalue, from the traces of the powers, whatever the state's units."""
    power, rate = drift, 0
    for k in range(1, 2 * len(drift) + 1):
        root = (abs(power.trace()) / len(drift)) ** (1 / k)
        power, rate = power @ drift, (rate + root + abs(rate - root)) / 2
    return rate


def _by_series(drift: Objects, diffusion: Objects, gap: Any) -> list[Any]:
    """Taylor's series of A' = F A and Q' = F Q + Q F' + D."""
    order = len(drift)
    terms = [np.array([np.eye(order, dtype=int), 0 * np.eye(order, dtype=int)], object)]
    for k in range(12 + 3 * order):
        a, q = drift @ terms[-1]
        terms.append(np.array([a, symmetric(q + q.T) if k else diffusion]))
    total = 0 * terms[0]
    for k, term in reversed(list(enumerate(terms))):
        total = total * gap + term * (1 / factorial(k))
    return list(total.flat)


class Stepper:
    """A model's formulas, with what NumPy must evaluate taken out as constants and as rows."""

    def __init__(self, tables: dict[str, Objects]) -> None:
        self._inputs: dict[Node, str] = {}
        own: dict[str, Any] = {
            name: np.frompyfunc(self._traceable, 1, 1)(x) for name, x in tables.items()
        }
        self.constants, self.rows = (
            {name: compile_node(x) for x, name in self._inputs.items() if name[0] == mark}
            for mark in "#@"
        )
        self._readout = own.pop("readout")[0]
        self.order = len(self._readout)
        self._parts = [
            (span, Subsystem(**{name: table[span, span] for name, table in own.items()}))
            for span in _independent([tables[name] for name in own])
        ]

    def _traceable(self, node: Node) -> Node:
        is_constant = tree.free_names(node).isdisjoint("ts")
        if isinstance(node, tree.Number) or (size(node) == 1 and not is_constant):
            return node
        if isinstance(node, tree.Call) and node.name in _TRACEABLE and not is_constant:
            return tree.rebuild(node, self._traceable)
        mark = "#" if is_constant else "@"
        return tree.Symbol(self._inputs.setdefault(node, f"{mark}{len(self._inputs)}"))

    def move(self, tape: Tape, before: Any, constants: list[Any], inputs: list[Any]) -> Stride:
        """To the first input. Before the first time stands -inf, and the state is all noise."""
        names = dict(zip([*self.constants, "t", *self.rows], constants + inputs, strict=True))
        names["s"] = before
        a, q = np.zeros((2, self.order, self.order), object)
        for span, part in self._parts:
            found = tape.branch(
                before > -np.inf,
                lambda part=part: part.moved(tape, names),  # type: ignore[misc]
                lambda part=part: _started(part, names),  # type: ignore[misc]
            )
            a[span, span], q[span, span] = np.reshape(found, (2, *part.transition.shape))
        return Stride(a, symmetric(q), _values(self._readout, names))


def _started(part: Subsystem, names: dict[str, Any]) -> list[Any]:
    """The state before is 0, so the literal entries of the transition may stay."""
    literals = (float(x.value) if isinstance(x, tree.Number) else 0 for x in part.transition.flat)
    return [*literals, *_values(part.covariance, names).flat]


def _independent(tables: list[Objects]) -> Iterator[slice]:
    is_tied = np.any([table != ZERO for table in tables], axis=0)
    start = 0
    for stop in range(1, len(is_tied) + 1):
        if not (is_tied[:stop, stop:].any() or is_tied[stop:, :stop].any()):
            yield slice(start, start := stop)
