"""Traces of words: the relations between them, and their signs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product

from . import definiteness, ideal, kronecker, ratios, scalars
from .algebra import Algebra, Positivity, Quantity, rotations
from .ratios import Ratio
from .words import rank

MAX_RELATED = 24  # traces, in one search for relations


def settled(algebra: Algebra, value: Ratio) -> Ratio:
    """The same number, in as few traces as the relations found so far allow."""
    solved: dict[int, Ratio] = algebra.once("solved traces", dict)
    examined: set[int] = algebra.once(("examined", ideal.progress(algebra)), set)
    for _ in range(MAX_RELATED):
        atoms = scalars.deep_atoms(algebra, value := _substituted(algebra, value, solved))
        if not (new := {k for k in atoms - examined if algebra.atoms[k].kind == "trace"}):
            break
        examined.add(index := max(new))
        for other in _other_values(algebra, algebra.atoms[index].of):
            _solve(algebra, _substituted(algebra, ratios.atom(index) - other, solved), solved)
    return _substituted(algebra, value, solved)


def assume_zero(algebra: Algebra, value: Ratio) -> None:
    solved: dict[int, Ratio] = algebra.once("solved traces", dict)
    scalars.learn(algebra, value := _substituted(algebra, value, solved), "==")
    _solve(algebra, value, solved)


def _other_values(algebra: Algebra, word: str) -> Iterator[Ratio]:
    if (split := kronecker.trace(algebra, word)) is not None:
        yield split
    for form in dict.fromkeys([*rotations(word), *rotations(algebra.mirrored(word))]):
        reduced = ideal.remainder(algebra, algebra.untidied(form))
        if form not in reduced.terms:
            algebra.cite("The trace is cyclic")
            yield algebra.trace(reduced)


def _substituted(algebra: Algebra, value: Ratio, solved: dict[int, Ratio]) -> Ratio:
    def image(index: int) -> Ratio:
        found = algebra.atoms[index]
        if index in solved:
            return _substituted(algebra, solved[index], solved)
        if found.kind != "function":
            return ratios.atom(index)
        args = [_substituted(algebra, arg, solved) for arg in found.of[1]]
        return scalars.function(algebra, found.of[0], args)

    return value.mapped(image) if solved else value


def _solve(algebra: Algebra, zero: Ratio, solved: dict[int, Ratio]) -> None:
    """For the longest trace, if the relation is linear in it."""
    zero = zero.numerator
    words = {k: algebra.atoms[k].of for k in zero.atoms if algebra.atoms[k].kind == "trace"}
    if words:
        index = max(words, key=lambda k: rank(words[k]))
        slope = zero.slope(index)
        rest = zero - slope * ratios.atom(index)
        is_linear = index not in scalars.deep_atoms(algebra, rest) | scalars.deep_atoms(
            algebra, slope
        )
        if is_linear and scalars.is_nonzero(algebra, slope):
            if level := positivity(algebra, algebra.atoms[index]):
                algebra.facts.append(
                    (ratios.atom(index), ">" if level == Positivity.STRICT else ">=")
                )
            solved[index] = -rest / slope


def positivity(algebra: Algebra, trace: Quantity) -> Positivity:
    """The trace of a product of two semidefinite matrices is not negative."""
    halves = ((form[:k], form[k:]) for form in rotations(trace.of) for k in range(len(form)))
    levels = (min(definiteness.of_word(algebra, half) for half in pair) for pair in halves)
    key = "trace", trace.of, len(algebra.facts), len(algebra.invertibles)
    return algebra.once(key, lambda: max(levels))


def inequalities(algebra: Algebra, atoms: set[int]) -> list[tuple[Ratio, str]]:
    """What is known of these traces together: sums that are squares, and Cauchy-Schwarz."""
    found = []
    for matrix, level in list(algebra.definites):
        value = settled(algebra, algebra.trace(matrix))
        named = {k for k in value.atoms if algebra.atoms[k].kind == "trace"}
        if named and named <= atoms and not scalars.positivity(algebra, value) and level():
            found.append((value, ">" if level() == Positivity.STRICT else ">="))
    squares = [list(_as_squares(algebra, k)) for k in sorted(atoms)]
    for (x, a, first), (y, b, second) in (
        p for pair in combinations(squares, 2) for p in product(*pair)
    ):
        # (x' S y)^2 <= (x' S x)(y' S y), and (x' y)^2 <= (x' S x)(y' inv(S) y)
        undoing = algebra.letters[a].inverse if a else None
        is_opposite = undoing and undoing.terms == {b: ratios.UNITY}
        if (a == b or is_opposite) and algebra.untidied(x).shape == algebra.untidied(y).shape:
            middle = a if a == b else ""
            mixed = settled(
                algebra, algebra.trace(algebra.untidied(algebra.mirrored(x) + middle + y))
            )
            if mixed.atoms and mixed.atoms <= atoms:
                algebra.cite("The Cauchy-Schwarz inequality")
                found.append((first * second - mixed * mixed, ">="))
    return found


def _as_squares(algebra: Algebra, index: int) -> Iterator[tuple[str, str, Ratio]]:
    """Each way to write a trace as that of X' S X, with S semidefinite: X, S and the trace."""
    found = algebra.atoms[index]
    for form in rotations(found.of) if found.kind == "trace" else ():
        half = len(form) // 2
        middle, outer = form[half : len(form) - half], form[len(form) - half :]
        is_square = (
            outer and form == algebra.mirrored(form) and definiteness.of_word(algebra, middle)
        )
        if is_square:
            yield outer, middle, ratios.atom(index)
