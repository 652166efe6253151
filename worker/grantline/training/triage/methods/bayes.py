"""The paper's baseline: Naive Bayes over the same vectors as the SVM."""

import math

from sklearn.naive_bayes import MultinomialNB

from grantline.training.triage.examples import Labels
from grantline.training.triage.methods.matrix import Matrix, selection, vectors
from grantline.training.triage.methods.validation import FittedScorer, held_out_scores, most_useful
from grantline.triage.scorers import Floats, Integers, Linear

SMOOTHINGS = (0.01, 0.03, 0.1, 0.3, 1.0)


def fit_bayes(matrix: Matrix, labels: Labels, utility: float, chi_square: int | None) -> FittedScorer:
    def score(train: Integers, held_out: Integers) -> dict[float, Floats]:
        scale = selection(matrix[train], labels[train], chi_square)
        points = vectors(matrix, scale)
        scorers = {alpha: _fit(points[train], labels[train], scale, alpha, utility) for alpha in SMOOTHINGS}
        return {alpha: points[held_out] @ each.weights + each.bias for alpha, each in scorers.items()}

    scores = held_out_scores(labels, score)
    alpha = most_useful(scores, labels, utility)
    scale = selection(matrix, labels, chi_square)
    return FittedScorer(_fit(vectors(matrix, scale), labels, scale, alpha, utility), {"alpha": alpha}, scores[alpha])


def _fit(points: Matrix, labels: Labels, scale: Floats, alpha: float, utility: float) -> Linear:
    """Selects when the odds times the utility are above one."""
    # Features that were left out get next to no smoothing, or they would take their share of each class's mass.
    bayes = MultinomialNB(alpha=alpha * scale.astype(float) + 1e-12).fit(points, labels)
    (against, in_favour), (negative, positive) = bayes.feature_log_prob_, bayes.class_log_prior_
    return Linear(scale, (in_favour - against) * scale, float(positive - negative) + math.log(utility))
