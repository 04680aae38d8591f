"""Run the proofs, numerical checks and experiments of the sources that ship with the package."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from ..errors import InputError
from ..runtime.worker import Stopped, describe_crash
from ..runtime.workers import run
from .claims import Claim, Note
from .discovery import files_below, load
from .findings import Findings, Measured, Problem, Progress, examine, merged
from .studies import Experiment, NumericalCheck

_MODULE_SECONDS = 600


def reproduce(folder: Path, only: Collection[str], progress: Progress) -> Findings:
    """Check every source, or `only` some. Figures and tables go to `folder`/<source>/."""
    known = sorted({_source(file) for _, file in _files("proofs", ())} - {""})
    if unknown := set(only) - set(known):
        raise InputError(f"no source is named {min(unknown)!r}; choose from {', '.join(known)}")
    entries: list[Claim | Note] = []
    problems = []
    for path, file in _files("proofs", only):
        made, failures = load(path, file.as_posix())
        entries += made
        problems += failures
    studies = {
        file.as_posix(): partial(_in_worker, file, folder)
        for package in ("numerics", "experiments")
        for _, file in _files(package, only)
    }
    findings = examine(entries, studies, progress)
    return findings + Findings(problems=[*problems, *inconsistencies(findings)])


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


def run_studies(module: str, folder: Path) -> Findings:
    """Run the numerical checks and experiments that a module defines."""
    parts = []
    for name, study in vars(import_module(module)).items():
        if isinstance(study, NumericalCheck | Experiment) and study.function.__module__ == module:
            try:
                parts.append(_run_study(study, folder))
            except Exception as error:
                parts.append(
                    Findings(problems=[Problem(f"{module}.{name}", describe_crash(error))])
                )
    return merged(parts)


def _run_study(study: NumericalCheck | Experiment, folder: Path) -> Findings:
    if isinstance(study, Experiment):
        return Findings(exhibits=list(study(folder / study.source)))
    return Findings(numerics=[Measured(study.source, study.ref, study.about, study())])


def _in_worker(file: Path, folder: Path) -> Findings:
    module = ".".join(("kernelproof", *file.with_suffix("").parts)).removesuffix(".__init__")
    try:
        findings: Findings = run(run_studies, module, folder, timeout=_MODULE_SECONDS)
    except (Stopped, InputError) as error:
        return Findings(problems=[Problem(file.as_posix(), str(error))])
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
