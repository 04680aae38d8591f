"""Prove or refute one statement.

Example: kernelproof prove "Integral(exp(-a*t), (t, 0, oo)) == 1/a" --assume "a > 0"
"""

from argparse import ArgumentParser, Namespace

from .options import add_reading_options, reading_options
from .reply import Reply, status_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("statement", metavar="STATEMENT", help="claimed for all admitted values")
    add_reading_options(parser, ("--function", "NAME", "any smooth function, besides f, g and h"))
    parser.add_argument("--imaginary", metavar="NAME", help="the name of the imaginary unit")
    parser.add_argument(
        "--where-defined", action="store_true", help="claim it only where both sides exist"
    )
    parser.add_argument(
        "--no-repair", action="store_true", help="do not look for a repair of a refuted statement"
    )


def run(args: Namespace) -> Reply:
    from ..report.terminal import describe
    from ..runtime.requests import prove

    result = prove(
        args.statement,
        functions=args.function,
        imaginary=args.imaginary,
        where_defined=args.where_defined,
        repair=not args.no_repair,
        **reading_options(args),
    )
    status = status_of(result.verdict, result.internal_error)
    return Reply(status, result.to_dict(), describe(result))
