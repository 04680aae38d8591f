"""Run one claim file or notebook as Python would, but so that it cannot end or alter the run."""

import ast
import os
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import all_suffixes
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

from ..errors import InputError
from .account import Account
from .inspection import MAKES_CLAIMS, paper_names, pieces, seems_to_claim

_PACKAGE = Path(__file__).resolve().parents[1]
_RUNNING = "KERNELPROOF_RUNNING"
_THREAD_SECONDS = 60


def run_file(path: Path, name: str, account: Account) -> Iterator[tuple[str, str]]:
    """Where and why the file fails. Claims made before an exception are kept."""
    try:
        codes = pieces(path)
    except (OSError, ValueError) as error:
        yield name, f"cannot be read: {error}"
        return
    account.names.update({f"{path}{cell}": name + cell for cell in codes})
    threads, checked = set(threading.enumerate()), len(account.checked)
    with _own_module(path) as namespace, redirect_stdout(sys.stderr):
        for cell, code in codes.items():
            try:
                tree = ast.parse(code, name + cell)
                exec(compile(tree, f"{path}{cell}", "exec", dont_inherit=True), namespace)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                frames = traceback.extract_tb(error.__traceback__)
                lines = [frame.lineno or 0 for frame in frames if frame.filename == f"{path}{cell}"]
                # A script may end by exiting: with success, or with the status of its own check.
                is_end = isinstance(error, SystemExit) and lines[0] >= tree.body[-1].lineno
                if is_end and (not any(error.args) or len(account.checked) > checked):
                    continue
                kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
                line = lines[-1] if lines else getattr(error, "lineno", None) or 1
                yield f"{name}{cell}:{line}", f"{kind}{error}"
        for pool in [value for value in namespace.values() if isinstance(value, Executor)]:
            pool.shutdown()
        while late := [t for t in threading.enumerate() if t not in threads and not t.daemon]:
            late[0].join(_THREAD_SECONDS)
            threads.add(late[0])
            if late[0].is_alive():
                yield name, f"its thread {late[0].name} does not end, and may still make claims"


@contextmanager
def _own_module(path: Path) -> Iterator[dict[str, Any]]:
    """A namespace in which a file can import its neighbours. They are forgotten afterwards, so
    that no file's claims depend on which files ran before it."""
    root, package = path.parent, list[str]()
    while (root / "__init__.py").exists() and root != _PACKAGE:
        root, package = root.parent, [root.name, *package]
    # A file whose main guard starts a check of the file must not do so for ever.
    running = os.environ.get(_RUNNING, "").splitlines()
    module = ModuleType("__claims__" if str(path) in running else "__main__")
    module.__file__, module.__package__ = str(path), ".".join(package)
    if path.suffix.lower() == ".ipynb":
        vars(module).update(get_ipython=lambda: _Shell(path.parent), display=lambda *_, **__: None)
    # A plot must not wait for its window to close.
    environment = {"MPLBACKEND": "agg", **os.environ, _RUNNING: "\n".join([*running, str(path)])}
    known, main, process, leave = set(sys.modules), sys.modules["__main__"], os.getpid(), os._exit
    sys.modules[module.__name__] = module
    try:
        with (
            patch.dict(os.environ, environment),
            patch.multiple(sys, argv=[str(path)], path=[str(root), *sys.path]),
            patch("os._exit", lambda code: (sys.exit if os.getpid() == process else leave)(code)),
        ):
            yield vars(module)
    finally:
        sys.modules["__main__"] = main
        for name in set(sys.modules) - known:
            top = name.partition(".")[0]
            is_local = any((root / f"{top}{end}").exists() for end in ("", *all_suffixes()))
            if is_local and top not in known:
                del sys.modules[name]


class _Shell:
    """Stands in for IPython. It skips magics and shell escapes, unless a claim may be lost."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def magic(self, *parts: str) -> None:
        command = " ".join(parts)
        words = re.findall(r"[\w./-]{1,200}", command)
        names = [*words, *(word.replace(".", "/") + ".py" for word in words)]
        paths = [self.folder / name for name in names if name.endswith((".py", ".ipynb"))]
        files = [path for path in paths if os.path.isfile(path)]
        is_unknown = not files and re.match(r"%?run\b", command)
        has_claims = any(seems_to_claim(file) or paper_names(file, {}) for file in files)
        if is_unknown or has_claims or MAKES_CLAIMS.search(command.encode()):
            first = command.partition("\n")[0]
            raise InputError(f"`{first}` is not run, and may make claims: use Python or an import")

    run_line_magic = run_cell_magic = system = getoutput = magic
