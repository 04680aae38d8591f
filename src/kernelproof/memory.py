"""Results that are kept while one claim is decided, and no longer.

Work that is recalled costs no steps. A verdict would therefore depend on what ran before it,
if anything that takes steps were kept from one claim to the next.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
_caches: list[Any] = []


def remembered(function: F) -> F:
    _caches.append(lru_cache(maxsize=50_000)(function))
    return cast(F, _caches[-1])


def forget() -> None:
    for cache in _caches:
        cache.cache_clear()
