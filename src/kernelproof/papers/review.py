"""Group claims beneath their root causes, rank those, and give each numbered result a verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from ..verdict.result import weakest
from .claims import Comment, Effect, Note, Outcome, Source

_OWN = ("source", "test case")
_RANKS = (*get_args(Effect), None)


@dataclass
class Topic:
    """A finding, a question or a remark, with what stands beneath it."""

    comment: Comment
    number: int = 0  # among those of its source and kind
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def refs(self) -> list[str]:
        claimed = [outcome.claim.place.ref for outcome in self.outcomes]
        noted = [note.place.ref for note in self.notes]
        return list(dict.fromkeys([self.comment.place.ref, *claimed, *noted]))

    @property
    def confirmed(self) -> bool:
        """Whether something beneath it was checked, and all came out as it says."""
        return bool(self.outcomes) and all(outcome.as_expected for outcome in self.outcomes)

    def to_dict(self) -> dict[str, Any]:
        comment, words = self.comment, ("effect", "says", "explanation", "fix", "survives")
        return {
            "source": comment.place.source.name,
            "number": self.number,
            "title": comment.text,
            "refs": self.refs,
            "confirmed": self.confirmed,
            **{name: getattr(comment, name) for name in words},
        }


def topics(
    kind: str, comments: Sequence[Comment], outcomes: Sequence[Outcome], notes: Sequence[Note]
) -> list[Topic]:
    """By effect, and then in the order written."""
    found = {comment.key: Topic(comment) for comment in comments}
    for outcome in outcomes:
        if above := outcome.claim.place.beneath:
            found.setdefault(above.key, Topic(above)).outcomes.append(outcome)
    for note in notes:
        if above := note.place.beneath:
            found.setdefault(above.key, Topic(above)).notes.append(note)
    ranked = [topic for topic in found.values() if topic.comment.kind == kind]
    ranked.sort(key=lambda topic: _RANKS.index(topic.comment.effect))
    seen = Counter[str]()
    for topic in ranked:
        seen[topic.comment.place.source.name] += 1
        topic.number = seen[topic.comment.place.source.name]
    return ranked


def numbered_results(source: Source, outcomes: Sequence[Outcome]) -> list[dict[str, str]]:
    """Those that the source lists; or else each reference at which it has a claim."""
    words = dict(source.results)
    for claim in (outcome.claim for outcome in outcomes if not source.results):
        if claim.origin in _OWN and (claim.place.ref not in words or claim.expect == "refuted"):
            words[claim.place.ref] = claim.about
    at = {ref: [o for o in outcomes if o.claim.place.ref == ref] for ref in words}
    return [{"ref": ref, "about": words[ref], "verdict": _standing(at[ref])} for ref in words]


def _standing(outcomes: list[Outcome]) -> str:
    """Neither a result of ours nor a check of our code bears on it."""
    own = [o for o in outcomes if o.claim.origin in _OWN]
    if not own:
        return "not checked"
    verdict = weakest(outcome.result for outcome in own).verdict
    refuted = [o.claim for o in own if o.result.verdict == "refuted"]
    if not refuted:
        # A test case that survives shows nothing, and a special case shows only itself.
        is_partial = verdict == "proved" and any(o.claim.category != "source" for o in own)
        return "proved in a special case" if is_partial else verdict
    repaired = {
        o.claim.erratum
        for o in outcomes
        if o.claim.side == "corrected" and o.result.verdict == "proved" and not o.claim.special_case
    }
    if all(claim.erratum in repaired for claim in refuted):
        return "holds once corrected"
    return "refuted by a test case" if all(claim.test_case for claim in refuted) else "refuted"
