"""Keep BLAS to one thread while many small problems are solved.

NumPy and SciPy each bring a pool of threads that spin while they wait. On matrices of a few hundred
rows the pools gain nothing, and on a busy machine they make a fit a hundred times slower.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # to find the libraries takes longer than a fit
_lock, _limit, _holders = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit belongs to the process, so the first caller sets it and the last one lifts it."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
