"""The incomplete gamma functions, and the exponential, sine and cosine integrals."""

from collections.abc import Iterator
from typing import Any

from sympy import Add, Expr, S, factorial, ff, pi

from ..algebra.atoms import ROOT_PI, Cos, Erf, Exp, Log, Sin, Special, Zeta
from ..algebra.normal import normal
from ..signs.region import Region
from ..signs.sets import POSITIVE
from ..work.outcomes import Stuck, Undefined
from .elementary import power, real, sqrt
from .gamma import gamma, is_pole

MAX_SHIFT = 30


class _OfPositive(Special):
    """Its last argument is positive."""

    @staticmethod
    def is_analytic(ball: Any) -> bool:
        return bool(ball.real > 0)

    @classmethod
    def smooth(cls, region: Region, *args: Expr) -> Expr:
        if not region.holds(args[-1], POSITIVE):
            raise Undefined("an argument is not positive")
        return cls(*args)


class UpperGamma(_OfPositive):
    spelling = "uppergamma"

    @staticmethod
    def enclosure(*balls: Any) -> Any:
        return balls[1].gamma_upper(balls[0])

    @classmethod
    def smooth(cls, region: Region, *args: Expr) -> Expr:
        super().smooth(region, *args)
        return upper_gamma(region, *args)

    def sign(self) -> int:
        return 1

    def slope(self, position: int) -> Expr:
        a, x = self.args
        return -Exp(a * Log(x) - x) / x if position else super().slope(position)

    def near_zero(self, region: Region, length: int) -> tuple[Expr, Expr]:
        a, x = self.args
        if a == 0:
            return -_logarithmic(x, -x, length), x**length
        if is_pole(region, a):
            return super().near_zero(region, length)
        series = Add(*((-x) ** k / (factorial(k) * (a + k)) for k in range(length)))
        return gamma(region, a) - Exp(a * Log(x)) * series, Exp(a * Log(x)) * x**length

    def far_out(self, side: int, length: int) -> tuple[Expr, Expr]:
        a, x = self.args
        lead = Exp(a * Log(x) - x) / x
        return lead * Add(*(ff(a - 1, k) / x**k for k in range(length))), lead / x**length


def _logarithmic(x: Expr, step: Expr, length: int) -> Expr:
    """The series of the exponential integral of step, whose size is x."""
    series = Add(*(step**k / (k * factorial(k)) for k in range(1, length)))
    return Zeta(1, 1) + Log(x) + series


class ExpIntegral(_OfPositive):
    spelling = "Ei"

    @staticmethod
    def enclosure(*balls: Any) -> Any:
        return balls[0].ei()

    def slope(self, position: int) -> Expr:
        return Exp(*self.args) / self.args[0]

    def near_zero(self, region: Region, length: int) -> tuple[Expr, Expr]:
        (x,) = self.args
        return _logarithmic(x, x, length), x**length

    def far_out(self, side: int, length: int) -> tuple[Expr, Expr]:
        (x,) = self.args
        series = Add(*(factorial(k) / x**k for k in range(length)))
        return Exp(x) / x * series, Exp(x) / x ** (length + 1)


class SineIntegral(_OfPositive):
    spelling = "Si"

    @staticmethod
    def enclosure(*balls: Any) -> Any:
        return balls[0].si()

    def sign(self) -> int:
        return 1

    def slope(self, position: int) -> Expr:
        return Sin(*self.args) / self.args[0]

    def near_zero(self, region: Region, length: int) -> tuple[Expr, Expr]:
        (x,) = self.args
        return _wave_series(x, range(1, 2 * length, 2)), x ** (2 * length)

    def far_out(self, side: int, length: int) -> tuple[Expr, Expr]:
        (x,) = self.args
        return pi / 2 - Cos(x) / x - Sin(x) / x**2, x**-3


class CosineIntegral(_OfPositive):
    spelling = "Ci"

    @staticmethod
    def enclosure(*balls: Any) -> Any:
        return balls[0].ci()

    def slope(self, position: int) -> Expr:
        return Cos(*self.args) / self.args[0]

    def near_zero(self, region: Region, length: int) -> tuple[Expr, Expr]:
        (x,) = self.args
        return Zeta(1, 1) + Log(x) + _wave_series(x, range(2, 2 * length, 2)), x ** (2 * length)

    def far_out(self, side: int, length: int) -> tuple[Expr, Expr]:
        (x,) = self.args
        return Sin(x) / x - Cos(x) / x**2, x**-3


def _wave_series(x: Expr, orders: range) -> Expr:
    return Add(*((-1) ** (k // 2) * x**k / (k * factorial(k)) for k in orders))


def upper_gamma(region: Region, a: Expr, x: Expr) -> Expr:
    """A rational order is brought into [0, 1), where 1/2 gives the error function."""
    a, x = (normal(region.resolved(real(each))) for each in (a, x))
    if (side := region.sign(x)) == 0:
        if not region.holds(a, POSITIVE):
            raise Undefined("the incomplete gamma function diverges there")
        return gamma(region, a)
    if a == 1:
        return Exp(-x)
    if side < 0 and not (a.is_Integer and 0 < a <= MAX_SHIFT):
        raise Stuck("the incomplete gamma function of a negative number")
    if a == S.Half:
        return ROOT_PI * (1 - Erf(sqrt(region, x)))
    if not a.is_Rational or 0 <= a < 1 or abs(a) > MAX_SHIFT:
        return UpperGamma(a, x)
    if a > 1:
        return (a - 1) * upper_gamma(region, a - 1, x) + power(region, x, a - 1) * Exp(-x)
    return (upper_gamma(region, a + 1, x) - power(region, x, a) * Exp(-x)) / a


def lower_gamma(region: Region, a: Expr, x: Expr) -> Expr:
    return gamma(region, a) - upper_gamma(region, a, x)


def expint(region: Region, order: Expr, x: Expr) -> Expr:
    if region.is_zero(x):
        if not region.holds(order - 1, POSITIVE):
            raise Undefined("the exponential integral diverges there")
        return 1 / (order - 1)
    upper = upper_gamma(region, 1 - order, x)
    return power(region, x, order - 1) * upper


def ei(region: Region, x: Expr) -> Expr:
    return ExpIntegral(x) if region.holds(x := real(x), POSITIVE) else -expint(region, S.One, -x)


def si(region: Region, x: Expr) -> Expr:
    side = region.sign(x := real(x))
    return side * SineIntegral(side * x) if side else S.Zero


def ci(region: Region, x: Expr) -> Expr:
    return CosineIntegral.smooth(region, real(x))


def relations(region: Region, atoms: list[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """An upper gamma function by the one of the next lower order."""
    uppers = [atom for atom in atoms if isinstance(atom, UpperGamma)]
    for high in uppers:
        a, x = high.args
        gaps = (a - low.args[0] for low in uppers if low.args[1] == x)
        if any(gap.is_Integer and 0 < gap <= MAX_SHIFT for gap in gaps):
            yield high, (a - 1) * UpperGamma(a - 1, x) + power(region, x, a - 1) * Exp(-x)
