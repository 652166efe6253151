"""Finds, among many short lists of numbered terms, those that share most with a given one."""

from typing import Final

import numpy as np
from librt.vecs import vec
from mypy_extensions import i32, i64
from numpy.typing import NDArray

# A list worth finding has one of the query's first terms. Of the lists with a term, the earliest are tried.
_LEADING_TERMS: Final = 3
_LISTS_A_TERM: Final = 400
_LEAST_LIKENESS: Final = 0.3
_SLOT_MASK: Final = 1023  # of the small hash table that holds the query's terms


class InvertedIndex:
    """An inverted index knows which lists hold each term. List n is `terms[starts[n] : starts[n + 1]]`."""

    def __init__(
        self, terms: NDArray[np.int32], starts: NDArray[np.int32], owners: NDArray[np.int32], weights: list[float]
    ) -> None:
        lists = np.repeat(np.arange(len(owners)), np.diff(starts))
        self._postings = _vector(lists[np.argsort(terms, kind="stable")])
        self._posting_starts = _vector(np.concatenate([[0], np.cumsum(np.bincount(terms, minlength=len(weights)))]))
        self._terms, self._starts, self._owners = _vector(terms), _vector(starts), _vector(owners)
        self._weights = vec[float](weights)

    def resembling(self, query: list[int], total: float) -> dict[int, float]:
        """For each owner, Dice's coefficient of its best list. `total` is the weight of the whole query."""
        wanted = vec[i32]([-1] * (_SLOT_MASK + 1))
        for term in reversed(query):
            wanted[term & _SLOT_MASK] = term
        found: dict[int, float] = {}
        for term in query[:_LEADING_TERMS]:
            first = i64(self._posting_starts[term])
            for posting in range(first, min(i64(self._posting_starts[term + 1]), first + _LISTS_A_TERM)):
                listed = i64(self._postings[posting])
                likeness = self._likeness(listed, wanted, total)
                if likeness >= _LEAST_LIKENESS:
                    owner = int(self._owners[listed])
                    found[owner] = max(likeness, found.get(owner, 0.0))
        return found

    def _likeness(self, listed: i64, wanted: vec[i32], total: float) -> float:
        shared, own = 0.0, 0.0
        for position in range(i64(self._starts[listed]), i64(self._starts[listed + 1])):
            term = self._terms[position]
            weight = self._weights[i64(term)]
            own += weight
            if wanted[i64(term) & _SLOT_MASK] == term:
                shared += weight
        return 2 * min(shared, total) / (own + total)


def _vector(values: NDArray[np.integer]) -> vec[i32]:
    return vec[i32](values.astype(np.int32).data)
