"""What code should return at a point, and how far from that sound code may be."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Self

import numpy as np

from ...language import tree
from ...language.tree import Node, Symbol, call, number
from .libraries import Library
from .points import Inputs
from .reading import Reference

_ULPS = 16  # sound code may move each input by so many units in the last place
_SHARES = 1, -1, 0.37, -0.37, 0.13, -0.13  # of a move, since a wave may come round again


@dataclass(frozen=True)
class Accuracy:
    tolerance: float
    is_single: bool
    is_library: bool = False
    is_lenient: bool = False  # squared distances may come from the expanded square

    @classmethod
    def of(cls, tolerance: float | None, returns_single: bool, library: Library | None) -> Self:
        is_library = library is not None
        if tolerance:
            return cls(float(tolerance), returns_single or tolerance >= 1e-7, is_library)
        if library and (returns_single or not library.keeps_its_digits):
            return cls(1e-4 if returns_single else 1e-6, returns_single, True, True)
        return cls(1e-9, False, is_library)

    @property
    def rounding(self) -> float:
        return _ULPS * float(np.finfo(np.float32 if self.is_single else float).eps)

    @property
    def largest(self) -> float:
        return 1e30 if self.is_single else 1e300


@dataclass(frozen=True)
class Expectation:
    """The formula, or its derivative in the name `varied`."""

    reference: Reference
    varied: str
    logarithmic: bool
    accuracy: Accuracy
    _known: dict[tuple[object, ...], float] = field(default_factory=dict)

    def value(self, point: Inputs) -> float:
        """NaN where there is none."""
        if (key := tuple(point.items())) not in self._known:
            domain, formula, name = self.reference.signature, self.reference.formula, self.varied
            found = domain.slope(formula, point, name) if name else domain.value(formula, point)
            self._known[key] = float(found) * (point[name] if self.logarithmic else 1)
        return self._known[key]

    def limit(self, point: Inputs) -> float:
        """As the points come together; NaN unless they coincide."""
        domain = self.reference.signature
        if not domain.first or point != domain.diagonals(point)[0] or self.varied in domain.first:
            return math.nan

        def near(digits: int, *shifts: int) -> float:
            names = domain.first[:1] + domain.second[:1]
            steps = zip(names, (Fraction(k, 10**digits) for k in shifts), strict=False)
            moved: dict[str, Any] = {x: Fraction(point[x]) + step for x, step in steps}
            return self.value(point | moved)

        found, others = near(40, 1), (near(30, 1), near(30, -1), near(30, 2, 1), near(30, 1, -1))
        gaps = (abs(other - found) for other in others)  # NaN on a side where it has no value
        is_steady = not any(gap > 1e-11 * abs(found) + 1e-12 for gap in gaps)
        return found if is_steady and math.isfinite(others[0]) else math.nan

    def filled(self, point: Inputs) -> float:
        """Where the formula is 0/0 on the diagonal, as sin(r)/r is, code must give the limit."""
        return self.limit(point) if math.isnan(value := self.value(point)) else value

    def certifiable(self, point: Inputs) -> tuple[Node, Inputs]:
        """The formula, or its limit, for the prover."""
        domain, formula = self.reference.signature, self.reference.formula
        if not math.isnan(domain.value(formula, point)):
            return formula, point
        name, step = domain.first[0], tree.fresh_name("h", set(point))
        moved = tree.substitute(formula, {name: call("+", Symbol(name), Symbol(step))})
        return tree.Limit(moved, step, tree.ZERO, "+"), point

    def _change(self, point: Inputs, others: Iterable[Inputs], enough: float = math.inf) -> float:
        largest = 0.0
        for change in (abs(self.filled(other) - self.filled(point)) for other in others):
            if math.isfinite(change) and (largest := max(largest, change)) > enough:
                break
        return largest

    def _magnified(self, point: Inputs) -> float:
        """The effect of rounding the bases of powers, which (1 + x/a)^a magnifies."""
        factor = number(1 + Fraction(self.accuracy.rounding))

        def rounded(node: Node) -> Node:
            match node := tree.rebuild(node, rounded):
                case tree.Call("^", (base, power)) if tree.free_names(power):
                    return call("^", call("*", factor, base), power)
            return node

        reference = replace(self.reference, written=rounded(self.reference.written))
        return abs(replace(self, reference=reference, _known={}).value(point) - self.value(point))

    def leeway(self, point: Inputs) -> float:
        """The error that sound code may have: from rounding its inputs, and beside the diagonal."""
        domain, accuracy = self.reference.signature, self.accuracy
        shares = _SHARES if accuracy.is_single else _SHARES[:1]
        errors = [
            self._change(
                point, (point | {x: point[x] * (1 + k * accuracy.rounding)} for k in shares)
            )
            for x in point
            if x not in domain.integers
        ]
        errors += [self._magnified(point)] if accuracy.is_single else []
        # The diagonal bounds a kernel, and entries far below it do not matter.
        itself = Expectation(self.reference, "", False, accuracy)
        scale = math.prod(abs(itself.filled(each)) ** 0.5 for each in domain.diagonals(point))
        if self.varied in domain.parameters and not self.logarithmic:
            scale /= abs(point[self.varied]) or 1
        return sum(filter(math.isfinite, [*errors, accuracy.tolerance * scale]))

    def cancellation(self, point: Inputs, reach: float, enough: float) -> float:
        """The effect of finding each squared gap as x^2 - 2 x y + y^2, with x up to `reach`."""
        domain = self.reference.signature
        pairs = list(zip(domain.first, domain.second, strict=True))
        reach = max(reach, *(abs(point[name]) for pair in pairs for name in pair))

        def moved(share: float) -> Inputs:
            error = share * self.accuracy.rounding * reach**2
            gaps = {x: max((point[x] - point[y]) ** 2 + error, 0) ** 0.5 for x, y in pairs}
            return point | {
                x: point[y] + math.copysign(gaps[x], point[x] - point[y]) for x, y in pairs
            }

        shares = (sign * 3.0**-k for k in range(12) for sign in (1, -1))
        return 3 * self._change(point, map(moved, shares), enough)
