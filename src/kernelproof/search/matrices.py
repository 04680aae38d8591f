"""For a statement that holds matrices, look for a reduction to scalars or for a witness."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from ..language import tree
from ..language.builders import added, has_matrices, multiplied
from ..language.tree import Formula, Statement, Witness, call, number
from ..memory import remembered
from ..numeric.audit import spot_check
from ..numeric.survey import survey
from ..numeric.witnesses import audit_witness
from ..symbolic import attempt, decide
from ..theorems.matrices import reduction
from ..theorems.matrices.entries import shifted
from ..theorems.matrices.exact import admits, is_true_as_it_stands
from ..theorems.matrices.inverses import MAX_EXPANDED
from ..theorems.matrices.reduction import WITNESS_STEPS, at_witness, completed, working_on
from ..theorems.matrices.working import Unproved
from ..verdict.derivation import Derivation, Objection, Unsettled

LOOK_SECONDS = 0.3
SIMPLE_INTEGERS = range(1, 9)
SIMPLE_NUMBERS = [Fraction(x) for x in "1 1/2 2 -1/2 -1 0".split()]


@remembered
def search_matrices(statement: Statement) -> Derivation | Unsettled:
    """Raises `InputError` if nothing is admitted or shapes differ, and may raise `Exhausted`."""
    working = working_on(statement)
    decide(working.statement(tree.TRUE))  # raises if the assumptions contradict each other
    with attempt(WITNESS_STEPS // 4):
        if evaluated := reduction.by_evaluation(statement):
            return evaluated
    doubted = spot_check(statement).outcome == "disagrees"
    if doubted and (objection := _among(statement, _sampled(statement))):
        return objection
    try:
        return reduction.derivation(statement, working, _admitted(statement))
    except Unproved as failure:
        return (
            _among(statement, working.suspects)
            or reduction.as_written_out(statement, working, failure)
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
    objection = reduction.by_determinant(statement)
    fails = objection and isinstance(search_matrices(*objection.statements()), Objection)
    return objection if fails else None


def _left_open(
    statement: Statement, obstacle: str, suspects: list[Witness]
) -> Objection | Unsettled:
    """Sampling may support it only once every point that refutes an obligation is cleared."""
    if all(_is_cleared(statement, completed(statement, suspect)) for suspect in suspects):
        return Unsettled(obstacle, is_supported=True)
    doubt = f"{obstacle}; a step fails at a point where the claim could not be evaluated"
    return _among(statement, _sampled(statement)) or Unsettled(doubt)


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
    names = reduction.size_names(statement)
    for size in range(1, MAX_EXPANDED + 1 if names else 0):
        values = {name: Formula(number(size)) for name in names}
        claim, *assumptions = (
            tree.instantiate(n, values) for n in (statement.claim, *statement.assumptions)
        )
        small = Statement(claim, tuple(assumptions), statement.integers)
        working = working_on(small)
        with attempt(WITNESS_STEPS, Unproved):
            reduction.derivation(small, working, None)
        yield from ({**suspect, **values} for suspect in working.suspects)


def _sampled(statement: Statement) -> Iterator[Witness]:
    """Points at which the claim seems to fail, made simple enough to check by hand."""
    for suspect in survey(statement, LOOK_SECONDS).suspects[:2]:
        witness = completed(statement, suspect)
        for _ in range(2):  # an index must shrink before its size can
            for choices in _simpler(statement, witness):
                changed = ({**witness, **choice} for choice in choices)
                failing = (w for w in changed if w == witness or _fails(statement, w))
                witness = next(failing, witness)
        yield witness


def _simpler(statement: Statement, witness: Witness) -> Iterator[list[Witness]]:
    for name in sorted(witness, key=lambda name: name not in statement.integers):
        if count := len(witness[name].parameters):
            yield [{name: formula} for formula in _formulas(count)]
        else:
            values = SIMPLE_INTEGERS if name in statement.integers else SIMPLE_NUMBERS
            yield [{name: Formula(number(value))} for value in values]


def _formulas(count: int) -> Iterator[Formula]:
    parameters = tuple("ij"[k % 2] + "_" * (k // 2) for k in range(count))
    x = added(*(multiplied(number(k), tree.Symbol(p)) for k, p in enumerate(parameters, 1)))
    bounded = call("/", x, shifted(call("Abs", x), 1))
    for body in (x, shifted(x, -1), call("^", number(2), x), bounded):
        yield Formula(body, parameters)


def _fails(statement: Statement, witness: Witness) -> bool:
    opinions = (audit_witness(statement, witness, why) for why in ("false", "undefined"))
    return any(opinion.outcome == "agrees" for opinion in opinions)
