"""Repairs that add a missing assumption: the weakest simple one that excludes every failure."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from sympy import Add, Expr, S

from ... import symbolic
from ...language import tree
from ...language.builders import compare, has_matrices, negative, size
from ...language.printer import text
from ...language.tree import ONE, ZERO, Node, Statement, Symbol
from ...symbolic import NONZERO, Exhausted, Fact, Stuck, budget, normal, symbols_of
from ...theorems.matrices.entries import within
from .candidates import Candidate, operations
from .edits import LOOSENED, spelling
from .regions import STEPS, Piece
from .trials import Probe, Trials

MAX_BORDER = 16  # nodes
MAX_ROUNDS = 10
SURVEYING = 400_000  # operations on doubles
Border = tuple[Node, Node]  # two values whose order may matter


@dataclass(frozen=True)
class _Proviso:
    """A condition, with the points that satisfy it and those that do so strictly, as bits."""

    conditions: tuple[Node, ...]
    admits: int
    interior: int
    cost: float


def provisos(trials: Trials, claim: Node, pieces: Callable[[], list[Piece]]) -> Iterator[Candidate]:
    """Each candidate that is refuted leaves a witness in the trials, for the next to exclude."""
    limit, probes = trials.spent + SURVEYING, list(trials.generic())
    outcomes = [
        p.holds(claim) if k < 4 or trials.spent < limit else None for k, p in enumerate(probes)
    ]
    void = map(partial(_is_void, claim), probes, outcomes)
    good = _bits(outcome is not False for outcome in outcomes) & ~_bits(void)
    if (not any(outcomes) and False in outcomes) or not _is_roomy(good, probes):
        return
    borders = _borders(trials.statement, claim, pieces())
    tried: set[tuple[Node, ...]] = set()
    for _ in range(MAX_ROUNDS):
        points = [*probes, *trials.witnesses]
        known = [p.refutes == claim or p.holds(claim) is False for p in trials.witnesses]
        bad = _bits([outcome is False for outcome in outcomes] + known)
        atoms = [
            atom
            for border, cost in borders.items()
            for atom in _atoms(trials.statement, border, cost, points)
        ]
        options = [p for p in _combined(atoms, bad) if p.conditions not in tried]
        options = [p for p in options if _is_roomy(p.interior & good, probes)]
        if not options:
            return
        best = max(options, key=lambda p: (p.admits & good).bit_count() - p.cost)
        tried.add(best.conditions)
        yield Candidate(_words(best.conditions), claim, best.conditions)


def index_ranges(trials: Trials) -> Iterator[Candidate]:
    """That each free index of an entry lies inside a matrix of the statement's one size."""
    claim, probes = trials.statement.claim, list(trials.generic())
    sizes = {part.size for part in tree.walk(claim) if isinstance(part, tree.Indexed)} - {ONE}
    entries = (p for p in tree.walk(claim) if isinstance(p, tree.Call) and p.name == "entry")
    indices = [i for entry in entries for i in entry.args[1:] if i not in sizes]
    free = [i for i in indices if set() < tree.free_names(i) <= tree.free_names(claim)]
    for bound in sizes if len(sizes) == 1 else ():
        ranges = dict.fromkeys(end for i in free for end in within(i, bound))
        missing = tuple(end for end in ranges if end not in trials.statement.assumptions)
        if missing and _is_roomy(_bits([all(map(p.holds, missing)) for p in probes]), probes):
            yield Candidate(_words(missing), claim, missing)


def domains(trials: Trials) -> Iterator[Candidate]:
    """That what stands under a root, a logarithm or a bar is positive, however seldom it is."""
    statement = trials.statement
    for part in reversed(dict.fromkeys(tree.walk(claim := statement.claim))):  # innermost first
        if not isinstance(part, tree.Call) or part.name not in ("sqrt", "log", "/"):
            continue
        inner = part.args[-1]
        if operations(inner) or not set() < tree.free_names(inner) <= tree.free_names(claim):
            continue
        if not trials.passes(positive := compare(inner, ">", ZERO)):
            narrower = replace(statement, assumptions=(*statement.assumptions, positive))
            inside = Trials(narrower, trials.allowance)
            points = [*inside.generic(8), *trials.generic(8)]
            kept = _bits([bool(point.holds(positive)) for point in points])
            if _is_roomy(kept, points) and inside.passes(claim):
                yield Candidate(_words((positive,)), claim, (positive,))


