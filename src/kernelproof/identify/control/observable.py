"""Reduce x' = f(x) + g(x) u, y = h(x) to the coordinates that the output can see."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from math import comb
from typing import TypeVar, cast

import sympy
from sympy.matrices.utilities import dotprodsimp

from ...errors import InputError
from ...runtime import workers
from ...runtime.worker import Crashed, Stopped
from . import systems
from .systems import Covector, Formula, Formulas, LinearSpan, System, text

_Value = TypeVar("_Value")

_TIMEOUT = 60  # seconds
_MOST_MINORS = 500
_SMALL = 60  # operations in an expression that is worth simplifying


@dataclass(frozen=True)
class Reduction:
    """The observable part z' = f(z) + g(z) u, y = h(z) of a system, in SymPy expressions.

    The model has been checked exactly against the given system. It is None if no change of
    coordinates was found that can be inverted in closed form.
    """

    system: System
    codistribution: sympy.Matrix  # its rows are the differentials of h and its Lie derivatives
    coordinates: dict[sympy.Symbol, sympy.Expr]  # each z as a function of the states
    model: System | None
    _functions: tuple[sympy.Expr, ...] = field(repr=False)  # all that the iteration met
    _timeout: float | None = field(repr=False)

    @property
    def rank(self) -> int:
        return len(self.coordinates)

    @cached_property
    def singular(self) -> tuple[sympy.Expr, ...]:
        """The iteration's covectors lose rank where all of these vanish; nowhere if it is empty."""
        rows = [row for row in map(self.system.differential, self._functions) if any(row)]
        return _within(self._timeout, _minors, self.system, list(dict.fromkeys(rows)), self.rank)

    def __str__(self) -> str:
        lines = [f"rank {self.rank} of {len(self.system.states)}"]
        if sympy.count_ops(self.singular) > _SMALL:
            lines[0] += ", except where all of `singular` vanish"
        elif self.singular:
            lines[0] += ", less where " + " and ".join(f"{text(m)} = 0" for m in self.singular)
        lines += [f"{z} = {text(value)}" for z, value in self.coordinates.items()]
        return "\n".join([*lines, str(self.model or "no reduced model in closed form")])


def observable_reduction(
    f: Formulas,
    g: Formulas,
    h: Formula | Formulas,
    states: Formulas | None = None,
    *,
    timeout: float | None = _TIMEOUT,
) -> Reduction:
    """Formulas are text or SymPy, analytic in the states (x1, x2, ... unless they are named).

    h is one output or a list of them. Other names are parameters, and are taken as generic.
    `timeout` is in seconds; with None the work is done in this process, without a limit.
    """
    return _within(timeout, _reduce, systems.read_system(f, g, h, states), timeout)


def _within(timeout: float | None, work: Callable[..., _Value], *args: object) -> _Value:
    if timeout is None:
        return work(*args)
    try:
        return cast(_Value, workers.run(work, *args, timeout=workers.checked_timeout(timeout)))
    except Crashed:
        raise
    except Stopped as stop:
        raise InputError(
            f"the system is too large: {stop}. Raise `timeout`, or simplify it"
        ) from None


def _reduce(system: System, timeout: float | None) -> Reduction:
    span = LinearSpan(system)
    basis, tried = _closure(system.h, system.lie_derivatives, system.differential, span)
    if not basis:
        raise InputError("h does not depend on the states, so the output sees none of them")
    names = sympy.symbols(f"{_unused_stem(system)}1:{len(basis) + 1}", real=True)
    choices = [dict(zip(names, chosen, strict=True)) for chosen in _choices(system, tried, span)]
    models = ((choice, _push_forward(system, choice)) for choice in choices)
    coordinates, model = next((pair for pair in models if pair[1]), (choices[0], None))
    codistribution = sympy.Matrix([system.differential(function) for function in basis])
    return Reduction(system, codistribution, coordinates, model, (*basis, *tried), timeout)


def bracket_rank(
    f: Formulas,
    g: Formulas,
    h: Formula | Formulas,
    states: Formulas | None = None,
    *,
    timeout: float | None = _TIMEOUT,
) -> int:
    """The dimension that comes of taking Lie brackets of dh as if it were a vector field.

    This is the iteration (20)-(21) of "A Spline Kernel-Based Approach for Nonlinear System
    Identification with Dimensionality Reduction", as printed. It is wrong, and is here to show so.
    """
    return _within(timeout, _bracket_rank, systems.read_system(f, g, h, states))


def _bracket_rank(system: System) -> int:
    start = [system.differential(output) for output in system.h]
    return len(_closure(start, system.brackets, tuple, LinearSpan(system))[0])


def _closure(
    start: Iterable[sympy.Basic],
    successors: Callable[[sympy.Basic], Iterable[sympy.Basic]],
    covector: Callable[[sympy.Basic], Covector],
    span: LinearSpan,
) -> tuple[list[sympy.Basic], list[sympy.Basic]]:
    """Breadth first, until the span stops growing: the independent items, and all that were met."""
    basis, queue = [], list(start)
    for item in queue:
        if span.add(covector(item)):
            basis.append(item)
            queue.extend(successors(item))
    return basis, queue


