"""What every valid kernel satisfies. Each is a quadratic form, or a limit of such forms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ...language import tree
from ...language.tree import Node, Statement
from ..domain import ZERO, Domain, T, at, form, limit
from ..forms import is_infinite
from ..kernel_reading import stationarity
from .closure import minor_of
from .radial import transform

_VARIANCE = "a variance is nonnegative"
_MINOR = "a determinant on two points is nonnegative"


@dataclass(frozen=True)
class Necessity:
    """A function of the parameters that is nonnegative for a valid kernel, given the premises."""

    value: Node
    why: str
    premises: tuple[Statement, ...] = ()

    def holds(self, domain: Domain) -> Statement:
        return domain.always(form("x >= 0", x=self.value))

    def broken(self, domain: Domain) -> tuple[Statement, ...]:
        return (*self.premises, domain.always(form("x < 0", x=self.value)))


class Pointwise(Necessity):
    """The value is a function of t, or of s < t, as well."""

    def holds(self, domain: Domain) -> Statement:
        claim = form("x >= 0", x=self.value)
        if "s" in tree.free_names(claim):
            return domain.pairs(claim, "s < t")
        return domain.always(claim, T)


def pointwise(kernel: Node) -> tuple[Pointwise, Pointwise]:
    return Pointwise(at(kernel, T, T), _VARIANCE), Pointwise(minor_of(kernel), _MINOR)


def _two_points(domain: Domain) -> tuple[Node, Node]:
    a, b = domain.lower, domain.upper
    if not (is_infinite(a) or is_infinite(b) or domain.discrete):
        return form("(2*a + b)/3", a=a, b=b), form("(a + 2*b)/3", a=a, b=b)
    start = a if not is_infinite(a) else ZERO if is_infinite(b) else form("b - 3", b=b)
    start = form("floor(x)", x=start) if domain.discrete else start
    return form("x + 1", x=start), form("x + 2", x=start)


def necessities(kernel: Node, domain: Domain, frequency: Node) -> Iterator[Necessity]:
    p, q = _two_points(domain)
    inside = tuple(domain.always(bound) for point in (p, q) for bound in domain.inside(point))

    def increment(x: Node, y: Node) -> Node:
        return form("a + b - 2*c", a=at(kernel, x, x), b=at(kernel, y, y), c=at(kernel, x, y))

    yield Necessity(at(kernel, p, p), _VARIANCE, inside)
    yield Necessity(at(minor_of(kernel), q, p), _MINOR, inside)
    if not domain.discrete:
        near, further = (increment(p, form(f"p + {k}*t", p=p)) for k in (1, 2))
        for order in (1, 2):
            rate = limit(form(f"x/t^{order}", x=near), ZERO, 1)
            yield Necessity(rate, "the variance of an increment is nonnegative", inside)
        steps = form("2*a + 2*b", a=near, b=increment(form("p + t", p=p), form("p + 2*t", p=p)))
        slack = limit(form("(x - y)/Abs(x)", x=steps, y=further), ZERO, 1)
        yield Necessity(slack, "the variance of a second difference is nonnegative", inside)
        for end, side in ((domain.lower, 1), (domain.upper, -1)):
            yield Necessity(limit(at(kernel, T, T), end, side), _VARIANCE, inside)
    if is_infinite(domain.lower) or is_infinite(domain.upper):
        shape = at(kernel, form("p + t" if is_infinite(domain.upper) else "p - t", p=p), p)
        premises = (*inside, stationarity(kernel, domain))
        far = limit(shape, tree.INFINITY, -1, integer=domain.discrete)
        yield Necessity(far, "a stationary covariance has no negative limit", premises)
        spectrum = transform(shape, frequency, domain.discrete)
        yield Necessity(spectrum, "the spectrum of a stationary kernel is nonnegative", premises)
