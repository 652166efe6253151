"""Finds the rows of a large table by a number. NumPy takes longer to start a search than this takes to end one."""

import numpy as np
from librt.vecs import vec
from mypy_extensions import i32, i64
from numpy.typing import NDArray


class SortedKeys:
    """Sorted keys lead to their rows. A key may have several."""

    def __init__(self, keys: NDArray[np.int64], rows: NDArray[np.integer]) -> None:
        order = np.argsort(keys, kind="stable")
        self._keys, self._rows = vec[i64](keys[order].data), vector(rows[order])

    def rows_of(self, key: i64) -> list[int]:
        """In the order in which they were given."""
        first: i64 = 0
        stop: i64 = len(self._keys)
        while first < stop:
            middle = (first + stop) // 2
            if self._keys[middle] < key:
                first = middle + 1
            else:
                stop = middle
        rows = []
        while first < len(self._keys) and self._keys[first] == key:
            rows.append(int(self._rows[first]))
            first += 1
        return rows


def vector(values: NDArray[np.integer]) -> vec[i32]:
    return vec[i32](values.astype(np.int32).data)
