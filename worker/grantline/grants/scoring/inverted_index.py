"""Finds, among many short lists of numbered terms, those that share most with a given one."""

from typing import Final

import numpy as np
from librt.vecs import append, vec
from mypy_extensions import i32, i64
from numpy.typing import NDArray

from grantline.grants.scoring.sorted_keys import vector

# A list worth finding has one of the query's first terms. Of the lists with a term, the earliest are tried.
_LEADING_TERMS: Final = 3
_LISTS_A_TERM: Final = 400
_LEAST_LIKENESS: Final = 0.3
_SLOT_MASK: Final = 1023  # of the small hash table that holds the query's terms


class Matches:
    """Matches are the lists that resemble one query, in no order. An owner may have several."""

    def __init__(self, owners: vec[i32], likenesses: vec[float]) -> None:
        self._owners, self._likenesses = owners, likenesses

    def best(self, limit: int, groups: list[str | None], group: str | None) -> list[tuple[float, int]]:
        """The likest owners, of one group if it is given, each after its likeness negated. Earlier owners win ties."""
        best: dict[int, float] = {}
        bar, last = 0.0, 0  # of the worst among the best, once they are `limit`
        for position in range(len(self._owners)):
            likeness, owner = self._likenesses[position], int(self._owners[position])
            if likeness < bar or (likeness == bar and owner > last) or (group is not None and groups[owner] != group):
                continue
            best[owner] = max(likeness, best.get(owner, 0.0))
            if len(best) > limit:
                del best[_worst(best)]
                last = _worst(best)
                bar = best[last]
        return sorted([(-likeness, owner) for owner, likeness in best.items()])


def _worst(likenesses: dict[int, float]) -> int:
    worst, least = -1, 2.0
    for owner, likeness in likenesses.items():
        if likeness < least or (likeness == least and owner > worst):
            worst, least = owner, likeness
    return worst


class InvertedIndex:
    """An inverted index knows which lists hold each term. List n is `terms[starts[n] : starts[n + 1]]`."""

    def __init__(
        self, terms: NDArray[np.int32], starts: NDArray[np.int32], owners: NDArray[np.int32], weights: list[float]
    ) -> None:
        lists = np.repeat(np.arange(len(owners)), np.diff(starts))
        self._postings = vector(lists[np.argsort(terms, kind="stable")])
        self._posting_starts = vector(np.concatenate([[0], np.cumsum(np.bincount(terms, minlength=len(weights)))]))
        self._terms, self._starts, self._owners = vector(terms), vector(starts), vector(owners)
        self._weights = vec[float](weights)

    def resembling(self, query: list[int], total: float) -> Matches:
        """By Dice's coefficient, among the lists that have an owner. `total` is the weight of the whole query."""
        wanted = vec[i32]([-1] * (_SLOT_MASK + 1))
        for term in reversed(query):
            wanted[term & _SLOT_MASK] = term
        owners, likenesses = vec[i32](), vec[float]()
        for term in query[:_LEADING_TERMS]:
            first = i64(self._posting_starts[term])
            for posting in range(first, min(i64(self._posting_starts[term + 1]), first + _LISTS_A_TERM)):
                listed = i64(self._postings[posting])
                likeness = self._likeness(listed, wanted, total)
                if likeness >= _LEAST_LIKENESS and self._owners[listed] >= 0:
                    owners, likenesses = append(owners, self._owners[listed]), append(likenesses, likeness)
        return Matches(owners, likenesses)

    def _likeness(self, listed: i64, wanted: vec[i32], total: float) -> float:
        shared, own = 0.0, 0.0
        for position in range(i64(self._starts[listed]), i64(self._starts[listed + 1])):
            term = self._terms[position]
            weight = self._weights[i64(term)]
            own += weight
            if wanted[i64(term) & _SLOT_MASK] == term:
                shared += weight
        return 2 * min(shared, total) / (own + total)