def anchors(claim: Node) -> Iterator[Candidate]:
    """That an arbitrary function vanishes at an end of an integral, as Poincare's bound needs."""
    found: dict[Node, None] = {}
    for part in tree.walk(claim):
        if isinstance(part, tree.Ranged) and part.kind == "Integral":
            ends = [end for end in (part.lower, part.upper) if isinstance(end, tree.Number)]
            for use in tree.walk(part.body):
                if isinstance(use, tree.Unknown) and len(use.args) == 1:
                    found |= {compare(replace(use, args=(x,)), "==", ZERO): None for x in ends}
    for count in (1, 2):
        yield from (Candidate(_words(some), claim, some) for some in combinations(found, count))


def _bits(flags: Iterable[bool]) -> int:
    return sum(flag << k for k, flag in enumerate(flags))


def _is_roomy(kept: int, probes: list[Probe]) -> bool:
    """Whether the points that are kept let every name vary that varies among them all."""
    points = [probe.witness for k, probe in enumerate(probes) if kept >> k & 1]
    return bool(points) and all(
        len({point.get(name) for point in points}) > 1
        for name in points[0]
        if len({probe.witness.get(name) for probe in probes}) > 1
    )


def _is_void(claim: Node, probe: Probe, outcome: bool | None) -> bool:
    """Whether an equation holds here only because both sides vanish."""
    if not outcome or not isinstance(claim, tree.Relation) or claim.operator != "==":
        return False
    return ZERO not in (claim.left, claim.right) and not any(probe.floats(claim.right))


def _words(conditions: tuple[Node, ...]) -> str:
    relations = [c for c in conditions if isinstance(c, tree.Relation) and c.operator == "!="]
    if len(relations) == len(conditions):
        places = (f"at {text(r.left)} = {text(r.right)}" for r in relations)
        return "holds except " + " and ".join(places)
    return "holds if " + " and ".join(map(text, conditions))


def _borders(statement: Statement, claim: Node, pieces: list[Piece]) -> dict[Border, float]:
    """Each with its cost: those that the prover met are likelier than the merely simple."""
    found: dict[Border, float] = {}
    with suppress(Stuck, Exhausted, KeyError), budget(STEPS):
        for expr in dict.fromkeys(expr for piece in pieces for expr in _deciding(piece, claim)):
            left, right = tree.children(apart := symbolic.relation(Fact(expr, NONZERO)))
            if size(apart) <= MAX_BORDER:
                found.setdefault((left, right), size(apart) / 100)
    names = tree.free_names(claim, *statement.assumptions)
    terms = (n for n in tree.walk(claim) if isinstance(n, tree.Term) and len(n.args) == 1)
    starts = dict.fromkeys(tree.Term(term.name, (ONE,)) for term in terms)
    values = [*map(Symbol, sorted(tree.free_names(claim))), *starts]
    divisors = (n.args[1] for n in tree.walk(claim) if isinstance(n, tree.Call) and n.name == "/")
    whole = [x for x in values if isinstance(x, Symbol) and x.name in statement.integers]
    simple = [
        *((x, level) for level in (ZERO, ONE, negative(ONE)) for x in values),
        *((x, tree.number(2)) for x in whole),
        *((x, y) for x, y in combinations(values, 2) if (x in whole) == (y in whole)),
        *((x, ZERO) for x in divisors if size(x) < MAX_BORDER),
    ]
    for rank, border in enumerate(simple):
        if border[::-1] not in found:
            found.setdefault(border, 1 + rank / 1000)
    stated = {spelling(side) for side in tree.children(claim)}
    return {
        border: cost
        for border, cost in found.items()
        if set() < tree.free_names(*border) <= names or border[0] in starts
        if not any(map(operations, border)) and set(map(spelling, border)) != stated
        if sum(map(size, border)) + 1 < size(claim)
    }


