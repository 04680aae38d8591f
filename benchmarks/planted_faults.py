"""How many faults in the prover does the audit keep from becoming wrong verdicts?"""

import argparse
import sys
from pathlib import Path

from rich.progress import track

from kernelproof.runtime.worker import Stopped
from kernelproof.runtime.workers import run

sys.path.append(str(Path(__file__).parents[1] / "tests" / "prover"))
import planting


def coverage():
    return {
        name: run(planting.lines_reached, name, timeout=120)
        for name in track(planting.cases(), "Finding the lines that each statement reaches")
    }


def measure(reached, count, seed, tries):
    harmful, escaped, answers, leaks, stalled = 0, 0, 0, 0, 0
    for fault, names in track(list(planting.sample(reached, count, seed, tries)), "Planting"):
        try:
            found = run(planting.wrong_answers, fault.file, fault.source(), names, timeout=60)
        except Stopped:
            stalled += 1
            continue
        out = [name for name, got_out in found.items() if got_out]
        harmful, escaped = harmful + bool(found), escaped + bool(out)
        answers, leaks = answers + len(found), leaks + len(out)
        if out:
            print(f"{fault}\n    lets out {', '.join(out)}", flush=True)
    print(f"{count} faults: {harmful} gave a wrong answer, and {stalled} stalled the worker.")
    print(f"{harmful - escaped} of those {harmful} let no wrong verdict out.")
    print(f"The audit stopped {answers - leaks} of {answers} wrong answers.")


def main(argv=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--statements", type=int, default=12, help="at most, for each fault")
    args = parser.parse_args(argv)
    measure(coverage(), args.faults, args.seed, args.statements)


if __name__ == "__main__":
    main(sys.argv[1:])
