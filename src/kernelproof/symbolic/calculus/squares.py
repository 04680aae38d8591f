"""The Cauchy-Schwarz inequality, as lemmas on integrals and sums of squares of unknowns."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, permutations

from sympy import Expr, Mul, S

from ..algebra.atoms import Arbitrary, Area, Item, Opaque, Total
from ..algebra.normal import normal
from ..algebra.values import atoms_of, base_and_power, fresh, infinite, replaced
from ..signs.facts import Fact
from ..signs.region import Region
from ..signs.sets import NONNEGATIVE, POSITIVE
from ..special.elementary import sqrt
from ..special.smoothness import at
from ..work.outcomes import Stuck, Undefined
from .integrals import integral
from .sums import sum_of

MAX_PLACES = 5


@dataclass(frozen=True)
class _Square:
    """An integral or sum of weight × root**2, with a positive weight."""

    atom: Expr
    weight: Expr
    root: Expr

    def over(
        self, region: Region, body: Expr, lower: Expr, upper: Expr, weights: Expr = S.One
    ) -> Expr:
        """The like integral or sum of another body, times the square root of some weights."""
        slot = self.atom.args[1]

        def term(x: Expr, inside: Region) -> Expr:
            return at(inside, body, slot, x) * sqrt(inside, at(inside, weights, slot, x))

        operation = integral if isinstance(self.atom, Area) else sum_of
        return operation(region, term, fresh("x", integer=bool(slot.is_integer)), lower, upper)


def _squares(region: Region, expr: Expr) -> Iterator[_Square]:
    for atom in atoms_of(expr):
        if isinstance(atom, Area | Total):
            body, slot, lower, upper = atom.args
            powers = [base_and_power(factor) for factor in Mul.make_args(body)]
            root = Mul(
                *(b ** (n // 2) for b, n in powers if isinstance(b, Arbitrary | Item) and n > 1)
            )
            x = fresh("x", integer=bool(slot.is_integer))
            inside = region.binding(x).between(
                x, lower, upper, NONNEGATIVE if slot.is_integer else POSITIVE
            )
            forwards = isinstance(atom, Total) or region.is_below(lower, upper)
            weight = replaced(body / root**2, {slot: x})
            if root != 1 and forwards and inside.surely(weight, POSITIVE):
                yield _Square(atom, body / root**2, root)


def cauchy_schwarz(region: Region, expr: Expr) -> list[Fact]:
    """True facts about the squares in the value. May split on the order of two places."""
    expr = normal(expr)
    squares = list(_squares(region, expr))
    places = [
        end
        for atom in atoms_of(expr)
        if isinstance(atom, Arbitrary | Opaque)
        for end in atom.args[-2:]
        if not end.has(Opaque)
    ]
    lemmas = [Fact(square.atom, NONNEGATIVE) for square in squares]
    for square in squares:
        lower, upper = square.atom.args[2:]
        within = [p for p in dict.fromkeys(places) if not _outside(region, p, lower, upper)]
        parts = [pair for pair in permutations(within[:MAX_PLACES], 2) if region.is_below(*pair)]
        for p, q in dict.fromkeys([(lower, upper), *parts]):
            for partner in _partners(square, q):
                with suppress(Stuck, Undefined):
                    inner = square.over(region, square.root * partner, p, q)
                    norm = square.over(region, partner**2 / square.weight, p, q)
                    lemmas.append(Fact(normal(square.atom * norm - inner**2), NONNEGATIVE))
    for first, second in combinations(squares, 2):
        if first.atom.func is second.atom.func and first.atom.args[1:] == second.atom.args[1:]:
            with suppress(Stuck, Undefined):
                lower, upper = first.atom.args[2:]
                inner = first.over(
                    region, first.root * second.root, lower, upper, first.weight * second.weight
                )
                lemmas.append(Fact(normal(first.atom * second.atom - inner**2), NONNEGATIVE))
    return lemmas


def _outside(region: Region, place: Expr, lower: Expr, upper: Expr) -> bool:
    return region.is_below(place, lower) or region.is_below(upper, place)


def _partners(square: _Square, q: Expr) -> list[Expr]:
    x = square.atom.args[1]
    twice = isinstance(square.root, Arbitrary) and sum(square.root.orders) > 1 and not infinite(q)
    return list(dict.fromkeys([S.One, square.weight, *([q - x] if twice else [])]))
