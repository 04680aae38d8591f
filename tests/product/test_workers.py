"""Limits hold wherever `prove` is called from, and no worker outlives its parent."""

import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from kernelproof import InputError, prove
from kernelproof.runtime import workers
from kernelproof.runtime.worker import Crashed, Stopped
from kernelproof.runtime.workers import run

LIMITED = """
from kernelproof.runtime.workers import Stopped, run

def limited():
    try:
        run("time:sleep", 600, timeout=0.1)
    except Stopped as stop:
        print(stop, run(pow, 2, 5, timeout=30), flush=True)
"""
IN_A_DAEMON = """
import multiprocessing
if __name__ == "__main__":
    run(pow, 2, 5, timeout=30)
    process = multiprocessing.get_context({!r}).Process(target=limited, daemon=True)
    process.start()
    process.join()
    assert run(pow, 2, 6, timeout=30) == 64
"""
BUSY = """
import os, time
from kernelproof.runtime.workers import run

def work():
    os.write(2, b"%d\\n" % os.getpid())
    time.sleep(600)

run(work, timeout=600)
"""


class Misbehaving:
    """A statement that does as it is told, when a worker reads it."""

    def __init__(self, function, *args):
        self.function, self.args = function, args

    def _sympy_(self):
        return self.function(*self.args)


@pytest.fixture(autouse=True)
def send_this_module_by_value():
    workers.cloudpickle.register_pickle_by_value(sys.modules[__name__])


def test_a_worker_is_reused_and_repeats_itself():
    assert run(os.getpid, timeout=30) == run("os:getpid", timeout=30) != os.getpid()
    first = run(hash, "kernel", timeout=30)
    workers.stop_all()
    assert run(hash, "kernel", timeout=30) == first


def test_the_time_limit_kills_compiled_code_called_from_a_thread():
    worker = psutil.Process(run(os.getpid, timeout=30))
    with ThreadPoolExecutor(1) as threads, pytest.raises(Stopped, match="time limit"):
        threads.submit(run, pow, 9, 9**9, timeout=0.1).result()
    assert not worker.is_running()


def test_the_memory_limit_kills(monkeypatch):
    def hoard():
        held = b"x" * (400 << 20)
        time.sleep(600)
        return held

    monkeypatch.setattr(workers, "MEMORY_LIMIT", 300 << 20)
    with pytest.raises(Stopped, match="memory limit"):
        run(hoard, timeout=60)


def test_stopping_the_workers_cancels_the_calls_that_wait(tmp_path):
    started = tmp_path / "started"
    with ThreadPoolExecutor(1) as threads:
        call = threads.submit(prove, Misbehaving(lambda: started.touch() or time.sleep(600)))
        while not (started.exists() or call.done()):
            time.sleep(0.01)
        workers.stop_all()
        assert isinstance(call.exception(), CancelledError)


def test_start_up_is_not_charged_to_the_job():
    class SlowToLoad:
        def __reduce__(self):
            return time.sleep, (1.2,)

    assert run(str, SlowToLoad(), timeout=1) == "None"


def test_an_exception_is_a_crash_but_keeps_the_worker():
    pid = run(os.getpid, timeout=30)
    with pytest.raises(Crashed, match="ZeroDivisionError"):
        run(divmod, 1, 0, timeout=30)
    assert run(os.getpid, timeout=30) == pid


def test_a_crash_or_an_overrun_costs_one_claim():
    crashed = prove(Misbehaving(os._exit, 9))
    assert (crashed.verdict, crashed.internal_error) == ("undecided", True)
    late = prove(Misbehaving(time.sleep, 600), timeout=0.01)
    assert (late.verdict, late.internal_error) == ("undecided", False)
    assert "time limit" in late.detail
    assert prove("x + x == 2*x").verdict == "proved"


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "10", None, True])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(InputError, match="timeout"):
        prove("x == x", timeout=timeout)


@pytest.mark.parametrize("how", ["-c", "stdin", "script", "spawn", "fork"])
def test_limits_hold_however_python_was_started(how, tmp_path):
    code = LIMITED + (IN_A_DAEMON.format(how) if how in ("spawn", "fork") else "limited()")
    script = tmp_path / "script.py"
    script.write_text(code)
    words = {"-c": ["-c", code], "stdin": ["-"]}.get(how, [script])
    command = [sys.executable, "-W", "ignore::DeprecationWarning", *words]
    done = subprocess.run(command, input=code, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("the time limit was reached 32\n", "")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(ending):
    code = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{BUSY}"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as parent:
        assert int(parent.stderr.readline()) != parent.pid
        parent.send_signal(ending)
        parent.communicate(timeout=60)  # the pipe stays open for as long as the worker lives
    assert parent.returncode == -ending


@pytest.mark.parametrize(
    ("job", "trace"), [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: os.abort(), "Aborted")]
)
def test_a_crash_names_the_file_that_holds_its_traceback(job, trace):
    with pytest.raises(Crashed) as crash:
        run(job, timeout=30)
    log = Path(re.search(r"the traceback is in (.*)\)", str(crash.value))[1])
    assert trace in log.read_text() and "in <lambda>" in log.read_text()
    log.unlink()


@pytest.mark.parametrize(
    "preparation",
    [
        "os.environ['PATH'] = ''",
        "os.environ['PYTHONPATH'] = os.path.abspath('noisy')",
        "os.mkdir('gone'); os.chdir('gone'); os.rmdir('../gone')",
        "os.closerange(0, 3)",
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
    ],
)
def test_workers_start_and_stop_in_odd_surroundings(preparation, tmp_path):
    (tmp_path / "noisy").mkdir()
    (tmp_path / "noisy" / "sitecustomize.py").write_text("print('hello' * 50_000)")
    code = (
        f"import os, signal; {preparation}\n{LIMITED}\nlimited()\nfrom kernelproof import prove\n"
    )
    code += "os._exit(7 if prove('x == x').verdict == 'proved' else 1)"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (7, b"")


def test_a_fork_that_lives_on_keeps_no_worker_alive():
    code = """
import os, sys
from kernelproof.runtime.workers import run
print(run(os.getpid, timeout=30), flush=True)
if os.fork() == 0:
    os.close(2)
    sys.stdin.read()
os._exit(0)
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        assert parent.stderr.read() == b""  # the pipe stays open for as long as the worker lives
