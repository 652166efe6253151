"""The chance of each span of a lattice, by the forward-backward algorithm."""

from math import exp, inf, log1p
from typing import Final

from grantline.grants.credits.tagging.lattice import Lattice
from grantline.grants.scoring.ranker import Linear
from grantline.grants.text.words import Span

LEAST_CHANCE: Final = 0.07
_NEGLIGIBLE: Final = -10.0  # a score at which an edge changes no chance that matters

Scored = tuple[int, int, float]  # an edge's first word, its stop and its score


def tag_names(lattice: Lattice, tagger: Linear) -> dict[Span, float]:
    """The spans of the sentence that could be credits, with their chances."""
    edges, size = _scored_edges(lattice, tagger), len(lattice.inside)
    before, after = _sums_before(edges, size), _sums_after(edges, size)
    chances = {}
    for first, stop, score in edges:
        chance = exp(before[first] + score + after[stop] - before[size])
        if chance >= LEAST_CHANCE:
            chances[lattice.first_word + first, lattice.first_word + stop] = chance
    return chances


def _scored_edges(lattice: Lattice, tagger: Linear) -> list[Scored]:
    opening = [tagger.score(parts) for parts in lattice.opening]
    closing = [tagger.score(parts) for parts in lattice.closing]
    inside = [0.0]  # summed up to each gap
    for parts in lattice.inside:
        inside.append(inside[-1] + tagger.score(parts))
    edges = []
    for edge in lattice.edges:
        first, stop = edge.first, edge.stop
        score = opening[first] + inside[stop] - inside[first] + closing[stop - 1] + tagger.score(edge.parts)
        if score > _NEGLIGIBLE:
            edges.append((first, stop, score))
    return edges


def _sums_before(edges: list[Scored], size: int) -> list[float]:
    """For each gap between words, the log of the summed odds of all readings of the words before it."""
    sums, position = [0.0] + [-inf] * size, 0
    for gap in range(size):
        sums[gap + 1] = _log_add(sums[gap + 1], sums[gap])  # the word is in no name
        while position < len(edges) and edges[position][0] == gap:
            _, stop, score = edges[position]
            sums[stop] = _log_add(sums[stop], sums[gap] + score)
            position += 1
    return sums


def _sums_after(edges: list[Scored], size: int) -> list[float]:
    sums, position = [0.0] * (size + 1), len(edges) - 1
    for gap in range(size - 1, -1, -1):
        sums[gap] = sums[gap + 1]
        while position >= 0 and edges[position][0] == gap:
            _, stop, score = edges[position]
            sums[gap] = _log_add(sums[gap], sums[stop] + score)
            position -= 1
    return sums


def _log_add(one: float, other: float) -> float:
    return max(one, other) + log1p(exp(-abs(one - other)))
