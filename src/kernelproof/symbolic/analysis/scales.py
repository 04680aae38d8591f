"""Gruntz's method: expand in the fastest exponential, and keep all slower parts exact.

It serves where two values agree to every order of a slower scale, as exp(1/x - exp(-x)) and
exp(1/x) do.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Expr, S, Symbol

from ..algebra.atoms import Atan, Exp, Log, Zeta
from ..algebra.collecting import linear
from ..algebra.normal import normal
from ..algebra.values import atoms_of, depends, fresh, infinite, is_complex, mapped, replaced
from ..signs.region import Region
from ..signs.sets import POSITIVE
from ..work.budget import spend
from ..work.outcomes import Split, Stuck, Undefined
from .expansions import Asymptotics, Expansion, Scaled, TooShort

LENGTHS = (2, 4, 7)
MAX_DEPTH = 14
_MARK = Symbol("#mark")


@dataclass(frozen=True)
class _Powers(Asymptotics):
    """Its only scales are powers. The logarithm of its variable is a slower, exact value."""

    logarithm: Expr = S.Zero

    def _expanded(self, expr: Expr) -> Expansion:
        if expr == Log(self.x):
            return Expansion((Scaled(self.logarithm, S.Zero),))
        is_power = isinstance(expr, Exp) and expr.has(Log(self.x))
        line = linear(replaced(expr.args[0], {Log(self.x): _MARK}), _MARK) if is_power else None
        if line and not any(depends(line[1], x) for x in (self.x, self.region.moving[-1])):
            power = Expansion((Scaled(S.One, normal(line[1] * Log(self.x))),))
            return self.product(power, self.expand(Exp(line[0])))
        return super()._expanded(expr)

    def slow_exponents(self) -> Iterator[Expr]:
        """Those of all the exponentials that were taken for coefficients."""
        terms = (term for expansion in self._known.values() for term in expansion.terms)
        atoms = dict.fromkeys(atom for term in terms for atom in atoms_of(term.coefficient))
        return (atom.args[0] for atom in atoms if isinstance(atom, Exp))


@dataclass(frozen=True)
class _Gruntz:
    region: Region
    x: Symbol
    depth: int = 0

    def deeper(self) -> "_Gruntz":
        spend(20)
        if self.depth > MAX_DEPTH:
            raise Stuck("a limit has too many scales")
        return _Gruntz(self.region, self.x, self.depth + 1)

    def limit(self, expr: Expr) -> Expr:
        """Finite, or an infinity."""
        if not depends(expr := normal(expr), self.x):
            return expr
        coefficient, power = self.leading(expr)
        if (side := self.region.sign(power)) > 0:
            return self.deeper().sign(coefficient) * S.Infinity
        return self.deeper().limit(coefficient) if side == 0 else S.Zero

    def sign(self, expr: Expr) -> int:
        if not depends(expr := normal(expr), self.x):
            return self.region.sign(expr)
        if isinstance(expr, Exp) or expr == self.x:
            return 1
        return self.deeper().sign(self.leading(expr)[0])

    def fastest(self, expr: Expr) -> list[Expr]:
        """Of x and the exponentials that tend to 0 or infinity; the innermost first."""
        found, deeper = [self.x], self.deeper()
        for atom in atoms_of(expr):
            if isinstance(atom, Exp) and depends(atom, self.x):
                if not infinite(deeper.limit(atom.args[0])):
                    continue
                first = found[0].args[0] if found[0].args else Log(self.x)
                ratio = deeper.limit(atom.args[0] / first)
                if infinite(ratio):
                    found = [atom]
                elif not self.region.is_zero(ratio):
                    found.append(atom)
        return found

    def leading(self, expr: Expr) -> tuple[Expr, Expr]:
        """(c, p): the value is like c w**p, for a w that outgrows every power of c and of 1/c."""
        x, deeper = self.x, self.deeper()
        if (fastest := self.fastest(expr))[0] == x:
            # Put exp(x) for x, which keeps the order of the scales.
            expr, *others = (_moved_up(each, x) for each in (expr, *fastest[1:]))
            fastest = [Exp(x), *others]
        logarithm = deeper.sign(fastest[0].args[0]) * fastest[0].args[0]
        w, powers = fresh("w"), {a: deeper.limit(a.args[0] / logarithm) for a in fastest}

        def in_w(part: Expr) -> Expr:
            if part not in powers:
                return mapped(part, in_w)
            return Exp(powers[part] * Log(w)) * Exp(in_w(part.args[0]) - powers[part] * logarithm)

        return self._first_term(in_w(expr), w, logarithm)

    def _first_term(self, expr: Expr, w: Symbol, logarithm: Expr) -> tuple[Expr, Expr]:
        far, lengths = self.region.binding(self.x).knowing(self.x, POSITIVE), list(LENGTHS)
        while lengths:
            spend()
            try:
                expander = _Powers(w, far, lengths[0], logarithm=logarithm)
                lead = expander.leading(expander.expand(expr))
            except TooShort:
                del lengths[0]
            except Split as split:
                if not depends(split.expr, self.x):
                    raise
                far = far.knowing(split.expr, frozenset({self.deeper().sign(split.expr)}))
            else:
                power = normal(lead.scale / Log(w)) if lead else S.Zero
                shares = (self.deeper().limit(g / logarithm) for g in expander.slow_exponents())
                if any(depends(power, y) for y in (w, self.x)) or any(c != 0 for c in shares):
                    break
                return (lead.coefficient if lead else S.Zero), power
        raise Stuck("a limit is not known closely enough")


def _moved_up(expr: Expr, x: Symbol) -> Expr:
    return replaced(expr, {Log(x): x, x: Exp(x)})


def by_fastest_scale(region: Region, expr: Expr, x: Symbol) -> Expr:
    """The limit as x grows, which may be infinite, of a real value with no waves."""
    moving = [atom for atom in atoms_of(expr) if depends(atom, x)]
    if is_complex(expr) or not all(isinstance(a, Exp | Log | Atan | Zeta) for a in moving):
        raise Stuck("a limit is not known closely enough")
    real = fresh("x")
    try:
        return _Gruntz(region, real).limit(replaced(expr, {x: real}))
    except Undefined as error:
        raise Stuck("a limit is not known closely enough") from error
