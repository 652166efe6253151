"""Fits a ranker with scikit-learn, and turns it into the plain tables that serving reads."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from grantline.errors import UsageError
from grantline.grants.ranker import Choice, Linear, Ranker, Trees, tree_rows

FOLDS = 4
_MIN_TERM_COUNT = 3
_SMALLEST_WEIGHT = 0.02
_REGULARIZATION = 0.4
_TREES = 100
_DEPTH = 5


class Example(NamedTuple):
    choice: Choice
    right: bool | None  # None for a rival that teaches nothing itself
    fold: int


def fit_linear(rows: Sequence[Sequence[str]], right: Sequence[bool]) -> Linear:
    if len(set(right)) < 2:
        return Linear({}, 1.0 if any(right) else -1.0)
    vocabulary, matrix = _term_matrix(rows)
    return _as_linear(_regression().fit(matrix, right), vocabulary)


def fit_ranker(examples: Sequence[Example], subject: str) -> Ranker:
    """The trees learn from linear scores made without each example's fold, since new text will be as unfamiliar."""
    known = np.array([example.right is not None for example in examples])
    right = np.array([bool(example.right) for example in examples])
    folds = np.array([example.fold for example in examples])
    if any(len(set(right[known & (folds != fold)])) < 2 for fold in range(FOLDS)):
        raise UsageError(f"there are too few labelled {subject} to learn from; add articles")
    vocabulary, matrix = _term_matrix([example.choice.terms for example in examples])
    unseen_scores = np.zeros(len(examples))
    for fold in set(folds):
        others = known & (folds != fold)
        unseen_scores[folds == fold] = (
            _regression().fit(matrix[others], right[others]).decision_function(matrix[folds == fold])
        )
    hopeful, rows = tree_rows([example.choice for example in examples], unseen_scores.tolist())
    boosted = fit_boosted(rows[known[hopeful]], right[hopeful][known[hopeful]])
    return Ranker(_as_linear(_regression().fit(matrix[known], right[known]), vocabulary), as_trees(boosted))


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


def _regression() -> Any:
    return LogisticRegression(C=_REGULARIZATION, solver="liblinear", dual=True, max_iter=2000, tol=0.01, random_state=0)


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


def _as_linear(regression: Any, vocabulary: Sequence[str]) -> Linear:
    weights = zip(vocabulary, regression.coef_[0].round(3).tolist(), strict=True)
    kept = {term: weight for term, weight in weights if abs(weight) >= _SMALLEST_WEIGHT}
    return Linear(kept, round(float(regression.intercept_[0]), 3))
