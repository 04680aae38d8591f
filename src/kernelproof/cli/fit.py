"""Estimate an impulse response from measured inputs and output.

FILE is a text table, a spreadsheet, a MAT file or a NumPy file; several are experiments on one
system. A column is given by its name, or by its number from 1. What no option states, the data
decide. Example: kernelproof fit run.csv --plot g.png
"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..report.files import publish, require_writable
from .options import add_reading_options, reading_options
from .reply import Reply, Status

if TYPE_CHECKING:
    from ..identify.records.fitting import RecordFit
    from ..identify.records.record import MeasuredRecord
    from ..kernels.derivation.theory import Theory

_PLOT_FORMATS = (".png", ".pdf", ".svg")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+", help="one sample a row")

    def repeated(flag: str, value: str, about: str, kind: Callable[[str], object] = str) -> None:
        parser.add_argument(flag, action="append", default=[], type=kind, metavar=value, help=about)

    repeated("--input", "COL", "an input's column (may be repeated)")
    repeated("--output", "COL", "the output's column")
    times = parser.add_mutually_exclusive_group()
    times.add_argument("--time", metavar="COL", help="the times, in whose unit the lags are given")
    times.add_argument("--ignore-times", action="store_true", help="take rows as equally spaced")
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a spreadsheet")
    parser.add_argument("--order", type=int, metavar="N", help="the number of lags")
    repeated("--past", "LEVEL", "where the input rested before the record; or once for each", float)
    repeated("--delay", "N", "the first lag that may be nonzero; or once for each input", int)
    parser.add_argument("--offset", type=float, metavar="Y", help="the output for an input of 0")
    parser.add_argument("--trend", action=BooleanOptionalAction, help="fit a linear drift, or none")
    parser.add_argument("--noise", choices=["white"], help="do not model the noise")
    repeated(
        "--kernel",
        "K",
        "dc (the default), tc, ss, or a formula in t and s; further ones are compared with it",
    )
    repeated("--fix", "NAME=VALUE", "hold a parameter of the first kernel (may be repeated)", _pair)
    parser.add_argument(
        "--on", nargs=2, metavar=("A", "B"), help="a formula's open interval (default: 0 oo)"
    )
    parser.add_argument("--discrete", action="store_true", help="a formula is on the integers")
    add_reading_options(parser)
    parser.add_argument("--csv", type=Path, metavar="OUT.csv", help="write the response")
    parser.add_argument("--covariance", type=Path, metavar="OUT.csv", help="write its covariance")
    parser.add_argument(
        "--plot", type=Path, metavar="OUT.png", help="draw it with its uncertainty (PNG, PDF, SVG)"
    )


def _pair(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise ArgumentTypeError(f"write a name and a number, as in rho=0.9, not {text!r}") from None


def run(args: Namespace) -> Reply:
    from ..report import fit_text

    _check_destinations(args)
    fit, *rivals = _fits(args)
    contents = {}
    if args.csv:
        contents[args.csv] = fit_text.response_csv(fit)
    if args.covariance:
        contents[args.covariance] = fit_text.covariance_csv(fit)
    if args.plot:
        from ..report.fit_plot import fit_plot

        contents[args.plot] = fit_plot(fit, args.plot.suffix[1:].lower())
    for path, content in contents.items():
        publish(path, content)
    text = fit_text.fit_text(fit, rivals, list(map(str, contents)))
    return Reply(Status.DONE, fit_text.fit_data(fit, rivals), text)


def _check_destinations(args: Namespace) -> None:
    if args.plot and args.plot.suffix.lower() not in _PLOT_FORMATS:
        raise InputError(f"the plot's name must end in one of {', '.join(_PLOT_FORMATS)}")
    written = [path for path in (args.csv, args.covariance, args.plot) if path]
    if len({path.resolve() for path in args.files + written}) < len(args.files + written):
        raise InputError("each FILE, --csv, --covariance and --plot must be different files")
    for path in written:
        require_writable(path)


def _fits(args: Namespace) -> list[RecordFit]:
    from ..identify.impulse import FitOptions
    from ..identify.records.fitting import fit_records
    from .progress import progress_display

    fits: list[RecordFit] = []
    with progress_display("Fitting") as advance:

        def report(step: str) -> None:
            advance(len(fits), max(len(args.kernel), 1), step)

        report("reading")
        records = [_record(path, args) for path in args.files]
        options = FitOptions(
            order=args.order,
            past=args.past or None,
            delay=args.delay or None,
            offset=args.offset,
            trend=args.trend,
            noise=args.noise,
            fixed=dict(args.fix),
            progress=report,
        )
        report("the kernel")
        for kernel in _kernels(args):
            fits.append(
                fit_records(records, replace(options, kernel=kernel), args.time is not None)
            )
            options = replace(options, fixed=None)
    return fits


def _record(path: Path, args: Namespace) -> MeasuredRecord:
    from ..identify.records.record import read_record
    from ..identify.records.roles import Wanted

    if len(args.output) > 1:
        raise InputError("give one --output: each output has a fit of its own")
    wanted = Wanted(args.input, next(iter(args.output), None), args.time, args.ignore_times)
    try:
        return read_record(path, wanted, args.sheet)
    except InputError as error:
        raise InputError(f"{path}: {error}") if len(args.files) > 1 else error from None


def _kernels(args: Namespace) -> list[str | Theory]:
    texts = [text.strip() for text in args.kernel] or ["dc"]
    is_name = [text.isalpha() for text in texts]
    if all(is_name):
        if args.assume or args.integer or args.define or args.latex or args.on or args.discrete:
            raise InputError("the options that describe a formula need one after --kernel")
        return list(texts)
    from ..kernels.derivation.request import derive

    low, high = args.on or ("0", "oo")
    return [
        text
        if named
        else derive(
            text, (low, high), discrete=args.discrete, validity_only=True, **reading_options(args)
        )
        for text, named in zip(texts, is_name, strict=True)
    ]
