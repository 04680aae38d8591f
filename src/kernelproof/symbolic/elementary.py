"""The standard functions: where each exists, and its value there in terms of atoms."""

from collections.abc import Callable
from functools import reduce

from sympy import Add, Expr, I, Mul, S, Symbol, pi

from ..enclosure.balls import bounds
from .atoms import (
    ROOT_PI,
    Area,
    Atan,
    Bessel,
    BesselI,
    BesselJ,
    BesselK,
    Cos,
    Erf,
    Exp,
    Floor,
    Gamma,
    Log,
    Opaque,
    Sin,
    Zeta,
    atoms_of,
    depends,
    infinite,
    is_complex,
    is_whole,
    replaced,
    symbols_of,
)
from .identities import leads_negative
from .normal import factors, normal, real_and_imaginary, vanishes, whole
from .outcomes import Split, Stuck, Undefined
from .region import Region
from .signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO

MAX_POWER = 100_000


def real(x: Expr) -> Expr:
    part, imaginary = real_and_imaginary(x)
    if not vanishes(imaginary):
        raise Stuck("a function of a real variable is given a complex one")
    return part


def reciprocal(region: Region, x: Expr) -> Expr:
    if region.is_zero(x):
        raise Undefined("division by zero")
    return 1 / x


def log(region: Region, x: Expr) -> Expr:
    """Split over the factors of x, so that equal logarithms look equal."""
    x = real(x)
    if not region.holds(x, POSITIVE):
        raise Undefined("the logarithm of a number that is not positive")
    constant, found = factors(region.resolved(x))
    total, unsigned = S.Zero, S.One
    for factor, times in found:
        signs = region.signs(factor) - ZERO  # no factor of a positive value is zero
        if isinstance(factor, Exp):
            total += times * factor.args[0]
        elif len(signs) == 1:
            total += times * Log(normal(min(signs) * factor))
            constant *= min(signs) ** abs(times)
        elif times % 2 == 0:
            total += times * Log(normal((-factor if leads_negative(factor) else factor) ** 2)) / 2
        else:
            unsigned *= factor**times
    return normal(total + Log(abs(constant)) + Log(unsigned * constant / abs(constant)))


def right_log(region: Region, z: Expr) -> Expr:
    """The principal logarithm, where the real part is known not to be negative."""
    x, y = real_and_imaginary(normal(z))
    angle = region.sign(y) * pi / 2 if region.is_zero(x) else Atan(y / x)
    return log(region, x**2 + y**2) / 2 + I * angle


def is_integer(region: Region, x: Expr) -> bool:
    x = normal(x)
    return whole(x) or (not x.is_Rational and region.holds(Sin(pi * x), ZERO))


def power(region: Region, base: Expr, exponent: Expr) -> Expr:
    exponent = normal(region.resolved(exponent))
    if exponent.is_Integer:
        if abs(exponent) > MAX_POWER:
            raise Stuck("a power is too large")
        return (base if exponent >= 0 else reciprocal(region, base)) ** abs(exponent)
    if is_complex(base):
        return _complex_power(region, base, exponent)
    side = region.sign(base)
    if side > 0:
        return Exp(normal(exponent * log(region, base)))
    if side == 0:
        if (sign := region.sign(exponent)) < 0:
            raise Undefined("a negative power of zero")
        return S(1 - sign)
    if not is_integer(region, real(exponent)):
        raise Undefined("a power of a negative number whose exponent is not an integer")
    return Cos(pi * exponent) * Exp(normal(exponent * log(region, -base)))


def _complex_power(region: Region, base: Expr, exponent: Expr) -> Expr:
    x, y = real_and_imaginary(base)
    if vanishes(y):
        return power(region, x, exponent)
    if not whole(exponent):
        raise Stuck("a complex power has several values")
    turning, rest = S.Zero, S.One
    for factor, times in (f.as_base_exp() for f in Mul.make_args(base)):
        if isinstance(factor, Exp) or factor == I:
            turning += times * (I * pi / 2 if factor == I else factor.args[0])
        elif is_complex(factor):
            raise Stuck("a symbolic power of a complex sum")
        else:
            rest *= factor**times
    return Exp(turning * exponent) * power(region, rest, exponent)


