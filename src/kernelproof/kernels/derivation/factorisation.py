"""Take a Markov kernel apart into its amplitude, its clock and its recursion."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import sympy
from sympy import Add, Expr, Mul, S

from ...language import tree
from ...language.bridge import from_sympy
from ...language.tree import Node
from ...search.validity.kinks import below_diagonal
from ...search.validity.samples import doubles, parameter_values, spread
from ...search.validity.shapes import Factors, Target, multiplicands, s, swapped, t, varies
from ...theorems.domain import Domain


def sample(expr: Expr, domain: Domain) -> float:
    """The value at typical parameters and times s < t."""
    parameters = parameter_values(domain, 3)[0]
    times = np.array(spread(domain, parameters), dtype=float)
    return float(doubles(from_sympy(expr), parameters, s=times[len(times) // 2], t=times[-1]))


def _shortest(*spellings: Expr) -> Expr:
    return min(spellings, key=sympy.count_ops)


def _gathered(expr: Expr) -> Expr:
    """One power of each base, with t - s as a factor of its exponent where it is one."""
    exponents: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    for base, exponent in multiplicands(expr):
        exponents[base] += exponent
    return Mul(*(base ** _exponent(power) for base, power in exponents.items()))


def _exponent(power: Expr) -> Expr:
    power = sympy.expand(power)
    if varies(power) and not varies(rate := sympy.cancel(power / (t - s))):
        return _unexpanded(sympy.factor(rate), t - s)
    parameters = sorted(power.free_symbols - {t, s}, key=str)
    return _shortest(sympy.factor(power), sympy.collect(power, parameters, sympy.factor), power)


def _unexpanded(rate: Expr, gap: Expr) -> Expr:
    number, rest = sympy.factor_terms(rate).as_coeff_Mul()
    return Mul(number, rest, gap) if rest != 1 or number == 1 else Mul(number, gap, evaluate=False)


def _growth(term: Expr) -> Expr:
    return Mul(*(base**power for base, power in multiplicands(term) if varies(power)))


def _by_growth(terms: Iterable[Expr]) -> Expr:
    """Their sum, with each exponential written once."""
    weights: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    for term in terms:
        growing, rest = sympy.sift(
            Mul.make_args(term), lambda x: varies(x.as_base_exp()[1]), binary=True
        )
        weights[Mul(*growing)] += Mul(*rest)
    return Add(*(x if growth == 1 else growth * _unsigned(x) for growth, x in weights.items()))


def _unsigned(expr: Expr) -> Expr:
    return (
        Mul(-1, -expr, evaluate=False) if expr.is_Add and expr.could_extract_minus_sign() else expr
    )


def _tamed(expr: Expr, domain: Domain) -> Expr:
    """Each sum with its largest exponential taken out, so that nothing in it overflows."""
    factors = []
    for base, power in multiplicands(expr):
        if base.is_Add and varies(base) and not varies(power):
            largest = max(map(_growth, base.args), key=lambda term: abs(sample(term, domain)))
            if base.has(sympy.sin, sympy.cos):  # it has no one sign
                is_negative = base.could_extract_minus_sign()
            else:
                is_negative = sample(base / largest, domain) < 0
            sign = -1 if is_negative and power.is_Integer else 1
            inside = _by_growth(_gathered(sign * term / largest) for term in base.args)
            factors += [S(sign) ** power, largest**power, inside**power]
        else:
            factors.append(base**power)
    return _gathered(Mul(*factors))


def neat(expr: Any, domain: Domain) -> Expr:
    """The shortest spelling found of a formula for s < t."""
    expr = _gathered(S(expr))
    factored = Target(expr, domain).factored().expr
    return _shortest(_tamed(expr, domain), _tamed(factored, domain))


@dataclass(frozen=True)
class Clock:
    """scale × amplitude(t) amplitude(s) min(time(t), time(s)), with time between low and high."""

    scale: Expr
    amplitude: Expr
    time: Expr
    direction: int
    low: Expr | None
    high: Expr | None


@dataclass(frozen=True)
class Factorisation:
    """scale × earlier(s) × later(t) for s <= t, with each function written in t."""

    scale: Expr
    earlier: Expr
    later: Expr
    domain: Domain

    @classmethod
    def of(cls, kernel: Node, domain: Domain) -> Self:
        target = Target.of(below_diagonal(kernel, domain), domain)
        if (parts := target.separated()).mixed:
            times = spread(domain, parameter_values(domain, 3)[0])
            pin = sympy.nsimplify(times[len(times) // 2], tolerance=0.05, rational=True)
            row, column = target.expr.xreplace({s: pin}), target.expr.xreplace({t: pin})
            parts = Factors(1 / row.xreplace({t: pin}), row, swapped(column), ())
        first, second = (
            -1 if sample(part, domain) < 0 and not domain.discrete else 1
            for part in (parts.earlier, parts.later)
        )
        scale = parts.constant * first * second
        return cls(scale, first * parts.earlier, second * parts.later, domain)

    def recursion(self) -> tuple[Expr, Expr, Expr]:
        """The variance at t; and from s to t, the transition and the innovation's variance."""
        variance = neat(self.scale * self.earlier * self.later, self.domain)
        clock = self.earlier / self.later
        forgotten = 1 - _gathered(swapped(clock) / clock)
        transition = neat(self.later / swapped(self.later), self.domain)
        return variance, transition, neat(variance * forgotten, self.domain)

    def at_end(self, expr: Expr, side: int) -> Expr | None:
        """The limit at the lower end (side 1) or the upper (-1) of a positive function."""
        end = self.domain.lower if side > 0 else self.domain.upper
        found = Target(expr, self.domain).limit("t", end, side)
        if found is None and Target(1 / expr, self.domain).limit("t", end, side) == 0:
            return S.Infinity
        return found

    def clock(self) -> Clock:
        """The rising clock, unless only the falling one is bounded."""
        domain = self.domain
        rising = neat(self.earlier / self.later, domain)
        if domain.discrete:
            low = high = None
            falls = domain.upper == tree.INFINITY and domain.lower != tree.MINUS_INFINITY
        else:
            low, high = self.at_end(rising, 1), self.at_end(rising, -1)
            falls = high is S.Infinity and low not in (None, 0)
        if not falls:
            return Clock(self.scale, neat(self.later, domain), rising, 1, low, high)
        falling, top = neat(1 / rising, domain), None if low is None else 1 / low
        return Clock(self.scale, neat(self.earlier, domain), falling, -1, S.Zero, top)
