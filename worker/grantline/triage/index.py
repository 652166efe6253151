"""Finds the columns of an article's features."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from grantline.triage.scorers import Floats, Integers


class FeatureIndex:
    """Sorted 64-bit hashes. They stay in the processor's cache, where a dict of 100,000 strings does not."""

    def __init__(self, features: Sequence[str]) -> None:
        self._features = features
        hashes = _hashes(features)
        self._columns = np.argsort(hashes)
        self._hashes = hashes[self._columns]

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process hashes strings differently.
        return FeatureIndex, (self._features,)

    def count(self, mentions: Iterable[str]) -> tuple[Integers, Floats]:
        """The known features among the mentions, in the order of their columns, and how often each occurs."""
        hashes, counts = np.unique(_hashes(mentions), return_counts=True)
        places = np.searchsorted(self._hashes, hashes)
        known = places < len(self._hashes)
        known[known] = self._hashes[places[known]] == hashes[known]
        columns = self._columns[places[known]]
        order = np.argsort(columns)
        return columns[order], counts[known][order].astype(float)


def _hashes(features: Iterable[str]) -> Integers:
    return np.fromiter(map(hash, features), np.int64)
