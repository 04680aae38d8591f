"""Any kernel formula as a family of priors, with its parameters inside their assumptions."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...language import printer, reader, tree
from ...language.builders import conjuncts
from ...language.scope import Scope
from ...numeric.programs import Program, compile_node
from ..arrays import Array, number
from .families import Belief

_SPREAD = 3.0  # of the normal hyperprior on each coordinate


class _Range(NamedTuple):
    """A parameter's bounds, as formulas in the parameters before it."""

    name: str
    lower: list[Program]
    upper: list[Program]

    def value(self, z: float, earlier: Mapping[str, float]) -> float:
        low = max((bound(earlier) for bound in self.lower), default=-math.inf)
        high = min((bound(earlier) for bound in self.upper), default=math.inf)
        if math.isinf(low) and math.isinf(high):
            return math.sinh(z) / 10
        if math.isinf(low) or math.isinf(high):
            return high - math.exp(z) if math.isinf(low) else low + math.exp(z)
        return low + (high - low) / (1 + math.exp(-z))


def _range(name: str, conditions: list[tree.Node], earlier: set[str]) -> _Range:
    found = _Range(name, [], [])
    for condition in conditions:
        if isinstance(condition, tree.Relation) and condition.operator[0] in "<>":
            small, large = (condition.left, condition.right)[
                :: 1 if "<" in condition.operator else -1
            ]
            for side, bound, bounds in (large, small, found.lower), (small, large, found.upper):
                if side == tree.Symbol(name) and tree.free_names(bound) <= earlier:
                    bounds.append(compile_node(bound))
    return found


class FormulaFamily:
    """A kernel in t and s on an interval. Conditions other than bounds are checked at a point."""

    def __init__(
        self,
        name: str,
        formula: str,
        scope: Scope,
        held: Mapping[str, float],
        on: tuple[str, str] = ("-oo", "oo"),
    ) -> None:
        readings = reader.read_together([formula, *on], scope)
        nodes, stated = [each.claim for each in readings], conjuncts(*readings[0].assumptions)
        self.name, self.discrete = name, "t" in readings[0].integers
        self.kernel, *self.ends = map(compile_node, nodes)
        conditions = [c for c in stated if not tree.free_names(c) & {"t", "s"}]
        names = tree.free_names(*nodes, *conditions) - {"t", "s"}
        self.held = {key: float(number(key, value)) for key, value in held.items()}
        if unknown := self.held.keys() - names:
            listed = ", ".join(sorted(names)) or "none"
            raise InputError(f"the kernel's parameters are: {listed}; {min(unknown)} is not one")
        for whole in sorted(names & set(readings[0].integers)):
            if not self.held.get(whole, 0.5).is_integer():
                raise InputError(f"{whole} is an integer, so it must be held at a whole value")
        self.conditions = [(condition, compile_node(condition)) for condition in conditions]
        for condition, holds in self.conditions:
            if tree.free_names(condition) <= self.held.keys() and not holds(self.held):
                raise InputError(f"the values held break the assumption {printer.text(condition)}")
        self.ranges: list[_Range] = []
        for free in sorted(names - self.held.keys()):
            earlier = {*self.held, *(each.name for each in self.ranges)}
            self.ranges.append(_range(free, conditions, earlier))
        self.bounds = [-12.0] * len(self.ranges), [12.0] * len(self.ranges)

    def shapes(self, lags: int) -> list[Array]:
        """The admitted points of a Latin hypercube."""
        size, random = len(self.ranges), np.random.default_rng(0)
        count = {0: 1, 1: 6}.get(size, 20 * size)
        grid = np.linspace(-5, 5, count) + np.zeros((size, 1))
        points = [*random.permuted(grid, axis=1).T, *random.uniform(-6, 6, (300 * size, size))]
        admitted = []
        for point in points:
            if not np.isnan(self.variances(point, lags)[0]):
                admitted.append(point)
            if len(admitted) == count:
                break
        if not admitted:
            raise InputError(
                f"no parameters were found that meet the assumptions and give the kernel a finite "
                f"value at each of {lags} lags. Hold fixed those that an equation ties together."
            )
        return admitted

    def belief(self, shape: Array) -> Belief:
        z = shape / _SPREAD
        return Belief(float(z @ z), (2 * z / _SPREAD).tolist(), [2 / _SPREAD**2] * len(z))

    def _values(self, shape: Array) -> dict[str, float]:
        values: dict[str, float] = {name: np.float64(value) for name, value in self.held.items()}
        for each, z in zip(self.ranges, shape, strict=True):
            values[each.name] = np.float64(each.value(z, values))
        return values

    def _points(self, values: dict[str, float], lags: int) -> Array:
        """Lag k is the point k, unless that lies outside the interval."""
        low, high = (end(values) for end in self.ends)
        steps = np.arange(0.0, lags)
        if self.discrete:
            points = steps + (math.floor(low) + 1 if math.isfinite(low) else 0)
            return np.where(points < high, points, np.nan)
        if math.isfinite(high):
            return np.asarray(
                low + (steps + 1) * (high - low) / (lags + 1) if low > -np.inf else high - 1 - steps
            )
        if low < 0:
            return steps
        return np.asarray(
            low + steps + (not 0 < self.kernel({**values, "t": low, "s": low}) < np.inf)
        )

    def _evaluated(self, values: dict[str, float], lags: int, count: int | None = None) -> Array:
        """On the diagonal, or between the first `count` lags."""
        with np.errstate(all="ignore"):
            s = self._points(values, lags)[:count]
            t = s if count is None else s[:, None]
            return np.broadcast_to(self.kernel({**values, "t": t, "s": s}), (len(s),) * t.ndim)

    def parameters(self, shape: Array, lags: int) -> tuple[float, dict[str, float]]:
        values = self._values(shape)
        return float(self._evaluated(values, lags).max()), {
            n: float(values[n]) for n in sorted(values)
        }

    def variances(self, shape: Array, lags: int) -> Array:
        """NaN where the parameters are not admitted."""
        values = self._values(shape)
        variances = self._evaluated(values, lags)
        with np.errstate(all="ignore"):
            is_admitted = all(holds(values) for _, holds in self.conditions)
        if is_admitted and variances.min() >= 0 and 1e-290 < variances.max() < np.inf:
            return np.asarray(variances / variances.max())
        return np.full(lags, np.nan)

    def matrix(self, shape: Array, lags: int, count: int) -> Array | None:
        """Between the first `count` lags, which hold the largest variance, and relative to that."""
        matrix = self._evaluated(self._values(shape), lags, count)
        largest = matrix.diagonal().max()
        return matrix / largest if largest > 1e-290 and np.isfinite(matrix).all() else None
