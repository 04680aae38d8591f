"""Asymptotic expansions as a variable grows, with parameters in the rates.

A term is coefficient × exp(scale). The coefficient is bounded: it is constant or a wave. The
scale is a sum of unbounded terms, such as -a X + p Log(X), and the region orders the scales.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from sympy import Add, Expr, I, S, Symbol, bernoulli, factorial, factorial2, pi, rf

from ...memory import remembered
from ..algebra.atoms import (
    ROOT_PI,
    Atan,
    Bessel,
    ComplexGamma,
    Cos,
    Erf,
    Exp,
    Floor,
    Gamma,
    Item,
    Log,
    Opaque,
    Sin,
    Special,
    Zeta,
)
from ..algebra.collecting import coefficients
from ..algebra.normal import normal, real_and_imaginary, vanishes
from ..algebra.values import atoms_of, depends, derivative, is_complex, replaced
from ..signs.region import Region
from ..special import bessel, elementary
from ..special.hypergeometric import Gauss
from ..special.polynomials import Bernoulli, OfDegree
from ..special.smoothness import at
from ..work.budget import spend
from ..work.outcomes import Stuck, Undefined


class Scaled(NamedTuple):
    coefficient: Expr
    scale: Expr


class Expansion(NamedTuple):
    terms: tuple[Scaled, ...]  # largest first, and all above the error
    error: Expr | None = None  # the rest is O(exp(error)); None if there is no rest

    def size(self) -> Expr | None:
        return self.terms[0].scale if self.terms else self.error


class TooShort(Stuck):
    """All the terms that were kept cancel."""


ONE = Expansion((Scaled(S.One, S.Zero),))


@dataclass(frozen=True)
class Asymptotics:
    x: Symbol
    region: Region
    length: int
    _known: dict[Expr, Expansion] = field(default_factory=dict)

    def logs(self) -> tuple[Expr, ...]:
        return _iterated_logs(self.x)

    def compare(self, first: Expr, second: Expr) -> int:
        """The sign of the limit of the difference of two scales: infinite, or else zero."""
        gap = normal(first - second)
        shares = []
        for log in (log for log in reversed(self.logs()) if log in atoms_of(gap)):
            line = coefficients(replaced(gap, {log: _SHARE}), _SHARE)
            if line is None or len(line) > 2 or depends(Add(*line[1:]), self.x):
                break
            gap = line[0]
            shares.append(Add(*line[1:]))
        if gap == 0:
            return next(filter(None, map(self.region.sign, reversed(shares))), 0)
        lead = self.leading(self.expand(normal(first - second)))
        return self.sign(lead) if lead else 0

    def sign(self, term: Scaled) -> int:
        if depends(term.coefficient, self.x):
            raise Stuck("a leading term oscillates")
        return self.region.sign(term.coefficient)

    def trimmed(self, expansion: Expansion) -> Expansion:
        """Without the first terms, if their coefficients are zero in this region."""
        terms = expansion.terms
        while terms and not depends(c := terms[0].coefficient, self.x) and self.region.is_zero(c):
            terms = terms[1:]
        return Expansion(terms, expansion.error)

    def leading(self, expansion: Expansion) -> Scaled | None:
        terms, error = self.trimmed(expansion)
        if not terms and error is not None:
            raise TooShort("the leading terms of an expansion cancel")
        return terms[0] if terms else None

    def collected(self, terms: Iterable[Scaled], errors: Iterable[Expr | None] = ()) -> Expansion:
        spend(3)
        error = None
        for other in errors:
            if other is not None and (error is None or self.compare(other, error) > 0):
                error = other
        kept: list[Scaled] = []
        for coefficient, scale in terms:
            if error is not None and self.compare(scale, error) <= 0:
                continue
            orders = (self.compare(scale, term.scale) for term in kept)
            place, order = next(((k, o) for k, o in enumerate(orders) if o >= 0), (len(kept), 1))
            if order == 0:
                coefficient += kept.pop(place).coefficient
            kept.insert(place, Scaled(coefficient, normal(scale)))
        kept = [Scaled(c, scale) for raw, scale in kept if (c := normal(raw)) != 0]
        if len(kept) > self.length:
            error = kept[self.length].scale
        return Expansion(tuple(kept[: self.length]), error)

    def sum(self, parts: Iterable[Expansion]) -> Expansion:
        parts = list(parts)
        return self.collected((t for p in parts for t in p.terms), (p.error for p in parts))

    def product(self, first: Expansion, second: Expansion) -> Expansion:
        errors = [
            error + size
            for error, size in ((first.error, second.size()), (second.error, first.size()))
            if error is not None and size is not None
        ]
        terms = (Scaled(a * b, s + t) for a, s in first.terms for b, t in second.terms)
        return self.collected(terms, errors)

    def series(self, small: Expansion, coefficient: Callable[[int], Expr]) -> Expansion:
        """A power series in a quantity that tends to zero."""
        parts, power = [], ONE
        for n in range(self.length):
            parts.append(_scaled(power, Scaled(coefficient(n), S.Zero)))
            power = self.product(power, small)
            if power.size() is None:
                break
        return self.sum([*parts, Expansion((), power.size())])

    def apart(self, expansion: Expansion) -> tuple[Expr, Expr, Expansion]:
        """(the unbounded part, the constant part, the part that tends to zero)."""
        if expansion.error is not None and self.compare(expansion.error, S.Zero) >= 0:
            raise TooShort("an argument is not known closely enough")
        parts: dict[int, list[Scaled]] = {1: [], 0: [], -1: []}
        for term in self.trimmed(expansion).terms if self._grows(expansion) else expansion.terms:
            parts[self.compare(term.scale, S.Zero)].append(term)
        if any(depends(term.coefficient, self.x) for term in parts[1]):
            raise Stuck("an argument oscillates without bound")
        large, constant = (normal(Add(*(c * Exp(s) for c, s in parts[k]))) for k in (1, 0))
        return large, constant, Expansion(tuple(parts[-1]), expansion.error)

    def _grows(self, expansion: Expansion) -> bool:
        return bool(expansion.terms) and self.compare(expansion.terms[0].scale, S.Zero) > 0

    def relative(self, expansion: Expansion) -> tuple[Scaled, Expansion]:
        """The leading term, and the rest as a share of it."""
        lead = self.leading(expansion)
        if lead is None or depends(lead.coefficient, self.x):
            raise Stuck("a leading term vanishes or oscillates")
        terms, error = self.trimmed(expansion)
        return lead, _scaled(Expansion(terms[1:], error), Scaled(1 / lead.coefficient, -lead.scale))

    def expand(self, expr: Expr) -> Expansion:
        if expr not in self._known:
            self._known[expr] = self._expanded(expr)
        return self._known[expr]

    def _expanded(self, expr: Expr) -> Expansion:
        if not depends(expr, self.x):
            return Expansion(() if vanishes(expr) else (Scaled(expr, S.Zero),))
        if expr == self.x or expr in self.logs():
            return Expansion((Scaled(S.One, Log(expr)),))
        if expr.is_Add:
            return self.sum(map(self.expand, expr.args))
        if expr.is_Mul:
            total = ONE
            for factor in expr.args:
                total = self.product(total, self.expand(factor))
            return total
        if expr.is_Pow:
            return self._power(self.expand(expr.base), int(expr.exp))
        if isinstance(expr, Opaque | Item | Floor) or any(
            depends(a, self.x) for a in expr.args[:-1]
        ):
            raise Stuck("no expansion is known for this function")
        if isinstance(expr, Log):
            return self._log(expr.args[0])
        if isinstance(expr, Exp):
            return self._exp(expr.args[0])
        if isinstance(expr, Sin | Cos) or not self._grows(self.trimmed_argument(expr)):
            return self._regular(expr)
        return self._at_infinity(expr)

    def trimmed_argument(self, atom: Expr) -> Expansion:
        expansion = self.expand(atom.args[-1])
        return self.trimmed(expansion) if self._grows(expansion) else expansion

    def _power(self, base: Expansion, power: int) -> Expansion:
        if 0 < power <= 8:
            return base if power == 1 else self.product(base, self._power(base, power - 1))
        lead, rest = self.relative(base)
        series = self.series(rest, lambda n: rf(power - n + 1, n) / factorial(n))
        return _scaled(series, Scaled(lead.coefficient**power, power * lead.scale))

    def _log(self, argument: Expr) -> Expansion:
        if isinstance(argument, Gamma) and self._grows(inner := self.trimmed_argument(argument)):
            tail = Expansion((), -2 * self.length * inner.terms[0].scale)
            return self.sum([self.expand(_stirling(argument.args[0], self.length)), tail])
        if isinstance(argument, Exp):
            return self.expand(argument.args[0])
        lead, rest = self.relative(self.expand(argument))
        series = self.series(rest, lambda n: S.NegativeOne ** (n + 1) / n if n else S.Zero)
        return self.sum(
            [self.expand(lead.scale + elementary.log(self.region, lead.coefficient)), series]
        )

    def _exp(self, argument: Expr) -> Expansion:
        argument = normal(argument)
        exact = coefficients(argument, self.x)
        if exact is not None:
            large, constant, small = argument - exact[0], exact[0], Expansion(())
        else:
            large, constant, small = self.apart(self.expand(argument))
        size, angle = real_and_imaginary(large)
        wave = Cos(angle) + I * Sin(angle) if angle != 0 else S.One
        series = self.series(small, lambda n: 1 / factorial(n))
        return _scaled(series, Scaled(Exp(constant) * wave, normal(size)))

    def _regular(self, atom: Expr) -> Expansion:
        """By Taylor's theorem, about the argument's limit or, for a wave, its phase."""
        *fixed, argument = atom.args
        large, constant, small = self.apart(self.expand(argument))
        centre = large + constant
        if isinstance(atom, Gamma | Zeta | Bessel | Special | ComplexGamma):
            if depends(centre, self.x):
                raise Stuck("an argument oscillates")
            if not isinstance(atom, OfDegree | Bernoulli) and self.region.is_zero(centre):
                return self._at_zero(atom)
            if isinstance(atom, Gauss) and self.region.is_zero(centre - 1):
                return self._up_to(*atom.near_one(self.region))
            try:
                at(self.region, atom.func(*fixed, _SHARE), _SHARE, centre)
            except Undefined as error:
                raise Stuck("a function is singular at the limit of its argument") from error
        slopes = [atom.func(*fixed, _SHARE)]
        for _ in range(self.length):
            slopes.append(derivative(slopes[-1], _SHARE))
        return self.series(small, lambda n: replaced(slopes[n], {_SHARE: centre}) / factorial(n))

    def _at_zero(self, atom: Expr) -> Expansion:
        order, z = atom.args[0], atom.args[-1]
        if isinstance(atom, Special):
            return self._up_to(*atom.near_zero(self.region, self.length))
        if isinstance(atom, ComplexGamma):
            raise Stuck("no expansion is known for this function")
        if isinstance(atom, Gamma):
            return self.expand(Gamma(z + 1) / z)
        if isinstance(atom, Zeta):
            if not order.is_Integer:
                raise Stuck("no expansion is known for this function")
            return self.expand(Zeta(order, z + 1) + z**-order)
        return self._up_to(*bessel.near_zero(self.region, atom, self.length))

    def _up_to(self, approximation: Expr, error: Expr) -> Expansion:
        return self.sum([self.expand(approximation), Expansion((), self.expand(error).size())])

    def _at_infinity(self, atom: Expr) -> Expansion:
        """By the function's asymptotic series, whose error is of the size of the next term."""
        order, z = atom.args[0], atom.args[-1]
        lead = self.trimmed_argument(atom).terms[0]
        if is_complex(lead.coefficient):
            raise Stuck("an argument grows off the real axis")
        side, count = self.sign(lead), self.length
        tail = Expansion((), -2 * count * lead.scale)
        if isinstance(atom, Atan):
            return self.expand(side * pi / 2 - Atan(1 / z))
        if isinstance(atom, Erf):
            series = Add(*(factorial2(2 * n - 1) * (-2 * z**2) ** -n for n in range(count)))
            bracket = self.sum([self.expand(series), tail])
            rest = self.product(self.expand(-Exp(-(z**2)) / (ROOT_PI * z)), bracket)
            return self.sum([self.expand(S(side)), rest])
        halves = range(2, 2 * count + 2, 2)
        if isinstance(atom, Gamma):
            return self.product(self.expand(Exp(_stirling(z, count))), self.sum([ONE, tail]))
        if isinstance(atom, Zeta) and order.is_Integer:
            main = -Log(z) if order == 1 else z ** (1 - order) / (order - 1)
            rest = Add(
                *(
                    bernoulli(n) / factorial(n) * rf(order, n - 1) * z ** (1 - n - order)
                    for n in halves
                )
            )
            return self.sum([self.expand(main + z**-order / 2 + rest), tail])
        if isinstance(atom, Bessel):
            return self._up_to(*bessel.far_out(atom, count))
        if isinstance(atom, Special):
            return self._up_to(*atom.far_out(side, count))
        raise Stuck("no expansion at infinity is known for this function")


_SHARE = Symbol("#share")  # it never outlives the expression that it is put into


@remembered
def _iterated_logs(x: Symbol) -> tuple[Expr, ...]:
    return tuple(accumulate(range(4), lambda inner, _: Log(inner), initial=Log(x)))


def _stirling(z: Expr, count: int) -> Expr:
    """The logarithm of the gamma function, with an error of less than z**(-2 count)."""
    series = (bernoulli(n) / (n * (n - 1) * z ** (n - 1)) for n in range(2, 2 * count + 2, 2))
    return Add((z - S.Half) * Log(z) - z + (Log(2) + Log(pi)) / 2, *series)


def _scaled(expansion: Expansion, by: Scaled) -> Expansion:
    terms = tuple(Scaled(c * by.coefficient, normal(s + by.scale)) for c, s in expansion.terms)
    error = None if expansion.error is None else normal(expansion.error + by.scale)
    return Expansion(terms, error) if by.coefficient != 0 else Expansion(())
