"""Mellin transforms, each a product of gamma functions, with its strip.

A pole of Gamma(a + A s) lies left of the strip if A > 0, and right of it if A < 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from sympy import Expr, S

from ...algebra.atoms import ROOT_PI, Log
from ...algebra.normal import normal

HALF = S.Half
Line = tuple[Expr | int, Expr | int]  # (a, A), for Gamma(a + A s)


@dataclass(frozen=True)
class Transform:
    """The integral of y**(s - 1) g(y) over y > 0 is scale exp(rate s) Π above/Π below."""

    above: tuple[Line, ...]
    below: tuple[Line, ...] = ()
    low: tuple[Expr | int, ...] = ()  # it converges absolutely at 0 if s exceeds all these
    high: tuple[Expr | int, ...] = ()  # and at infinity if all these exceed s
    scale: Expr = S.One
    rate: Expr = S.Zero
    oscillates: bool = False  # about zero and at a steady frequency, which widens the strip by 1


class Tabulated(NamedTuple):
    """g(size x**power), for a positive size.

    If it is `turned`, every other term of g's power series has its sign changed, as from
    exp(-y) to exp(y). It then has no transform, but its series has the same poles.
    """

    kind: Callable[..., Transform]
    parameters: tuple[Expr, ...]
    size: Expr
    power: Expr
    turned: bool = False


def decay() -> Transform:
    """exp(-y)"""
    return Transform(((0, 1),), low=(0,))


def binomial(q: Expr) -> Transform:
    """(1 + y)**q"""
    return Transform(((0, 1), (-q, -1)), ((-q, 0),), (0,), (-q,))


def inside(q: Expr) -> Transform:
    """(1 - y)**q below 1, and 0 beyond, for q > -1"""
    return Transform(((0, 1), (q + 1, 0)), ((q + 1, 1),), low=(0,))


def outside(q: Expr) -> Transform:
    """(y - 1)**q beyond 1, and 0 below, for q > -1"""
    return Transform(((-q, -1), (q + 1, 0)), ((1, -1),), high=(-q,))


def logarithm() -> Transform:
    """log(1 + y)"""
    return Transform(((1, 1), (0, -1), (0, -1)), ((1, -1),), (-1,), (0,))


def arctangent() -> Transform:
    above = (HALF, HALF), (HALF, -HALF), (0, -HALF)
    return Transform(above, ((1, -HALF),), (-1,), (0,), HALF / 2)


def error_function() -> Transform:
    return Transform(((HALF, HALF), (0, -HALF)), ((1, -HALF),), (-1,), (0,), HALF / ROOT_PI)


def upper_gamma(a: Expr) -> Transform:
    return Transform(((a, 1), (0, 1)), ((1, 1),), low=(0, -a))


def sine_integral() -> Transform:
    below = (1, -HALF), (1, -HALF)
    return Transform(((HALF, HALF), (0, -HALF)), below, (-1,), (0,), ROOT_PI / 4, Log(2))


def cosine_integral() -> Transform:
    above, below = ((0, HALF), (0, HALF)), ((HALF, -HALF), (1, HALF))
    return Transform(above, below, (0,), (1,), -ROOT_PI / 4, Log(2), oscillates=True)


def hypergeometric(*parameters: Expr) -> Transform:
    """Kummer's or Gauss's function of -y"""
    *upper, c = parameters
    above = ((0, 1), (c, 0), *((a, -1) for a in upper))
    return Transform(above, ((c, -1), *((a, 0) for a in upper)), (0,), tuple(upper))


def bessel_j(n: Expr) -> Transform:
    above, below = ((n / 2, HALF),), ((1 + n / 2, -HALF),)
    return Transform(above, below, (-n,), (HALF,), HALF, Log(2), oscillates=True)


def bessel_k(n: Expr) -> Transform:
    return Transform(((n / 2, HALF), (-n / 2, HALF)), (), (n, -n), (), HALF / 2, Log(2))


def _j_times_j(m: Expr, n: Expr) -> Transform:
    above = ((m + n) / 2, HALF), (1, -1)
    below = tuple((1 + order / 2, -HALF) for order in (m + n, m - n, n - m))
    has_no_mean = normal((m - n + 1) / 2).is_Integer
    return Transform(above, below, (-m - n,), (1,), HALF, Log(2), oscillates=has_no_mean)


def _k_times_k(m: Expr, n: Expr) -> Transform:
    orders = m + n, m - n, n - m, -m - n
    above = tuple((order / 2, HALF) for order in orders)
    return Transform(above, ((0, 1),), orders, (), HALF / 4, Log(2))


def _i_times_k(m: Expr, n: Expr) -> Transform:
    above = ((m + n) / 2, HALF), ((m - n) / 2, HALF), (1, -1)
    below = (1 + (m + n) / 2, -HALF), (1 + (m - n) / 2, -HALF)
    return Transform(above, below, (n - m, -n - m), (1,), HALF / 2, Log(2))


def _damped_i(n: Expr) -> Transform:
    return Transform(((n, 1), (HALF, -1)), ((1 + n, -1),), (-n,), (HALF,), 1 / ROOT_PI, -Log(2))


def _damped_k(n: Expr) -> Transform:
    return Transform(((n, 1), (-n, 1)), ((HALF, 1),), (n, -n), (), ROOT_PI, -Log(2))


def _raised_k(n: Expr) -> Transform:
    """exp(y) besselk(n, y)"""
    above, below = ((n, 1), (-n, 1), (HALF, -1)), ((HALF + n, 0), (HALF - n, 0))
    return replace(_damped_k(n), above=above, below=below, high=(HALF,))


# Products of two functions of one argument. A turned `bessel_j` is besseli.
PRODUCTS: dict[tuple[object, ...], Callable[..., Transform]] = {
    (bessel_j, False, bessel_j, False): _j_times_j,
    (bessel_k, False, bessel_k, False): _k_times_k,
    (bessel_j, True, bessel_k, False): _i_times_k,
    (decay, False, bessel_j, True): _damped_i,
    (decay, False, bessel_k, False): _damped_k,
    (decay, True, bessel_k, False): _raised_k,
}
