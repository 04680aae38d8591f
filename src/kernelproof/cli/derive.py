"""Derive and prove the theory of one kernel in t and s.

Example: kernelproof derive "exp(-a*(t + s) - b*Abs(t - s))" --assume "a > 0, b > 0"

The exit status is that of the kernel's validity: to be neither Markov nor integrable is no fault.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from .options import add_reading_options, reading_options
from .reply import Reply, status_of

# Each option that writes a file: its suffix, the theory's method, and its help.
_OUTPUTS = {
    "report": (".html", "html", "also write a report with plots"),
    "tex": (".tex", "latex", "also write the results as LaTeX"),
    "claims": (".py", "claim_file", "also write a claim file for `kernelproof check`"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kernel", metavar="KERNEL", help="a formula in t and s")
    parser.add_argument(
        "--on",
        nargs=2,
        metavar=("A", "B"),
        help="the open interval (default: 0 oo)",
    )
    parser.add_argument("--discrete", action="store_true", help="only the integers of the interval")
    parser.add_argument(
        "--dimension",
        type=lambda word: int(word) if word.lstrip("-").isdecimal() else word,
        default=1,
        metavar="D",
        help="a number or a name: t and s are vectors, with t[i], dot(t, s) and norm(t - s)",
    )
    parser.add_argument("--sphere", action="store_true", help="only the unit vectors")
    add_reading_options(parser)
    for option, (suffix, _, about) in _OUTPUTS.items():
        parser.add_argument(f"--{option}", type=Path, metavar=f"FILE{suffix}", help=about)


def run(args: Namespace) -> Reply:
    from ..kernels.derivation.request import derive
    from ..report.files import publish, require_writable
    from .progress import progress_display

    if args.sphere and args.on:
        raise InputError("give --sphere or --on, not both")
    lower, upper = args.on or ("0", "oo")
    methods = {}
    for option, (suffix, method, _) in _OUTPUTS.items():
        if path := getattr(args, option):
            if path.suffix.lower() != suffix:
                raise InputError(f"{path}: the name after --{option} must end in {suffix}")
            require_writable(path)
            methods[path] = method
    with progress_display("Deriving") as progress:
        theory = derive(
            args.kernel,
            "sphere" if args.sphere else (lower, upper),
            discrete=args.discrete,
            dimension=args.dimension,
            progress=progress,
            **reading_options(args),
        )
    contents = {path: getattr(theory, method)() for path, method in methods.items()}
    for path, content in contents.items():
        publish(path, content)
    findings = (*theory.verdicts, *theory.findings)
    has_crashed = any(result.internal_error for each in findings for result in each.results)
    text = str(theory) + "".join(f"\nWrote {path}" for path in contents)
    return Reply(status_of(theory.properties["psd"].verdict, has_crashed), theory.to_dict(), text)
