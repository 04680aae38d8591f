"""Make each claim of a claim file a pytest test. The prover loads only when a claim runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .papers.discovery import ENTRIES, is_claim_file, load

if TYPE_CHECKING:
    from .papers.claims import Claim


class ClaimTest(pytest.Item):
    def __init__(self, *, claim: Claim, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.claim = claim
        self.extra_keyword_matches.update({claim.expect, claim.about, claim.place.section})

    def runtest(self) -> None:
        from .report.terminal import describe_outcome

        # A refutation that was expected needs no repair.
        outcome = self.claim.check(repair=self.claim.expect != "refuted")
        if not outcome.as_expected:
            pytest.fail(describe_outcome(outcome), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.place.line - 1, self.name


class FailedToLoad(pytest.Item):
    """A test rather than a collection error, which would stop every other claim."""

    def __init__(self, *, message: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.message = message

    def runtest(self) -> None:
        pytest.fail(self.message, pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        entries, problems = load(self.path, self.nodeid)
        yield from _tests(self, entries)
        if problems:
            message = "\n".join(f"{problem.where}: {problem.message}" for problem in problems)
            yield FailedToLoad.from_parent(self, name="loading", message=message)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, Sequence[pytest.Collector], Sequence[pytest.Collector]]:
    collectors = yield
    # pytest imports test modules and conftest.py itself, and no file should run twice.
    is_test_module = file_path.name == "conftest.py" or any(
        map(file_path.match, parent.config.getini("python_files"))
    )
    if is_test_module or not is_claim_file(file_path):
        return collectors
    others = [collector for collector in collectors if type(collector) is not pytest.Module]
    if others != list(collectors) and b"def test" in file_path.read_bytes():
        return collectors
    return [*others, ClaimFile.from_parent(parent, path=file_path)]


def pytest_pycollect_makeitem(
    collector: pytest.Collector, name: str, obj: Iterable[object]
) -> list[pytest.Item] | None:
    """Claims made at the top level of an ordinary test module."""
    return list(_tests(collector, obj)) if name == ENTRIES else None


def _tests(parent: pytest.Collector, entries: Iterable[object]) -> Iterator[pytest.Item]:
    from .papers.claims import Claim

    seen = Counter[str]()
    for claim in (entry for entry in entries if isinstance(entry, Claim)):
        name = f"{claim.place.source.name} {claim.label}"
        seen[name] += 1
        name += f" #{seen[name]}" if seen[name] > 1 else ""
        yield ClaimTest.from_parent(parent, name=name, claim=claim)
