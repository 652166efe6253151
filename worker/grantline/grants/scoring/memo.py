"""Remembers what a function of one string returned. Compiled code calls this much faster than `lru_cache`."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """A memo holds up to `size` results, and starts afresh when it is full."""

    def __init__(self, work: Callable[[str], T], size: int) -> None:
        self._work, self._size = work, size
        self._results: dict[str, T] = {}

    def get(self, key: str) -> T:
        result = self._results.get(key)
        if result is None:
            if len(self._results) >= self._size:  # what is common is soon back
                self._results.clear()
            result = self._results[key] = self._work(key)
        return result
