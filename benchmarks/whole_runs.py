"""Wall time of `reproduce`, and of a long claim file through `check` and through pytest."""

import json
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

CORPUS = Path(__file__).parents[1] / "tests" / "corpus"
CLAIMS = 500


def claim_lines():
    yield "from kernelproof import Paper; paper = Paper('corpus')"
    for name in ("statements", "fresh", "harder"):
        for case in map(json.loads, (CORPUS / f"{name}.jsonl").read_text().splitlines()):
            if not case.get("open"):
                expect = "proved" if case["truth"] == "true" else "refuted"
                given = f"assuming={case['assuming']}, integers={case['integers']}"
                yield f"paper.claim({case['id']!r}, {case['statement']!r}, {given}, {expect=})"


def timed(label, folder, *words):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", *words], cwd=folder, capture_output=True, check=True)
    print(f"{label}: {time.perf_counter() - start:.1f} s", flush=True)


def main():
    with TemporaryDirectory() as folder:
        timed("reproduce", folder, "kernelproof", "reproduce")
        Path(folder, "long.py").write_text("\n".join(islice(claim_lines(), CLAIMS + 1)))
        check = "kernelproof", "check", "long.py", "--report", "long.html"
        timed(f"check, {CLAIMS} claims, with repairs and a report", folder, *check)
        timed(f"pytest, {CLAIMS} claims, on one core", folder, "pytest", "long.py")


if __name__ == "__main__":
    main()
