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
    # Python hashes the bytes that it holds, and those of "va" are those of one Chinese character.
    length: i64 = len(text)
    return (whole ^ length) & _HASH_MASK


class FlatMap:
    """Open addressing over one array, in which each key is followed by its value."""

    def __init__(self, items: dict[int, float]) -> None:
        slots = 1 << (len(items) * 3 // 2 + 1).bit_length()
        self._last_key: i64 = 2 * slots - 2
        empty = [_EMPTY, 0.0] * slots
        self._cells = vec[float](empty)
        for key, value in items.items():
            cell = _cell_of(self._cells, self._last_key, key & _HASH_MASK)
            self._cells[cell], self._cells[cell + 1] = key & _HASH_MASK, value

    def __contains__(self, key: int) -> bool:
        return self._cells[_cell_of(self._cells, self._last_key, key & _HASH_MASK)] != _EMPTY

    def get(self, key: i64, default: float) -> float:
        cell = _cell_of(self._cells, self._last_key, key)
        return default if self._cells[cell] == _EMPTY else self._cells[cell + 1]

    def add_up(self, total: float, keys: vec[i64]) -> float:
        """Adds each key's value in turn, or nothing. The waits of lookups that follow each other so closely overlap."""
        cells, last_key = self._cells, self._last_key
        for key in keys:
            total += cells[_cell_of(cells, last_key, key) + 1]
        return total


def _cell_of(cells: vec[float], last_key: i64, key: i64) -> i64:
    wanted, cell = float(key), key & last_key
    # One branch, seldom taken, so that the processor need not know the answer to start the next lookup.
    while (cells[cell] != wanted) & (cells[cell] != _EMPTY):
        cell = (cell + 2) & last_key
    return cell
