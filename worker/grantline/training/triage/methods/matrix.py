"""Feature counts as a sparse matrix, an article a row."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.feature_selection import chi2
from sklearn.preprocessing import normalize

from grantline.errors import UsageError
from grantline.training.triage.examples import Example, Labels
from grantline.training.triage.recipe import Recipe
from grantline.triage.scorers import Floats

Matrix = Any  # scipy's csr_matrix, which comes without types
MIN_ARTICLES = 2  # nothing can be learned of a feature that one article alone has
NOTHING_TO_LEARN = (
    "no two articles have a word or a concept in common; if they have no title or abstract, add --full-text"
)


class Counts(NamedTuple):
    """How often each feature occurs in each article."""

    matrix: Matrix
    features: list[str]

    def of(self, rows: Labels) -> "Counts":
        return Counts(self.matrix[rows], self.features)


def count_matrix(articles: Sequence[Mapping[str, int]]) -> Counts:
    spread = Counter(feature for article in articles for feature in article)
    features = sorted(f for f, n in spread.items() if n >= MIN_ARTICLES and f not in ENGLISH_STOP_WORDS)
    if not features:
        raise UsageError(NOTHING_TO_LEARN)
    vectorizer = DictVectorizer().fit([dict.fromkeys(features, 1)])
    matrix = sparse.csr_matrix(vectorizer.transform(articles))
    # scikit-learn's solvers take 32-bit indices only.
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return Counts(matrix, features)


def lacks_concepts(examples: Sequence[Example], recipe: Recipe) -> bool:
    """With no dictionary and little MeSH, the paper's methods would have nothing to look at."""
    return not recipe.dictionaries and 2 * sum(bool(each.fields.mesh) for each in examples) < len(examples)


def articles_with(matrix: Matrix) -> Floats:
    """For each feature, how many of the rows have it."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1]).astype(float)


def vectors(matrix: Matrix, scale: Floats) -> Matrix:
    """Scaled and cosine-normalized, as the scorers do it."""
    scaled = matrix.copy()
    scaled.data *= scale[scaled.indices]
    scaled.eliminate_zeros()
    return normalize(scaled, copy=False)


def selection(matrix: Matrix, labels: Labels, chi_square: int | None) -> Floats:
    """One for each feature to keep and zero for the rest: all that these rows share, or the best by chi-square."""
    kept = articles_with(matrix) >= MIN_ARTICLES
    if chi_square is not None:
        strength = np.nan_to_num(chi2(matrix.sign(), labels)[0]) * kept
        kept[np.argsort(-strength, kind="stable")[chi_square:]] = False
    return kept.astype(np.float32)
