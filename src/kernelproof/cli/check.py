"""Check the claims in your own files, folders and notebooks.

Claim files are Python, and they are run.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .reply import Reply, Status

if TYPE_CHECKING:
    from ..papers.findings import Findings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="also write a report")


def run(args: Namespace) -> Reply:
    from ..papers.claims import Claim
    from ..papers.discovery import claim_files, load_all
    from ..papers.findings import Findings, examine
    from ..report.files import publish, require_writable
    from ..report.terminal import describe_findings
    from .progress import progress_display

    files = claim_files(args.paths)
    report = args.report and args.report.absolute()  # a claim file may change the directory
    if report:
        if args.report.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{args.report}: the report's name must end in .html")
        require_writable(args.report)
    entries, problems = load_all({file: str(file) for file in files}, args.paths)
    if not any(isinstance(entry, Claim) for entry in entries):
        causes = "\n".join(f"{problem.where}: {problem.message}" for problem in problems)
        raise InputError(causes or f"no claims in {', '.join(map(str, args.paths))}")

    with progress_display("Checking") as progress:
        findings = examine(entries, progress=progress) + Findings(problems=problems)
    text = describe_findings(findings, each_claim=True)
    if args.report:
        from ..report.findings_page import findings_page

        publish(report, findings_page(findings))
        text += f"\nReport: {args.report}"
    is_bad_input = problems or any(outcome.broken for outcome in findings.outcomes)
    return Reply(Status.BAD_INPUT if is_bad_input else status(findings), findings.to_dict(), text)


def status(findings: Findings) -> Status:
    if any(outcome.result.internal_error for outcome in findings.outcomes):
        return Status.INTERNAL_ERROR
    return Status.DONE if findings.as_expected else Status.REFUTED
