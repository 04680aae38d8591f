"""Exact points of a region, found by local search and certified in Arb."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from flint import arb, ctx, fmpq
from sympy import Add, Expr, Symbol

from ..enclosure.balls import NoEnclosure, certified_sign, enclose
from .atoms import Arbitrary, Item, atoms_of, is_complex, remembered, symbols_of
from .facts import Fact
from .normal import linear
from .outcomes import spend
from .ring import ordered
from .signs import NONZERO, ZERO
from .solver import model

Point = dict[Expr, fmpq]

SIMPLE = [
    fmpq(*Fraction(text).as_integer_ratio())
    for text in """1 0 2 -1 1/2 3 -2 -1/2 1/3 4 2/3 3/2 1/4 3/4 5 -3 1/10 10 9/10 -1/4 -3/4 6 7 8
    -1/10 -9/10 20 1/100 99/100 100 -10 50 1/1000 1000 -100 1/1000000""".split()
]
_RANKS = {number: rank for rank, number in enumerate(SIMPLE)}


def complexity(number: fmpq) -> int:
    return _RANKS.get(number, len(SIMPLE) + abs(int(number.p)) + int(number.q))


@remembered
def _variables(expr: Expr) -> frozenset[Expr]:
    """Values of arbitrary functions count as variables, so such a point is only a guide."""
    return symbols_of(expr) | {a for a in atoms_of(expr) if isinstance(a, Item | Arbitrary)}


def sign_at(expr: Expr, point: Point, effort: int = 2) -> int | None:
    return certified_sign(expr, point, effort)


@dataclass
class Search:
    """Moves one variable at a time towards a point where all the facts are certified."""

    facts: tuple[Fact, ...]
    variables: list[Expr]
    effort: int = 2

    @classmethod
    def of(cls, facts: tuple[Fact, ...], *others: Expr, effort: int = 2) -> Search:
        exprs = (*(fact.expr for fact in facts), *others)
        return cls(facts, sorted(set().union(*map(_variables, exprs)), key=ordered), effort)

    def fault(self, fact: Fact, point: Point) -> float:
        """0 if the fact is certified. Else over 1, by how far it is from holding."""
        sign = sign_at(fact.expr, point, self.effort)
        if sign in fact.signs:
            return 0
        if sign is None or fact.signs == NONZERO or is_complex(fact.expr):
            return 2.5
        try:
            with ctx.workprec(64):
                terms = [arb(enclose(term, point)) for term in Add.make_args(fact.expr)]
                share = float(abs(sum(terms)) / sum(map(abs, terms)))
        except NoEnclosure:
            return 2.5
        return 1 + (share if 0 <= share <= 1 else 0)

    def faults(self, point: Point, x: Expr | None = None) -> float:
        facts = (fact for fact in self.facts if x is None or x in _variables(fact.expr))
        return sum(self.fault(fact, point) for fact in facts)

    def satisfied(self, point: Point, x: Expr | None = None) -> bool:
        facts = (fact for fact in self.facts if x is None or x in _variables(fact.expr))
        return all(sign_at(fact.expr, point, self.effort) in fact.signs for fact in facts)

    def choices(self, x: Expr, point: Point) -> list[fmpq]:
        """Simple numbers, then numbers at, near and between the places where a fact turns."""
        edges = sorted({edge for fact in self.facts if (edge := _edge(fact.expr, x, point)) is not None})
        near = [e + side * step for e in edges for step in _STEPS for side in (1, -1)]
        between = [a + (b - a) * w for a, b in zip(edges, edges[1:], strict=False) for w in _WEIGHTS]
        scaled = [point[x] * factor for factor in _FACTORS]
        found = [*SIMPLE, *edges, *between, *near, *scaled]
        if x.is_integer:
            found = [fmpq(number.floor() + k) for number in found for k in (0, 1) if abs(number) < 10**4]
        return sorted(dict.fromkeys(found), key=complexity)

    def repaired(self, point: Point, rounds: int) -> Point | None:
        for _ in range(rounds):
            before = self.faults(point)
            for x in self.variables:
                if (least := self.faults(point, x)) == 0:
                    continue
                spend(3)
                for choice in self.choices(x, point):
                    if (fault := self.faults(moved := {**point, x: choice}, x)) < least:
                        point, least = moved, fault
                        if fault == 0:
                            break
            if (after := self.faults(point)) == 0:
                return point
            if after >= before:
                break
        return None

    def simplified(self, point: Point) -> Point:
        for x in self.variables * 2:
            simpler = (c for c in self.choices(x, point) if complexity(c) < complexity(point[x]))
            moves = ({**point, x: choice} for choice in simpler)
            point = next((moved for moved in moves if self.satisfied(moved, x)), point)
        return point

    def found(self, tries: int = 4) -> Iterator[Point]:
        """From the solver's guess, then from seeded random starts."""
        random = Random(0)
        guess = {x: fmpq(v.numerator, v.denominator) for x, v in model(self.facts).items()}
        for attempt in range(tries):
            start = {x: random.choice(SIMPLE[:18]) if attempt else guess.get(x, SIMPLE[0]) for x in self.variables}
            start = {x: fmpq(v.ceil()) if x.is_integer else v for x, v in start.items()}
            if self.satisfied(start):
                yield start
            elif (point := self.repaired(start, rounds=3 + attempt)) is not None:
                yield point

    def wandered(self, point: Point, count: int) -> Iterator[Point]:
        """Scattered points, each reached from the last without leaving the region."""
        random = Random(1)
        for _ in range(count):
            spend()
            for x in self.variables:
                choices = [c for c in self.choices(x, point) if abs(c) <= 100 and c.q <= 10**9]
                moves = ({**point, x: c} for c in random.sample(choices, min(len(choices), 25)))
                point = next((moved for moved in moves if self.satisfied(moved, x)), point)
            yield point


_STEPS = (fmpq(1), fmpq(1, 10), fmpq(1, 1000))
_WEIGHTS = (fmpq(1, 2), fmpq(1, 5), fmpq(4, 5))
_FACTORS = (fmpq(1, 2), fmpq(2), fmpq(9, 10), fmpq(11, 10), fmpq(1, 30), fmpq(30))


def _edge(expr: Expr, x: Expr, point: Point) -> fmpq | None:
    """Where a value that is linear in x is zero, or a rational close to that."""
    if not isinstance(x, Symbol) or x not in _variables(expr) or not (line := linear(expr, x)):
        return None
    try:
        with ctx.workprec(64):
            intercept, slope = (enclose(part, point) for part in line)
            if not abs(slope) > 0:
                return None
            edge = -intercept / slope
    except NoEnclosure:
        return None
    if isinstance(edge, fmpq):
        return edge
    if not isinstance(edge, arb) or not abs(edge) < 10**12:
        return None
    return fmpq(*Fraction(float(edge)).limit_denominator(10**4).as_integer_ratio())


@remembered
def samples(facts: tuple[Fact, ...], expr: Expr, count: int) -> tuple[Point, ...]:
    """Points that guide a search for a proof. They prove nothing."""
    search = Search.of(tuple(fact for fact in facts if fact.signs != ZERO), expr, effort=1)
    start = next(search.found(tries=2), None)
    return () if start is None else (start, *search.wandered(start, count))