def _deciding(piece: Piece, claim: Node) -> Iterator[Expr]:
    """The values whose signs set the region apart, and the factors of the gap between the sides."""
    yield from (fact.expr for fact in piece.cases)
    left, right = piece.sides
    if left is None or right is None or (gap := normal(left - right)) == 0:
        return
    found = _factors(gap)
    if has_matrices(claim):
        yield from found
    elif found and not normal(gap / found[0]).is_Rational:  # the whole gap restates the claim
        yield from filter(_is_solved, found)


def _factors(expr: Expr) -> list[Expr]:
    """Those whose signs decide that of the expression; exp(a) - exp(b) has the sign of a - b."""
    found = []
    for factor, _ in symbolic.factors(expr)[1]:
        terms = [term.as_coeff_Mul() for term in Add.make_args(factor)]
        powers = [
            S.Zero if x == 1 else x.args[0]
            for _, x in terms
            if x == 1 or isinstance(x, symbolic.Exp)
        ]
        if len(powers) == len(terms) == 2 and terms[0][0] == -terms[1][0]:
            found += _factors(normal(powers[0] - powers[1]))
        elif symbols_of(factor):
            found.append(factor)
    return found


def _is_solved(factor: Expr) -> bool:
    """Whether its sign is a plain bound on some name, and not the claim in another form."""
    inside = {x for atom in symbolic.outer_atoms(factor) for x in symbols_of(atom)}
    return any(factor.as_poly(x).degree() == 1 for x in symbols_of(factor) - inside)


def _atoms(
    statement: Statement, border: Border, cost: float, points: list[Probe]
) -> Iterator[_Proviso]:
    left, right = border
    below, above, level = (
        _bits(bool(p.holds(compare(left, operator, right))) for p in points)
        for operator in ("<", ">", "==")
    )

    def atom(operator: str, admits: int, interior: int, extra: float) -> _Proviso:
        return _Proviso((compare(left, operator, right),), admits, interior, cost + extra)

    yield atom("!=", below | above, below | above, 0)
    excluded = (a for a in statement.assumptions if getattr(a, "operator", "") == "!=")
    pairs = (set(map(spelling, tree.children(a))) for a in excluded)
    is_excluded = set(map(spelling, border)) in pairs
    # To cap an integer leaves finitely many cases.
    is_cap = not tree.free_names(right) and tree.free_names(left) <= statement.integers
    for operator, strictly in [(">", above)] if is_cap else [(">", above), ("<", below)]:
        if not is_excluded:
            yield atom(LOOSENED[operator], strictly | level, strictly, 0.01)
        yield atom(operator, strictly, strictly, 0.02)


def _go_together(a: _Proviso, b: _Proviso) -> bool:
    """Two conditions that are merely simple must be two signs, or the two ends of a range."""
    (x, first), (y, second) = (tree.children(atom.conditions[0]) for atom in (a, b))
    return min(a.cost, b.cost) < 1 or x == y or first == second == ZERO


def _combined(atoms: list[_Proviso], bad: int) -> Iterator[_Proviso]:
    """The conditions of one or two atoms that admit no bad point."""
    safe = [atom for atom in atoms if not atom.admits & bad]
    yield from safe
    for a, b in combinations([atom for atom in safe if atom.cost < 1], 2):
        either = tree.Logic("Or", a.conditions + b.conditions)
        yield _Proviso((either,), a.admits | b.admits, a.interior | b.interior, a.cost + b.cost + 2)
    for a, b in combinations([atom for atom in atoms if 0 < atom.admits & bad < bad], 2):
        if not a.admits & b.admits & bad and _go_together(a, b):
            conditions, cost = a.conditions + b.conditions, a.cost + b.cost + 2
            yield _Proviso(conditions, a.admits & b.admits, a.interior & b.interior, cost)
