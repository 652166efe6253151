"""The default method: logistic regression over words, concepts and rules, with a calibrated threshold."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from grantline.training.triage.examples import Labels
from grantline.training.triage.methods.calibration import calibration
from grantline.training.triage.methods.matrix import MIN_ARTICLES, Counts, Matrix, articles_with, vectors
from grantline.training.triage.methods.validation import FittedScorer, held_out_scores
from grantline.triage import features as kinds
from grantline.triage.scorers import Floats, Integers, Linear

# A dozen assigned headings and a rule's verdict would be lost among an abstract's hundreds of words.
EMPHASIS = {
    kinds.WORD: 0.8,
    kinds.STEM: 0.6,
    kinds.PAIR: 1.1,
    kinds.TITLE: 1.2,
    kinds.SHAPE: 1.0,
    kinds.HEADING: 3.5,
    kinds.CONCEPT: 0.8,
    kinds.RULE: 3.5,
}


class Setting(NamedTuple):
    """A feature is scaled by idf ** rarity * (|Naive Bayes log-count ratio| + floor)."""

    rarity: float
    smoothing: float  # of the ratio, in articles
    floor: float
    cost: float  # C


# From a category that shows in many rare words to one that shows in a few common ones.
GRID = (
    Setting(1, 6, 3, 5),
    Setting(1, 6, 0.6, 5),
    Setting(1, 6, 0.5, 15),
    Setting(0.75, 20, 0.3, 2.5),
    Setting(0.5, 100, 0.05, 2),
)


def fit_joint(counts: Counts, labels: Labels, utility: float) -> FittedScorer:
    matrix = damped(counts.matrix)
    emphasis = _emphasis(counts.features)

    def score(train: Integers, held_out: Integers) -> dict[Setting, Floats]:
        known, unseen, scores = matrix[train], matrix[held_out], {}
        for setting, scale in _scales(known, labels[train], emphasis).items():
            regression = new_regression(setting.cost).fit(vectors(known, scale), labels[train])
            scores[setting] = regression.decision_function(vectors(unseen, scale))
        return scores

    scores = held_out_scores(labels, score)
    # The area under the ROC curve is steadier on a small set than the utility at any one threshold.
    best = max(GRID, key=lambda setting: roc_auc_score(labels, scores[setting]))
    slope, offset = calibration(scores[best], labels)
    # Reading an article pays when its odds times the utility are above one.
    offset += math.log(utility)
    scale = _scales(matrix, labels, emphasis)[best]
    regression = new_regression(best.cost).fit(vectors(matrix, scale), labels)
    scorer = Linear(
        scale, (slope * regression.coef_[0]).astype(np.float32), slope * float(regression.intercept_[0]) + offset
    )
    return FittedScorer(scorer, {**best._asdict(), "slope": slope, "offset": offset}, slope * scores[best] + offset)


def damped(matrix: Matrix) -> Matrix:
    frequencies = matrix.copy()
    frequencies.data = 1 + np.log(frequencies.data)
    return frequencies


def new_regression(cost: float) -> LogisticRegression:
    return LogisticRegression(
        C=cost, class_weight="balanced", solver="liblinear", dual=True, tol=1e-2, max_iter=1000, random_state=0
    )


def _emphasis(features: Sequence[str]) -> Floats:
    return np.array([EMPHASIS[kinds.kind_of(feature)] for feature in features])


def _scales(matrix: Matrix, labels: Labels, emphasis: Floats) -> dict[Setting, Floats]:
    positive, negative, share = articles_with(matrix[labels]), articles_with(matrix[~labels]), labels.mean()
    idf = 1 + np.log((1 + len(labels)) / (1 + positive + negative))
    base = emphasis * (positive + negative >= MIN_ARTICLES)

    def scale(setting: Setting) -> Floats:
        ratio = np.log((positive / share + setting.smoothing) / (negative / (1 - share) + setting.smoothing))
        return np.asarray(base * idf**setting.rarity * (np.abs(ratio) + setting.floor), np.float32)

    return {setting: scale(setting) for setting in GRID}
