"""Reduce x' = f(x) + g(x) u, y = h(x) to the coordinates that the output can see."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import sympy

from ..errors import InputError
from .systems import Covector, Formula, Formulas, Span, System, read_system, text, vanishes


@dataclass(frozen=True)
class Reduction:
    """The observable part z' = f(z) + g(z) u, y = h(z) of a system, in SymPy expressions.

    The model has been checked exactly against the given system. It is None if no change of
    coordinates was found that can be inverted in closed form.
    """

    states: tuple[sympy.Symbol, ...]
    codistribution: sympy.Matrix  # its rows are the differentials of h and its Lie derivatives
    singular: tuple[sympy.Expr, ...]  # the rank drops where all of these vanish; nowhere if empty
    coordinates: dict[sympy.Symbol, sympy.Expr]  # each z as a function of the states
    model: System | None

    @property
    def rank(self) -> int:
        return len(self.coordinates)

    def __str__(self) -> str:
        lines = [f"rank {self.rank} of {len(self.states)}"]
        if self.singular:
            lines[0] += ", less where " + " and ".join(f"{text(m)} = 0" for m in self.singular)
        lines += [f"{z} = {text(value)}" for z, value in self.coordinates.items()]
        return "\n".join([*lines, str(self.model or "no reduced model in closed form")])


def observable_reduction(
    f: Formulas, g: Formulas, h: Formula | Formulas, states: Formulas | None = None
) -> Reduction:
    """Formulas are text or SymPy, analytic in the states (x1, x2, ... unless they are named).

    h is one output or a list of them. Other names are parameters, and are taken as generic.
    """
    system = read_system(f, g, h, states)
    span = Span(system)
    basis, tried = _closure(system.h, system.lie_derivatives, system.differential, span)
    if not basis:
        raise InputError("h does not depend on the states, so the output sees none of them")
    chosen = _simplest(system, basis, span)
    names = sympy.symbols(f"{_unused_stem(system)}1:{len(chosen) + 1}", real=True)
    coordinates = dict(zip(names, chosen, strict=True))
    return Reduction(
        states=system.states,
        codistribution=sympy.Matrix([system.differential(function) for function in basis]),
        singular=_singular(system, tried, len(basis)),
        coordinates=coordinates,
        model=_push_forward(system, coordinates),
    )


def bracket_rank(
    f: Formulas, g: Formulas, h: Formula | Formulas, states: Formulas | None = None
) -> int:
    """The dimension that comes of taking Lie brackets of dh as if it were a vector field.

    This is the iteration (20)-(21) of "A Spline Kernel-Based Approach for Nonlinear System
    Identification with Dimensionality Reduction", as printed. It is wrong, and is here to show so.
    """
    system = read_system(f, g, h, states)
    start = [system.differential(output) for output in system.h]
    return len(_closure(start, system.brackets, tuple, Span(system))[0])


def _closure(
    start: Iterable[sympy.Basic],
    successors: Callable[[sympy.Basic], Iterable[sympy.Basic]],
    covector: Callable[[sympy.Basic], Covector],
    span: Span,
) -> tuple[list[sympy.Basic], list[sympy.Basic]]:
    """Breadth first, until the span stops growing: the independent items, and all that were met."""
    basis, queue = [], list(start)
    for item in queue:
        if span.add(covector(item)):
            basis.append(item)
            queue.extend(successors(item))
    return basis, queue


def _simplest(system: System, basis: list[sympy.Expr], span: Span) -> list[sympy.Expr]:
    """The simplest functions with this span: sin(x1 + x2) gives way to x1 + x2."""
    candidates = [*system.states]
    rows = sympy.Matrix([system.differential(function) for function in basis])
    if not rows.has(*system.states):
        candidates += list(rows.rref(simplify=True)[0] * sympy.Matrix(system.states))
    for function in basis:
        for part in sympy.preorder_traversal(function):
            candidates.append(part.as_independent(*system.states)[1])
    chosen = Span(system)
    return [
        candidate
        for candidate in sorted(dict.fromkeys(candidates), key=sympy.count_ops)
        if span.contains(row := system.differential(candidate)) and chosen.add(row)
    ]


def _singular(system: System, tried: list[sympy.Expr], rank: int) -> tuple[sympy.Expr, ...]:
    """The distinct minors of full size, without factors that never vanish."""
    rows = [row for row in dict.fromkeys(map(system.differential, tried)) if any(row)]
    columns = [j for j in range(len(system.states)) if any(row[j] for row in rows)]
    minors: list[sympy.Expr] = []
    for some in combinations(rows, rank):
        for places in combinations(columns, rank):
            minor = sympy.Matrix(some)[:, places].det(method="berkowitz")
            if not vanishes(minor):
                numerator = sympy.factor(sympy.trigsimp(minor)).as_numer_denom()[0]
                bases = (part.as_base_exp() for part in sympy.Mul.make_args(numerator))
                factors = [b for b, _ in bases if b.has(*system.states) and b.is_zero is not False]
                if not factors:
                    return ()
                minors.append(sympy.Mul(*factors))
    if all(minor.is_polynomial(*system.states) for minor in minors):
        minors = [m.as_expr() for m in sympy.groebner(minors, *system.states, order="grevlex")]
    return () if minors == [1] else tuple(dict.fromkeys(minors))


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
    reduced = tuple(map(_tidy, _eliminate(equations, named, system.states)))
    for original, candidate in zip(originals, reduced, strict=True):
        if candidate.has(*system.states) or not vanishes(candidate.subs(coordinates) - original):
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
        try:
            solution = {present[0]: sympy.solve(equation, present[0], check=False, cubics=False)[0]}
        except (NotImplementedError, IndexError):
            continue
        equations = [other.subs(solution) for other in equations]
        targets = [target.subs(solution) for target in targets]
    return targets


def _tidy(expression: sympy.Expr) -> sympy.Expr:
    expanded = sympy.expand(expression)
    if expanded.is_polynomial():
        return expanded
    return min(expanded, sympy.simplify(expression), key=sympy.count_ops)
