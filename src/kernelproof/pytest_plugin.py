"""Make each claim a pytest test, and fail a run that loses one. The prover loads only if needed.

The hooks are written so that any pytest can start: wrappers are of the old kind.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .display import visible
from .papers.account import Account, open_account
from .papers.inspection import is_claim_file, seems_to_claim, unmade

if TYPE_CHECKING:
    from .papers.claims import Claim


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(pytest, "version_tuple"):
        config.issue_config_time_warning(UserWarning("claims are found only by pytest 7+"), 2)
    elif not config.pluginmanager.has_plugin("kernelproof-run"):
        config.add_cleanup((stack := ExitStack()).close)
        hooks = RunHooks(config, stack.enter_context(open_account({})))
        config.pluginmanager.register(hooks, "kernelproof-run")


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if hasattr(pytest, "version_tuple"):
        pytest_configure(early_config)  # since a conftest.py may make claims


class ClaimTest(pytest.Item):
    """A claim, or a file's failure to load: as a collection error it would stop every claim."""

    claim: Claim | None = None
    problems: Iterable[tuple[str, str]] = ()

    def runtest(self) -> None:
        _decide([self.claim] if self.claim else [], self.problems)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.place.line - 1 if self.claim else 0, self.name


class ClaimFile(pytest.File):
    def __init__(self, *, account: Account, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.account = account

    def collect(self) -> Iterator[pytest.Item]:
        from .papers.running import run_file

        runs = self.path.name != "conftest.py" and is_claim_file(self.path)
        if runs and (problems := list(run_file(self.path.resolve(), self.nodeid, self.account))):
            test = ClaimTest.from_parent(self, name="loading")
            test.problems = problems
            yield test


class RunHooks:
    """The hooks of one run, which follow each claim from its file to its verdict."""

    def __init__(self, config: pytest.Config, account: Account) -> None:
        self.config, self.account = config, account
        self.files: dict[Path, list[Claim]] = {}  # those collected, with their claims
        self.in_part: set[Path] = set()  # those with a test that was not asked for
        self.lost_by_workers: list[set[str]] = []

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, Any, None]:
        outcome = yield
        # pytest imports test modules itself, and no file should run twice.
        if any(map(file_path.match, self.config.getini("python_files"))) or not _claims(file_path):
            return
        collectors = outcome.get_result()
        others = [collector for collector in collectors if type(collector) is not pytest.Module]
        has_tests = b"def test" in file_path.read_bytes()
        if others == list(collectors) or (is_claim_file(file_path) and not has_tests):
            ours = ClaimFile.from_parent(parent, path=file_path, account=self.account)
            outcome.force_result([*others, ours])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        """Each claim that is made while a file is collected becomes a test of that file."""
        report = (yield).get_result()
        if isinstance(collector, pytest.File) and collector.path.is_file():
            claims, seen = self._take(), Counter[str]()
            self.files.setdefault(collector.path, []).extend(claims)
            for claim in claims:
                name = visible(f"{claim.place.source.name} {claim.label}")
                seen[name] += 1
                name += f" #{seen[name]}" if seen[name] > 1 else ""
                test = ClaimTest.from_parent(collector, name=name)
                test.claim = claim
                test.extra_keyword_matches.update({claim.expect, claim.about, claim.place.section})
                report.result.append(test)

    def pytest_deselected(self, items: Iterable[pytest.Item]) -> None:
        self.in_part.update(item.path for item in items)

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_call(self) -> None:
        """Decide the claims that a test or its fixtures made, unless the test has checked them."""
        _decide(self._unchecked(self._take()), self.account.strays("*.made"))

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_teardown(self) -> None:
        self.pytest_runtest_call()

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.lost_by_workers.append(set(getattr(node, "workeroutput", {}).get("lost_claims", ())))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        lost = sorted(set.intersection(*self.lost_by_workers or [set(self._lost(session))]))
        if hasattr(self.config, "workeroutput"):  # one of pytest-xdist's workers, which ran a part
            self.config.workeroutput["lost_claims"] = lost
        elif lost and session.exitstatus in (0, 1, 5) and not session.shouldfail:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
            print("", *(f"LOST {visible(message)}" for message in lost), sep="\n")

    def _lost(self, session: pytest.Session) -> Iterator[str]:
        """A file of which only a part was asked for is not held to all its claims."""
        partial = ("collectonly", "lf", "setuponly", "stepwise", "showfixtures")
        if any(self.config.getoption(option, False) for option in partial):
            return
        files = set(self.files)
        chosen = (word.partition("::")[0] for word in self.config.args if "::" in word)
        if in_part := self.in_part | {Path(file).resolve() for file in chosen}:
            files &= {item.path for item in session.items} - in_part
        claims = [*self._take(), *(claim for file in files for claim in self.files[file])]
        for claim in self._unchecked(claims):
            yield f"{claim.place}: this claim is never decided"
        for file in filter(_claims, files):
            name = self.account.names.get(str(file), str(file))
            yield from map(": ".join, unmade(file, name, self.account.reached))

    def _take(self) -> list[Claim]:
        entries: list[Any] = [self.account.entries.pop(0) for _ in list(self.account.entries)]
        return [entry for entry in entries if hasattr(entry, "check")]

    def _unchecked(self, claims: list[Claim]) -> list[Claim]:
        return [claim for claim in claims if id(claim) not in self.account.checked]


def _claims(file: Path) -> bool:
    return is_claim_file(file) or seems_to_claim(file)


def _decide(claims: list[Claim], problems: Iterable[tuple[str, str]] = ()) -> None:
    messages = list(map(": ".join, problems))
    for claim in claims:
        from .report.terminal import describe_outcome

        # A refutation that was expected needs no repair.
        outcome = claim.check(repair=claim.expect != "refuted")
        if not outcome.as_expected:
            messages.append(describe_outcome(outcome))
    if messages:
        pytest.fail(visible("\n".join(messages)), pytrace=False)
