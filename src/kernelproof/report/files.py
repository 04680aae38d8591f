"""Write output files whole or not at all. A pipe or a device is written to, never replaced."""

import os
import sys
from pathlib import Path

from ..errors import InputError


def require_writable(path: Path) -> None:
    """Refuse a destination before the long work that would fill it."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: {folder} is not a folder")
    if not os.access(place := path if _is_stream(path) else folder, os.W_OK):
        raise InputError(f"cannot write {path}: {place} is read-only")


def publish(path: Path, content: str | bytes) -> None:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if _is_stream(path):
        with open(os.dup(1) if _is_standard_output(path) else path, "wb") as stream:
            stream.write(data)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    return path.exists() and (not path.is_file() or _is_standard_output(path))


def _is_standard_output(path: Path) -> bool:
    return sys.__stdout__ is not None and os.path.samestat(path.stat(), os.fstat(1))
