"""Admitted parameters, points of a domain, and Gram matrices in doubles. All are only guides."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import singledispatch
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np

from ...errors import InputError
from ...language import tree
from ...language.tree import Node, Statement, Witness
from ...memory import remembered
from ...numeric.programs import compile_node
from ...symbolic import names_of, regions, trial, varied_points
from ...theorems.domain import Domain

NOISE = 1e-8  # a scaled eigenvalue below minus this is more than rounding


@remembered
def parameter_values(domain: Domain, count: int) -> tuple[Witness, ...]:
    mention = tree.Logic("And", tuple(map(tree.Symbol, sorted(domain.parameters))))
    statement = Statement(mention, domain.assumptions, domain.integers)
    found: list[Witness] = []
    with trial():
        streams = [varied_points(region, names_of(statement)) for region in regions(statement)]
        for witness in islice(chain.from_iterable(zip_longest(*streams)), 3 * count):
            if witness is not None and witness not in found and len(found) < count:
                found.append(witness)
    return tuple(found)


def doubles(node: Node, witness: Witness, **arrays: Any) -> Any:
    """nan where the formula cannot be evaluated."""
    with (
        suppress(InputError, ArithmeticError, KeyError, TypeError, ValueError),
        np.errstate(all="ignore"),
    ):
        values = {name: compile_node(formula.body)({}) for name, formula in witness.items()}
        return compile_node(node)(values | arrays) + 0.0 * sum(arrays.values())
    return np.nan + sum(arrays.values())


def ends(domain: Domain, witness: Witness) -> tuple[float, float]:
    return float(doubles(domain.lower, witness)), float(doubles(domain.upper, witness))


def line(
    lower: float, upper: float, count: int, step: Fraction, place: Fraction, whole: bool
) -> list[Fraction]:
    """Equally spaced rationals in an interval; `place`, from 0 to 1, says where they stand."""
    if whole:
        step = Fraction(max(round(step), 1))
    if np.isnan(lower) or np.isnan(upper):
        return []
    span = float(step) * (count + 1)
    if np.isfinite(lower) and np.isfinite(upper):
        start = lower + float(place) * max(upper - lower - span, 0)
    elif np.isfinite(lower) or np.isfinite(upper):
        away = float(place / (1 - place + Fraction(1, 100)))
        start = lower + away if np.isfinite(lower) else upper - span - away
    else:
        start = -float(step) if place == 0 else -span / 2 if place < 1 else 10
    first = round(start / step) + 1
    return [x for k in range(first, first + count) if lower < (x := k * step) < upper]


def lattice(side: int, step: Fraction, dimension: int) -> list[tuple[Fraction, ...]]:
    return [tuple(step * int(k) for k in index) for index in np.ndindex(*[side] * dimension)]


@np.errstate(all="ignore")
def gram(formula: Node, witness: Witness, points: Any) -> Any:
    """Of a formula for s <= t. Points with several coordinates give their distances as t - s."""
    x = np.array(points, dtype=float).reshape(len(points), -1)
    if x.shape[1] > 1:
        distances = np.linalg.norm(x[:, None] - x, axis=2)
        return doubles(formula, witness, t=distances, s=0 * distances)
    return doubles(formula, witness, t=np.maximum(x, x.T), s=np.minimum(x, x.T))


def least_eigenvalue(matrix: Any) -> float:
    """After scaling to a unit diagonal; 0 if doubles cannot tell."""
    size = np.abs(np.diag(matrix))
    with np.errstate(all="ignore"):
        scale = np.sqrt(np.maximum(size, 1e-6 * size.max(initial=0)) + 1e-200)
        scaled = matrix / scale / scale[:, None]
    return float(np.linalg.eigvalsh(scaled)[0]) if size.size and np.isfinite(scaled).all() else 0


def spread(domain: Domain, witness: Witness) -> Any:
    """A few points at moderate, unequal distances."""
    lower, upper = ends(domain, witness)
    if domain.dimension > 1:
        return lattice(4, Fraction(3, 7), 2)
    if domain.discrete:
        return line(lower, upper, 10, Fraction(1), Fraction(0 if lower > -np.inf else 1, 2), True)
    shares = np.array([3, 6, 11, 13, 19, 23, 29, 31, 37, 43, 47, 53, 59, 61, 71, 79, 89]) / 97
    if np.isfinite(upper - lower):
        return lower + shares * (upper - lower)
    odds = shares / (1 - shares)
    if np.isfinite(lower):
        return lower + odds
    return upper - odds if np.isfinite(upper) else 1.5 * np.log(odds)


@singledispatch
def grams_on(domain: Domain, formula: Node) -> Iterable[Any]:
    """A few, to steer the search. A space of vectors has its own."""
    for witness in parameter_values(domain, 3):
        if len(points := spread(domain, witness)):
            yield gram(formula, witness, points)


def looks_valid(formula: Node, domain: Domain) -> bool:
    return all(least_eigenvalue(matrix) > -100 * NOISE for matrix in grams_on(domain, formula))


@np.errstate(all="ignore")
def looks_markov(formula: Node, domain: Domain) -> bool:
    """Whether the block between earlier and later points has rank one."""
    for witness in parameter_values(domain, 3) if domain.dimension == 1 else ():
        matrix = gram(formula, witness, np.sort(spread(domain, witness))[::3][:4])
        if len(matrix) == 4 and not np.isclose(
            matrix[0, 2] * matrix[1, 3], matrix[0, 3] * matrix[1, 2], atol=0
        ):
            return False
    return domain.dimension == 1


@np.errstate(all="ignore")
def looks_like_a_variogram(formula: Node, domain: Domain) -> bool:
    for v in (matrix for matrix in grams_on(domain, formula) if np.isfinite(matrix).all()):
        increments = v[:, :1] + v[:1] - v - v[0, 0] + NOISE * np.abs(v).max() * np.eye(len(v))
        if least_eigenvalue(increments) < -100 * NOISE:
            return False
    return True
