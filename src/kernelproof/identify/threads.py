"""Keep BLAS to one thread while many small problems are solved.

NumPy and SciPy each bring a pool of threads that spin while they wait. On matrices of a few hundred
rows the pools gain nothing, and on a busy machine they make a fit a hundred times slower.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # to find the libraries takes longer than a fit


@contextmanager
def one_thread() -> Iterator[None]:
    with _controller().limit(limits=1, user_api="blas"):
        yield
