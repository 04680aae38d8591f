"""Keep account of every claim that is made during a run, in any module, thread or process."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import walk_stack
from types import FrameType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .claims import Claim, Note

_FOLDER = "KERNELPROOF_ACCOUNT"  # where other processes leave word of their claims
_open: dict[int, Account | None] = {}  # by process, since a fork's copy is of no use


class Account:
    def __init__(self, folder: str, names: Mapping[str, str]) -> None:
        self.folder = Path(folder)
        self.names = dict(names)  # what messages call each file
        self.entries: list[Claim | Note] = []
        self.claims_made = 0  # repeats included
        self.checked: dict[int, Claim] = {}
        self.reached: set[tuple[str, int]] = set()  # the lines on which an entry was made
        self.makers: dict[str, dict[str, Any]] = {}  # the module that made each entry first

    def strays(self, pattern: str) -> Iterator[tuple[str, str]]:
        """Claims that only another process made: `*.made`, or `*.checked` if it checked them."""
        for file in sorted(self.folder.glob(pattern)):
            if file.stem not in self.makers:
                yield os.fsdecode(file.read_bytes()), "this claim is made in another process"
            file.unlink()


@contextmanager
def open_account(names: Mapping[str, str]) -> Iterator[Account]:
    outer = _open.get(os.getpid()), os.environ.get(_FOLDER, "")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        account = Account(folder, names)
        _open[os.getpid()], os.environ[_FOLDER] = account, folder
        try:
            yield account
        finally:
            _open[os.getpid()], os.environ[_FOLDER] = outer


def register(entry: Claim | Note) -> None:
    is_claim = hasattr(entry, "check")
    if account := _open.get(os.getpid()):
        account.claims_made += is_claim
        stack = walk_stack(sys._getframe())
        account.reached.update((_real(frame.f_code.co_filename), line) for frame, line in stack)
        # A module that runs again, since another file imports it, repeats its entries.
        origin = _origin()
        identity = _identity(entry, origin.f_code.co_filename)
        if account.makers.setdefault(identity, origin.f_globals) is origin.f_globals:
            account.entries.append(entry)
    elif (folder := os.environ.get(_FOLDER)) and is_claim:
        word = Path(folder, f"{_identity(entry, entry.place.file)}.made")
        with suppress(FileNotFoundError):  # the run has ended
            word.write_bytes(os.fsencode(str(entry.place)))


def record_check(claim: Claim) -> None:
    if account := _open.get(os.getpid()):
        account.checked[id(claim)] = claim
    elif folder := os.environ.get(_FOLDER):
        word = Path(folder, f"{_identity(claim, claim.place.file)}.made")
        with suppress(FileNotFoundError):
            word.replace(word.with_suffix(".checked"))


def caller() -> tuple[str, int]:
    """The file that is being run, and its line that is making an entry."""
    frame, account = _origin(), _open.get(os.getpid())
    file = frame.f_code.co_filename
    return account.names.get(_real(file), file) if account else file, frame.f_lineno


def _origin() -> FrameType:
    """The innermost frame in the file whose top level, thread or test is running."""
    frames: list[FrameType] = []
    for frame, _ in walk_stack(sys._getframe()):
        if frames and frame.f_code.co_filename.startswith((sys.prefix, sys.base_prefix)):
            break
        if frame.f_globals.get("__package__") != __package__:
            frames.append(frame)
        if frame.f_code.co_name == "<module>":
            break
    return next(frame for frame in frames if frame.f_globals is frames[-1].f_globals)


@cache
def _real(file: str) -> str:
    return os.path.realpath(file) if os.path.isabs(file) else file


def _identity(entry: Claim | Note, file: str) -> str:
    """The same for the same entry on the same line, whatever the file is called in messages."""
    text = ascii(vars(entry)).replace(ascii(entry.place.file), ascii(_real(file)))
    return sha256(text.encode()).hexdigest()
