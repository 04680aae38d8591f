"""Run the proofs, numerical checks and experiments of the sources that ship with the package."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from ..errors import InputError
from ..runtime.worker import Stopped, describe_crash
from ..runtime.workers import run
from .claims import Claim, Note
from .discovery import files_below, load_all
from .findings import Findings, Measured, Problem, Progress, examine
from .studies import Experiment, NumericalCheck

_PACKAGE_SECONDS = 1200


def load_sources(only: Collection[str]) -> tuple[list[Claim | Note], list[Problem]]:
    """Run the claim files. No other thread may run yet, for they change what can be imported."""
    known = sorted({_source(file) for _, file in _files("proofs", ())} - {""})
    if unknown := set(only) - set(known):
        raise InputError(f"no source is named {min(unknown)!r}; choose from {', '.join(known)}")
    return load_all({path: file.as_posix() for path, file in _files("proofs", only)})


def reproduce(
    entries: list[Claim | Note], folder: Path, only: Collection[str], progress: Progress
) -> Findings:
    """Check the entries, and run the studies. Figures and tables go to `folder`/<source>/."""
    # A package is one job, so that only one worker pays for importing Matplotlib.
    studies = {
        name: partial(_in_worker, name, only, folder) for name in ("experiments", "numerics")
    }
    findings = examine(entries, studies, progress)
    return findings + Findings(problems=list(inconsistencies(findings)))


def inconsistencies(findings: Findings) -> Iterator[Problem]:
    """Studies that back no claim, or that overwrite each other."""
    claimed = {(o.claim.place.source.name, o.claim.place.ref) for o in findings.outcomes}
    for check in findings.numerics:
        if (check.source, check.ref) not in claimed:
            yield Problem(f"{check.source} {check.ref}", "a numerical check names no claim")
    written = Counter((each.source, each.kind, each.name) for each in findings.exhibits)
    for (source, kind, name), times in written.items():
        if times > 1:
            yield Problem(source, f"the {kind} {name!r} is written twice")
        if source not in {name for name, _ in claimed}:
            yield Problem(source, f"the {kind} {name!r} belongs to a source without claims")


def run_studies(package: str, only: Collection[str], folder: Path) -> Findings:
    """Run the numerical checks and experiments that a package defines."""
    found = Findings()
    for _, file in _files(package, only):
        module = ".".join(("kernelproof", *file.with_suffix("").parts)).removesuffix(".__init__")
        for name, study in vars(import_module(module)).items():
            try:
                if isinstance(study, Experiment) and study.function.__module__ == module:
                    found.exhibits.extend(study(folder / study.source))
                elif isinstance(study, NumericalCheck) and study.function.__module__ == module:
                    found.numerics.append(Measured(study.source, study.ref, study.about, study()))
            except Exception as error:
                found.problems.append(Problem(f"{module}.{name}", describe_crash(error)))
    return found


def _in_worker(package: str, only: Collection[str], folder: Path) -> Findings:
    try:
        findings: Findings = run(run_studies, package, only, folder, timeout=_PACKAGE_SECONDS)
    except (Stopped, InputError) as error:
        return Findings(problems=[Problem(package, str(error))])
    return findings


def _files(package: str, only: Collection[str]) -> Iterator[tuple[Path, Path]]:
    """Each module's path, and its path from the folder that holds the package."""
    folder = Path(import_module(f"kernelproof.{package}").__path__[0])
    for path in files_below(folder):
        file = path.relative_to(folder.parent)
        if path.suffix == ".py" and (not only or _source(file) in only):
            yield path, file


def _source(file: Path) -> str:
    stem = Path(file.parts[1]).stem
    return "" if stem.startswith("_") else stem.replace("_", "-")
