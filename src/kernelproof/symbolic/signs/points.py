"""Exact points of a region, found by local search and certified in Arb."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise, product
from random import Random

from flint import arb, ctx, fmpq
from sympy import Add, Expr, Symbol

from ...memory import remembered
from ..algebra.atoms import Arbitrary, Item, Opaque
from ..algebra.collecting import linear
from ..algebra.enclosures import NoEnclosure, certified_sign, enclose
from ..algebra.ring import ordered
from ..algebra.values import atoms_of, is_complex, symbols_of
from ..work.budget import spend
from .facts import Fact
from .sets import NONZERO, ZERO
from .solver import model

ExactPoint = dict[Expr, fmpq]

SAMPLES = 12
PLAIN = 16  # so many of the simple numbers are plain enough for a witness
SIMPLE = [
    fmpq(*Fraction(text).as_integer_ratio())
    for text in """1 0 2 -1 1/2 3 -2 -1/2 1/3 4 2/3 3/2 1/4 3/4 5 -3 1/10 10 9/10 -1/4 -3/4 6 7 8
    -1/10 -9/10 20 1/100 99/100 100 -10 50 1/1000 1000 -100 1/1000000""".split()
]
_SIMPLE_INTEGERS = [number for number in SIMPLE if number.q == 1]
_RANKS = {(int(number.p), int(number.q)): rank for rank, number in enumerate(SIMPLE)}


def complexity(number: fmpq) -> int:
    p, q = int(number.p), int(number.q)
    return _RANKS.get((p, q), len(SIMPLE) + abs(p) + q)


@remembered
def _variables(expr: Expr) -> frozenset[Expr]:
    """Values of arbitrary functions count as variables, so such a point is only a guide."""
    return symbols_of(expr) | {a for a in atoms_of(expr) if isinstance(a, Item | Arbitrary)}


@remembered
def _has_opaque(expr: Expr) -> bool:
    return bool(expr.has(Opaque))


def sign_at(expr: Expr, point: ExactPoint, effort: int = 2) -> int | None:
    """None where it is unsure, or would take a quadrature."""
    spend()
    return None if _has_opaque(expr) else certified_sign(expr, point, effort)


@dataclass
class LocalSearch:
    """Moves one variable at a time towards a point where all the facts are certified."""

    facts: tuple[Fact, ...]
    variables: list[Expr]
    effort: int = 2

    @classmethod
    def of(cls, facts: tuple[Fact, ...], *others: Expr, effort: int = 2) -> LocalSearch:
        exprs = (*(fact.expr for fact in facts), *others)
        return cls(facts, sorted(set().union(*map(_variables, exprs)), key=ordered), effort)

    def fault(self, fact: Fact, point: ExactPoint) -> float:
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

    def faults(self, point: ExactPoint, x: Expr | None = None) -> float:
        facts = (fact for fact in self.facts if x is None or x in _variables(fact.expr))
        return sum(self.fault(fact, point) for fact in facts)

    def satisfied(self, point: ExactPoint, x: Expr | None = None) -> bool:
        facts = (fact for fact in self.facts if x is None or x in _variables(fact.expr))
        return all(sign_at(fact.expr, point, self.effort) in fact.signs for fact in facts)

    def _candidates(self, x: Expr, point: ExactPoint) -> list[fmpq]:
        """Simple numbers, and numbers at, near and between the places where a fact turns."""
        edges = sorted({e for fact in self.facts if (e := _edge(fact.expr, x, point)) is not None})
        near = [edge + side * step for edge in edges for step in _STEPS for side in (1, -1)]
        between = [a + (b - a) * weight for a, b in pairwise(edges) for weight in _WEIGHTS]
        found = [*edges, *between, *near, *(point[x] * factor for factor in _FACTORS)]
        if x.is_integer:
            nearest = (fmpq(n.floor() + k) for n in found if abs(n) < 10**4 for k in (0, 1))
            return [*_SIMPLE_INTEGERS, *nearest]
        return [*SIMPLE, *found]

    def choices(self, x: Expr, point: ExactPoint) -> list[fmpq]:
        by_key = {(int(c.p), int(c.q)): c for c in self._candidates(x, point)}
        return sorted(by_key.values(), key=complexity)

    def repaired(self, point: ExactPoint, rounds: int) -> ExactPoint | None:
        for _ in range(rounds):
            before = self.faults(point)
            for x in self.variables:
                if (least := self.faults(point, x)) == 0:
                    continue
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

    def _plain_points(self) -> Iterator[ExactPoint]:
        for top in range(PLAIN):
            for ranks in product(range(top + 1), repeat=len(self.variables)):
                point = {x: SIMPLE[rank] for x, rank in zip(self.variables, ranks, strict=True)}
                if top in ranks and all(n.q == 1 for x, n in point.items() if x.is_integer):
                    yield point

    def simplified(self, point: ExactPoint) -> ExactPoint:
        if len(point) <= 4 and any(complexity(number) >= PLAIN for number in point.values()):
            # No single move may lead from here to a plain point, so try some afresh.
            point = next(filter(self.satisfied, islice(self._plain_points(), 150)), point)
        for x in self.variables * 2:
            simpler = (c for c in self.choices(x, point) if complexity(c) < complexity(point[x]))
            moves = ({**point, x: choice} for choice in simpler)
            point = next((moved for moved in moves if self.satisfied(moved, x)), point)
        return point

    def found(self, tries: int = 4) -> Iterator[ExactPoint]:
        """From the solver's guess, then from seeded random starts."""
        random = Random(0)
        guess = {x: fmpq(v.numerator, v.denominator) for x, v in model(self.facts).items()}
        for attempt in range(tries):
            start = {
                x: random.choice(SIMPLE[:18]) if attempt else guess.get(x, SIMPLE[0])
                for x in self.variables
            }
            start = {x: fmpq(v.ceil()) if x.is_integer else v for x, v in start.items()}
            if self.satisfied(start):
                yield start
            elif (point := self.repaired(start, rounds=3 + attempt)) is not None:
                yield point

    def wandered(self, point: ExactPoint, count: int) -> Iterator[ExactPoint]:
        """Scattered points, each reached from the last without leaving the region."""
        random = Random(1)
        for _ in range(count):
            for x in self.variables:
                picks = random.choices(self._candidates(x, point), k=12)
                moves = ({**point, x: c} for c in picks if abs(c) <= 100 and c.q <= 10**9)
                point = next((moved for moved in moves if self.satisfied(moved, x)), point)
            yield point


_STEPS = (fmpq(1), fmpq(1, 10), fmpq(1, 1000))
_WEIGHTS = (fmpq(1, 2), fmpq(1, 5), fmpq(4, 5))
_FACTORS = (fmpq(1, 2), fmpq(2), fmpq(9, 10), fmpq(11, 10), fmpq(1, 30), fmpq(30))


def _edge(expr: Expr, x: Expr, point: ExactPoint) -> fmpq | None:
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
def _samples(facts: tuple[Fact, ...], variables: frozenset[Expr]) -> tuple[ExactPoint, ...]:
    search = LocalSearch.of(
        tuple(fact for fact in facts if fact.signs != ZERO), *variables, effort=1
    )
    start = next(search.found(tries=2), None)
    return () if start is None else (start, *search.wandered(start, SAMPLES))


def sampled_signs(facts: tuple[Fact, ...], expr: Expr) -> frozenset[int | None]:
    """The signs at some points that meet the facts, equations apart. None where it is unsure."""
    variables = _variables(expr).union(*(_variables(fact.expr) for fact in facts))
    return frozenset(sign_at(expr, point) for point in _samples(facts, variables))
