"""Show progress on standard error: a live bar on a terminal, a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from ..display import visible

_LOG_SECONDS = 5


@contextmanager
def progress_display(title: str) -> Iterator[Callable[[int, int, str], None]]:
    """Yields a function of the tasks done, the tasks in all, and the latest one's name."""
    console = Console(file=sys.stderr)
    bar = progress.Progress(
        progress.TextColumn(title),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    )
    task = bar.add_task("", total=None)
    logged = time.monotonic()

    def advance(done: int, total: int, name: str) -> None:
        nonlocal logged
        bar.update(task, completed=done, total=total, description=visible(name[:36]))
        if bar.disable and time.monotonic() > logged + _LOG_SECONDS:
            logged = time.monotonic()
            print(f"{title}: {done}/{total}", file=sys.stderr, flush=True)

    with bar:
        yield advance
