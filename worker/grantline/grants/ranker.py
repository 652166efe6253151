"""Scores rival choices: a linear model reads their words, then boosted trees weigh that with their measurements."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from math import exp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A choice that the linear model gives less than one chance in a thousand is not worth the trees' time.
HOPELESS = -7.0


class Choice(NamedTuple):
    contest: int  # choices with the same value are rivals
    terms: list[str]
    measures: list[float]


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -30.0)))


class Linear(NamedTuple):
    weights: Mapping[str, float]
    bias: float

    def score(self, terms: Sequence[str]) -> float:
        return sum(map(self.weights.get, terms, repeat(0.0)), self.bias)


class Trees:
    """Complete binary trees, a row each, in heap order: node n has the children 2n and 2n + 1, and the root is 1."""

    def __init__(self, columns: NDArray[np.intp], thresholds: NDArray[np.float32], leaves: NDArray[np.float32]) -> None:
        self.columns, self.thresholds, self.leaves = columns, thresholds, leaves
        count, width = leaves.shape
        self._depth = width.bit_length() - 1
        # Flat tables with a stride of two widths, so that one index finds a node's test or, at the end, its leaf.
        self._columns = np.hstack([columns, columns]).astype(np.intp).ravel()
        self._values = np.hstack([thresholds, leaves]).ravel()
        self._roots = np.arange(count) * 2 * width + 1
        self._left = (np.arange(count)[:, np.newaxis] * 2 * width + 2 * np.arange(2 * width)).ravel()

    def scores(self, rows: NDArray[np.float32]) -> list[float]:
        row_starts = np.arange(0, rows.size, rows.shape[1])[:, np.newaxis]
        nodes = self._roots
        for _ in range(self._depth):
            goes_right = rows.take(self._columns.take(nodes) + row_starts) > self._values.take(nodes)
            nodes = self._left.take(nodes) + goes_right
        scores: list[float] = self._values.take(nodes).sum(axis=1, dtype=np.float64).tolist()
        return scores


class Ranker(NamedTuple):
    linear: Linear
    trees: Trees

    def scores(self, choices: Sequence[Choice]) -> list[float]:
        """The log-odds that each choice is right."""
        scores = [self.linear.score(choice.terms) for choice in choices]
        hopeful, rows = tree_rows(choices, scores)
        if hopeful:
            for index, score in zip(hopeful, self.trees.scores(rows), strict=True):
                scores[index] = score
        return scores


def tree_rows(choices: Sequence[Choice], linear_scores: Sequence[float]) -> tuple[list[int], NDArray[np.float32]]:
    """Which choices go to the trees, and for each its measures, its linear score and its lead over its best rival."""
    hopeful = [index for index, score in enumerate(linear_scores) if score > HOPELESS]
    top_two: dict[int, list[float]] = {}
    for index in hopeful:
        top = top_two.setdefault(choices[index].contest, [HOPELESS, HOPELESS])
        top[:] = sorted([*top, linear_scores[index]])[1:]
    rows = []
    for index in hopeful:
        second, best = top_two[choices[index].contest]
        score = linear_scores[index]
        rows.append([score, score - (second if score == best else best), *choices[index].measures])
    return hopeful, np.array(rows, np.float32)
