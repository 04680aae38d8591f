"""Every operator and standard function of the language, by name."""

from collections.abc import Callable
from functools import partial

from sympy import Add, Expr, I, Mul, S, pi

from ..algebra.atoms import Atan, BesselI, BesselJ, BesselK, Cos, Erf, Exp, Sin
from ..algebra.normal import real_and_imaginary
from ..algebra.values import is_complex
from ..signs.region import Region
from ..signs.sets import POSITIVE
from .bessel import bessel
from .elementary import (
    absolute,
    asin,
    cosh,
    floor,
    log,
    minimum,
    power,
    real,
    reciprocal,
    sin,
    sinh,
    sqrt,
)
from .gamma import binomial, gamma, zeta


def _acosh(region: Region, x: Expr) -> Expr:
    return log(region, x + sqrt(region, x - 1) * sqrt(region, x + 1))


def _conjugate(x: Expr) -> Expr:
    part, imaginary = real_and_imaginary(x)
    return part - I * imaginary


OPERATIONS: dict[str, Callable[..., Expr]] = {
    "+": lambda _, *terms: Add(*terms),
    "*": lambda _, *terms: Mul(*terms),
    "-": lambda _, x: -x,
    "/": lambda region, x, y: x * reciprocal(region, y),
    "^": power,
    "exp": lambda _, x: Exp(x),
    "log": log,
    "sqrt": sqrt,
    "Abs": absolute,
    "Min": minimum,
    "Max": lambda region, *args: -minimum(region, *(-x for x in args)),
    "sign": lambda region, x: S(region.sign(x)),
    "Heaviside": lambda region, x: S(region.sign(x) + 1) / 2,
    "positive_power": lambda r, x, p: power(r, x, p) if r.holds(x, POSITIVE) else S.Zero,
    "KroneckerDelta": lambda region, i, j: S(int(region.is_zero(i - j))),
    "floor": floor,
    "ceiling": lambda region, x: -floor(region, -x),
    "sin": lambda _, x: sin(x),
    "cos": lambda _, x: Cos(x) if not is_complex(x) else cosh(I * x),
    "tan": lambda region, x: Sin(real(x)) * reciprocal(region, Cos(real(x))),
    "cot": lambda region, x: Cos(real(x)) * reciprocal(region, Sin(real(x))),
    "sec": lambda region, x: reciprocal(region, Cos(real(x))),
    "csc": lambda region, x: reciprocal(region, Sin(real(x))),
    "sinh": lambda _, x: sinh(x),
    "cosh": lambda _, x: cosh(x),
    "tanh": lambda region, x: sinh(x) * reciprocal(region, cosh(x)),
    "coth": lambda region, x: cosh(x) * reciprocal(region, sinh(x)),
    "sech": lambda region, x: reciprocal(region, cosh(x)),
    "csch": lambda region, x: reciprocal(region, sinh(x)),
    "asin": lambda region, x: asin(region, real(x)),
    "acos": lambda region, x: pi / 2 - asin(region, real(x)),
    "atan": lambda _, x: Atan(real(x)),
    "asinh": lambda region, x: log(region, x + sqrt(region, real(x) ** 2 + 1)),
    "acosh": _acosh,
    "atanh": lambda region, x: (log(region, 1 + x) - log(region, 1 - x)) / 2,
    "factorial": lambda region, x: gamma(region, x + 1),
    "gamma": gamma,
    "binomial": binomial,
    "erf": lambda _, x: Erf(x),
    "erfc": lambda _, x: 1 - Erf(x),
    "zeta": zeta,
    "besselj": partial(bessel, BesselJ),
    "besseli": partial(bessel, BesselI),
    "besselk": partial(bessel, BesselK),
    "re": lambda _, x: real_and_imaginary(x)[0],
    "im": lambda _, x: real_and_imaginary(x)[1],
    "conjugate": lambda _, x: _conjugate(x),
}
