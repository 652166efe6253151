"""A read-only map from hashes to numbers, for tables that are too large to stay in the processor's cache.

A dict waits for memory up to four times a lookup: for its index, its entry, the key and the value. This waits once.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

# A float holds so many bits exactly, so a key can lie right beside its value.
_HASH_MASK: Final = (1 << 53) - 1
_EMPTY: Final = -1.0


def short_hash(text: str) -> i64:
    """Short enough that the sum over a name's words is still a machine word. It is 0 for "", and lasts one process."""
    whole: i64 = hash(text)
    return whole & _HASH_MASK


class FlatMap:
    """Open addressing over one array, in which each key is followed by its value."""

    def __init__(self, items: dict[int, float]) -> None:
        slots = 1 << (len(items) * 3 // 2 + 1).bit_length()
        self._last_key: i64 = 2 * slots - 2
        empty = [_EMPTY, 0.0] * slots
        self._cells = vec[float](empty)
        for key, value in items.items():
            cell = self._cell_of(key & _HASH_MASK)
            self._cells[cell], self._cells[cell + 1] = key & _HASH_MASK, value

    def __contains__(self, key: int) -> bool:
        return self._cells[self._cell_of(key & _HASH_MASK)] != _EMPTY

    def add_up(self, total: float, keys: vec[i64]) -> float:
        """Adds each key's value in turn, or nothing. The waits of lookups that follow each other so closely overlap."""
        for key in keys:
            total += self._cells[self._cell_of(key) + 1]
        return total

    def _cell_of(self, key: i64) -> i64:
        cells, wanted, cell = self._cells, float(key), key & self._last_key
        # One branch, seldom taken, so that the processor need not know the answer to start the next lookup.
        while (cells[cell] != wanted) & (cells[cell] != _EMPTY):
            cell = (cell + 2) & self._last_key
        return cell
