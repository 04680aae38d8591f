"""The prover beside SymPy and Maxima, on model-labelled statements, under one time limit."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import track
from rich.table import Table

from kernelproof import InputError, prove
from kernelproof.runtime.worker import Stopped
from kernelproof.runtime.workers import run

from . import _peers

CORPUS = Path(__file__).parents[1] / "tests" / "corpus"
DECISIVE = ("proved", "refuted")
WARM_UP = {"statement": "x == x", "assuming": [], "integers": []}
PATIENCE = 10  # wall time, as a multiple of the limit on CPU time
ONE_LINE = ["prove", "Integral(exp(-a*t), (t, 0, oo)) == 1/a", "--assume", "a > 0"]


@dataclass(frozen=True)
class Trial:
    case: dict
    verdict: str
    seconds: float
    agrees: bool = False  # the audit
    repaired: bool = False

    @property
    def right(self):
        return self.verdict == ("proved" if self.case["truth"] == "true" else "refuted")

    @property
    def wrong(self):
        return self.verdict in DECISIVE and not self.right


def ours(case, limit):
    run(_peers.our_verdict, WARM_UP, limit, timeout=PATIENCE * limit)
    try:
        verdict, seconds, agrees = run(_peers.our_verdict, case, limit, timeout=PATIENCE * limit)
    except InputError:
        return Trial(case, "refused", 0)
    except Stopped:
        return Trial(case, "undecided", limit)
    claim, options = _peers.question(case)
    repair = verdict == "refuted" and prove(claim, **options, repair=True).repair
    return Trial(case, verdict, seconds, agrees, bool(repair))


def sympy(case, limit):
    points = _peers.admitted_points(case)
    run(_peers.sympy_verdict, WARM_UP, [], limit, timeout=PATIENCE * limit)
    try:
        return Trial(
            case, *run(_peers.sympy_verdict, case, points, limit, timeout=PATIENCE * limit)
        )
    except Stopped:
        return Trial(case, "undecided", limit)


def maxima(case, limit):
    return Trial(case, *_peers.maxima_verdict(case, _peers.admitted_points(case), limit))


SOLVERS = {"sympy": sympy, "maxima": maxima, "kernelproof": ours}


def share(flags):
    flags = list(flags)
    return f"{sum(flags)}/{len(flags)} ({sum(flags) / len(flags):.0%})" if flags else "-"


def figures(trials):
    families = defaultdict(list)
    for trial in trials:
        families[trial.case.get("suite") or trial.case["family"]].append(trial.right)
    return {
        **{family: share(rights) for family, rights in sorted(families.items())},
        "right": share(trial.right for trial in trials),
        "wrong": str(sum(trial.wrong for trial in trials)),
        "total CPU time": f"{sum(trial.seconds for trial in trials):.1f} s",
        "median CPU time": f"{statistics.median(trial.seconds for trial in trials):.3f} s",
    }


def report(title, trials):
    columns = [figures(each) for each in trials.values()]
    table = Table("", *trials, title=title)
    for row in columns[0]:
        table.add_row(row, *(column[row] for column in columns))
    if own := trials.get("kernelproof"):
        proofs = [trial for trial in own if trial.verdict == "proved"]
        table.add_row("proofs whose audit agrees", share(t.agrees for t in proofs))
        false = [trial for trial in own if trial.case["truth"] != "true"]
        table.add_row("false or undefined, and repaired", share(t.repaired for t in false))
    Console().print(table)
    for trial in own or ():
        if not trial.right:
            print(f"{'WRONG' if trial.wrong else 'missed'}: {trial.case['id']} is {trial.verdict}")


def start_up(words):
    """The median wall time of a command, from a cold interpreter."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "kernelproof", *words], capture_output=True, check=True
        )
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.prover", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: statements and traps")
    parser.add_argument("--only", action="append", choices=SOLVERS, help="a solver to run")
    parser.add_argument("--match", default="", help="only cases whose id holds this text")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth case")
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--json", type=Path, help="write every trial of the last file there")
    args = parser.parse_args()
    solvers = args.only or list(SOLVERS)
    if "maxima" in solvers and not shutil.which("maxima"):
        print("Maxima is left out: it is not on PATH.")
        solvers.remove("maxima")

    for file in args.files or [CORPUS / "statements.jsonl", CORPUS / "traps.jsonl"]:
        cases = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
        if cases := [case for case in cases if args.match in case["id"]][:: args.every]:
            bar = {"console": Console(stderr=True), "transient": True}
            trials = {
                name: [SOLVERS[name](case, args.timeout) for case in track(cases, name, **bar)]
                for name in solvers
            }
            if args.json:
                rows = {name: [vars(trial) for trial in each] for name, each in trials.items()}
                args.json.write_text(json.dumps(rows), encoding="utf-8")
            report(f"{file.name}, {args.timeout:g} s a case", trials)
    if "kernelproof" in solvers:
        print(f"kernelproof --help: {start_up(['--help']):.2f} s")
        print(f"kernelproof prove, one line: {start_up(ONE_LINE):.2f} s")


if __name__ == "__main__":
    main()
