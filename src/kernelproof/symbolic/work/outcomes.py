"""The three ways in which an evaluation ends without a value, and the budget that it runs on."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from sympy import Expr

from ...language.tree import Node
from ..signs.sets import Signs


@dataclass
class Split(Exception):
    """The answer depends on the sign of `expr`: ask again in each of the `cases`."""

    expr: Expr
    cases: tuple[Signs, ...]


@dataclass
class Undefined(Exception):
    """The expression exists at no point of the region."""

    why: str
    node: Node | None = None


@dataclass
class Diverges(Undefined):
    """A limit is not finite. `direction` is its sign where it is known to be infinite, else 0."""

    direction: int = 0


class Stuck(Exception):
    """No method applies. This says nothing about the claim."""


class Endless(Stuck):
    """A kink in `variable` recurs with this period, more often than can be listed."""

    def __init__(self, variable: Expr, period: Expr) -> None:
        super().__init__("a kink recurs a number of times that is not fixed")
        self.variable, self.period = variable, period


class Empty(Exception):
    """The region holds no point, so anything is true of it."""


class Exhausted(Exception):
    """The budget is spent."""


@dataclass
class _Budget:
    steps: int
    deadline: float


_budgets: ContextVar[tuple[_Budget, ...]] = ContextVar("budgets", default=())


@contextmanager
def budget(steps: int, seconds: float = float("inf")) -> Iterator[None]:
    """Bound the work inside, within any outer bound. Steps repeat on every machine."""
    token = _budgets.set((*_budgets.get(), _Budget(steps, time.monotonic() + seconds)))
    try:
        yield
    finally:
        _budgets.reset(token)


def spend(steps: int = 1) -> None:
    for limit in _budgets.get():
        limit.steps -= steps
        if limit.steps < 0:
            raise Exhausted("the step budget ran out")
        if time.monotonic() > limit.deadline:
            raise Exhausted("the time limit was reached")
