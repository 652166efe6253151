"""Finds the names of a table that resemble a given one, by the roots that they share. A rare root counts for more."""

from bisect import bisect_left
from math import log
from typing import Final

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from grantline.grants.funders.registry.roots import COUNTRY_MARK, root_of
from grantline.grants.scoring.flat_map import FlatMap, short_hash
from grantline.grants.scoring.inverted_index import ANY_GROUP, InvertedIndex

_SHORTEST_MISSPELLING: Final = 6
_LAST_LETTER: Final = "\U0010ffff"
_NAMES_IN_A_REGISTRY: Final = 1e5  # fixed, so that a site's small table weighs roots on the same scale
_UNKNOWN_WEIGHT: Final = log(1 + _NAMES_IN_A_REGISTRY)


class NameIndex:
    """A name index weighs each root of a table's names, and finds rows by roots or by the beginnings of stems."""

    def __init__(
        self,
        stems: list[str],
        name_stems: NDArray[np.int32],
        starts: NDArray[np.int32],
        rows: NDArray[np.int32],
        countries: list[str | None],
    ) -> None:
        self._stems, self._name_stems, self._row_of_word = stems, name_stems, np.repeat(rows, np.diff(starts))
        self._known_stems = set(stems)
        self._roots: dict[str, int] = {}
        stem_roots = [self._roots.setdefault(root_of(stem), len(self._roots)) for stem in stems]
        name_roots = np.array(stem_roots, np.int32)[name_stems]
        weights = np.log1p(_NAMES_IN_A_REGISTRY / (np.bincount(name_roots, minlength=len(self._roots)) + 1))
        self._weights: list[float] = weights.tolist()
        # Countries are left to the ranker, so that "Ministry of Health" finds every country's.
        for country in self._stems_from(COUNTRY_MARK):
            self._weights[self._roots[country]] = 0.0
        self._weight_of = FlatMap({short_hash(root): self._weights[place] for root, place in self._roots.items()})
        self._groups = {country: group for group, country in enumerate(dict.fromkeys(countries))}
        groups = np.array([self._groups[country] for country in countries], np.int32)
        self._names = InvertedIndex(name_roots, starts, rows, groups, self._weights)

    def weight(self, root: str) -> float:
        """Its inverse frequency among the names."""
        return self._weight_of.get(short_hash(root), _UNKNOWN_WEIGHT)

    def has(self, stem: str) -> bool:
        return stem in self._known_stems

    def respelt(self, stem: str) -> str:
        """The known stem that one slip of the keyboard explains, or else the stem itself."""
        if len(stem) < _SHORTEST_MISSPELLING or short_hash(root_of(stem)) in self._weight_of:
            return stem
        found = extractOne(stem, self._stems_from(stem[:2]), scorer=OSA.distance, score_cutoff=1)
        return found[0] if found else stem

    def resembling(self, roots: list[str], limit: int, country: str | None) -> list[tuple[float, int]]:
        """The rows with the likest names, of one country if it is given, each after its likeness negated."""
        group = ANY_GROUP if country is None else self._groups.get(country, len(self._groups))
        known = [self._roots[root] for root in roots if root in self._roots]
        rarest_first = sorted(known, key=lambda root: -self._weights[root])
        return self._names.resembling(rarest_first, sum([self.weight(root) for root in roots]), limit, group)

    def rows_with(self, beginnings: list[str]) -> list[int]:
        """The rows whose names have, for each beginning, a stem that starts with it. In the table's order."""
        rows = [self._rows_from(beginning) for beginning in beginnings]
        return sorted(rows[0].intersection(*rows) - {-1}) if rows else []

    def _rows_from(self, beginning: str) -> set[int]:
        first, stop = self._stem_range(beginning)
        return set(self._row_of_word[(self._name_stems >= first) & (self._name_stems < stop)].tolist())

    def _stems_from(self, beginning: str) -> list[str]:
        first, stop = self._stem_range(beginning)
        return self._stems[first:stop]

    def _stem_range(self, beginning: str) -> tuple[int, int]:
        return bisect_left(self._stems, beginning), bisect_left(self._stems, beginning + _LAST_LETTER)
