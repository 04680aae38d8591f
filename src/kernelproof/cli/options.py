"""The options that say how to read a formula, which `prove` and `derive` share."""

from argparse import ArgumentParser, Namespace
from typing import Any


def add_reading_options(parser: ArgumentParser, *more: tuple[str, str, str]) -> None:
    for flag, value, about in (
        ("--assume", "A", 'an assumption, as in "0 < rho <= 1"'),
        ("--integer", "NAME", "a name that stands for an integer; others are real"),
        ("--define", "D", 'a definition, as in "r = Abs(t - s)/ell" or "k(t, s) = min(t, s)"'),
        *more,
    ):
        parser.add_argument(
            flag, action="append", default=[], metavar=value, help=f"{about} (may be repeated)"
        )
    parser.add_argument("--latex", action="store_true", help="formula and definitions are LaTeX")
    parser.add_argument(
        "--timeout", type=float, default=10, metavar="S", help="seconds a verdict (default: 10)"
    )


def reading_options(args: Namespace) -> dict[str, Any]:
    """As the keywords of `prove` and `derive`."""
    renamed = {"assuming": args.assume, "integers": args.integer}
    return renamed | {name: getattr(args, name) for name in ("define", "latex", "timeout")}
