"""The ways in which an evaluation ends without a value."""

from dataclasses import dataclass

from sympy import Expr

from ...language.tree import Node


@dataclass
class Split(Exception):
    """The answer depends on the sign of `expr`: ask again in each of the `cases`."""

    expr: Expr
    cases: tuple[frozenset[int], ...]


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
