"""Definite integrals that have no antiderivative, each with the conditions of its formula."""

from collections.abc import Callable

from sympy import Add, Expr, I, S, Symbol, factorial, pi

from .atoms import ROOT_PI, Atan, BesselK, Cos, Erf, Exp, Gamma, Log, derivative, replaced
from .elementary import FUNCTIONS, absolute, log, power, sqrt
from .limits import limit
from .normal import coefficients, known_real, linear, normal, real_and_imaginary, separated, vanishes, whole
from .outcomes import Diverges
from .region import Region
from .roots import partial_fractions, polynomial_part
from .shapes import Shape, rational_waves, shapes
from .signs import POSITIVE

Formula = Callable[[Region, Shape, Expr, Expr], Expr | None]
oo = S.Infinity


def tabulated(region: Region, f: Expr, x: Symbol, lower: Expr, upper: Expr) -> Expr | None:
    """The integral of a real value that is smooth between the limits."""
    if (value := _by_residues(region, f, x, lower, upper)) is not None:
        return value
    total = S.Zero
    for coefficient, _, shape in shapes(f, x):
        values = (formula(region, shape, lower, upper) for formula in _FORMULAS)
        if (value := next((v for v in values if v is not None), None)) is None:
            return _basset(region, f, x, lower, upper)
        total += coefficient * shape.constant * value
    return known_real(total)


def _by_residues(region: Region, f: Expr, x: Symbol, lower: Expr, upper: Expr) -> Expr | None:
    """Rational functions times waves, by Jordan's lemma on a path that passes below zero."""
    if upper is not oo or lower not in (0, -oo) or (waves := rational_waves(f, x)) is None:
        return None
    if lower == 0:
        if not vanishes(f - replaced(f, {x: -x})):
            return None
        try:
            limit(region, f, x, lower, 1)  # so the terms' poles at zero cancel
        except Diverges:
            return None
    total = S.Zero
    for rate, rational in waves.items():
        growth, frequency = real_and_imaginary(rate)
        fractions = partial_fractions(region, rational, x)
        if growth != 0 or polynomial_part(rational, fractions, x) != 0:
            return None
        side = region.sign(frequency)
        if side == 0 and not vanishes(Add(*(c for c, _, order in fractions if order == 1))):
            return None
        for coefficient, pole, order in fractions:
            half = region.sign(real_and_imaginary(pole)[1]) or 1
            if half == (side or 1):
                residue = rate ** (order - 1) * Exp(rate * pole) / factorial(order - 1)
                total += 2 * pi * I * half * coefficient * residue
    return known_real(total / 2 if lower == 0 else total)


def _power_at(region: Region, shape: Shape, ends: list[Expr]) -> tuple[Expr, list[Expr], dict[Expr, Expr]] | None:
    """(a constant, the power of the distance to each end, the other bases and their powers)."""
    constant, found, others = S.One, [S.Zero] * len(ends), {}
    for base, exponent in shape.powers.items():
        line = linear(base, shape.x)
        place = next((k for k, end in enumerate(ends) if line and vanishes(line[0] + line[1] * end)), None)
        if line is None or place is None:
            others[base] = exponent
        else:
            constant *= power(region, line[1] * (-1) ** place, exponent)
            found[place] += exponent
    return None if any(p.has(I) for p in found) else (constant, found, others)


def _euler(region: Region, shape: Shape, lower: Expr, upper: Expr) -> Expr | None:
    """(x - a)**p exp(-c x) on (a, oo), perhaps with powers of log x."""
    rates = shape.rates(1)
    if upper is not oo or lower.is_infinite or not rates or not (split := _power_at(region, shape, [lower])):
        return None
    constant, (p,), others = split
    logs = shape.others.get(Log(normal(shape.x - lower)), 0)
    if others or logs < 0 or len(shape.others) > bool(logs):
        return None
    decay, turn = real_and_imaginary(-rates[1])
    if not region.holds(decay, POSITIVE) or not region.holds(p + 1, POSITIVE):
        return None
    s = Symbol("#")
    value = Gamma(s) * Exp(-s * (log(region, decay**2 + turn**2) / 2 + I * Atan(turn / decay)))
    for _ in range(logs):
        value = derivative(value, s)
    return constant * Exp(rates[0] + rates[1] * lower) * replaced(value, {s: p + 1})


def _beta(region: Region, shape: Shape, lower: Expr, upper: Expr) -> Expr | None:
    """(x - a)**p (b - x)**q on (a, b), and (x - a)**p (u + v x)**q on (a, oo)."""
    if lower.is_infinite or shape.others or shape.exponent != 0:
        return None
    if not (split := _power_at(region, shape, [lower] if upper is oo else [lower, upper])):
        return None
    constant, (p, *rest), others = split
    if upper is not oo and not others:
        q = rest[0]
        scale = power(region, upper - lower, p + q + 1)
    elif upper is oo and len(others) == 1:
        ((base, r),) = others.items()
        line = linear(base, shape.x)
        if not line or r.has(I) or not region.holds((line[0] + line[1] * lower) * line[1], POSITIVE):
            return None
        start, q = line[0] + line[1] * lower, -r - p - 2
        scale = power(region, start, r) * power(region, start / line[1], p + 1)
    else:
        return None
    if not region.holds(p + 1, POSITIVE) or not region.holds(q + 1, POSITIVE):
        return None
    return constant * scale * Gamma(p + 1) * Gamma(q + 1) / Gamma(p + q + 2)