def _choices(
    system: System, functions: list[sympy.Expr], span: LinearSpan
) -> list[list[sympy.Expr]]:
    """The simplest functions with this span; then, should those not invert, each one replaced.

    The candidates are the states and the parts of the functions: sin(x1 + x2) offers x1 + x2.
    """
    candidates = [*system.states]
    rows = sympy.Matrix([system.differential(function) for function in functions])
    if not rows.has(*system.states):
        candidates += list(rows.rref(simplify=True)[0] * sympy.Matrix(system.states))
    if sum(span.contains(system.differential(x)) for x in system.states) < len(span):
        parts = (part for function in functions for part in sympy.preorder_traversal(function))
        candidates += [part.as_independent(*system.states, as_Add=False)[1] for part in parts]
    inside = {
        candidate: row
        for candidate in sorted(dict.fromkeys(candidates), key=sympy.count_ops)
        if span.contains(row := system.differential(candidate))
    }

    def simplest(banned: sympy.Expr | None = None) -> list[sympy.Expr]:
        chosen = LinearSpan(system)
        return [each for each, row in inside.items() if each != banned and chosen.add(row)]

    first = simplest()
    others = [simplest(banned) for banned in first if not banned.is_Symbol]
    return [first, *(other for other in others if len(other) == len(first))]


def _minors(system: System, rows: list[Covector], rank: int) -> tuple[sympy.Expr, ...]:
    """The distinct minors of size `rank`, without the factors that never vanish."""
    columns = [j for j in range(len(system.states)) if any(row[j] for row in rows)]
    if comb(len(rows), rank) * comb(len(columns), rank) > _MOST_MINORS:
        rows = rows[:rank]  # the basis: it loses rank wherever all the rows do
    found: set[frozenset[sympy.Expr]] = set()
    for some, places in product(combinations(rows, rank), combinations(columns, rank)):
        square, span = [tuple(row[j] for j in places) for row in some], LinearSpan(system)
        if all(map(span.add, square)):
            with dotprodsimp(False):  # simplifying each product can take minutes
                minor = sympy.Matrix(square).det(method="berkowitz")
            if not (factors := _factors(system, minor)):
                return ()
            found.add(frozenset(factors))
    # A multiple of another minor adds no condition.
    needed = (sympy.Mul(*each) for each in found if not any(other < each for other in found))
    minors = list(sympy.ordered(needed))
    if all(m.is_polynomial(*system.states) and sympy.count_ops(m) < _SMALL for m in minors):
        basis = sympy.groebner(minors, *system.states, order="grevlex").exprs
        minors = [sympy.Mul(*_factors(system, polynomial)) for polynomial in basis]
    return () if minors == [1] else tuple(dict.fromkeys(minors))


def _factors(system: System, minor: sympy.Expr) -> list[sympy.Expr]:
    """Those that may vanish."""
    if minor.is_rational_function() or sympy.count_ops(minor) < _SMALL:
        minor = systems.factored_numerator(minor)
    bases = (part.base if part.is_Pow else part for part in sympy.Mul.make_args(minor))
    return [base for base in bases if base.has(*system.states) and base.is_zero is not False]


def _unused_stem(system: System) -> str:
    taken, stem = {symbol.name.rstrip("0123456789") for symbol in system.symbols}, "z"
    while stem in taken:
        stem += "z"
    return stem


def _push_forward(system: System, coordinates: dict[sympy.Symbol, sympy.Expr]) -> System | None:
    f, g = zip(*map(system.lie_derivatives, coordinates.values()), strict=True)
    originals, rank = [*f, *g, *system.h], len(coordinates)
    # Where a coordinate stands as it is, no inverse is needed.
    by_size = sorted(coordinates.items(), key=lambda pair: -sympy.count_ops(pair[1]))
    named = [original.subs([(value, z) for z, value in by_size]) for original in originals]
    equations = [value - z for z, value in reversed(by_size)]
    reduced = tuple(
        _on_slice(e, system.states) for e in _eliminate(equations, named, system.states)
    )
    for original, candidate in zip(originals, reduced, strict=True):
        if not systems.vanishes(candidate.subs(coordinates) - original):
            return None
    return System(tuple(coordinates), reduced[:rank], reduced[rank : 2 * rank], reduced[2 * rank :])


def _eliminate(
    equations: list[sympy.Expr], targets: list[sympy.Expr], states: Sequence[sympy.Symbol]
) -> list[sympy.Expr]:
    """Solve each equation for one state, one in which it is linear if possible, and substitute."""
    while equations and any(target.has(*states) for target in targets):
        equation, *equations = equations
        present = [x for x in states if equation.has(x)]
        present.sort(key=lambda x: (equation.diff(x).has(x), sympy.count_ops(equation.diff(x))))
        if not present or (root := _root(equation, present[0])) is None:
            continue
        solution = {present[0]: root}
        equations = [other.subs(solution) for other in equations]
        targets = [target.subs(solution) for target in targets]
    return targets


def _root(equation: sympy.Expr, x: sympy.Symbol) -> sympy.Expr | None:
    if not (slope := equation.diff(x)).has(x):
        return -equation.subs(x, 0) / slope
    try:
        return sympy.solve(equation, x, check=False, cubics=False, quartics=False)[0]
    except (NotImplementedError, IndexError):
        return None


def _on_slice(expression: sympy.Expr, states: Sequence[sympy.Symbol]) -> sympy.Expr:
    """The states that remain should cancel, so any value at which all is defined will do."""
    for value in 0, 1, 2:
        sliced = expression.xreplace(dict.fromkeys(states, sympy.Integer(value)))
        if not sliced.has(sympy.nan, sympy.zoo):
            break
    sliced = sliced if sliced == expression else sympy.simplify(sliced)
    return sympy.expand(sliced) if sliced.is_polynomial() else sliced
