"""Check the sources that ship with kernelproof, and write their report, figures and tables."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from .check import status
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default="paper_figures", metavar="DIR", help="default: %(default)s"
    )
    parser.add_argument(
        "--source", action="append", default=[], help="only this source (may be repeated)"
    )


def run(args: Namespace) -> Reply:
    from ..papers.findings import Findings
    from ..papers.reproduction import load_sources, reproduce
    from ..report.files import publish, require_writable
    from ..report.findings_page import errata_page, findings_notebook
    from ..report.page import page
    from ..report.terminal import describe_findings
    from .progress import progress_display

    require_writable(args.out / "report.html")
    entries, problems = load_sources(args.source)  # before the display starts its thread
    # The output folder is not touched until everything has been made.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        staged = Path(scratch)
        with progress_display("Reproducing") as progress:
            findings = reproduce(entries, staged, args.source, progress)
        findings += Findings(problems=problems)
        data, notebook = findings.to_dict(), findings_notebook(findings, staged)
        pages = {
            "errata.md": errata_page(findings),
            "results.json": json.dumps(data, indent=1) + "\n",
            "report.ipynb": json.dumps(notebook, indent=1) + "\n",
            "report.html": page(notebook),
        }
        for file in staged.glob("*/*"):
            publish(args.out / file.relative_to(staged), file.read_bytes())
    for name, content in pages.items():
        publish(args.out / name, content)
    text = f"{describe_findings(findings, each_claim=False)}\nReport: {args.out / 'report.html'}"
    return Reply(status(findings), data, text)
