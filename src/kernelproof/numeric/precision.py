"""The precisions that an evaluation climbs through, its budget, and the ways in which it fails."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import mpmath

Raw = Any  # a bare real or complex number of one of mpmath's contexts


class NoValue(Exception):
    """An evaluation gave no number."""


class Nonexistent(NoValue):
    """The value certainly does not exist."""


class Unsure(NoValue):
    """This precision cannot tell."""


class TooLong(Unsure):
    """The budget is spent."""


class Singular(Unsure):
    """The value seems not to exist: a divisor is zero to working precision, say."""


class NoLimit(Singular):
    """A limit seems not to exist. `direction` is +1 or -1 if it runs off to that infinity."""

    def __init__(self, message: str, direction: int = 0) -> None:
        super().__init__(message)
        self.direction = direction


@dataclass(frozen=True)
class Level:
    digits: int
    tolerance: float  # the relative error at which quadrature and extrapolation stop
    cost: int  # of one operation, in operations on doubles

    @property
    def doubles(self) -> bool:
        return self.digits == 15


QUICK = Level(15, 1e-9, 1)
CAREFUL = Level(15, 1e-12, 1)
HIGH = Level(40, 1e-30, 12)
HIGHER = Level(70, 1e-55, 14)
HIGHEST = Level(600, 1e-300, 50)
LADDER = (QUICK, CAREFUL, HIGH, HIGHER, HIGHEST)


@cache
def multiprecision(digits: int) -> Any:
    """A context of our own, so that the user's `mpmath.mp` stays as it is."""
    context = mpmath.MPContext()
    context.dps = digits
    return context


@dataclass
class Budget:
    """Operations on doubles that may still be done. Counting them makes outcomes repeat."""

    left: float

    @contextmanager
    def share(self, fraction: float) -> Iterator[Budget]:
        """A part of this budget, which is charged with what the part spends."""
        allowed = self.left * fraction
        part = Budget(allowed)
        yield part
        self.left -= allowed - max(part.left, 0)


@dataclass
class Precision:
    """The arithmetic of one evaluation."""

    level: Level
    budget: Budget
    context: Any = field(init=False)
    eps: Raw = field(init=False)
    tiny: Raw = field(init=False)  # what underflow may lose

    def __post_init__(self) -> None:
        self.context = mpmath.fp if self.level.doubles else multiprecision(self.level.digits)
        self.eps = +self.context.eps
        self.tiny = 1e-300 if self.level.doubles else 0

    def spend(self, operations: int) -> None:
        self.budget.left -= operations * self.level.cost
        if self.budget.left < 0:
            raise TooLong("the evaluation is too long")
