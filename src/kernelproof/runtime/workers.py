"""Run work in warm processes that are killed when they pass a limit of time or memory.

The workers are execnet's. The pools built on `multiprocessing` either import the user's main
module again or cannot start inside a daemonic process.
"""

from __future__ import annotations

import atexit
import faulthandler
import os
import pkgutil
import shlex
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from numbers import Real
from typing import Any

import cloudpickle
import execnet
import psutil

from ..errors import InputError

MEMORY_LIMIT = 2 << 30
LONGEST_TIMEOUT = 86_400
_START_SECONDS = 120  # for imports, which no claim pays for
_POLL_SECONDS = 0.05
_SERVE = (
    f"import sys; sys.path[:] = channel.receive(); from {__name__} import serve; serve(channel)"
)
# The parent decides what Ctrl-C stops. A fixed order of sets makes proofs and witnesses repeat.
_LAUNCHER = ("sh", "-c", 'trap "" INT; export PYTHONHASHSEED=0; exec "$@"', "sh")


class Stopped(Exception):
    """The work passed a limit. The message says which."""


class Crashed(Stopped):
    """The work raised an unexpected exception, or its process died."""


def run(function: Callable[..., Any] | str, *args: object, timeout: float) -> Any:
    """The value of `function(*args)`, computed in a worker within `timeout` seconds.

    A function named as "package.module:name" is imported by the worker alone.
    An InputError passes through; any other failure raises Stopped.
    """
    job = cloudpickle.dumps((function, args, timeout))
    pool = _pool
    with pool.seats:
        worker = pool.take()
        try:
            answer = worker.answer(job, timeout)
        except BaseException:
            pool.stop(worker)
            pool.require_open()
            raise
        pool.idle.append(worker)
    value, error = cloudpickle.loads(answer)
    if error:
        raise error
    return value


def checked_timeout(timeout: object) -> float:
    is_flag = isinstance(timeout, bool)
    if not is_flag and isinstance(timeout, Real) and 0 < float(timeout) <= LONGEST_TIMEOUT:
        return float(timeout)
    raise InputError(
        f"the timeout must be a number of seconds above 0 and at most {LONGEST_TIMEOUT}, "
        f"not {timeout!r}"
    )


def stop_all() -> None:
    """Kill every worker. The calls that are waiting for one raise CancelledError."""
    pool = _pool
    _start_afresh()
    pool.close()


class _Worker:
    def __init__(self, group: execnet.Group) -> None:
        spec = execnet.XSpec("popen//execmodel=main_thread_only")
        spec.python = shlex.join([*(_LAUNCHER if os.name == "posix" else ()), sys.executable, "-P"])
        self.gateway = group.makegateway(spec)
        self.channel = self.gateway.remote_exec(_SERVE)
        self.channel.send([str(entry) for entry in sys.path])
        self.process = psutil.Process(self.channel.receive())

    def answer(self, job: bytes, seconds: float) -> bytes:
        try:
            self.channel.send(job)
            return self._receive(_START_SECONDS) or self._receive(seconds)
        except (EOFError, OSError, execnet.RemoteError, psutil.Error):
            raise Crashed("the worker process died") from None

    def _receive(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            with suppress(execnet.TimeoutError):
                return bytes(self.channel.receive(min(left, _POLL_SECONDS)))
            if self.process.memory_info().rss > MEMORY_LIMIT:
                raise Stopped(f"the memory limit of {MEMORY_LIMIT / 2**30:g} GB was reached")
        raise Stopped("the time limit was reached")


class _Pool:
    def __init__(self) -> None:
        self.group = execnet.Group()
        self.alive: set[_Worker] = set()
        self.idle: list[_Worker] = []
        # Callers queue, since a crowd of workers would spend each other's time limits.
        self.seats = threading.Semaphore(max(4, os.cpu_count() or 1))
        self.lock = threading.Lock()
        self.is_closed = False
        atexit.unregister(self.group._cleanup_atexit)  # it would run in forked children too

    def take(self) -> _Worker:
        with suppress(IndexError):
            while (worker := self.idle.pop()).channel.isclosed():
                self.stop(worker)
            return worker
        worker = _Worker(self.group)
        self.alive.add(worker)
        if self.is_closed:
            self.stop(worker)
        return worker

    def require_open(self) -> None:
        if self.is_closed:
            raise CancelledError from None

    def close(self) -> None:
        self.is_closed = True
        for worker in list(self.alive):
            self.stop(worker)

    def stop(self, worker: _Worker) -> None:
        with self.lock, suppress(KeyError, psutil.Error):
            self.alive.remove(worker)
            worker.gateway.exit()
            worker.process.kill()
            worker.process.wait()


def _start_afresh() -> None:
    global _pool
    _pool = _Pool()


def _disown() -> None:
    """A forked child must neither write to its parent's workers nor hold their pipes open."""
    with open(os.devnull, "wb") as nowhere:
        for gateway in _pool.group:
            pipes: Any = gateway._io
            os.dup2(nowhere.fileno(), pipes.outfile.fileno())
    _start_afresh()


_pool = _Pool()
atexit.register(stop_all)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def serve(channel: execnet.Channel) -> None:
    """A worker's life: an empty message as each job's clock starts, then the job's answer."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # there is a worker a core
    threading.Thread(target=_exit_when_closed, args=(channel,), daemon=True).start()
    channel.send(os.getpid())
    with open(os.devnull, "w") as nowhere, suppress(EOFError, OSError):
        for job in channel:
            try:
                function, args, timeout = cloudpickle.loads(job)
                if isinstance(function, str):
                    function = pkgutil.resolve_name(function)
                channel.send(b"")
                # Ends an orphan even inside compiled code, where no Python thread gets a turn.
                faulthandler.dump_traceback_later(timeout + 2, exit=True, file=nowhere)
                answer = cloudpickle.dumps((function(*args), None))
            except Exception as error:
                answer = cloudpickle.dumps((None, _portable(error)))
            faulthandler.cancel_dump_traceback_later()
            channel.send(answer)
    _exit_when_closed(channel)  # execnet would complain that it cannot say goodbye


def _exit_when_closed(channel: execnet.Channel) -> None:
    with suppress(EOFError):
        channel.waitclose()
    os._exit(0)


def _portable(error: Exception) -> Exception:
    if isinstance(error, InputError):
        return InputError(str(error))
    if isinstance(error, MemoryError):
        return Stopped("the memory ran out")
    return Crashed(describe_crash(error))


def describe_crash(error: BaseException) -> str:
    """One line for a bug report: the exception, and where it was raised."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({os.path.basename(frame.filename)}:{frame.lineno})"
