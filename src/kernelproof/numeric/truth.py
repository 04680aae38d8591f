"""Truth values that know how many digits they rest on."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass

from .balls import MARGIN, Ball, Value, ball, clear_sign, is_exact, underflowed
from .matrices import Dense, matrix
from .precision import Nonexistent, Precision, Unsure

ENOUGH_DIGITS = 6
ORDERS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Truth:
    """`holds`, on the reading that numbers which agree to `digits` digits are equal."""

    holds: bool
    digits: float = math.inf

    @property
    def clear(self) -> bool:
        """Whether it rests on exact numbers and wide margins alone."""
        return self.digits == math.inf

    @property
    def credible(self) -> bool:
        return self.digits >= ENOUGH_DIGITS

    def negated(self) -> Truth:
        return Truth(not self.holds, self.digits)


def every(truths: Iterable[Truth]) -> Truth:
    """A conjunction. It stops at a clear failure, which may guard what follows."""
    seen = []
    for truth in truths:
        if truth.clear and not truth.holds:
            return truth
        seen.append(truth)
    if failures := [truth.digits for truth in seen if not truth.holds]:
        return Truth(False, max(failures))
    return Truth(True, min((truth.digits for truth in seen), default=math.inf))


def some(truths: Iterable[Truth]) -> Truth:
    return every(truth.negated() for truth in truths).negated()


def compare(precision: Precision, relation: str, left: Value, right: Value) -> Truth:
    test = ORDERS[relation]
    if isinstance(left, Dense) or isinstance(right, Dense):
        return _compare_matrices(precision, relation, matrix(left), matrix(right))
    if is_exact(left) and is_exact(right):
        return Truth(test(left, right))
    if type(left) is float or type(right) is float:  # any finite number compares with oo as 0 does
        left, right = (x if type(x) is float else 0 for x in (left, right))
        if math.isnan(left) or math.isnan(right):
            raise Unsure("arithmetic on oo")
        return Truth(test(left, right))
    sides = ball(left, precision), ball(right, precision)
    if relation not in ("==", "!=") and any(abs(x.value.imag) > MARGIN * x.error for x in sides):
        raise Nonexistent("numbers that are not real have no order")
    gap = sides[0] - sides[1]
    if not precision.context.isnormal(abs(gap.value) + gap.error + 1) or gap.error == math.inf:
        raise Unsure("a number is out of range")
    if abs(gap.value) <= MARGIN * gap.error:
        return Truth(test(0, 0), _shared_digits(sides, gap))
    return Truth(test(1 if relation in ("==", "!=") else clear_sign(gap), 0))


def _shared_digits(sides: tuple[Ball, Ball], gap: Ball) -> float:
    """Significant digits; or decimal places, if both sides are zero as far as one can tell."""
    precision = gap.precision
    doubt = abs(gap.value) + gap.error
    if not doubt:
        return math.inf
    sizes = [abs(x.value) for x in sides if abs(x.value) > MARGIN * x.error]
    if not sizes and underflowed(gap):
        return 0
    digits = precision.context.log10(max(sizes, default=1) / doubt)
    return min(float(digits), precision.level.digits)


def _compare_matrices(precision: Precision, relation: str, left: Dense, right: Dense) -> Truth:
    if relation == "!=":
        return _compare_matrices(precision, "==", left, right).negated()
    if left.shape == right.shape and relation == "==":
        pairs = ((x, right.rows[i][j]) for i, j, x in left.entries())
    elif relation == "==" and right.rows == [[0]]:
        pairs = ((x, 0) for _, _, x in left.entries())
    else:
        raise Unsure("these matrices cannot be compared")
    return every(compare(precision, relation, x, y) for x, y in pairs)
