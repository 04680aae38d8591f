"""The command line. Each command is a module with `add_arguments(parser)` and `run(args)`.

A command's docstring is its help. It imports what it needs inside `run`, which keeps `--help`
quick, and returns a Reply. It prints nothing on standard output itself.
"""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from ..display import visible
from ..errors import InputError
from .reply import Reply, Status

COMMANDS = ("review", "prove", "check", "reproduce", "derive", "fit")

_STATUSES = """exit status: 0 proved, as expected or done; 1 refuted or not as expected;
2 bad input; 3 only supported or undecided; 4 internal error"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")

    def print_help(self, file: object = None) -> None:
        _print(Reply(Status.DONE, {}, self.format_help().rstrip()), as_json=False)


def main(argv: Sequence[str] | None = None) -> int:
    words = [_as_value(word) for word in (sys.argv[1:] if argv is None else argv)]
    sys.stderr = sys.stderr or io.StringIO()  # it is closed, and `print` would use standard output
    try:
        args = _parser().parse_args(words)
        return _print(args.run(args), as_json="--json" in words)
    except KeyboardInterrupt:
        status, message = Status.INTERRUPTED, "interrupted"
    except (InputError, OSError) as error:
        status, message = Status.BAD_INPUT, str(error)
    except Exception as error:
        from ..runtime.worker import describe_crash

        status, message = Status.INTERNAL_ERROR, f"internal error: {describe_crash(error)}"
    try:
        print(f"kernelproof: {visible(message)}", file=sys.stderr, flush=True)
    except (OSError, ValueError):
        sys.stderr = io.StringIO()
    with suppress(InputError):
        _print(Reply(status, {"error": message, "status": status}, ""), as_json="--json" in words)
    return status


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


def _print(reply: Reply, as_json: bool) -> Status:
    from ..report.terminal import show

    if not sys.stdout:
        raise InputError("cannot write to standard output: it is closed")
    try:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        if as_json:
            print(json.dumps(reply.data, indent=2), flush=True)
        elif reply.text:
            show(reply.text)
    except OSError as error:
        sys.stdout = io.StringIO()  # or Python would try to flush once more at exit
        if not isinstance(error, BrokenPipeError):  # after `| head`, nobody wants the rest
            raise InputError(f"cannot write to standard output: {error.strerror}") from None
    return reply.status
