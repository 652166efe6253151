"""Cross-validation, by which every setting is chosen on the training articles alone."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
from sklearn.model_selection import StratifiedKFold

from grantline.training.triage.examples import Labels
from grantline.training.triage.measures import Confusion
from grantline.triage.scorers import Floats, Integers, Scorer

FOLDS = 5
MIN_PER_CLASS = 3

Setting = TypeVar("Setting")


class FittedScorer(NamedTuple):
    """One category's scorer, with the settings that cross-validation chose."""

    scorer: Scorer
    settings: dict[str, Any]
    held_out: Floats  # each training article's score while it was held out


def smaller_class(labels: Labels) -> int:
    return int(min(labels.sum(), (~labels).sum()))


def held_out_scores(
    labels: Labels, score: Callable[[Integers, Integers], Mapping[Setting, Floats]]
) -> dict[Setting, Floats]:
    """`score` trains on its first rows and scores its second, once for each setting."""
    scores: dict[Setting, Floats] = defaultdict(lambda: np.zeros(len(labels)))
    splitter = StratifiedKFold(min(FOLDS, smaller_class(labels)), shuffle=True, random_state=0)
    for train, held_out in splitter.split(labels, labels):
        for setting, values in score(train, held_out).items():
            scores[setting][held_out] = values
    return dict(scores)


def most_useful(scores: Mapping[Setting, Floats], labels: Labels, utility: float) -> Setting:
    """The first of the settings with the best utility."""
    return max(scores, key=lambda setting: Confusion.of(labels, scores[setting] > 0).utility(utility))
