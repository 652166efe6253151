"""Proposes rules from labels: positive concepts by their TP/FP ratio, negative ones by their TN/FN ratio."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from grantline.training.triage.examples import Labels
from grantline.training.triage.methods.matrix import Counts, Matrix, articles_with
from grantline.training.triage.methods.validation import held_out_scores, most_useful
from grantline.triage.rules import Rules
from grantline.triage.scorers import Floats, Integers

MAX_CONCEPTS = 100


class Strictness(NamedTuple):
    """How many times the break-even ratio a concept must reach, among articles that no earlier concept decides."""

    positive: float
    negative: float


# Misses are dear, so negative concepts are held to much more, as in the paper.
GRID = [Strictness(*each) for each in product((8.0, 4.0, 2.0, 1.2), (30.0, 10.0))]


def propose_rules(
    counts: Counts, concepts: Sequence[Collection[str]], labels: Labels, utility: float, written: Rules
) -> tuple[Rules, Labels]:
    """Adds to the curator's rules. Also gives each article's verdict when held out."""

    def propose(rows: Integers, strictness: Strictness) -> Rules:
        rows = rows[[written.negative.isdisjoint(concepts[row]) for row in rows]]
        matrix, truth = counts.matrix[rows], labels[rows]
        negative, undecided = _cover(matrix, ~truth, 1 / utility, strictness.negative)
        positive, _ = _cover(matrix[undecided], truth[undecided], utility, strictness.positive)
        return replace(
            written,
            positive=frozenset(counts.features[column] for column in positive),
            negative=written.negative | {counts.features[column] for column in negative},
        )

    def score(train: Integers, held_out: Integers) -> dict[Strictness, Floats]:
        proposed = {strictness: propose(train, strictness) for strictness in GRID}
        return {key: np.array([rules.selects(concepts[row]) for row in held_out]) for key, rules in proposed.items()}

    scores = held_out_scores(labels, score)
    strictness = most_useful(scores, labels, utility)
    return propose(np.arange(len(labels)), strictness), scores[strictness] > 0


def _cover(matrix: Matrix, wanted: Labels, worth: float, strictness: float) -> tuple[list[int], Labels]:
    """Takes concepts one by one, the most gainful first. A wanted article is worth `worth` of the others."""
    chosen: list[int] = []
    undecided = np.ones(len(wanted), dtype=bool)
    right, wrong = articles_with(matrix[wanted]), articles_with(matrix[~wanted])
    by_concept = matrix.tocsc()
    while len(chosen) < MAX_CONCEPTS:
        # The counts are shaded against the concept, so that a few lucky ones do not make a rule.
        gain = worth * (right - 1) - strictness * (wrong + 0.5)
        if gain[best := int(gain.argmax())] <= 0:
            break
        chosen.append(best)
        rows = by_concept[:, best].indices
        rows = rows[undecided[rows]]
        undecided[rows] = False
        right -= articles_with(matrix[rows[wanted[rows]]])
        wrong -= articles_with(matrix[rows[~wanted[rows]]])
    return chosen, undecided
