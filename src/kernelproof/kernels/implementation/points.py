"""The points at which code is tried, and a formula's value there at high precision."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import cycle, islice, product
from random import Random
from typing import Any

import numpy as np

from ...language import tree
from ...language.tree import Node
from ...numeric.balls import ball, real
from ...numeric.evaluator import Evaluator, Memo
from ...numeric.precision import HIGH, HIGHER, Budget, Level, NoValue, Precision
from ...numeric.sampling import Sampler

Inputs = dict[str, float]

ORDINARY = "at ordinary points"
_POINTS = 12  # of each kind
_CLOSE_POINTS = 60  # near-duplicates, since rounding shows its worst at only a few
_OPERATIONS = 5e6  # for one value
_DRAWING = 1e5  # operations, for the points of one kind


@dataclass(frozen=True)
class Signature:
    """The names that a formula depends on. `first` and `second` are its two points' coordinates.

    For code that takes the distance, that is `first`, and `second` is empty.
    """

    first: tuple[str, ...]
    second: tuple[str, ...]
    parameters: tuple[str, ...]
    integers: frozenset[str]
    assumptions: tuple[Node, ...]
    memo: Memo = field(default_factory=dict)

    def value(self, formula: Node, point: Mapping[str, float | Fraction]) -> Any:
        """To 30 digits or better, as a real number of mpmath; NaN if there is no such value."""
        for evaluator in map(self._evaluator, (HIGH, HIGHER)):
            with suppress(NoValue, OverflowError):
                found = real(ball(evaluator.value(formula, _exact(point)), evaluator.precision))
                if found.error <= max(1e-30 * abs(found.value), 1e-50):
                    return found.value
        return math.nan

    def slope(self, formula: Node, point: Inputs, name: str) -> Any:
        """By one difference; NaN at a kink. A `Derivative` of besselk would take a slow limit."""
        here = Fraction(point[name])
        step = min(abs(here) or 1, 1) * Fraction(1, 2**50)
        low, middle, high = (
            self.value(formula, {**point, name: here + k * step}) for k in (-1, 0, 1)
        )
        is_smooth = abs(high - 2 * middle + low) <= 1e-6 * abs(high - low) + 1e-24 * abs(middle)
        return (high - low) / float(2 * step) if is_smooth else math.nan

    def admits(self, point: Inputs) -> bool:
        try:
            truth = self._evaluator(HIGH).truth(tree.Logic("And", self.assumptions), _exact(point))
        except (NoValue, OverflowError):
            return False
        return truth.clear and truth.holds

    def diagonals(self, point: Inputs) -> list[Inputs]:
        """The point with both arguments at the first, and with both at the second."""
        if not self.second:
            return [point | dict.fromkeys(self.first, 0.0)] * 2
        pairs = list(zip(self.first, self.second, strict=True))
        return [point | {y: point[x] for x, y in pairs}, point | {x: point[y] for x, y in pairs}]

    def rows(self, point: Inputs) -> list[Any]:
        """Each of the two points, as an array of one row."""
        return [np.array([[point[name] for name in side]]) for side in (self.first, self.second)]

    def placed(self, point: Inputs, x: Any, y: Any) -> Inputs:
        return point | dict(zip(self.first + self.second, (*x.tolist(), *y.tolist()), strict=True))

    def _evaluator(self, level: Level) -> Evaluator:
        return Evaluator(Precision(level, Budget(_OPERATIONS)), self.memo)


def _exact(point: Mapping[str, float | Fraction]) -> dict[str, int | Fraction]:
    return {name: int(x) if x == int(x) else Fraction(x) for name, x in point.items()}


def trial_points(domain: Signature, is_single: bool = False) -> dict[str, list[Inputs]]:
    """Seeded admitted points, by the kind of fault that they bring out."""
    rng = Random(0)
    pairs = list(zip(domain.first, domain.second, strict=False))
    real = [name for name in domain.parameters if name not in domain.integers]
    extremes = cycle(product([1e-2, 1e2, 1e-4, 1e4], real))
    names = (*domain.first, *domain.second, *domain.parameters)
    mention = tree.Logic("And", tuple(tree.Relation("==", x, x) for x in map(tree.Symbol, names)))
    # A name that only the assumptions hold is drawn too, to show that the point is admitted.
    drawn_names = tree.free_names(mention, *domain.assumptions)
    sampler = Sampler(tree.Statement(mention, domain.assumptions, domain.integers), {})

    def close(point: Inputs) -> Inputs:
        """Within a length scale, where a kernel has not yet faded."""
        share = rng.choice([0.3, 0.1, 0.03])
        return point | {y: _short(point[x] + share * point[y]) for x, y in pairs}

    def rescaled(point: Inputs) -> Inputs:
        return point | {
            x: _short(point[x] * rng.choice([1e-9, 1e-4, 30, 1e4])) for x in domain.first
        }

    def coincident(point: Inputs) -> Inputs:
        return domain.diagonals(point)[0]

    def at_origin(point: Inputs) -> Inputs:
        return point | dict.fromkeys(rng.choice([domain.first, domain.first + domain.second]), 0.0)

    def near_duplicates(point: Inputs) -> Inputs:
        far = rng.choice([1e2, 1e3] if is_single else [1e2, 1e4, 1e6, 1e8])
        gap = rng.choice([0, 1e-8, 1e-6, 1e-3])
        moved = {x: point[x] * far + rng.random() for x, _ in pairs}
        return point | moved | {y: moved[x] + gap * point[y] for x, y in pairs}

    def large(point: Inputs) -> Inputs:
        far = rng.choice([30, 1e3] if is_single else [30, 1e3, 1e4])
        moved = {x: point[x] * far for x, _ in pairs}
        shifted = {y: moved[x] + point[y] * rng.choice([1, far]) for x, y in pairs}
        return point | {name: _short(value, 8) for name, value in (moved | shifted).items()}

    def extreme(point: Inputs) -> Inputs:
        factor, name = next(extremes)
        return point | {name: _short(point[name] * factor)}

    def draws(change: Callable[[Inputs], Inputs]) -> Iterator[Inputs]:
        budget = Budget(_DRAWING)
        while drawn := sampler.draw("generic", budget):
            point = change(
                {name: _short(float(drawn.numbers[name])) for name in sorted(drawn_names)}
            )
            point |= {name: round(point[name]) for name in domain.integers}
            if domain.admits(point):
                yield {name: point[name] for name in names}

    kinds: dict[str, Callable[[Inputs], Inputs]] = {ORDINARY: dict}
    if domain.first:
        kinds["where the two points coincide"] = coincident
    if domain.first and not pairs:
        kinds["at very small and very large distances"] = rescaled
    if pairs:
        kinds["at the origin"] = at_origin
        kinds["at near-duplicates far from the origin"] = near_duplicates
        kinds["at large arguments"] = large
    if real:
        kinds["at very small and very large parameters"] = extreme
    counts: dict[object, int] = {
        near_duplicates: _CLOSE_POINTS,
        extreme: _POINTS * min(len(real), 4),
    }
    found = {k: list(islice(draws(x), counts.get(x, _POINTS))) for k, x in kinds.items()}
    if pairs and domain.integers.isdisjoint(domain.first):
        found[ORDINARY] += islice(draws(close), _POINTS)
    return found


def _short(value: float, digits: int = 4) -> float:
    """A witness should be easy to type."""
    return float(f"{value:.{digits}g}")
