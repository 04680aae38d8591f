"""For a statement that the prover cannot take or leaves open: a reduction, or a witness."""

from contextlib import suppress

from ..language import tree
from ..language.builders import is_scalar
from ..language.linear.operations import is_linear
from ..language.tree import Statement
from ..numeric.survey import survey
from ..symbolic import STEPS_A_SECOND, Allowance, Exhausted, budget
from ..theorems.matrices.reduction import at_witness
from ..verdict.derivation import Derivation, Goal, Objection, Unsettled
from ..verdict.result import CrossCheck
from .matrices import search_matrices

SURVEY_SECONDS = 1.2
SUPPORTING_POINTS = 3


def search_statement(statement: Goal, allowance: Allowance) -> Derivation | Unsettled:
    assert isinstance(statement, Statement)
    if is_scalar(statement):
        return _surveyed(statement, "", allowance)
    from .linear.campaign import as_wholes, search_linear  # slow to import, and seldom needed

    if is_linear(statement.claim, *statement.assumptions):
        return search_linear(statement, allowance)
    try:
        with allowance.budget():
            found = search_matrices(statement)
    except Exhausted as error:
        found = Unsettled(str(error), is_supported=True)
    if isinstance(found, Unsettled) and (whole := as_wholes(statement, allowance)):
        return whole
    if isinstance(found, Unsettled) and found.is_supported:
        return _surveyed(statement, found.obstacle, allowance)
    return found


def _surveyed(statement: Statement, obstacle: str, allowance: Allowance) -> Objection | Unsettled:
    found = survey(statement, min(SURVEY_SECONDS, allowance.seconds / 4), allowance.last_moment)
    with suppress(Exhausted), budget(STEPS_A_SECOND, allowance.last_moment):
        for witness in found.suspects:
            if objection := at_witness(statement, witness):
                return objection
    if found.suspects:
        doubt = "it seems to fail numerically, but that could not be certified"
        return Unsettled(f"{obstacle}; {doubt}" if obstacle else doubt)
    if found.points < (SUPPORTING_POINTS if tree.free_names(statement.claim) else 1):
        return Unsettled(obstacle)
    return Unsettled(obstacle, True, CrossCheck("agrees", found.points, found.digits))
