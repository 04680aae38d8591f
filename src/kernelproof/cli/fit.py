"""Estimate an impulse response from measured input and output.

FILE is a CSV, whitespace-separated or MAT file. A column is given by its name, or by its number
from 1. Of two columns, the first is the input. Example: kernelproof fit run.csv --plot g.png
"""

from __future__ import annotations

import io
import math
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..display import visible
from ..errors import InputError
from ..report.files import publish, require_writable
from .reply import Reply, Status

if TYPE_CHECKING:
    from ..identify.records.columns import RecordFit

_LARGE = 2_000_000  # bytes, from which a file takes long enough to say so
_PLOT_FORMATS = (".png", ".pdf", ".svg")
_NOT_DECAYED = (
    "the response has not decayed by its last lag. Try a larger --order; "
    "if that does not help, the system may integrate or be unstable."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="one sample a row")
    parser.add_argument("--input", metavar="COL", help="the input's column")
    parser.add_argument("--output", metavar="COL", help="the output's column")
    parser.add_argument(
        "--time", metavar="COL", help="the times; irregular ones get the continuous-time estimator"
    )
    parser.add_argument(
        "--kernel", type=str.lower, choices=("dc", "tc", "ss"), default="dc", help="(default: dc)"
    )
    parser.add_argument(
        "--order", type=int, metavar="N", help="the number of lags (default: until it has decayed)"
    )
    parser.add_argument("--csv", type=Path, metavar="OUT.csv", help="write the response")
    parser.add_argument(
        "--plot", type=Path, metavar="OUT.png", help="draw it with its uncertainty (PNG, PDF, SVG)"
    )


def run(args: Namespace) -> Reply:
    from ..identify.records.columns import fit_record

    _check_destinations(args)
    if args.file.stat().st_size > _LARGE:
        print(visible(f"reading and fitting {args.file} ..."), file=sys.stderr, flush=True)
    roles = ("input", "output", "time")
    wanted = {role: name for role in roles if (name := getattr(args, role)) is not None}
    fit = fit_record(args.file, wanted, args.order, args.kernel)
    contents = {args.csv: _csv(fit), args.plot: _plot(fit, args.plot.suffix) if args.plot else b""}
    for path, content in contents.items():
        if path:
            publish(path, content)
    data = _data(fit)
    return Reply(Status.DONE, data, _text(fit, data, [str(path) for path in contents if path]))


def _check_destinations(args: Namespace) -> None:
    if args.plot and args.plot.suffix.lower() not in _PLOT_FORMATS:
        raise InputError(f"the plot's name must end in one of {', '.join(_PLOT_FORMATS)}")
    paths = [path for path in (args.file, args.csv, args.plot) if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("FILE, --csv and --plot must be different files")
    for path in paths[1:]:
        require_writable(path)


def _data(fit: RecordFit) -> dict[str, Any]:
    response = fit.response
    return {
        "columns": {role: column.position for role, column in fit.columns.items()},
        "samples": fit.samples,
        "estimator": fit.estimator,
        "kernel": response.kernel,
        "order": len(response.g),
        # In extreme units a variance overflows, and JSON has no infinity.
        "hyperparameters": {
            name: value if math.isfinite(value) else None
            for name, value in response.hyperparameters.items()
        },
        "offset": response.offset,
        "hold_out_fit": fit.hold_out_fit,
        "decayed": response.decayed,
        "warnings": [] if response.decayed else [_NOT_DECAYED],
        "notes": list(fit.notes),
        "t": fit.lags.tolist(),
        "g": response.g.tolist(),
        "standard_error": response.standard_error.tolist(),
    }


def _text(fit: RecordFit, data: dict[str, Any], written: list[str]) -> str:
    response, peak = fit.response, abs(fit.response.g).argmax()
    columns = ", ".join(f"{role} {column}" for role, column in sorted(fit.columns.items()))
    tuned = ", ".join(f"{name} = {value:.4g}" for name, value in response.hyperparameters.items())
    lines = [
        ("columns", f"{columns}; {fit.samples} samples"),
        ("model", f"{fit.estimator}, {response.kernel.upper()} kernel, order {len(response.g)}"),
        ("hyperparameters", tuned),
        ("offset", f"{response.offset:.4g}"),
        (
            "peak",
            f"{response.g[peak]:.4g} at lag {fit.lags[peak]:.4g}, "
            f"standard error {response.standard_error[peak]:.2g}",
        ),
    ]
    if fit.hold_out_fit is not None:
        score = f"{fit.hold_out_fit:.1f}% on the second half, trained on the first"
        lines.append(("hold-out fit", score))
    lines += [("note", note) for note in fit.notes] + [("wrote", path) for path in written]
    lines += [("warning", warning) for warning in data["warnings"]]
    return "\n".join(f"{label:17}{text}" for label, text in lines)


def _csv(fit: RecordFit) -> bytes:
    import numpy as np

    table = np.column_stack((fit.lags, fit.response.g, fit.response.standard_error))
    np.savetxt(file := io.BytesIO(), table, "%.12g", ",", header="t,g,standard_error", comments="")
    return file.getvalue()


def _plot(fit: RecordFit, suffix: str) -> bytes:
    from matplotlib.figure import Figure

    from ..papers.exhibits import figure_style

    g, margin = fit.response.g, 2 * fit.response.standard_error
    with figure_style():
        figure = Figure()
        axes = figure.subplots()
        axes.axhline(0, color="0.7", linewidth=0.8)
        axes.plot(fit.lags, g, label=f"estimate, {fit.response.kernel.upper()} kernel")
        axes.fill_between(fit.lags, g - margin, g + margin, alpha=0.25, label="two standard errors")
        unit = "the time column's unit" if "time" in fit.columns else "samples"
        axes.set(xlabel=f"lag, in {unit}", ylabel="impulse response")
        axes.set_title("" if fit.response.decayed else "The response has not decayed")
        axes.legend()
        figure.savefig(file := io.BytesIO(), format=suffix[1:].lower())
    return file.getvalue()
