"""Find a statement near a refuted one that can be proved."""

from .search import find_repair

__all__ = ["find_repair"]
