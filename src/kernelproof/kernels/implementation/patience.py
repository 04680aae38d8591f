"""Run a user's code under a time limit.

It runs in a thread of this process, since a closure, a compiled function or a library's settings
would not survive the way to a worker.
"""

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TypeVar

import numpy as np

from ...runtime.worker import Stopped

V = TypeVar("V")


class _Overdue(BaseException):
    """It passes through the `except Exception` of any code."""


def before(deadline: float, work: Callable[[], V]) -> V:
    outcome = Future[V]()

    def attempt() -> None:
        with suppress(_Overdue), np.errstate(all="ignore"):
            try:
                outcome.set_result(work())
            except (Exception, SystemExit) as error:
                outcome.set_exception(error)

    thread = threading.Thread(target=attempt, daemon=True)
    if (seconds := deadline - time.monotonic()) > 0:
        thread.start()
        try:
            if wait([outcome], seconds).done:
                return outcome.result()
        finally:
            if not outcome.done():
                raising = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Overdue)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(*raising)
    raise Stopped("the time limit was reached")
