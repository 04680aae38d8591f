"""Repairs that the prover works out: a lost factor, a lost term, or the right closed form."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from operator import sub, truediv

from sympy import Expr, S

from ... import symbolic
from ...language import tree
from ...language.bridge import to_sympy
from ...language.builders import added, both, cases, multiplied, size
from ...language.tree import ONE, ZERO, Node, Symbol, call
from ...symbolic import ANY, Fact, Names, Region, Signs, budget, neatest, relation
from .candidates import Candidate, Side, operations, quoted
from .regions import STEPS, Piece

MAX_SIZE = 250  # nodes
PATCH = 1.5  # a correction is harder to read than a formula of its size
SIMPLER = 0.7
WRITTEN_OUT = 3  # a formula this many times as long as a finite sum only lists its terms
MAX_BRANCHES = 5
Conjunction = dict[Expr, Signs]


def worked_out(side: Side, pieces: list[Piece], names: Names) -> list[tuple[float, Candidate]]:
    """Each with the effort of reading it, the least first."""
    closed = _corrections(side, pieces, lambda wanted, _: wanted)
    closed += _piecewise(side, pieces, names)
    ways = [(1.0, _replaced, closed)] if _is_answer(side) else []
    if not isinstance(side.node, tree.Number):
        factors = [x for x in _corrections(side, pieces, truediv) if x not in (ONE, ZERO)]
        terms = [x for x in _corrections(side, pieces, sub) if x != ZERO]
        ways += [(PATCH, with_factor, factors), (PATCH, _with_term, terms)]
    found = [
        (weight * size(formula), candidate(side, formula))
        for weight, candidate, formulas in ways
        for formula in formulas
        if _is_news(formula, side)
    ]
    kept = (pair for pair in found if pair[0] <= MAX_SIZE and not _is_respelt(pair[1].claim))
    return sorted(kept, key=lambda pair: pair[0])


def _replaced(side: Side, formula: Node) -> Candidate:
    return Candidate(f"{side.name} should be {quoted(formula)}", side.put(formula))


def with_factor(side: Side, formula: Node) -> Candidate:
    match formula:
        case tree.Call("/", (top, divisor)) if top == ONE:
            words = f"{side.name} has a factor {quoted(divisor)} too many"
            return Candidate(words, side.put(call("/", side.node, divisor)))
    words = f"{side.name} lacks a factor {quoted(formula)}"
    return Candidate(words, side.put(multiplied(formula, side.node)))


def _with_term(side: Side, formula: Node) -> Candidate:
    words = f"{side.name} lacks the term {quoted(formula)}"
    return Candidate(words, side.put(added(side.node, formula)))


def _is_answer(side: Side) -> bool:
    """Whether the side is offered as a simpler form of the other, so that it may be replaced."""
    is_shorter = size(side.node) <= SIMPLER * size(side.other)
    return is_shorter or operations(side.node) < operations(side.other)


def _is_news(formula: Node, side: Side) -> bool:
    """Whether the formula says more than the other side does by being spelt differently."""
    match side.other:
        case tree.Ranged(kind="Sum" | "Product", lower=tree.Number(), upper=tree.Number()):
            if size(formula) > WRITTEN_OUT * size(side.other):
                return False
    if operations(formula) or operations(side.other):
        return operations(formula) < operations(side.other)
    return isinstance(formula, tree.Number) or size(formula) <= SIMPLER * size(side.other)


def _is_respelt(claim: Node) -> bool:
    """Whether the sides become the same by the cancelling that SymPy does unasked."""
    if operations(claim):
        return False
    left, right = map(to_sympy, tree.children(claim))
    return bool(left == right)


def _corrections(
    side: Side, pieces: list[Piece], combine: Callable[[Expr, Expr], Expr]
) -> list[Node]:
    """Formulas that hold in one region, each also with Min, Max or Abs to carry it to others."""
    found: dict[Node, None] = {}
    varies = len({piece.sides for piece in pieces if not piece.region.values}) > 1
    for piece in pieces[:4]:
        wanted, stated = piece.sides[1 - side.position], piece.sides[side.position]
        if wanted is None:
            continue
        with suppress(symbolic.Stuck, symbolic.Exhausted, ZeroDivisionError), budget(STEPS):
            expr = combine(wanted, stated or S.Zero)
            if not expr.has(S.ComplexInfinity, S.NaN):
                found |= dict.fromkeys(_carried(neatest(expr), piece.cases if varies else ()))
    return sorted(found, key=size)


def _carried(formula: Node, facts: tuple[Fact, ...]) -> Iterator[Node]:
    yield formula
    for fact in facts:
        match relation(fact):
            case tree.Relation(operator, Symbol() as a, Symbol() as b) if operator[0] in "<>":
                low, high = (a, b) if operator[0] == "<" else (b, a)
                changes = {low.name: call("Min", a, b), high.name: call("Max", a, b)}
                for names in (*combinations(changes, 1), changes):
                    yield tree.substitute(formula, {name: changes[name] for name in names})
            case tree.Relation(">" | ">=", Symbol() as a, tree.Number(0)):
                yield tree.substitute(formula, {a.name: call("Abs", a)})


def _piecewise(side: Side, pieces: list[Piece], names: Names) -> list[Node]:
    """One branch for each formula that is needed; a boundary joins a neighbour that fits it."""

    def equals(formula: Node, expr: Expr, region: Region) -> bool:
        with suppress(symbolic.Undefined):
            gap = region.resolved(symbolic.value(formula, region, names) - expr)
            return symbolic.vanishes(symbolic.normal(gap))
        return False

    def fits(formula: Node, expr: Expr, region: Region) -> bool:
        return all(ok for _, ok in symbolic.by_cases(region, partial(equals, formula, expr)))

    branches: dict[Node, list[Conjunction]] = {}
    with suppress(symbolic.Stuck, symbolic.Exhausted, KeyError), budget(STEPS):
        for piece in pieces:
            if (expr := piece.sides[1 - side.position]) is None:
                return []
            fitting = (formula for formula in branches if fits(formula, expr, piece.region))
            formula = next(fitting, None) or neatest(expr)
            branches.setdefault(formula, []).append(_conjunction(piece.cases))
        if 1 < len(branches) <= MAX_BRANCHES:
            stated = [(formula, _condition(regions)) for formula, regions in branches.items()]
            *first, (last, _) = sorted(stated, key=lambda branch: size(branch[1]))
            return [cases(*first, otherwise=last)]
    return []


def _conjunction(facts: tuple[Fact, ...]) -> Conjunction:
    found: Conjunction = {}
    for expr, signs in facts:
        found[expr] = found.get(expr, ANY) & signs
    for expr in list(found):  # drop what the rest implies
        rest = Region()
        for other in (other for other in found if other != expr):
            rest = rest.knowing(other, found[other])
        if rest.surely(expr, found[expr]):
            del found[expr]
    return found


def _condition(regions: list[Conjunction]) -> Node:
    """The union of the regions. Two that differ in one sign become one."""
    for a, b in combinations(regions, 2):
        if a.keys() == b.keys() and sum(a[expr] != b[expr] for expr in a) == 1:
            merged = {expr: a[expr] | b[expr] for expr in a if a[expr] | b[expr] != ANY}
            return _condition([merged, *(other for other in regions if other not in (a, b))])
    options = [both(*(relation(Fact(*pair)) for pair in region.items())) for region in regions]
    return options[0] if len(options) == 1 else tree.Logic("Or", tuple(options))
