"""A formula as code sees it: in the coordinates of two points, or in their distance."""

from dataclasses import dataclass
from functools import cached_property

from ...errors import InputError
from ...language import tree
from ...language.builders import added, difference, unknowns
from ...language.limits import rational
from ...language.tree import ZERO, Node, Relation, Statement, Symbol, call, number
from ...theorems.vectors import coordinates
from ...theorems.vectors.coordinates import place_of, unrolled
from .points import Signature

_PAIRS = ("t", "s"), ("x", "y"), ("i", "j"), ("x", "x_prime"), ("x1", "x2"), ("x_1", "x_2")
_UNNAMED = "X", "Y"
USUAL_DIMENSION = 3


def distance_name(formula: Node) -> str:
    used = tree.free_names(formula)
    has_points = coordinates.vector_points(formula, False) or any(
        used >= set(pair) for pair in _PAIRS
    )
    return "" if has_points else next((name for name in ("r", "tau") if name in used), "")


@dataclass(frozen=True)
class Reference:
    """`written` has the distance by its name, and sums over the coordinates."""

    written: Node
    assumptions: tuple[Node, ...]
    integers: frozenset[str]
    first: tuple[str, ...] = ()
    second: tuple[str, ...] = ()
    distance: str = ""

    def gaps(self) -> list[Node]:
        return list(map(difference, map(Symbol, self.first), map(Symbol, self.second)))

    def spelt_out(self, node: Node, count: int = 0) -> Node:
        if self.distance and self.second:
            squares = added(*(call("^", gap, number(2)) for gap in self.gaps()))
            node = tree.substitute(node, {self.distance: call("sqrt", squares)})
        return unrolled(node, count)

    @cached_property
    def formula(self) -> Node:
        return self.spelt_out(self.written)

    @cached_property
    def signature(self) -> Signature:
        places = [place_of(name) for name in tree.free_names(self.formula)]
        count = max((k for _, place in places for k in place), default=0)
        assumptions = tuple(self.spelt_out(each, count) for each in self.assumptions)
        if unknowns(self.formula, *assumptions):
            raise InputError(
                "the formula or an assumption holds an arbitrary function or sequence: define it"
            )
        points, names = {*self.first, *self.second}, tree.free_names(self.formula)
        stems = {place_of(name)[0] for name in points}
        for name in sorted(names - points):
            stem, place = place_of(name)
            if stem in stems or min(place, default=1) < 1:
                raise InputError(f"there is no `{name}`: coordinates run from 1 to the dimension")
        whole = self.integers & tree.free_names(self.formula, *assumptions)
        return Signature(self.first, self.second, tuple(sorted(names - points)), whole, assumptions)


def reference(
    reading: Statement, dimension: int | None, usual: int | None, takes_distance: bool
) -> Reference:
    """`usual` is the dimension of a library's kernel, whose points the formula may lack."""
    formula, assumptions, integers = reading.claim, reading.assumptions, reading.integers
    used, distance = tree.free_names(formula), distance_name(formula)
    if takes_distance:
        assumptions += (Relation(">=", Symbol(distance), ZERO),)
        return Reference(formula, assumptions, integers, (distance,), (), distance)
    vectors = coordinates.vector_points(formula, (dimension or 1) > 1)
    pair = vectors or next((pair for pair in _PAIRS if used >= set(pair)), None)
    if pair and not vectors and (dimension or 1) == 1:
        return Reference(formula, assumptions, integers, pair[:1], pair[1:])
    if not (pair or distance or usual):
        if (dimension or 1) > 1:
            raise InputError("a dimension is given, but the formula has no points and no distance")
        return Reference(formula, assumptions, integers)
    size = dimension or (_highest_index(formula, pair) if pair else 0) or usual
    size = size or (USUAL_DIMENSION if pair else 1)
    # A name that counts the coordinates is the dimension.
    sums = (x for x in tree.walk(formula) if isinstance(x, tree.Ranged) and _indexes(x, pair or ()))
    counts = {x.upper.name: number(size) for x in sums if isinstance(x.upper, Symbol)}
    formula, *given = (tree.substitute(x, counts) for x in (formula, *assumptions))
    if pair:
        formula = coordinates.in_coordinates(formula, tuple(given), pair, number(size))
    first, second = (tuple(f"{x}[{k + 1}]" for k in range(size)) for x in pair or _UNNAMED)
    return Reference(formula, tuple(given), integers, first, second, distance)


def _indexes(node: tree.Ranged, points: tuple[str, ...]) -> bool:
    return any(tree.Term(x, (Symbol(node.variable),)) in tree.walk(node.body) for x in points)


def _highest_index(formula: Node, points: tuple[str, ...]) -> int:
    """Where every coordinate is written out, they show the dimension."""
    if coordinates.NORM in unknowns(formula) or coordinates.DOT in unknowns(formula):
        return 0
    terms = [x for x in tree.walk(formula) if isinstance(x, tree.Term) and x.name in points]
    sums = [x for x in tree.walk(formula) if isinstance(x, tree.Ranged) and _indexes(x, points)]
    ends = (*(x.args[0] for x in terms), *(x.upper for x in sums))
    return int(max((rational(end) or 0 for end in ends), default=0))
