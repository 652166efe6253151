"""Fits the tagger of credits, by raising the share of each lattice's readings that its labels allow."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from grantline.grants.credits.context import CreditContext
from grantline.grants.credits.tagging.chances import LEAST_CHANCE
from grantline.grants.credits.tagging.lattice import Lattice
from grantline.grants.scoring.ranker import Features, Linear
from grantline.grants.text.words import Span
from grantline.training.grants.corpus.names import AlignedNames

_PENALTY = 2.5
_STEPS = 40
_SMALLEST_WEIGHT = 0.05

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Columns = defaultdict[str, int]  # gives a new term the next column


class _Terms:
    """The rows of a sparse matrix, as they are gathered. Lattices are too many to keep their strings."""

    def __init__(self, columns: Columns) -> None:
        self._columns, self._indices, self._starts = columns, array("i"), array("i", [0])

    def add(self, parts: list[Features]) -> None:
        for part in parts:
            self._indices.extend(map(self._columns.__getitem__, part.terms))
        self._starts.append(len(self._indices))

    def matrix(self) -> Any:
        shape = (len(self._starts) - 1, len(self._columns))
        return csr_matrix((np.ones(len(self._indices)), self._indices, self._starts), shape=shape)


class LabelledLattices:
    """Labelled lattices lie end to end, with a place for each gap between words. A word is at the gap before it."""

    def __init__(self, columns: Columns) -> None:
        self.opening, self.inside, self.closing, self.whole = (_Terms(columns) for _ in range(4))
        self.credits = 0
        self.starts: list[int] = []  # of each lattice
        self.origins: list[tuple[CreditContext, int]] = []  # its sentence, and its first word there
        self.in_credit: list[bool] = []  # of each word
        self.firsts, self.stops, self.allowed = array("l"), array("l"), array("b")  # of each edge

    def add(self, lattice: Lattice, context: CreditContext, names: AlignedNames) -> None:
        start, shift = len(self.in_credit), lattice.first_word
        self.starts.append(start)
        self.origins.append((context, shift))
        words = (lattice.opening, lattice.inside, lattice.closing)
        for terms, of_words in zip((self.opening, self.inside, self.closing), words, strict=True):
            for parts in of_words:
                terms.add(parts)
            terms.add([])  # for the last gap
        self.in_credit += [False] * (len(lattice.inside) + 1)
        spans = [(shift + edge.first, shift + edge.stop) for edge in lattice.edges]
        for edge, verdict in zip(lattice.edges, names.verdicts(spans), strict=True):
            first, stop = start + edge.first, start + edge.stop
            self.whole.add(edge.parts)
            self.firsts.append(first)
            self.stops.append(stop)
            self.allowed.append(verdict is not False)
            if verdict:
                self.credits += 1
                self.in_credit[first:stop] = [True] * (stop - first)


class _Sweep:
    """A sweep sums the odds of all ways to each gap from one end of its lattice, in every lattice at once."""

    def __init__(self, sources: Places, targets: Places, depths: Places) -> None:
        """`depths` says how far each gap is from that end."""
        self._initial = np.where(depths == 0, 0.0, -np.inf)
        order = np.lexsort((targets, depths[targets]))
        steps = np.split(order, np.flatnonzero(np.diff(depths[targets[order]])) + 1)
        self._steps = [(edges, sources[edges], *np.unique(targets[edges], return_index=True)) for edges in steps]

    def log_sums(self, scores: Floats) -> Floats:
        sums = self._initial.copy()
        for edges, sources, reached, groups in self._steps:
            sums[reached] = np.logaddexp.reduceat(sums[sources] + scores[edges], groups)
        return sums


class _Readings:
    """The readings that some edges allow. A word outside any name is an edge too, which scores nothing."""

    def __init__(self, field: "Field", edges: Places, free_words: Places) -> None:
        self._field, self._edges, self._nothing = field, edges, np.zeros(len(free_words))
        firsts, stops = np.append(field.firsts[edges], free_words), np.append(field.stops[edges], free_words + 1)
        gaps = np.arange(len(field.lattice_of))
        self._forward = _Sweep(firsts, stops, gaps - field.starts[field.lattice_of])
        self._backward = _Sweep(stops, firsts, field.ends[field.lattice_of] - gaps)

    def weigh(self, scores: Floats) -> tuple[float, Floats]:
        """The log of their summed odds, and the share of them that has each edge."""
        field, edges = self._field, self._edges
        padded = np.append(scores[edges], self._nothing)
        before, after = self._forward.log_sums(padded), self._backward.log_sums(padded)
        totals = before[field.ends]
        before -= totals[field.lattice_of]
        chances = np.zeros(len(scores))
        chances[edges] = np.exp(before[field.firsts[edges]] + scores[edges] + after[field.stops[edges]])
        return totals.sum(), chances


class Field:
    """A field gives the chances of many lattices at once, and knows how far they are from their labels."""

    def __init__(self, lattices: LabelledLattices) -> None:
        self._origins = lattices.origins
        self._parts = [each.matrix() for each in (lattices.opening, lattices.inside, lattices.closing, lattices.whole)]
        self.firsts, self.stops, self.starts = map(np.array, (lattices.firsts, lattices.stops, lattices.starts))
        self.ends = np.append(self.starts[1:], len(lattices.in_credit)) - 1
        self.lattice_of = np.repeat(np.arange(len(self.starts)), self.ends - self.starts + 1)
        words = np.delete(np.arange(len(self.lattice_of)), self.ends)
        self._all = _Readings(self, np.arange(len(self.firsts)), words)
        self._allowed = _Readings(self, np.flatnonzero(lattices.allowed), words[~np.array(lattices.in_credit)[words]])

    def loss(self, weights: Floats) -> tuple[float, Floats]:
        """With its slope."""
        scores = self._scores(weights)
        (of_all, expected), (of_allowed, wanted) = self._all.weigh(scores), self._allowed.weigh(scores)
        excess = expected - wanted
        opened, closed = (np.bincount(gaps, excess, len(self.lattice_of)) for gaps in (self.firsts, self.stops))
        amounts = (opened, np.cumsum(opened - closed), np.roll(closed, -1), excess)
        slopes = [amount @ part for amount, part in zip(amounts, self._parts, strict=True)]
        return of_all - of_allowed, np.sum(slopes, axis=0)

    def tagged(self, weights: Floats) -> Iterator[tuple[CreditContext, Span, float]]:
        _, chances = self._all.weigh(self._scores(weights))
        for edge in np.flatnonzero(chances >= LEAST_CHANCE):
            lattice = self.lattice_of[self.firsts[edge]]
            context, first_word = self._origins[lattice]
            shift = first_word - self.starts[lattice]
            yield context, (int(self.firsts[edge] + shift), int(self.stops[edge] + shift)), float(chances[edge])

    def _scores(self, weights: Floats) -> Floats:
        opening, inside, closing, whole = (part @ weights for part in self._parts)
        before = np.cumsum(inside) - inside
        scores: Floats = (opening - before)[self.firsts] + before[self.stops] + closing[self.stops - 1] + whole
        return scores

    def counts(self) -> Places:
        counts: Places = np.sum([part.getnnz(axis=0) for part in self._parts], axis=0)
        return counts


def fit_weights(fields: Sequence[Field]) -> Floats:
    # Common terms take smaller steps, without which the search needs several times as many.
    scale = (sum(field.counts() for field in fields) + 10.0) ** -0.25

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        losses, slopes = zip(*(field.loss(weights) for field in fields), strict=True)
        return sum(losses) + _PENALTY * float(weights @ weights) / 2, (sum(slopes) + _PENALTY * weights) * scale

    found = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    weights: Floats = found.x * scale
    return weights


def as_tagger(weights: Floats, columns: Columns) -> Linear:
    rounded = weights.round(2).tolist()
    return Linear(
        {term: rounded[at] for term, at in sorted(columns.items()) if abs(rounded[at]) >= _SMALLEST_WEIGHT}, 0.0
    )
