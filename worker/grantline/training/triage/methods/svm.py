"""The paper's SVM: an RBF kernel over cosine-normalized concept frequencies, positives weighted by the utility."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from grantline.training.triage.examples import Labels
from grantline.training.triage.methods.matrix import Matrix, selection, vectors
from grantline.training.triage.methods.validation import FittedScorer, held_out_scores, most_useful
from grantline.triage.scorers import Floats, Integers, Rbf

GAMMAS = (0.1, 0.4, 1.2)
COSTS = (0.1, 0.3, 1.0, 3.0, 10.0)
# The search keeps a whole kernel in memory, so a larger fold is thinned to this many articles.
MAX_SEARCH_ARTICLES = 6000


def fit_svm(matrix: Matrix, labels: Labels, utility: float, chi_square: int | None) -> FittedScorer:
    def score(train: Integers, held_out: Integers) -> dict[tuple[float, float], Floats]:
        step = -(-len(train) // MAX_SEARCH_ARTICLES)
        train = np.concatenate([train[labels[train]][::step], train[~labels[train]][::step]])
        points = vectors(matrix, selection(matrix[train], labels[train], chi_square))
        within, across = (euclidean_distances(points[rows], points[train], squared=True) for rows in (train, held_out))
        scores = {}
        for gamma in GAMMAS:
            kernel, held_out_kernel = np.exp(-gamma * within), np.exp(-gamma * across)
            for cost in COSTS:
                machine = new_machine(cost, utility, kernel="precomputed").fit(kernel, labels[train])
                scores[cost, gamma] = machine.decision_function(held_out_kernel)
        return scores

    scores = held_out_scores(labels, score)
    cost, gamma = most_useful(scores, labels, utility)
    scale = selection(matrix, labels, chi_square)
    machine = new_machine(cost, utility, gamma=gamma).fit(vectors(matrix, scale), labels)
    return FittedScorer(_export(machine, scale), {"C": cost, "gamma": gamma}, scores[cost, gamma])


def new_machine(cost: float, utility: float, **kernel: Any) -> SVC:
    return SVC(C=cost, class_weight={True: utility, False: 1.0}, **kernel)


def _export(machine: SVC, scale: Floats) -> Rbf:
    support = sparse.csc_matrix(machine.support_vectors_)
    return Rbf(
        scale=scale,
        starts=support.indptr,
        vectors=support.indices,
        values=support.data,
        squares=np.asarray(support.power(2).sum(axis=1)).ravel(),
        duals=machine.dual_coef_.toarray().ravel(),
        gamma=float(machine.gamma),
        bias=float(machine.intercept_[0]),
    )
