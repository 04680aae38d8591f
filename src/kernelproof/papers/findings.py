"""Decide many claims on all cores, and hold everything that a report shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, field, fields
from math import isfinite
from typing import Any, get_args

from ..display import rendered
from ..runtime.workers import cores, stop_all
from ..verdict.result import Verdict
from .claims import Claim, Comment, Note, Outcome, Source
from .review import Topic, numbered_results, topics
from .studies import Exhibit, Measurement

Progress = Callable[[int, int, str], None]  # tasks done, tasks in all, the latest one's name


@dataclass(frozen=True)
class Problem:
    """A file or a study that did not run to its end."""

    where: str
    message: str


@dataclass(frozen=True)
class Measured:
    """What a numerical check found."""

    source: str
    ref: str
    about: str
    measurements: tuple[Measurement, ...]

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self.measurements)

    def to_dict(self) -> dict[str, Any]:
        rows = [
            {name: _for_json(value) for name, value in vars(each).items()} | {"passed": each.passed}
            for each in self.measurements
        ]
        return vars(self) | {"passed": self.passed, "measurements": rows}


@dataclass(frozen=True, repr=False)
class Findings:
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    numerics: list[Measured] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)

    def __add__(self, other: Findings) -> Findings:
        return Findings(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    @property
    def surprises(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.as_expected]

    @property
    def failed_numerics(self) -> list[Measured]:
        return [check for check in self.numerics if not check.passed]

    @property
    def as_expected(self) -> bool:
        return not (self.surprises or self.failed_numerics or self.problems)

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(outcome.result.verdict for outcome in self.outcomes)
        return {verdict: found[verdict] for verdict in get_args(Verdict)}

    @property
    def census(self) -> dict[str, Counter[str]]:
        """The verdicts, counted apart by whose claim each is."""
        census: dict[str, Counter[str]] = {}
        for outcome in self.outcomes:
            census.setdefault(outcome.claim.category, Counter())[outcome.result.verdict] += 1
        return census

    def topics(self, kind: str) -> list[Topic]:
        """Each "finding", by rank, or each "question" or "remark", with what stands beneath it."""
        return topics(kind, self.comments, self.outcomes, self.notes)

    def by_source(self) -> dict[Source, Findings]:
        sources: dict[str, Source] = {}
        unchecked = [note.place for note in (*self.notes, *self.comments)]
        for place in [outcome.claim.place for outcome in self.outcomes] + unchecked:
            sources.setdefault(place.source.name, place.source)
        return {
            source: Findings(
                [outcome for outcome in self.outcomes if outcome.claim.place.source.name == name],
                [note for note in self.notes if note.place.source.name == name],
                [check for check in self.numerics if check.source == name],
                [exhibit for exhibit in self.exhibits if exhibit.source == name],
                comments=[each for each in self.comments if each.place.source.name == name],
            )
            for name, source in sources.items()
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "as_expected": self.as_expected,
            "counts": self.counts,
            "sources": [
                asdict(source)
                | {"counts": part.counts, "census": part.census}
                | {"results": numbered_results(source, part.outcomes)}
                for source, part in self.by_source().items()
            ],
            **{
                f"{kind}s": [topic.to_dict() for topic in self.topics(kind)]
                for kind in ("finding", "question", "remark")
            },
            "claims": [outcome.to_dict() for outcome in self.outcomes],
            "notes": [
                {"source": n.place.source.name, "ref": n.place.ref, "kind": n.kind, "text": n.text}
                for n in self.notes
            ],
            "numerics": [check.to_dict() for check in self.numerics],
            "exhibits": [asdict(exhibit) for exhibit in self.exhibits],
            "problems": [asdict(problem) for problem in self.problems],
        }

    def __bool__(self) -> bool:
        raise TypeError("findings are neither true nor false: look at .as_expected")

    def __repr__(self) -> str:
        return rendered("terminal:describe_findings", self, each_claim=True)

    def _repr_html_(self) -> str:
        return rendered("findings_page:for_jupyter", self)


def examine(
    entries: Sequence[Claim | Note],
    studies: Mapping[str, Callable[[], Findings]] = {},
    progress: Progress | None = None,
) -> Findings:
    """The outcomes of the claims and of the named studies, in the order given."""
    threads = ThreadPoolExecutor(cores())
    try:
        # Studies take longest, so they start first and short claims fill in the end.
        names = {threads.submit(study): name for name, study in studies.items()}
        for claim in (entry for entry in entries if isinstance(entry, Claim)):
            names[threads.submit(_checked, claim)] = f"{claim.place.source.name} {claim.label}"
        for done, task in enumerate(as_completed(names), 1):
            if progress:
                progress(done, len(names), names[task])
    except BaseException:
        threads.shutdown(wait=False, cancel_futures=True)
        stop_all()
        raise
    threads.shutdown()
    unchecked = Findings(
        notes=[entry for entry in entries if type(entry) is Note],
        comments=[entry for entry in entries if isinstance(entry, Comment)],
    )
    return sum((task.result() for task in names), unchecked)


def _checked(claim: Claim) -> Findings:
    return Findings([claim.check()])


def _for_json(value: object) -> object:
    """JSON has no NaN and no infinity."""
    return str(value) if isinstance(value, float) and not isfinite(value) else value
