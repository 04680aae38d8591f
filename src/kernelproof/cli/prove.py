"""Prove or refute one statement.

Example: kernelproof prove "Integral(exp(-a*t), (t, 0, oo)) == 1/a" --assume "a > 0"
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .reply import Reply, Status

_STATUS = {"proved": Status.DONE, "refuted": Status.REFUTED}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("statement", metavar="STATEMENT", help="claimed for all admitted values")
    for flag, value, about in (
        ("--assume", "A", 'an assumption, as in "0 < t <= 1"'),
        ("--integer", "NAME", "a name that stands for an integer; others are real"),
        ("--define", "D", 'a definition, as in "k(t, s) = min(t, s)"'),
        ("--function", "NAME", "an arbitrary smooth function, besides f, g and h"),
    ):
        parser.add_argument(
            flag, action="append", default=[], metavar=value, help=f"{about} (may be repeated)"
        )
    parser.add_argument("--imaginary", metavar="NAME", help="the name of the imaginary unit")
    parser.add_argument("--latex", action="store_true", help="statement and definitions are LaTeX")
    parser.add_argument(
        "--timeout", type=float, default=10, metavar="S", help="in seconds (default: %(default)s)"
    )
    parser.add_argument(
        "--no-repair", action="store_true", help="do not look for a repair of a refuted statement"
    )


def run(args: Namespace) -> Reply:
    from ..report.terminal import describe
    from ..runtime.requests import prove

    result = prove(
        args.statement,
        assuming=args.assume,
        integers=args.integer,
        define=args.define,
        functions=args.function,
        imaginary=args.imaginary,
        latex=args.latex,
        timeout=args.timeout,
        repair=not args.no_repair,
    )
    status = _STATUS.get(result.verdict, Status.UNSETTLED)
    return Reply(
        Status.INTERNAL_ERROR if result.internal_error else status,
        result.to_dict(),
        describe(result),
    )
