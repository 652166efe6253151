"""Scores rival choices: a linear model reads their words, then boosted trees weigh that with their measurements."""

from collections.abc import Iterable
from math import exp, log
from typing import Any, Final, cast

import numpy as np
from librt.vecs import extend, vec
from mypy_extensions import i16, i64, mypyc_attr
from numpy.typing import NDArray

from grantline.grants.scoring.flat_map import FlatMap, short_hash

# A choice that the linear model gives less than one chance in a thousand is not worth the trees' time.
HOPELESS: Final = -7.0
_BETWEEN_TERMS: Final = "\0"
_ROW_CAPACITY: Final = 80  # so that a row need not grow part by part


@mypyc_attr(acyclic=True)
class Features:
    """Terms are for the linear model, and measures for the trees."""

    def __init__(self, terms: list[str], measures: list[float] | None = None) -> None:
        self._terms = _BETWEEN_TERMS.join(terms)  # one object, so that the many are freed while they are in the cache
        self.measures = vec[float]([_as_float(each) for each in cast(list[object], measures or [])])
        self.hashes = vec[i64]([short_hash(term) for term in terms])

    @property
    def terms(self) -> list[str]:
        return self._terms.split(_BETWEEN_TERMS) if self._terms else []


def _as_float(measure: object) -> float:
    """Most measures are counts or truths, of which Python would first make a float object."""
    if isinstance(measure, bool):
        return 1.0 if measure else 0.0
    return float(measure) if isinstance(measure, int) else cast(float, measure)


def terms_of(parts: list[Features]) -> list[str]:
    return [term for part in parts for term in part.terms]


@mypyc_attr(acyclic=True)
class Choice:
    """Choices with the same `contest` are rivals. They may share some of their parts."""

    def __init__(self, contest: int, parts: list[Features]) -> None:
        self.contest = contest
        self.parts = parts


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -30.0)))


def logit(chance: float, least_doubt: float = 0.0) -> float:
    """The log-odds of a chance, which is first kept so far from 0 and from 1."""
    chance = min(max(chance, least_doubt), 1 - least_doubt)
    return log(chance / (1 - chance))


class Linear:
    """A linear model gives each term a weight, and adds them up."""

    def __init__(self, weights: dict[str, float], bias: float, counts: list[int] | None = None) -> None:
        self.weights, self.bias = weights, bias
        self.counts = counts  # of the examples behind each weight, for whoever moves it by a few more
        self._by_hash = FlatMap({short_hash(term): weight for term, weight in weights.items()})

    def score(self, parts: list[Features]) -> float:
        """Always summed in this order: a sum can fall right on a bar, and then its rounding decides."""
        score = self.bias
        for part in parts:
            score = self._by_hash.add_up(score, part.hashes)
        return score


class Trees:
    """Complete binary trees, a row each, in heap order: node n has the children 2n and 2n + 1, and the root is 1."""

    def __init__(self, columns: NDArray[np.intp], thresholds: NDArray[np.float32], leaves: NDArray[np.float32]) -> None:
        self.columns, self.thresholds, self.leaves = columns, thresholds, leaves
        self._count: i64 = leaves.shape[0]
        self._width: i64 = leaves.shape[1]
        self._depth = int(leaves.shape[1]).bit_length() - 1
        self._columns = vec[i16](columns.ravel().tolist())
        self._leaves = vec[float](leaves.ravel().tolist())
        # Training sees single precision, in which a measure exceeds a threshold from halfway to the next value.
        halfway = (thresholds.astype(np.float64) + np.nextafter(thresholds, np.float32(np.inf))) / 2
        self._thresholds = vec[float](halfway.ravel().tolist())

    def scores(self, rows: Iterable[Iterable[float]]) -> list[float]:
        return [self._score(vec[float](row)) for row in rows]

    def _score(self, row: vec[float]) -> float:
        columns, thresholds, width = self._columns, self._thresholds, self._width
        # All trees go down a level together, since steps in one tree would have to wait for each other.
        nodes = vec[i64]([1] * self._count)
        for _ in range(self._depth):
            for tree in range(self._count):
                node = nodes[tree]
                test = tree * width + node
                nodes[tree] = 2 * node + (row[i64(columns[test])] > thresholds[test])
        score = 0.0
        for tree in range(self._count):
            score += self._leaves[tree * width + nodes[tree] - width]
        return score


class Ranker:
    """A ranker scores choices with its linear model, and the hopeful ones again with its trees."""

    def __init__(self, linear: Linear, trees: Trees) -> None:
        self.linear, self.trees = linear, trees

    @staticmethod
    def from_parts(parts: dict[str, Any], name: str) -> "Ranker":
        columns, thresholds, leaves = (parts[f"{name}.{table}"] for table in ("columns", "thresholds", "leaves"))
        if not columns.shape == thresholds.shape == leaves.shape or not np.isfinite(leaves).all():
            raise ValueError(f"the tables of the {name} trees are unsound")
        return Ranker(Linear(**parts[name]), Trees(columns, thresholds, leaves))

    def parts(self, name: str) -> dict[str, Any]:
        """As members of a model file."""
        return {
            name: {"weights": self.linear.weights, "bias": self.linear.bias, "counts": self.linear.counts},
            f"{name}.columns": self.trees.columns.astype(np.int16),
            f"{name}.thresholds": self.trees.thresholds,
            f"{name}.leaves": self.trees.leaves,
        }

    def scores(self, choices: list[Choice]) -> list[float]:
        """The log-odds that each choice is right."""
        scores = [self.linear.score(choice.parts) for choice in choices]
        hopeful, rows = tree_rows(choices, scores)
        for position, score in enumerate(self.trees.scores(rows)):
            scores[hopeful[position]] = score
        return scores


def tree_rows(choices: list[Choice], linear_scores: list[float]) -> tuple[list[int], list[vec[float]]]:
    """Which choices go to the trees, and for each its linear score, its lead over its best rival and its measures."""
    hopeful = [index for index, score in enumerate(linear_scores) if score > HOPELESS]
    top_two: dict[int, tuple[float, float]] = {}
    for index in hopeful:
        contest, score = choices[index].contest, linear_scores[index]
        best, second = top_two.get(contest, (HOPELESS, HOPELESS))
        top_two[contest] = (score, best) if score > best else (best, max(score, second))
    rows = []
    for index in hopeful:
        best, second = top_two[choices[index].contest]
        score = linear_scores[index]
        row = vec[float]([score, score - (second if score == best else best)], capacity=_ROW_CAPACITY)
        for part in choices[index].parts:
            row = extend(row, part.measures)
        rows.append(row)
    return hopeful, rows
