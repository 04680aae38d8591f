"""A monomial in one variable, taken apart for the methods that integrate and sum it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from sympy import Add, Expr, Mul, S, Symbol

from ..algebra.atoms import Exp, Log
from ..algebra.collecting import coefficients, separated
from ..algebra.normal import factors, normal
from ..algebra.values import base_and_power, depends, outer_atoms
from .roots import is_rational


@dataclass(frozen=True)
class Shape:
    """constant × Π base**power × exp(exponent) × Π others, with each base a polynomial in x."""

    x: Symbol
    constant: Expr
    powers: dict[Expr, Expr]
    exponent: Expr
    others: dict[Expr, int]

    @classmethod
    def of(cls, monomial: Expr, x: Symbol) -> Shape:
        constant, exponent = S.One, S.Zero
        powers: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
        others: dict[Expr, int] = defaultdict(int)
        for factor, times in (base_and_power(f) for f in Mul.make_args(monomial)):
            scale, parts = factors(factor) if factor.is_Add else (S.One, ((factor, 1),))
            constant *= scale**times
            for part, n in parts:
                if not depends(part, x):
                    constant *= part ** (n * times)
                elif isinstance(part, Exp):
                    exponent += n * times * part.args[0]
                elif is_rational(part, x):
                    powers[part] += n * times
                else:
                    others[part] += int(n * times)
        if any(isinstance(atom, Log) and depends(atom, x) for atom in outer_atoms(exponent)):
            kept = []
            for term, share in separated(exponent, x, waves=True).items():
                if isinstance(term, Log) and is_rational(base := term.args[0], x):
                    # A base under a logarithm is positive, so it keeps its own sign.
                    whole = powers.pop(normal(-base), S.Zero)
                    constant *= S.NegativeOne**whole
                    powers[base] += share + whole
                else:
                    kept.append(share * term)
            exponent = Add(*kept)
        return cls(x, constant, dict(powers), exponent, dict(others))

    def degree(self) -> int | None:
        """m, if the powers come to x**m with m a natural number."""
        power = self.powers.get(self.x, S.Zero)
        alone = set(self.powers) <= {self.x}
        return int(power) if alone and power.is_Integer and power >= 0 else None

    def rates(self, most: int) -> tuple[Expr, ...] | None:
        """The exponent's coefficients up to x**most, if it is a polynomial of no higher degree."""
        found = coefficients(self.exponent, self.x)
        if found is None or len(found) > most + 1:
            return None
        return (*found, *[S.Zero] * (most + 1 - len(found)))

    def rational(self) -> Expr | None:
        """The constant and the powers, if these make a rational function."""
        if not all(power.is_Integer for power in self.powers.values()):
            return None
        return Mul(self.constant, *(base**power for base, power in self.powers.items()))


def shapes(expr: Expr, x: Symbol) -> list[tuple[Expr, Expr, Shape]]:
    """(coefficient, monomial, its shape) for each term of a value."""
    return [(c, monomial, Shape.of(monomial, x)) for monomial, c in separated(expr, x).items()]


def rational_waves(expr: Expr, x: Symbol) -> dict[Expr, Expr] | None:
    """{rate: R}, if the value is a sum of R(x) exp(rate x) with each R rational."""
    found: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    for coefficient, _, shape in shapes(expr, x):
        rational, rates = shape.rational(), shape.rates(1)
        if rational is None or rates is None or shape.others:
            return None
        found[rates[1]] += coefficient * rational * Exp(rates[0])
    return found
