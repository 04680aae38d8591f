"""A counterexample to validity: exact points and weights, and a form that Arb shows negative."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

from flint import arb, ctx, fmpq
from sympy import Symbol

from ...language import tree
from ...language.tree import Node, Statement, Witness, call, number
from ...search.validity.kinks import pieces
from ...symbolic.algebra.enclosures import NoEnclosure, enclose, sign_of
from ...symbolic.prover import admits
from ..domain import Domain, T, at

Place = tuple[Fraction, ...]


def exact(x: Fraction) -> fmpq:
    return fmpq(x.numerator, x.denominator)


def _squared_distance(x: Place, y: Place) -> Fraction:
    return sum(((a - b) ** 2 for a, b in zip(x, y, strict=True)), Fraction(0))


class Entries:
    """Enclosures of a symmetric kernel without parameters, from the prover's case analysis."""

    def __init__(self, kernel: Node, domain: Domain) -> None:
        whole = domain.discrete or None
        self.t, self.s = Symbol("t", integer=whole), Symbol("s", integer=whole)
        self.apart = self._cases(domain.pairs(kernel, "s < t"))
        self.together = self._cases(domain.always(at(kernel, T, T), T))

    @staticmethod
    def _cases(statement: Statement) -> list[tuple[Any, Any]]:
        return [(region.trail, formula) for region, formula in pieces(statement)]

    def __call__(self, x: Place, y: Place) -> arb:
        if len(x) == 1:
            later, earlier = exact(max(x + y)), exact(min(x + y))
        else:
            square, earlier = exact(_squared_distance(x, y)), fmpq(0)
            rational = square.p.is_square() and square.q.is_square()
            later = fmpq(square.p.isqrt(), square.q.isqrt()) if rational else arb(square).sqrt()
        point = {self.t: later, self.s: earlier}
        for facts, formula in self.together if x == y else self.apart:
            applies = all(sign_of(enclose(expr, point)) in signs for expr, signs in facts)
            if applies and isinstance(found := enclose(formula, point), arb | fmpq):
                return arb(found)
        raise NoEnclosure("no case is certain at this point")


@dataclass(frozen=True)
class Counterexample:
    parameters: Witness
    points: Sequence[Place]
    weights: Sequence[Fraction]

    def _pairs(self) -> Iterator[tuple[Fraction, Place, Place]]:
        for i, j in combinations_with_replacement(range(len(self.points)), 2):
            yield self.weights[i] * self.weights[j] * (1 + (i != j)), self.points[i], self.points[j]

    def enclosure(self, entries: Entries) -> arb:
        return sum((exact(weight) * entries(x, y) for weight, x, y in self._pairs()), arb(0))

    def quadratic_form(self, kernel: Node) -> Node:
        def entry(x: Place, y: Place) -> Node:
            if len(x) == 1:
                return at(kernel, number(x[0]), number(y[0]))
            return at(kernel, call("sqrt", number(_squared_distance(x, y))), number(0))

        return call(
            "+", number(0), *(call("*", number(w), entry(x, y)) for w, x, y in self._pairs())
        )


def fixed(domain: Domain, parameters: Witness) -> Domain:
    lower, upper = (tree.instantiate(end, parameters) for end in (domain.lower, domain.upper))
    return Domain(lower, upper, domain.discrete, domain.dimension)


def certified(example: Counterexample, kernel: Node, domain: Domain) -> str | None:
    """The value of the form, if the parameters and points are admitted and it is negative."""
    concrete = tree.instantiate(kernel, example.parameters)
    times = [x[0] for x in example.points if domain.dimension == 1]
    inside = (
        bound
        for x in times[:1]
        for end in (min(times), max(times))
        for bound in domain.inside(number(end))
    )
    premises = Statement(tree.TRUE, (*domain.assumptions, *inside), domain.integers)
    if (
        tree.free_names(concrete) - {"t", "s"}
        or example.parameters.keys() & {"t", "s"}
        or any(len(x) != domain.dimension for x in example.points)
        or (domain.discrete and any(x.denominator > 1 for x in times))
        or not admits(premises, example.parameters)
    ):
        return None
    entries = Entries(concrete, fixed(domain, example.parameters))
    for precision in (128, 1024, 4096):
        with ctx.workprec(precision):
            if (value := example.enclosure(entries)) < 0 and value.rel_accuracy_bits() > 40:
                return str(value.str(10, radius=False))
    return None
