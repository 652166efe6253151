"""Fits the paper's Naive Bayes."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from grantline.errors import UsageError
from grantline.grants.numbers.bayes import (
    NaiveBayes,
    log_odds_ratio,
    sentence_features,
    variant_of,
)
from grantline.grants.text.words import Sentence

DEFAULT_T = 1.0  # the least weight of a feature, as in equation 7
# The paper chooses among its 6,870 most frequent words. A floor on the count does that at any size of corpus.
_MIN_SHARE = 1 / 5000
_MIN_COUNT = 2


def fit_bayes(sentences: Iterable[tuple[Sentence, bool]], t: float) -> NaiveBayes:
    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    totals: Counter[bool] = Counter()
    for sentence, relevant in sentences:
        counts[relevant].update(sentence_features(sentence))
        totals[relevant] += 1
    if not totals[True] or not totals[False]:
        raise UsageError(
            f"training needs sentences with and without a grant number; it has {totals[True]} and {totals[False]}"
        )
    floor = max(_MIN_COUNT, _MIN_SHARE * totals.total())
    both = counts[True] + counts[False]
    frequent = sorted(feature for feature in both if both[feature] >= floor and variant_of(feature) is not None)
    # Laplace smoothing keeps a word that one class lacks from deciding alone.
    p, q = ((np.array([counts[side][name] for name in frequent]) + 1) / (totals[side] + 2) for side in (True, False))
    chosen = np.abs(log_odds_ratio(p, q)) >= t  # equation 7
    if not chosen.any():
        raise UsageError(f"no feature reaches t = {t:g}; lower it, or add sentences")
    features = [feature for feature, kept in zip(frequent, chosen, strict=True) if kept]
    return NaiveBayes(features, p[chosen], q[chosen], totals[True] / totals.total())
