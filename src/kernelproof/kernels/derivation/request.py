"""`derive`: each part of a kernel's theory is worked out in a worker, under its own time limit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...errors import InputError
from ...language.scope import Scope
from ...referee.requests import DEFAULT_TIMEOUT, GRACE_SECONDS, Texts, decide, widened
from ...referee.result import Result
from ...referee.validity.claim import PositiveSemidefinite
from ...referee.workers import Stopped, checked_timeout, run
from .properties import AbsolutelyIntegrable, Markov
from .theory import Assertion, Finding, Proposal, Subject, Theory

READING_SECONDS = 10


def derive(
    kernel: object,
    on: tuple[object, object] = ("0", "oo"),
    assuming: Texts = (),
    *,
    discrete: bool = False,
    dimension: int = 1,
    integers: Texts = (),
    define: Texts = (),
    latex: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Callable[[int, int, str], None] | None = None,
) -> Theory:
    """The theory of a kernel in t and s on the open interval `on`, or on its integers.

    Every verdict is for all parameters that `assuming` admits. With a `dimension` above 1 the
    kernel is one of the distance Abs(t - s), and only its validity is decided. `timeout` is the
    limit in seconds for each claim.

    Raises InputError if the kernel cannot be read, is not symmetric, or is undefined inside the
    interval, and if the interval is empty.
    """
    seconds = checked_timeout(timeout)
    scope = widened(Scope(latex=latex), assuming, integers, define)
    try:
        subject: Subject = _job(
            "subject", kernel, on, discrete, dimension, scope, max(seconds, READING_SECONDS)
        )
    except Stopped as stop:
        raise InputError(f"the kernel could not be read: {stop}") from None
    proposals, findings, remarks = _properties(subject), [], []

    def settle() -> None:
        for proposal in proposals[len(findings) :]:
            if progress:
                progress(len(findings), len(proposals), proposal.title)
            findings.append(
                Finding(proposal, tuple(_decided(a, subject, seconds) for a in proposal.assertions))
            )

    settle()
    verdicts = {finding.proposal.name: finding.weakest.verdict for finding in findings}
    for job, what in _further_work(verdicts, subject).items():
        try:
            proposals += _job(job, subject, seconds)
        except (Stopped, InputError) as stop:
            remarks.append(f"{what} could not be worked out: {stop}")
    settle()
    return Theory(
        subject, tuple(findings[: len(verdicts)]), tuple(findings[len(verdicts) :]), tuple(remarks)
    )


def _job(name: str, *args: Any) -> Any:
    """The last argument is the time limit."""
    return run(f"{__package__}.jobs:{name}", *args, timeout=args[-1] + GRACE_SECONDS)


def _decided(assertion: Assertion, subject: Subject, seconds: float) -> Result:
    try:
        return decide(assertion.statement, assertion.within(subject.scope), seconds, repair=False)
    except InputError as error:  # a derived formula may pass a limit of size
        return Result("undecided", str(assertion.statement), detail=str(error))


def _properties(subject: Subject) -> list[Proposal]:
    place = subject.kernel, subject.on, subject.discrete
    finite = "Absolute summability" if subject.discrete else "Absolute integrability"
    claims = [
        ("psd", "Validity", PositiveSemidefinite(*place, subject.dimension)),
        ("markov", "Markov property", Markov(*place)),
        ("integrable", finite, AbsolutelyIntegrable(*place)),
    ]
    wanted = claims if subject.dimension == 1 else claims[:1]
    return [Proposal(name, title, (Assertion(claim),)) for name, title, claim in wanted]


def _further_work(verdicts: dict[str, str], subject: Subject) -> dict[str, str]:
    if verdicts["psd"] != "proved":
        return {"valid_range": "The valid range"} if verdicts["psd"] == "refuted" else {}
    markov = {"recursion": "The recursion", "clock": "The clock"}
    stationary = {"spectrum": "The spectral density"} if subject.dimension == 1 else {}
    return (markov if verdicts.get("markov") == "proved" else {}) | stationary
