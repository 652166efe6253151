"""Finds, among many short lists of numbered terms, those that share most with a given one.

Reading a list means waiting for memory. So each term's postings carry, side by side, a signature of each list's terms
and its weight. These bound its likeness from above, and only the few lists that could be among the best are read.
"""

from typing import Final

import numpy as np
from librt.vecs import vec
from mypy_extensions import i32, i64
from numpy.typing import NDArray

from grantline.grants.scoring.sorted_keys import vector

ANY_GROUP: Final = -1
# A list worth finding has one of the query's first terms. Of the lists with a term, the earliest are tried.
_LEADING_TERMS: Final = 3
_LISTS_A_TERM: Final = 400
_LEAST_LIKENESS: Final = 0.3
_SIGNATURE_BITS: Final = 63
_REPEATS_A_TERM: Final = -1  # the signature of a list that may share a term twice over
_ROUNDING: Final = 1e-9
_NOBODY: Final = 1 << 40


class _Leaders:
    """The leaders are the likest owners so far, in no order. Earlier owners win ties."""

    def __init__(self, limit: int) -> None:
        self._owners, self._likenesses = vec[i64]([_NOBODY] * limit), vec[float]([_LEAST_LIKENESS] * limit)
        self._last: i64 = 0  # the place of the one that is next to go
        self.bar = _LEAST_LIKENESS

    def offer(self, owner: i64, likeness: float) -> None:
        place = self._last
        for other in range(len(self._owners)):
            if self._owners[other] == owner:
                place = other
        if self._is_behind(place, owner, likeness):
            self._owners[place], self._likenesses[place] = owner, likeness
            for other in range(len(self._owners)):
                if self._is_behind(other, self._owners[self._last], self._likenesses[self._last]):
                    self._last = other
            self.bar = self._likenesses[self._last]

    def ranked(self) -> list[tuple[float, int]]:
        places = [place for place in range(len(self._owners)) if self._owners[place] != _NOBODY]
        return sorted([(-self._likenesses[place], int(self._owners[place])) for place in places])

    def _is_behind(self, place: i64, owner: i64, likeness: float) -> bool:
        held = self._likenesses[place]
        return held < likeness or (held == likeness and self._owners[place] > owner)


class InvertedIndex:
    """An inverted index knows which lists hold each term. List n is `terms[starts[n] : starts[n + 1]]`, never empty.

    Each list has an owner, or -1 if it is not to be found. Each owner is in one of the `groups`.
    """

    def __init__(
        self,
        terms: NDArray[np.int32],
        starts: NDArray[np.int32],
        owners: NDArray[np.int32],
        groups: NDArray[np.int32],
        weights: list[float],
    ) -> None:
        self._terms, self._starts, self._owners = vector(terms), vector(starts), vector(owners)
        self._weights = vec[float](weights)
        order = np.argsort(terms, kind="stable")
        posted, lists = terms[order], np.repeat(np.arange(len(owners)), np.diff(starts))[order]
        signatures = np.bitwise_or.reduceat(np.left_shift(1, terms % _SIGNATURE_BITS, dtype=np.int64), starts[:-1])
        signatures[lists[1:][(np.diff(posted) == 0) & (np.diff(lists) == 0)]] = _REPEATS_A_TERM
        firsts = np.searchsorted(posted, np.arange(len(weights)))
        tried = (np.arange(len(posted)) - firsts[posted] < _LISTS_A_TERM) & (owners[lists] >= 0)
        posted, lists = posted[tried], lists[tried]
        self._posting_starts = vector(np.searchsorted(posted, np.arange(len(weights) + 1)))
        self._lists, self._groups = vector(lists), vector(groups[owners[lists]])
        self._signatures = vec[i64](signatures[lists].data)
        self._list_weights = vec[float](np.add.reduceat(np.array(weights)[terms], starts[:-1])[lists].data)

    def resembling(self, query: list[int], total: float, limit: int, group: i64) -> list[tuple[float, int]]:
        """The likest owners by Dice's coefficient, each after it negated. `total` is the weight of the whole query."""
        wanted = vec[i32](query)
        bits = vec[i64]([term % _SIGNATURE_BITS for term in query])
        weights = vec[float]([self._weights[term] for term in query])
        groups, signatures, list_weights = self._groups, self._signatures, self._list_weights
        leaders = _Leaders(limit)
        for term in query[:_LEADING_TERMS]:
            for posting in range(i64(self._posting_starts[term]), i64(self._posting_starts[term + 1])):
                if group != ANY_GROUP and i64(groups[posting]) != group:
                    continue
                signature = signatures[posting]
                most_shared = total if signature == _REPEATS_A_TERM else _ROUNDING
                for place in range(len(bits)):
                    most_shared += weights[place] * float((signature >> bits[place]) & 1)
                if 2 * most_shared >= leaders.bar * (list_weights[posting] + total):
                    listed = i64(self._lists[posting])
                    leaders.offer(i64(self._owners[listed]), self._likeness(listed, wanted, total))
        return leaders.ranked()

    def _likeness(self, listed: i64, wanted: vec[i32], total: float) -> float:
        shared, own = 0.0, 0.0
        for position in range(i64(self._starts[listed]), i64(self._starts[listed + 1])):
            term = self._terms[position]
            weight = self._weights[i64(term)]
            own += weight
            if term in wanted:
                shared += weight
        return 2 * min(shared, total) / (own + total)
