"""Decide a statement that holds matrices: a reduction to proved scalars, or a certified witness."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..language import tree
from ..language.tree import Formula, Node, Statement, Witness, number
from ..numeric.audit import survey
from ..symbolic import prover
from ..symbolic.prover import Open, Proof
from ..symbolic.witnesses import Refutation
from ..symbolic.work.outcomes import Exhausted, Stuck, budget, spend
from ..theorems.matrices.conditions import consequence, establish
from ..theorems.matrices.entries import ONE, ZERO, compare, has_matrices
from ..theorems.matrices.exact import admits, is_true_as_it_stands, placed, refuted_at
from ..theorems.matrices.inverses import MAX_EXPANDED
from ..theorems.matrices.lowering import scalar
from ..theorems.matrices.working import Argument, Citation, Obligation, Unproved, second_opinion
from ..verdict.evidence import as_read, proof_steps, step
from ..verdict.result import Verdict
from .suspects import LOOK_SECONDS, completed, sampled

__all__ = ["Reduction", "decide", "holds_matrices", "refuted_at", "second_opinion", "with_sizes"]

WITNESS_STEPS = 8000
IMAGINARY = tree.Constant("imaginary")


@dataclass(frozen=True)
class Reduction:
    """The claim follows from these theorems and proved obligations, and admits some value."""

    citations: tuple[Citation, ...]
    obligations: tuple[Obligation, ...]

    def fields(self, verdict: Verdict) -> dict[str, Any]:
        """The evidence, as fields of a result. Each obligation is a part with this verdict."""
        proved = [(each, each.proof) for each in self.obligations if each.proof]
        steps = [step("Every entry of every matrix exists.")]
        steps += [step(citation.words, citation.formula) for citation in self.citations]
        steps += [
            step(f"{each.words[0].upper()}{each.words[1:]}: part {k}.")
            for k, (each, _) in enumerate(proved, 1)
        ]
        parts = (
            replace(as_read(each.statement, verdict), steps=proof_steps(each.statement, proof))
            for each, proof in proved
        )
        theorems = dict.fromkeys(citation.theorem for citation in self.citations)
        return {"steps": tuple(steps), "theorems": tuple(theorems), "parts": tuple(parts)}


def holds_matrices(statement: Statement) -> bool:
    return has_matrices(statement.claim, *statement.assumptions)


def _size_names(statement: Statement) -> list[str]:
    nodes = (statement.claim, *statement.assumptions)
    sizes = [
        part.size for node in nodes for part in tree.walk(node) if isinstance(part, tree.Indexed)
    ]
    return sorted(tree.free_names(*sizes) & statement.integers)


def with_sizes(statement: Statement) -> Statement:
    """A name in a size is at least 1, unless the assumptions keep it from being negative."""
    plain = _argument(statement).about(set(statement.integers))
    unsaid = []
    for name in map(tree.Symbol, _size_names(statement)):
        try:
            with budget(WITNESS_STEPS):
                plain.require("a size is not negative", compare(name, ">=", ZERO))
        except (Unproved, Exhausted):
            unsaid.append(compare(name, ">=", ONE))
    return replace(statement, assumptions=tuple(dict.fromkeys((*statement.assumptions, *unsaid))))


def _argument(statement: Statement) -> Argument:
    plain = tuple(node for node in statement.assumptions if not has_matrices(node))
    taken = tree.free_names(statement.claim, *statement.assumptions)
    return Argument(plain, statement.integers, frozenset(taken))


def decide(statement: Statement) -> Reduction | Refutation | Open:
    """Raises `InputError` if nothing is admitted or shapes differ, and may raise `Exhausted`."""
    argument = _argument(statement)
    admission = prover.decide(argument.statement(tree.TRUE))
    with suppress(Exhausted), budget(WITNESS_STEPS // 4):
        if is_true_as_it_stands(statement):
            return Reduction((Citation("Gaussian elimination", "Evaluate exactly."),), ())
    doubted = second_opinion(statement).outcome == "disagrees"
    if doubted and (refutation := _among(statement, sampled(statement))):
        return refutation
    try:
        _reduce(argument, statement)
    except Unproved as failure:
        return (
            _among(statement, argument.suspects)
            or _as_written_out(statement, failure)
            or _among(statement, _small_sizes(statement))
            or (_by_determinant(statement) if argument.suspects else None)
            or _left_open(statement, failure.obstacle, argument.suspects)
        )
    if not isinstance(admission, Proof) or not _admits_something(statement):
        return Open("no value that satisfies the assumptions could be certified")
    record = list(dict.fromkeys(argument.record))
    return Reduction(
        tuple(x for x in record if isinstance(x, Citation)),
        tuple(x for x in record if isinstance(x, Obligation)),
    )


def written_out(statement: Statement) -> Statement:
    """A claim on values with its matrices written out. Raises `Stuck` if they cannot be."""
    argument = _argument(statement)
    try:
        return argument.statement(scalar(argument, statement.claim))
    except Unproved as failure:
        raise Stuck(failure.obstacle) from failure


def stumbling_block(statement: Statement) -> Statement:
    """The obligation at which the reduction stops. Raises `Stuck` if it does not stop at one."""
    try:
        _reduce(_argument(statement), statement)
    except Unproved as failure:
        if failure.statement:
            return failure.statement
    raise Stuck("no single obligation fails")


def _reduce(argument: Argument, statement: Statement) -> None:
    for assumption in filter(has_matrices, statement.assumptions):
        with argument.attempt():  # an assumption that is not used loses no soundness
            argument = argument.given(consequence(argument, assumption))
    establish(argument, statement.claim)


def _admits_something(statement: Statement) -> bool:
    if not has_matrices(*statement.assumptions):
        return True
    points = survey(replace(statement, claim=tree.FALSE), LOOK_SECONDS).suspects
    return any(admits(statement, point) for point in points)


def _as_written_out(statement: Statement, failure: Unproved) -> Refutation | None:
    """For a size too large to evaluate: every step so far was proved, and was an equivalence."""
    if isinstance(statement.claim, tree.Logic) or has_matrices(*statement.assumptions):
        return None
    if not failure.decisive or failure.refutation is None:
        return None
    found = failure.refutation.witness
    witness = completed(statement, found)
    if failure.refutation.reason == "undefined":
        excused = any(map(_excuses_points, tree.walk(statement.claim)))
        return None if excused else replace(failure.refutation, witness=witness)
    indices = [found[name] for name in sorted(found.keys() - witness.keys())]
    return replace(failure.refutation, witness=placed(witness, indices))


def _by_determinant(statement: Statement) -> Refutation | None:
    """A real matrix whose determinant is not positive is not positive definite."""
    match claim := statement.claim:
        case tree.Predicate("positive_definite", args) if IMAGINARY not in tree.walk(claim):
            found = decide(replace(statement, claim=compare(tree.call("det", *args), ">", ZERO)))
            if isinstance(found, Refutation) and found.reason == "false":
                return Refutation(found.witness, "false")
    return None


def _left_open(statement: Statement, obstacle: str, suspects: list[Witness]) -> Refutation | Open:
    """Sampling supports nothing while a point that refutes an obligation has not been cleared."""
    if all(_is_cleared(statement, completed(statement, suspect)) for suspect in suspects):
        return Open(obstacle)
    doubt = f"{obstacle}; a step fails at a point where the claim could not be evaluated"
    return _among(statement, sampled(statement)) or Open(doubt, doubtful=True)


def _is_cleared(statement: Statement, witness: Witness) -> bool:
    with suppress(Exhausted), budget(WITNESS_STEPS):
        closed = Statement(tree.instantiate(statement.claim, witness))
        return not admits(statement, witness) or is_true_as_it_stands(closed)
    return False


def _excuses_points(node: Node) -> bool:
    """Whether the node may exist, or be decided, where a matrix inside it does not exist."""
    if isinstance(node, tree.Ranged):
        return node.kind == "Integral" and has_matrices(node)
    is_limit = isinstance(node, tree.Limit | tree.Derivative)
    return (is_limit or getattr(node, "name", "") == "converges") and has_matrices(node)


def _among(statement: Statement, suspects: Iterable[Witness]) -> Refutation | None:
    for witness in (completed(statement, suspect) for suspect in suspects):
        with suppress(Exhausted), budget(WITNESS_STEPS):
            if refutation := refuted_at(statement, witness):
                return refutation
        spend(0)
    return None


def _small_sizes(statement: Statement) -> Iterator[Witness]:
    """Where the claim is not proved once every name in a size is 1, 2, 3 or 4."""
    names = _size_names(statement)
    for size in range(1, MAX_EXPANDED + 1 if names else 0):
        values = {name: Formula(number(size)) for name in names}
        claim, *assumptions = (
            tree.instantiate(n, values) for n in (statement.claim, *statement.assumptions)
        )
        small = Statement(claim, tuple(assumptions), statement.integers)
        argument = _argument(small)
        with suppress(Unproved, Exhausted), budget(WITNESS_STEPS):
            _reduce(argument, small)
        spend(0)
        yield from ({**suspect, **values} for suspect in argument.suspects)