def sqrt(region: Region, x: Expr) -> Expr:
    x = real(x)
    if not region.holds(x, NONNEGATIVE):
        raise Undefined("the square root of a negative number")
    if region.holds(x, ZERO):
        return S.Zero
    constant, found = factors(region.resolved(x))
    outside = Mul(*(absolute(region, factor) ** (n // 2) for factor, n in found if n % 2 == 0))
    inside = Mul(constant, *(factor**n for factor, n in found if n % 2))
    return outside * Exp(normal(log(region, inside) / 2))


def absolute(region: Region, x: Expr) -> Expr:
    if is_complex(x):
        parts = real_and_imaginary(x)
        return sqrt(region, normal(Add(*(part**2 for part in parts))))
    try:
        return x if _ordered(region, x) else -x
    except Split:
        # A factor (-1)**n needs no case.
        constant, found = factors(normal(region.resolved(x)))
        kept = [f**n for f, n in found if not (isinstance(f, Cos) and whole(f.args[0] / pi))]
        if len(kept) == len(found):
            raise
        return absolute(region, Mul(constant, *kept))


def _ordered(region: Region, gap: Expr) -> bool:
    """True if the gap is nonnegative and False if it is nonpositive."""
    return not region.signs(gap) <= NONPOSITIVE and region.holds(gap, NONNEGATIVE)


def _extreme(side: int) -> Callable[..., Expr]:
    def extreme(region: Region, *args: Expr) -> Expr:
        return reduce(lambda a, b: a if _ordered(region, side * (a - b)) else b, map(real, args))

    return extreme


def floor(region: Region, x: Expr) -> Expr:
    x = normal(region.resolved(real(x)))
    offset, moving = x.as_coeff_Add()
    if is_whole(moving):
        return moving + offset.floor()
    if whole(x):
        return x
    jumps = any(depends(x, y) and not y.is_integer for y in region.moving)
    if not symbols_of(x) and (enclosure := bounds(x)) and len({b.floor() for b in enclosure}) == 1:
        return S(int(enclosure[0].floor()))
    if jumps or (region.surely(x + 8, POSITIVE) and region.surely(8 - x, POSITIVE)):
        # Comparing turns each jump into a case, or into a kink of a range.
        for k in (n * side for n in range(200) for side in (1, -1)):
            if region.holds(x - k, NONNEGATIVE) and region.holds(x - k - 1, NEGATIVE):
                return S(k)
        raise Stuck("the integer part is too large")
    return Floor(x)


def gamma(region: Region, x: Expr) -> Expr:
    """By reflection and shifts, to a positive argument that leads with a plus where it can."""
    x = normal(region.resolved(real(x)))
    positive = region.holds(x, POSITIVE)
    if not positive and is_integer(region, x):
        raise Undefined("a pole of the gamma function")
    if leads_negative(x.as_coeff_Add()[1]) and not whole(2 * x):
        if not positive or region.surely(Sin(pi * x), NONZERO):
            return pi / (Sin(pi * x) * _shifted_gamma(region, 1 - x))
    return _shifted_gamma(region, x)


def _shifted_gamma(region: Region, x: Expr) -> Expr:
    """For an x that is no pole."""
    for shift in range(5):
        if region.surely(x + shift, POSITIVE):
            return Gamma(x + shift) / Mul(*(x + k for k in range(shift)))
    return Gamma(x) if region.holds(x, POSITIVE) else pi / (Sin(pi * x) * Gamma(1 - x))


def _inverse_gamma(region: Region, x: Expr) -> Expr:
    return 1 / Gamma(x) if region.holds(x, POSITIVE) else Sin(pi * x) * Gamma(1 - x) / pi


def binomial(region: Region, n: Expr, k: Expr) -> Expr:
    n, k = (normal(region.resolved(real(x))) for x in (n, k))
    if k.is_Integer and 0 <= k <= 200:
        return Mul(*((n - j) / (j + 1) for j in range(int(k))))
    if whole(k) and region.holds(k, NEGATIVE):
        if region.holds(n + 1, POSITIVE):
            return S.Zero
        raise Stuck("conventions differ on a binomial coefficient of two negative numbers")
    if whole(k) and region.holds(n, NEGATIVE):
        return Cos(pi * k) * Gamma(k - n) / (Gamma(-n) * Gamma(k + 1))
    if not region.holds(n + 1, POSITIVE):
        raise Stuck("conventions differ on this binomial coefficient")
    return Gamma(n + 1) * _inverse_gamma(region, k + 1) * _inverse_gamma(region, n - k + 1)


def _zeta(region: Region, order: Expr) -> Expr:
    order = normal(real(order))
    if region.holds(order - 1, POSITIVE):
        return Zeta(order, 1)
    raise Undefined("the pole of the zeta function") if order == 1 else Stuck("zeta below 1")


def _bessel(kind: type[Bessel]) -> Callable[..., Expr]:
    def bessel(region: Region, order: Expr, x: Expr) -> Expr:
        order, x = normal(real(order)), normal(real(x))
        side = region.sign(x)
        if side <= 0 and kind is BesselK:
            raise Undefined("besselk of a number that is not positive")
        if side == 0 and region.holds(order, NONNEGATIVE):
            return S(int(region.holds(order, ZERO)))
        if side <= 0 and not whole(order):
            raise Stuck("a Bessel function off the positive axis")
        if side <= 0:
            return Cos(pi * order) * kind(order, -x) if side else S.Zero
        expr = normal(kind(order, x))
        halves = [a for a in atoms_of(expr) if isinstance(a, kind) and abs(a.args[0]) == S.Half]
        return replaced(expr, {atom: _half_order(region, atom) for atom in halves})

    return bessel


def _half_order(region: Region, atom: Expr) -> Expr:
    order, x = atom.args
    odd = order > 0
    shapes = {
        BesselJ: Sin(x) if odd else Cos(x),
        BesselI: _sinh(x) if odd else _cosh(x),
        BesselK: pi / 2 * Exp(-x),
    }
    return sqrt(region, 2 / x) / ROOT_PI * shapes[atom.func]


def _sinh(x: Expr) -> Expr:
    return (Exp(x) - Exp(-x)) / 2


def _cosh(x: Expr) -> Expr:
    return (Exp(x) + Exp(-x)) / 2


def _asin(region: Region, x: Expr) -> Expr:
    if not region.holds(1 - x**2, NONNEGATIVE):
        raise Undefined("an inverse sine or cosine of a number outside [-1, 1]")
    root = sqrt(region, 1 - x**2)
    return region.sign(x) * pi / 2 if root == 0 else Atan(x / root)


def _atan(region: Region, x: Expr) -> Expr:
    return Atan(real(x))


def _acosh(region: Region, x: Expr) -> Expr:
    return log(region, x + sqrt(region, x - 1) * sqrt(region, x + 1))


def _conjugate(x: Expr) -> Expr:
    part, imaginary = real_and_imaginary(x)
    return part - I * imaginary


FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "+": lambda _, *terms: Add(*terms),
    "*": lambda _, *terms: Mul(*terms),
    "-": lambda _, x: -x,
    "/": lambda region, x, y: x * reciprocal(region, y),
    "^": power,
    "exp": lambda _, x: Exp(x),
    "log": log,
    "sqrt": sqrt,
    "Abs": absolute,
    "Min": _extreme(-1),
    "Max": _extreme(1),
    "sign": lambda region, x: S(region.sign(x)),
    "Heaviside": lambda region, x: S(region.sign(x) + 1) / 2,
    "positive_power": lambda r, x, p: power(r, x, p) if r.holds(x, POSITIVE) else S.Zero,
    "KroneckerDelta": lambda region, i, j: S(int(region.is_zero(i - j))),
    "floor": floor,
    "ceiling": lambda region, x: -floor(region, -x),
    "sin": lambda _, x: Sin(x) if not is_complex(x) else _sinh(I * x) / I,
    "cos": lambda _, x: Cos(x) if not is_complex(x) else _cosh(I * x),
    "tan": lambda region, x: Sin(real(x)) * reciprocal(region, Cos(real(x))),
    "cot": lambda region, x: Cos(real(x)) * reciprocal(region, Sin(real(x))),
    "sec": lambda region, x: reciprocal(region, Cos(real(x))),
    "csc": lambda region, x: reciprocal(region, Sin(real(x))),
    "sinh": lambda _, x: _sinh(x),
    "cosh": lambda _, x: _cosh(x),
    "tanh": lambda region, x: _sinh(x) * reciprocal(region, _cosh(x)),
    "coth": lambda region, x: _cosh(x) * reciprocal(region, _sinh(x)),
    "sech": lambda region, x: reciprocal(region, _cosh(x)),
    "csch": lambda region, x: reciprocal(region, _sinh(x)),
    "asin": _asin,
    "acos": lambda region, x: pi / 2 - _asin(region, x),
    "atan": _atan,
    "asinh": lambda region, x: log(region, x + sqrt(region, x**2 + 1)),
    "acosh": _acosh,
    "atanh": lambda region, x: (log(region, 1 + x) - log(region, 1 - x)) / 2,
    "factorial": lambda region, x: gamma(region, x + 1),
    "gamma": gamma,
    "binomial": binomial,
    "erf": lambda _, x: Erf(x),
    "erfc": lambda _, x: 1 - Erf(x),
    "zeta": _zeta,
    "besselj": _bessel(BesselJ),
    "besseli": _bessel(BesselI),
    "besselk": _bessel(BesselK),
    "re": lambda _, x: real_and_imaginary(x)[0],
    "im": lambda _, x: real_and_imaginary(x)[1],
    "conjugate": lambda _, x: _conjugate(x),
}


def at(region: Region, expr: Expr, x: Symbol | None, point: Expr) -> Expr:
    """The value at x = point, checked to be smooth there, so that it is also the limit.

    With no x, the whole value is checked. `Undefined` here speaks of this formula only: the
    function that it came from may well exist at the point.
    """
    if expr == x:
        return point
    if not expr.args or (x is not None and not depends(expr, x)):
        return expr
    if isinstance(expr, Opaque):
        return _opaque_at(region, expr, x, point)
    args = [at(region, arg, x, point) for arg in expr.args]
    if expr.is_Pow:
        return power(region, *args)
    if isinstance(expr, Log):
        return log(region, *args)
    if isinstance(expr, Floor) and x is not None and not x.is_integer:
        raise Stuck("the integer part jumps")
    if isinstance(expr, Gamma | Zeta | Bessel) and not region.holds(args[-1], POSITIVE):
        raise Undefined("an argument is not positive")
    return expr.func(*args)


def _opaque_at(region: Region, expr: Opaque, x: Symbol | None, point: Expr) -> Expr:
    """An integral or a sum is smooth in all else if its body is so on the closed range."""
    body, slot, *ends = expr.args
    lower, upper = (at(region, end, x, point) for end in ends)
    unbounded = infinite(lower) or infinite(upper)
    if unbounded and (x is None or depends(body, x)):
        raise Stuck("a limit may not pass into an infinite range without a bound on the tail")
    forwards = unbounded or region.holds(upper - lower, NONNEGATIVE)
    if not forwards and not isinstance(expr, Area):
        raise Stuck("a sum is taken outside the range that it was formed on")
    z, inside = region.binding("z", integer=bool(slot.is_integer))
    inside = inside.between(z, *((lower, upper) if forwards else (upper, lower)), NONNEGATIVE)
    try:
        return expr.over(at(inside, at(inside, expr.body_at(z), x, point), z, z), z, lower, upper)
    except Undefined as error:
        raise Stuck("an integrand is singular at the limit") from error
    except Split as split:
        if depends(split.expr, z):
            raise Stuck("an integrand may be singular in its range") from split
        raise
