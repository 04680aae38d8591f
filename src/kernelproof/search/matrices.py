"""For a statement that holds matrices, look for a reduction to scalars or for a witness."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..language import tree
from ..language.builders import has_matrices
from ..language.tree import Formula, Statement, Witness, number
from ..memory import remembered
from ..numeric.audit import spot_check
from ..numeric.survey import survey
from ..symbolic import attempt, decide
from ..theorems.matrices.exact import admits, is_true_as_it_stands
from ..theorems.matrices.inverses import MAX_EXPANDED
from ..theorems.matrices.reduction import (
    WITNESS_STEPS,
    as_written_out,
    at_witness,
    by_determinant,
    by_evaluation,
    completed,
    derivation,
    size_names,
    working_on,
)
from ..theorems.matrices.working import Unproved
from ..verdict.derivation import Derivation, Objection, Unsettled
from .suspects import LOOK_SECONDS, sampled


@remembered
def search_matrices(statement: Statement) -> Derivation | Unsettled:
    """Raises `InputError` if nothing is admitted or shapes differ, and may raise `Exhausted`."""
    working = working_on(statement)
    decide(working.statement(tree.TRUE))  # raises if the assumptions contradict each other
    with attempt(WITNESS_STEPS // 4):
        if evaluated := by_evaluation(statement):
            return evaluated
    doubted = spot_check(statement).outcome == "disagrees"
    if doubted and (objection := _among(statement, sampled(statement))):
        return objection
    try:
        return derivation(statement, working, _admitted(statement))
    except Unproved as failure:
        return (
            _among(statement, working.suspects)
            or as_written_out(statement, working, failure)
            or _among(statement, _small_sizes(statement))
            or (_by_determinant(statement) if working.suspects else None)
            or _left_open(statement, failure.obstacle, working.suspects)
        )


def _admitted(statement: Statement) -> Witness | None:
    if not has_matrices(*statement.assumptions):
        return None
    points = survey(replace(statement, claim=tree.FALSE), LOOK_SECONDS).suspects
    return next((point for point in points if admits(statement, point)), None)


def _by_determinant(statement: Statement) -> Objection | None:
    objection = by_determinant(statement)
    fails = objection and isinstance(search_matrices(*objection.statements()), Objection)
    return objection if fails else None


def _left_open(
    statement: Statement, obstacle: str, suspects: list[Witness]
) -> Objection | Unsettled:
    """Sampling may support it only once every point that refutes an obligation is cleared."""
    if all(_is_cleared(statement, completed(statement, suspect)) for suspect in suspects):
        return Unsettled(obstacle, is_supported=True)
    doubt = f"{obstacle}; a step fails at a point where the claim could not be evaluated"
    return _among(statement, sampled(statement)) or Unsettled(doubt)


def _is_cleared(statement: Statement, witness: Witness) -> bool:
    with attempt(WITNESS_STEPS):
        closed = Statement(tree.instantiate(statement.claim, witness))
        return not admits(statement, witness) or is_true_as_it_stands(closed)
    return False


def _among(statement: Statement, suspects: Iterable[Witness]) -> Objection | None:
    for witness in (completed(statement, suspect) for suspect in suspects):
        with attempt(WITNESS_STEPS):
            if objection := at_witness(statement, witness):
                return objection
    return None


def _small_sizes(statement: Statement) -> Iterator[Witness]:
    """Where the claim is not proved once every name in a size is 1, 2, 3 or 4."""
    names = size_names(statement)
    for size in range(1, MAX_EXPANDED + 1 if names else 0):
        values = {name: Formula(number(size)) for name in names}
        claim, *assumptions = (
            tree.instantiate(n, values) for n in (statement.claim, *statement.assumptions)
        )
        small = Statement(claim, tuple(assumptions), statement.integers)
        working = working_on(small)
        with attempt(WITNESS_STEPS, Unproved):
            derivation(small, working, None)
        yield from ({**suspect, **values} for suspect in working.suspects)
