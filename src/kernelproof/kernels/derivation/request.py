"""`derive`: each part of a kernel's theory is worked out in a worker, under its own time limit."""

from itertools import islice
from typing import Any

from ...errors import InputError
from ...language.scope import Scope
from ...papers.claims import Claim, Source, Whereabouts
from ...papers.findings import Progress, examine
from ...runtime.requests import DEFAULT_TIMEOUT, GRACE_SECONDS, Texts, widened
from ...runtime.worker import Crashed, Stopped
from ...runtime.workers import LONGEST_TIMEOUT, checked_timeout, run
from ...theorems.kernel_claims import AbsolutelyIntegrable, Markov, PositiveSemidefinite
from .theory import Assertion, Established, Proposal, Subject, Theory

READING_SECONDS = 10
SEARCH_EFFORT = 3  # to find the formulas of a model takes longer than to check one


def derive(
    kernel: object,
    on: tuple[object, object] | str = ("0", "oo"),
    assuming: Texts = (),
    *,
    discrete: bool = False,
    dimension: int | str = 1,
    integers: Texts = (),
    define: Texts = (),
    latex: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
    validity_only: bool = False,
) -> Theory:
    """The theory of a kernel in t and s on the open interval `on`, or on its integers.

    Every verdict is for all parameters that `assuming` admits. With a `dimension`, a number or a
    name, the points are vectors as for `PositiveSemidefinite`. Then only validity is decided, and
    the spectrum of a kernel that is written in the distance Abs(t - s).
    `timeout` is the limit in seconds for each property; a claim about a derived formula has half
    of it. `validity_only` stops at the first property, which is all that a fit needs.

    Raises InputError if the kernel cannot be read, is not symmetric, or is undefined inside the
    interval, and if the interval is empty.
    """
    seconds = checked_timeout(timeout)
    scope = widened(Scope(latex=latex), assuming, integers, define)
    reading = kernel, on, discrete, dimension, scope, max(seconds, READING_SECONDS)
    try:
        subject: Subject = _job("subject", *reading)
    except Crashed:
        raise
    except Stopped as stop:
        raise InputError(f"the kernel could not be read: {stop}") from None
    verdicts: list[Established] = []
    for proposal in (properties := _properties(subject)):
        if progress:
            progress(len(verdicts), len(properties), proposal.title)
        invalid = verdicts and verdicts[0].weakest.verdict == "refuted"  # so the rest matters less
        claims = _claims(proposal, subject, seconds / 5 if invalid else seconds)
        outcomes = (claim.check() for claim in claims)
        verdicts.append(Established(proposal, tuple(outcome.result for outcome in outcomes)))
        if validity_only:
            return Theory(subject, tuple(verdicts), ())
    proposals, remarks = [], []
    for job, what in _further_work(verdicts, subject).items():
        try:
            proposals += _job(job, subject, min(SEARCH_EFFORT * seconds, LONGEST_TIMEOUT))
        except (Stopped, InputError) as stop:
            remarks.append(f"{what} could not be worked out: {stop}")
    findings = _decided(proposals, subject, seconds / 2, progress)
    failed = [finding for finding in findings if finding.weakest.verdict == "refuted"]
    remarks += [f"{finding.proposal.title}: no formula was found that holds" for finding in failed]
    kept = tuple(finding for finding in findings if finding not in failed)
    return Theory(subject, tuple(verdicts), kept, tuple(remarks))


def _job(name: str, *args: Any) -> Any:
    """The last argument is the time limit."""
    return run(f"{__package__}.jobs:{name}", *args, timeout=args[-1] + GRACE_SECONDS)


def _claims(proposal: Proposal, subject: Subject, seconds: float) -> list[Claim]:
    place = Whereabouts(Source("derived"), "", proposal.title, "", 0)
    seconds = min(seconds * proposal.effort, LONGEST_TIMEOUT)
    return [
        Claim(place, each.statement, each.within(subject.scope), "proved", None, "", seconds)
        for each in proposal.assertions
    ]


def _decided(
    proposals: list[Proposal], subject: Subject, seconds: float, progress: Progress | None
) -> list[Established]:
    """On all cores."""
    claims = [claim for proposal in proposals for claim in _claims(proposal, subject, seconds)]
    results = (outcome.result for outcome in examine(claims, progress=progress).outcomes)
    return [Established(each, tuple(islice(results, len(each.assertions)))) for each in proposals]


def _properties(subject: Subject) -> list[Proposal]:
    place = subject.kernel, "sphere" if subject.is_sphere else subject.on, subject.discrete
    finite = "Absolute summability" if subject.discrete else "Absolute integrability"
    claims = [
        ("psd", "Validity", PositiveSemidefinite(*place, subject.dimension)),
        ("markov", "Markov property", Markov(*place)),
        ("integrable", finite, AbsolutelyIntegrable(*place)),
    ]
    wanted = claims if subject.is_on_a_line else claims[:1]
    return [Proposal(name, title, (Assertion(claim),)) for name, title, claim in wanted]


def _further_work(properties: list[Established], subject: Subject) -> dict[str, str]:
    verdicts = {finding.proposal.name: finding.weakest.verdict for finding in properties}
    if subject.space:
        return {}
    if verdicts["psd"] != "proved":
        return {"valid_range": "The valid range"} if verdicts["psd"] == "refuted" else {}
    markov = {"clock": "The clock", "recursion": "The recursion"}
    state = {"state_space": "The state-space model"} | (
        {"autoregression": "The inverse"} if subject.discrete else {"energy": "The RKHS norm"}
    )
    spectrum = {"spectrum": "The spectrum"}
    if subject.dimension != 1:
        return spectrum
    return (markov if verdicts["markov"] == "proved" else state) | spectrum