def _gaussian_erf(region: Region, shape: Shape, lower: Expr, upper: Expr) -> Expr | None:
    """x**m erf(c + d x) exp(-a x**2 + b x) on the line, by differentiating in b."""
    rates, degree = shape.rates(2), shape.degree()
    if (lower, upper) != (-oo, oo) or rates is None or degree is None or len(shape.others) != 1:
        return None
    ((atom, times),) = shape.others.items()
    line = linear(atom.args[0], shape.x) if isinstance(atom, Erf) and times == 1 else None
    a, b = -rates[2], Symbol("#")
    if not line or atom.has(I) or a.has(I) or not region.holds(a, POSITIVE):
        return None
    spread = sqrt(region, 1 + line[1] ** 2 / a)
    value = Exp(b**2 / (4 * a)) * Erf((line[0] + line[1] * b / (2 * a)) / spread)
    for _ in range(degree):
        value = derivative(value, b)
    return ROOT_PI / sqrt(region, a) * Exp(rates[0]) * replaced(value, {b: rates[1]})


def _macdonald(region: Region, shape: Shape, lower: Expr, upper: Expr) -> Expr | None:
    """x**p exp(-a x - b/x), and x**p besselk(nu, a x), on (0, oo)."""
    x = shape.x
    p = shape.powers.get(x, S.Zero)
    if (lower, upper) != (0, oo) or set(shape.powers) - {x} or (p + shape.exponent).has(I):
        return None
    terms = separated(shape.exponent, x)
    if not shape.others and set(terms) == {x, 1 / x}:
        a, b = -terms[x], -terms[1 / x]
        if region.holds(a, POSITIVE) and region.holds(b, POSITIVE):
            bessel = FUNCTIONS["besselk"](region, p + 1, 2 * sqrt(region, a * b))
            return 2 * power(region, b / a, (p + 1) / 2) * bessel
    if shape.exponent == 0 and list(shape.others.values()) == [1]:
        (atom,) = shape.others
        line = linear(atom.args[1], x) if isinstance(atom, BesselK) else None
        if line and line[0] == 0 and not atom.args[0].has(x):
            halves = [(p + 1 + side * atom.args[0]) / 2 for side in (1, -1)]
            if all(region.holds(half, POSITIVE) for half in halves):
                scale = power(region, 2 / line[1], p + 1) / 4
                return scale * Gamma(halves[0]) * Gamma(halves[1])
    return None


def _full_period(region: Region, shape: Shape, lower: Expr, upper: Expr) -> Expr | None:
    """exp(z cos(w x) + I n w x) over whole periods is a modified Bessel function."""
    x = shape.x
    if lower.is_infinite or upper.is_infinite or shape.powers or shape.others:
        return None
    terms = separated(shape.exponent, x, waves=True)
    waves = [term for term in terms if term != x]
    line = linear(waves[0].args[0], x) if len(waves) == 1 and isinstance(waves[0], Cos) else None
    if not line or region.is_zero(line[1]) or terms[waves[0]].has(I):
        return None
    order = normal(terms.get(x, S.Zero) / (I * line[1]))
    if not whole(order) or not whole(line[1] * (upper - lower) / (2 * pi)):
        return None
    bessel = FUNCTIONS["besseli"](region, absolute(region, order), terms[waves[0]])
    return (upper - lower) * Exp(-I * order * line[0]) * bessel


def _basset(region: Region, f: Expr, x: Symbol, lower: Expr, upper: Expr) -> Expr | None:
    """cos(w x) (a**2 + x**2)**(-nu - 1/2), the Matérn transform, for nu > -1/2."""
    if upper is not oo or lower not in (0, -oo):
        return None
    total = S.Zero
    for monomial, coefficient in separated(f, x, waves=True).items():
        shape = Shape.of(monomial, x)
        if shape.exponent != 0 or len(shape.powers) != 1 or list(shape.others.values()) != [1]:
            return None
        (wave,), ((base, exponent),) = shape.others, shape.powers.items()
        line = linear(wave.args[0], x) if isinstance(wave, Cos) else None
        square, order = coefficients(base, x) or (), -exponent - S.Half
        if not line or len(square) != 3 or square[1] != 0 or (lower == 0 and line[0] != 0):
            return None
        needs = square[0], square[2], -exponent, line[1] ** 2
        if not all(region.holds(need, POSITIVE) for need in needs):
            return None
        a, w = sqrt(region, square[0] / square[2]), absolute(region, line[1])
        scale = power(region, square[2], exponent) * power(region, w / (2 * a), order)
        value = ROOT_PI / Gamma(-exponent) * FUNCTIONS["besselk"](region, order, a * w)
        total += coefficient * shape.constant * scale * value * Cos(line[0])
    return total if lower == 0 else 2 * total


_FORMULAS: tuple[Formula, ...] = (_euler, _beta, _gaussian_erf, _macdonald, _full_period)
