"""Check the sources that ship with kernelproof, and write their report, figures and tables."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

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
    from importlib import import_module
    from tempfile import TemporaryDirectory
    from threading import Thread

    from ..papers.reproduction import reproduce
    from ..report.errata import errata_page
    from ..report.files import publish, require_writable
    from ..report.terminal import describe_findings
    from .progress import progress_display

    require_writable(args.out / "report.html")
    # The output folder is not touched until everything has been made.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        staged = Path(scratch)
        with progress_display("Reproducing") as progress:
            Thread(target=import_module, args=["nbconvert"], daemon=True).start()  # it is slow
            findings = reproduce(staged, args.source, progress)
            from ..report.findings_page import findings_page

            data = findings.to_dict()
            pages = {
                "errata.md": errata_page(findings),
                "results.json": json.dumps(data, indent=1) + "\n",
                "report.html": findings_page(findings, staged),
            }
        for file in staged.glob("*/*"):
            publish(args.out / file.relative_to(staged), file.read_bytes())
    for name, page in pages.items():
        publish(args.out / name, page)
    text = f"{describe_findings(findings, each_claim=False)}\nReport: {args.out / 'report.html'}"
    return Reply(status(findings), data, text)
