"""The verdict on one statement. This is where a statement becomes `proved` or `refuted`."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import InputError
from ..language import tree
from ..language.tree import Statement
from ..numeric.audit import Opinion, cross_check_proof, cross_check_witness, survey
from ..search import matrices as matrices
from ..symbolic.prover import Open, Proof, decide, refuted_at
from ..symbolic.witnesses import Refutation
from ..symbolic.work.outcomes import Exhausted, budget
from .evidence import as_read, proof_steps, refutation_fields
from .result import CrossCheck, Result

STEPS_A_SECOND = 15_000
PROVER_SHARE = 0.7  # of the time limit; the rest is for the numerical survey
SURVEY_SECONDS = 1.2
SUPPORTING_POINTS = 3


def judge(statement: Statement, seconds: float = 10) -> Result:
    if has_matrices := matrices.holds_matrices(statement):
        statement = matrices.with_sizes(statement)
    claim = statement.claim
    if isinstance(claim, tree.Logic) and claim.name in ("Chain", "And") and len(claim.args) > 1:
        return _link_by_link(statement, claim.args, seconds)
    deadline = time.monotonic() + seconds
    try:
        with budget(int(STEPS_A_SECOND * seconds), PROVER_SHARE * seconds):
            outcome = matrices.decide(statement) if has_matrices else decide(statement)
    except Exhausted as error:
        outcome = Open(str(error))
    if isinstance(outcome, Proof):
        proved = replace(as_read(statement, "proved"), steps=proof_steps(statement, outcome))
        return cross_checked(proved, cross_check_proof(statement))
    if isinstance(outcome, matrices.Reduction):
        reduced = replace(as_read(statement, "proved"), **outcome.fields("proved"))
        return cross_checked(reduced, matrices.second_opinion(statement))
    if isinstance(outcome, Refutation):
        return _refuted(statement, outcome)
    if outcome.doubtful:
        return replace(as_read(statement, "undecided"), detail=outcome.obstacle)
    return _surveyed(statement, outcome.obstacle, deadline)


def judge_obligation(statement: Statement, given: Sequence[tree.Node], seconds: float) -> Result:
    """Its assumptions beyond the `given` ones are ranges, which may be empty, as 1 <= i < 1 is."""
    try:
        return judge(statement, seconds)
    except InputError:  # raised again below if the given assumptions are what is contradictory
        ranges = tree.Logic("And", tuple(a for a in statement.assumptions if a not in given))
        claim = tree.Logic("Implies", (ranges, statement.claim))
        return judge(Statement(claim, tuple(given), statement.integers), seconds)


def _refuted(statement: Statement, refutation: Refutation) -> Result:
    refuted = replace(as_read(statement, "refuted"), **refutation_fields(refutation))
    return cross_checked(
        refuted, cross_check_witness(statement, refutation.witness, refutation.reason)
    )


def cross_checked(result: Result, opinion: Opinion) -> Result:
    """A verdict that the second opinion contradicts is withheld."""
    result = replace(result, cross_check=CrossCheck(**vars(opinion)))
    if opinion.outcome != "disagrees":
        return result
    detail = f"internal error: the prover's verdict was '{result.verdict}', but mpmath disagrees"
    return replace(result, verdict="undecided", reason=None, detail=detail, internal_error=True)


def _surveyed(statement: Statement, obstacle: str, deadline: float) -> Result:
    found = survey(statement, min(SURVEY_SECONDS, max(deadline - time.monotonic(), 0) / 2))
    with suppress(Exhausted), budget(STEPS_A_SECOND, 0.8 * (deadline - time.monotonic())):
        for witness in found.suspects:
            certify = matrices.refuted_at if matrices.holds_matrices(statement) else refuted_at
            if refutation := certify(statement, witness):
                return _refuted(statement, refutation)
    if found.suspects:
        doubt = f"{obstacle}; it seems to fail numerically, but that could not be certified"
        return replace(as_read(statement, "undecided"), detail=doubt)
    if found.points < (SUPPORTING_POINTS if tree.free_names(statement.claim) else 1):
        return replace(as_read(statement, "undecided"), detail=obstacle)
    agreement = CrossCheck("agrees", found.points, found.digits)
    return replace(as_read(statement, "supported"), detail=obstacle, cross_check=agreement)


def _link_by_link(statement: Statement, links: tuple[tree.Node, ...], seconds: float) -> Result:
    deadline, parts = time.monotonic() + seconds, []
    written = statement.written
    shown = (
        written.args
        if isinstance(written, tree.Logic) and len(written.args) == len(links)
        else links
    )
    for k, (link, as_written) in enumerate(zip(links, shown, strict=True)):
        share = (deadline - time.monotonic()) / min(len(links) - k, 2)
        parts.append(judge(replace(statement, claim=link, written=as_written), share))
    order = ["refuted", "undecided", "supported", "proved"]
    k, weakest = min(enumerate(parts), key=lambda pair: order.index(pair[1].verdict))
    whole = as_read(statement, weakest.verdict)
    where = "" if weakest.verdict == "proved" else f"link {k + 1} is {weakest.verdict}"
    return replace(
        weakest,
        statement=whole.statement,
        written=whole.written,
        latex=whole.latex,
        detail=": ".join(filter(None, (where, weakest.detail))),
        steps=(),
        parts=tuple(parts),
        internal_error=any(part.internal_error for part in parts),
    )
