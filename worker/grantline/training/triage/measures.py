"""The measures of the TREC Genomics Track's categorization task, and the work that a ranking saves."""

import math
from typing import NamedTuple

import numpy as np

from grantline.training.triage.examples import Labels
from grantline.triage.scorers import Floats

BOOTSTRAP_SAMPLES = 2000
WANTED_RECALL = 0.95


class Confusion(NamedTuple):
    """Counts of articles. A measure whose denominator is zero is zero."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @classmethod
    def of(cls, labels: Labels, selected: Labels) -> "Confusion":
        cells = (labels & selected, ~labels & selected, labels & ~selected, ~labels & ~selected)
        return cls(*(int(cell.sum()) for cell in cells))

    @property
    def positives(self) -> int:
        return self.true_positives + self.false_negatives

    @property
    def precision(self) -> float:
        return self.true_positives / max(1, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        return self.true_positives / max(1, self.positives)

    @property
    def f_score(self) -> float:
        return 2 * self.true_positives / max(1, self.true_positives + self.false_positives + self.positives)

    def utility(self, relative_utility: float) -> float:
        """A hit earns `relative_utility` and a false alarm costs 1; a perfect run scores 1."""
        earned = relative_utility * self.true_positives - self.false_positives
        return earned / (relative_utility * self.positives) if self.positives else 0.0

    def measures(self, relative_utility: float) -> dict[str, float]:
        named = {"precision": self.precision, "recall": self.recall, "f_score": self.f_score}
        return {name: round(value, 4) for name, value in (named | {"utility": self.utility(relative_utility)}).items()}

    def resampled_utilities(self, relative_utility: float) -> Floats:
        """The bootstrap. Drawing articles with replacement is the same as drawing the four counts."""
        draws = np.random.default_rng(0).multinomial(sum(self), np.array(self) / sum(self), BOOTSTRAP_SAMPLES)
        confusions = (Confusion(*draw) for draw in draws.tolist())
        return np.array([each.utility(relative_utility) for each in confusions if each.positives])


def interval(samples: Floats) -> tuple[float, float]:
    """The central 95%."""
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def work_saved(labels: Labels, scores: Floats) -> float:
    """WSS@95 (Cohen et al. 2006): the share left unread at 95% recall, less the 5% that any order leaves.

    Articles with equal scores are read together.
    """
    positives = np.sort(scores[labels])[::-1]
    last_needed = positives[math.ceil(WANTED_RECALL * len(positives)) - 1]
    return float((scores < last_needed).mean()) - (1 - WANTED_RECALL)


def default_utility(labels: Labels) -> float:
    """Negatives over positives, at which selecting everything scores zero."""
    return float((~labels).sum() / labels.sum())
