"""Time `kernelproof review` on whole manuscripts, and count what it makes of them.

Usage: python -m benchmarks.manuscripts [MAIN.tex]...
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import psutil


def measured(name: str) -> str:
    """The command and its workers together: seconds on the clock and of CPU, and peak memory."""
    start, cpu, peak = time.monotonic(), {}, 0
    with TemporaryFile() as output:
        words = [sys.executable, "-m", "kernelproof", "review", name, "--json"]
        command = psutil.Popen(words, stdout=output, stderr=subprocess.DEVNULL)
        while command.poll() is None:
            with suppress(psutil.Error):
                family = [command, *command.children(recursive=True)]
                cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
        output.seek(0)
        found = json.load(output)
    counts = ", ".join(f"{count} {name}" for name, count in found.get("counts", {}).items())
    cost = f"{time.monotonic() - start:.0f} s, {sum(cpu.values()):.0f} s of CPU, {peak >> 20} MB"
    return f"{name}: {cost}: {counts or found['error']}"


def main() -> None:
    for name in sys.argv[1:] or [str(Path(__file__).parents[1] / "docs" / "note.tex")]:
        print(measured(name), flush=True)


if __name__ == "__main__":
    main()
