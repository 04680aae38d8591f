"""The command line. Each command is a module with `add_arguments(parser)` and `run(args)`.

A command's docstring is its help. It imports what it needs inside `run`, which keeps `--help`
quick, and returns a Reply. It prints nothing on standard output itself.
"""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ..errors import InputError
from .reply import Reply, Status

COMMANDS = (
    "prove",
    "check",
    "reproduce",
    "derive",
    "fit",
)

_STATUSES = """exit status: 0 proved, as expected or done; 1 refuted or not as expected;
2 bad input; 3 only supported or undecided; 4 internal error"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    words = [_as_value(word) for word in (sys.argv[1:] if argv is None else argv)]
    try:
        args = _parser().parse_args(words)
        reply: Reply = args.run(args)
    except KeyboardInterrupt:
        reply = _failure(Status.INTERRUPTED, "interrupted")
    except (InputError, OSError) as error:
        reply = _failure(Status.BAD_INPUT, str(error))
    except Exception as error:
        from ..runtime.worker import describe_crash

        reply = _failure(Status.INTERNAL_ERROR, f"internal error: {describe_crash(error)}")
    try:
        _print(reply, as_json="--json" in words)
    except BrokenPipeError:  # as after `| head`; Python would try to flush once more at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return reply.status


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="kernelproof", description="A referee for kernel derivations.", epilog=_STATUSES
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f".{name}", __name__)
        about = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(
            name, help=about, description=module.__doc__, epilog=_STATUSES, allow_abbrev=False
        )
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print one JSON object")
        command.set_defaults(run=module.run)
    return parser


def _as_value(word: str) -> str:
    """A leading space keeps argparse from taking `-oo` or `-1<rho<1` for an option."""
    is_negative = word.startswith("-") and not word.startswith("--") and word not in ("-", "-h")
    return f" {word}" if is_negative else word


def _failure(status: Status, message: str) -> Reply:
    print(f"kernelproof: {message}", file=sys.stderr)
    return Reply(status, {"error": message, "status": status}, "")


def _print(reply: Reply, as_json: bool) -> None:
    if as_json:
        print(json.dumps(reply.data, indent=2), flush=True)
    elif reply.text:
        from ..report.terminal import show

        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        show(reply.text)
