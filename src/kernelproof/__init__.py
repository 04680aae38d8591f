"""A referee for kernel derivations. The public names load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .errors import InputError as InputError

_HOMES = {
    "InputError": "errors",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kernelproof' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
