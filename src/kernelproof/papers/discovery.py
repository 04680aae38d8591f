"""Find claim files and notebooks, and run them to collect their claims."""

from __future__ import annotations

import inspect
import os
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path
from types import FrameType, ModuleType
from typing import TYPE_CHECKING, Any

from ..errors import InputError

if TYPE_CHECKING:
    from .claims import Claim, Note
    from .findings import Problem

# A module keeps the entries that it made under this name, whatever became of its papers.
ENTRIES = "__kernelproof_entries__"

_SUFFIXES = (".py", ".ipynb")
_MAKES_ENTRIES = re.compile(rb"\.(claim|erratum|note|section)\(|\bPaper\(")
_PACKAGE = Path(__file__).resolve().parents[1]


def claim_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the claim files below the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        if not path.is_dir() and path.suffix.lower() not in _SUFFIXES:
            raise InputError(f"{path}: a claim file is Python (.py) or a notebook (.ipynb)")
        files = (
            [file for file in files_below(path) if is_claim_file(file)] if path.is_dir() else [path]
        )
        if not files:
            raise InputError(f"{path}: no claim files in this folder")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


def files_below(folder: Path) -> Iterator[Path]:
    """In order of name, passing over hidden folders and virtual environments."""
    for parent, folders, names in os.walk(folder):
        visible = (name for name in folders if not name.startswith("."))
        folders[:] = sorted(n for n in visible if not Path(parent, n, "pyvenv.cfg").exists())
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if file.suffix.lower() in _SUFFIXES and file.is_file())


def is_claim_file(path: Path) -> bool:
    """Judged without running it, since a folder may hold scripts that must not be run."""
    if path.suffix.lower() not in _SUFFIXES or not _MAKES_ENTRIES.search(text := path.read_bytes()):
        return False
    return b"kernelproof" in text or _uses_kernelproof(path.resolve().parent)


@cache
def _uses_kernelproof(folder: Path) -> bool:
    if any(b"kernelproof" in file.read_bytes() for file in folder.glob("*.py") if file.is_file()):
        return True
    return (folder / "__init__.py").exists() and _uses_kernelproof(folder.parent)


def load(path: Path, name: str = "") -> tuple[list[Claim | Note], list[Problem]]:
    """Run a file, known in messages as `name`. Claims made before an exception are kept."""
    from .findings import Problem

    name = name or str(path)
    problems = []
    with _own_module(path.resolve()) as namespace, redirect_stdout(sys.stderr):
        is_notebook = path.suffix.lower() == ".ipynb"
        try:
            pieces = _cells(path, name, namespace) if is_notebook else {name: path.read_bytes()}
        except (OSError, ValueError) as error:
            return [], [Problem(name, f"cannot be read: {error}")]
        for where, code in pieces.items():
            try:
                exec(compile(code, where, "exec", dont_inherit=True), namespace)
            except (Exception, SystemExit) as error:
                problems.append(Problem(_line_of(error, where), _message(error)))
        return namespace.get(ENTRIES, []), problems


@contextmanager
def _own_module(path: Path) -> Iterator[dict[str, Any]]:
    """A namespace in which a file can import its neighbours. They are forgotten afterwards, so
    that no file's claims depend on which files ran before it."""
    root, package = path.parent, list[str]()
    while (root / "__init__.py").exists() and root != _PACKAGE:
        root, package = root.parent, [root.name, *package]
    module = ModuleType(".".join([*package, "__claims__"]))
    module.__file__, module.__package__ = str(path), ".".join(package)
    known = set(sys.modules)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(root))
    try:
        yield vars(module)
    finally:
        sys.path.remove(str(root))
        del sys.modules[module.__name__]
        for name in set(sys.modules) - known:
            top = name.partition(".")[0]
            is_local = any((root / f"{top}{end}").exists() for end in ("", *all_suffixes()))
            if is_local and top not in known:
                del sys.modules[name]


def _cells(path: Path, name: str, namespace: dict[str, Any]) -> dict[str, str | bytes]:
    from .notebooks import code_cells

    return {f"{name}, cell {number}": code for number, code in code_cells(path, namespace)}


def _line_of(error: BaseException, file: str) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    return f"{file}:{line}" if line else file


def _message(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def register(entry: Claim | Note) -> None:
    _callers()[-1].f_globals.setdefault(ENTRIES, []).append(entry)


def caller() -> tuple[str, int]:
    """The file that is being run, and its line that is making an entry."""
    callers = _callers()
    file = callers[-1].f_code.co_filename
    return file, next(frame.f_lineno for frame in callers if frame.f_code.co_filename == file)


def _callers() -> list[FrameType]:
    """The stack, from here out to the top level of the module that is being run."""
    frames = []
    frame = inspect.currentframe()
    while frame and (frame := frame.f_back):
        frames.append(frame)
        if frame.f_code.co_name == "<module>":
            break
    return frames
