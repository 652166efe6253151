"""A read-only map from hashes to numbers, for tables that are too large to stay in the processor's cache.

A dict waits for memory up to four times a lookup: for its index, its entry, the key and the value. This waits once.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

# Short enough that the sum over a name's words is still a machine word.
_HASH_MASK: Final = (1 << 56) - 1
_EMPTY: Final = -1


def short_hash(text: str) -> int:
    """It is 0 for "", and lasts for one process."""
    return hash(text) & _HASH_MASK


class FlatMap:
    def __init__(self, items: dict[int, float]) -> None:
        slots = 1 << (2 * len(items)).bit_length()
        self._last_slot: i64 = slots - 1
        self._keys = vec[i64]([_EMPTY] * slots)
        self._values = vec[float]([0.0] * slots)
        for key, value in items.items():
            slot = self._slot_of(key & _HASH_MASK)
            self._keys[slot], self._values[slot] = key & _HASH_MASK, value

    def get(self, key: int) -> float:
        """0 for a key that is absent."""
        return self._values[self._slot_of(key & _HASH_MASK)]

    def _slot_of(self, key: i64) -> i64:
        slot = key & self._last_slot
        while self._keys[slot] != key and self._keys[slot] != _EMPTY:
            slot = (slot + 1) & self._last_slot
        return slot
