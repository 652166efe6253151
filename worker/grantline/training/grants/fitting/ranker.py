"""Fits a ranker with scikit-learn, and turns it into the plain tables that serving reads."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from grantline.errors import UsageError
from grantline.grants.scoring.ranker import Linear, Ranker, Trees, terms_of, tree_rows
from grantline.training.grants.fitting.examples import FOLDS, Example

_MIN_TERM_COUNT = 3
_SMALLEST_WEIGHT = 0.02
_REGULARIZATION = 0.4
_SOFTMAX_REGULARIZATION = 0.2
_TREES = 120
_DEPTH = 6

Weights = tuple[NDArray[np.float64], float]
Chosen = NDArray[np.bool_]  # a mask over the examples


class CrossFitted(NamedTuple):
    """A ranker, and for each fold one that has not seen it. A later stage learns from the mistakes of those."""

    whole: Ranker
    without: list[Ranker]


def fit_ranker(examples: Sequence[Example], subject: str, *, exclusive: bool) -> Ranker:
    """`exclusive` says that a contest has one winner at most."""
    return _Fitting(examples, subject, exclusive).ranker()


def cross_fit_ranker(examples: Sequence[Example], subject: str, *, exclusive: bool) -> CrossFitted:
    fitting = _Fitting(examples, subject, exclusive)
    return CrossFitted(fitting.ranker(), [fitting.ranker_without(fold) for fold in range(FOLDS)])


class _Fitting:
    """A fitting's trees learn from linear scores made without each example's fold, since new text is as unfamiliar."""

    def __init__(self, examples: Sequence[Example], subject: str, exclusive: bool) -> None:
        self._exclusive = exclusive
        self._known = np.array([example.right is not None for example in examples], bool)
        self._right = np.array([bool(example.right) for example in examples], bool)
        self._folds = folds = np.array([example.fold for example in examples])
        self._contests = np.array([example.choice.contest for example in examples])
        if any(len(set(self._right[self._without(fold)])) < 2 for fold in range(FOLDS)):
            raise UsageError(f"there are too few labelled {subject} to learn from; add articles")
        self._vocabulary, self._matrix = _term_matrix([terms_of(example.choice.parts) for example in examples])
        self._weights_without = [self._weights(self._without(fold)) for fold in range(FOLDS)]
        unseen_scores = np.zeros(len(examples))
        for fold, (weights, bias) in enumerate(self._weights_without):
            unseen_scores[folds == fold] = self._matrix[folds == fold] @ weights + bias
        self._hopeful, measures = tree_rows([example.choice for example in examples], unseen_scores.tolist())
        self._rows = np.array(measures, np.float32)

    def ranker(self) -> Ranker:
        return self._ranker(self._weights(self._known), self._known)

    def ranker_without(self, fold: int) -> Ranker:
        return self._ranker(self._weights_without[fold], self._without(fold))

    def _without(self, fold: int) -> Chosen:
        chosen: Chosen = self._known & (self._folds != fold)
        return chosen

    def _weights(self, chosen: Chosen) -> Weights:
        if self._exclusive:
            return _fit_softmax(self._matrix[chosen], self._right[chosen], self._contests[chosen])
        return _fit_logistic(self._matrix[chosen], self._right[chosen])

    def _ranker(self, weights: Weights, chosen: Chosen) -> Ranker:
        for_trees = chosen[self._hopeful]
        boosted = fit_boosted(self._rows[for_trees], self._right[self._hopeful][for_trees])
        return Ranker(_as_linear(weights, self._vocabulary, self._matrix[chosen].getnnz(axis=0)), as_trees(boosted))


def fit_boosted(rows: NDArray[np.float32], right: NDArray[np.bool_]) -> Any:
    return HistGradientBoostingClassifier(
        max_iter=_TREES,
        max_depth=_DEPTH,
        learning_rate=0.08,
        l2_regularization=3.0,
        max_features=0.5,
        monotonic_cst=[1, 1] + [0] * (rows.shape[1] - 2),  # a better linear score never hurts
        early_stopping=False,
        random_state=0,
    ).fit(rows, right)


def as_trees(boosted: Any) -> Trees:
    """scikit-learn has no public view of these trees; a test checks that the two agree."""
    width, count = 2**_DEPTH, len(boosted._predictors)
    columns = np.zeros((count, width), np.intp)
    thresholds = np.full((count, width), np.inf, np.float32)
    leaves = np.zeros((count, width), np.float32)
    for tree, (predictor,) in enumerate(boosted._predictors):
        waiting = [(0, 1)]
        while waiting:
            index, place = waiting.pop()
            node = predictor.nodes[index]
            if place >= width:
                leaves[tree, place - width] = node["value"]
            elif node["is_leaf"]:  # ends early: the infinite threshold sends every row left, down to the last level
                waiting.append((index, 2 * place))
            else:
                columns[tree, place], thresholds[tree, place] = node["feature_idx"], node["num_threshold"]
                waiting += [(node["left"], 2 * place), (node["right"], 2 * place + 1)]
    leaves[0] += boosted._baseline_prediction.item()
    return Trees(columns, thresholds, leaves)


def _fit_logistic(matrix: Any, right: NDArray[np.bool_]) -> Weights:
    regression = LogisticRegression(
        C=_REGULARIZATION, solver="liblinear", dual=True, max_iter=2000, tol=0.01, random_state=0
    )
    regression.fit(matrix, right)
    return regression.coef_[0], float(regression.intercept_[0])


def _fit_softmax(matrix: Any, right: NDArray[np.bool_], contests: NDArray[np.intp]) -> Weights:
    """Raises the chance that a contest's winner is any of its right choices. "None of them" scores zero."""
    _, contest = np.unique(contests, return_inverse=True)
    none_is_right = np.bincount(contest, right) == 0
    transposed = matrix.T.tocsr()

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(np.clip(matrix @ weights, -50, 50))
        of_all, of_right = np.bincount(contest, odds) + 1, np.bincount(contest, odds * right) + none_is_right
        slope = transposed @ (odds / of_all[contest] - odds * right / of_right[contest])
        penalty = weights / _SOFTMAX_REGULARIZATION
        return np.log(of_all / of_right).sum() + weights @ penalty / 2, slope + penalty

    return minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 100}).x, 0.0


def _term_matrix(rows: Sequence[Sequence[str]]) -> tuple[list[str], Any]:
    counts = Counter(term for row in rows for term in row)
    vocabulary = sorted(term for term, count in counts.items() if count >= _MIN_TERM_COUNT) or sorted(counts)
    columns = {term: column for column, term in enumerate(vocabulary)}
    indices = [[columns[term] for term in row if term in columns] for row in rows]
    flat = np.fromiter((column for row in indices for column in row), np.int32)
    starts = np.cumsum([0, *map(len, indices)], dtype=np.int32)
    matrix = csr_matrix((np.ones(len(flat)), flat, starts), shape=(len(rows), len(vocabulary)))
    matrix.sum_duplicates()
    return vocabulary, matrix


def _as_linear(fitted: Weights, vocabulary: Sequence[str], counts: NDArray[np.intp]) -> Linear:
    weights, bias = fitted[0].round(3), round(fitted[1], 3)
    kept = np.flatnonzero(np.abs(weights) >= _SMALLEST_WEIGHT).tolist()
    return Linear({vocabulary[column]: float(weights[column]) for column in kept}, bias, counts[kept].tolist())
