"""Theorems of validity that rest on derivatives: clocks, and integrated processes."""

from collections.abc import Sequence

from ...language import tree
from ...language.builders import is_infinite
from ...language.functions import is_rough
from ...language.tree import ZERO, Node, Statement, call
from ..domain import Domain, S, T, at, is_constant, limit, slope
from ..forms import form
from ..properties import on_a_line, require
from .closure import Valid, Variogram


def _on_an_interval(domain: Domain, *functions_of_t: Node) -> None:
    on_a_line(domain, *functions_of_t)
    require(not domain.discrete)


def monotone_clock(clock: Node, rising: bool, domain: Domain) -> Valid:
    """min(c(t), c(s)), which is c at the earlier time if c rises, and else at the later."""
    _on_an_interval(domain, clock)
    conditions = form("c >= 0", c=clock), form("d >= 0" if rising else "d <= 0", d=slope(clock))
    theorem = "Brownian motion on a monotone, nonnegative clock"
    obligations = tuple(domain.always(condition, T) for condition in conditions)
    return Valid(at(clock, S) if rising else clock, domain, theorem, obligations)


def kink(formula: Node) -> Node:
    """How far the slope drops as one argument of the symmetric kernel passes the other, at t."""
    return at(form("a - b", a=slope(formula, "s"), b=slope(formula, "t")), T, T)


def _require_smooth(formula: Node) -> None:
    require(not any(is_rough(n) or isinstance(n, tree.Binder) for n in tree.walk(formula)))


def _mixed_derivative(formula: Node, expected: Node, domain: Domain) -> Statement:
    _on_an_interval(domain)
    _require_smooth(formula)
    return domain.pairs(form("a == b", a=slope(slope(formula, "s")), b=expected))


def integrated(formula: Node, inner: Valid) -> Variogram:
    """Minus the covariance of a process whose derivative is white noise plus `inner`.

    The formula is twice differentiable up to the diagonal and across it. The kink that the
    symmetric kernel has there is the intensity of the white noise.
    """
    domain = inner.domain
    obligations = (
        _mixed_derivative(formula, inner.formula, domain),
        domain.always(form("j >= 0", j=kink(formula)), T),
    )
    theorem = "a kernel whose mixed derivative is valid has valid increments"
    return Variogram(call("-", formula), domain, theorem, obligations, (inner,))


def tied_down(formula: Node, functions: Sequence[Node], domain: Domain) -> Variogram:
    """The same, where the derivative is white noise of intensity j, less each f(t) f(s).

    The Gram matrix of the f under 1/j has no eigenvalue above 1, by Gershgorin's discs.
    """
    on_a_line(domain, *functions)

    def overlap(f: Node, g: Node) -> Node:
        body = form("f*g/j", f=f, g=g, j=kink(formula))
        return call("Abs", tree.Ranged(body, "t", "Integral", domain.lower, domain.upper))

    lost = call("+", ZERO, *(call("*", f, at(f, S)) for f in functions))
    discs = (call("+", ZERO, *(overlap(f, g) for g in functions)) for f in functions)
    obligations = (
        _mixed_derivative(formula, call("-", lost), domain),
        domain.always(form("j > 0", j=kink(formula)), T),
        *(domain.always(form("x <= 1", x=disc)) for disc in discs),
    )
    theorem = "Bessel's inequality: white noise stays valid when small enough features are removed"
    return Variogram(call("-", formula), domain, theorem, obligations)


def anchored(inner: Variogram, point: Node) -> Valid:
    """v(t, c) + v(c, s) - v(t, s) - v(c, c) is valid for each c. Let c tend to the point."""
    domain, v = inner.domain, inner.formula
    _on_an_interval(domain)
    require(
        is_constant(point) and (point in (domain.lower, domain.upper) or not is_infinite(point))
    )
    side = -1 if point == domain.upper else 1
    inside = () if point in (domain.lower, domain.upper) else domain.inside(point)
    row = at(v, form("Max(t, s)"), form("Min(t, s)"))
    obligations = (
        *map(domain.always, inside),
        domain.always(form("x == 0", x=limit(row, point, side, "s")), T),
        domain.always(form("x == 0", x=limit(at(v, T, T), point, side))),
    )
    theorem = "a kernel with valid increments that vanishes at one point is valid"
    return Valid(call("-", v), domain, theorem, obligations, (inner,))
