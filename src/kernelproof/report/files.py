"""Write output files whole or not at all."""

from __future__ import annotations

import os
from pathlib import Path

from ..errors import InputError


def require_writable(path: Path) -> None:
    """Refuse a destination before the long work that would fill it."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: {folder} is not a folder")
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {path}: {folder} is read-only")


def publish(path: Path, content: str | bytes) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
