"""How far the features of two periods differ, by the paper's three coefficients."""

import math
from collections.abc import Sequence, Set
from itertools import compress

from grantline.training.triage.examples import Example, categories_in, labels_of
from grantline.training.triage.methods.matrix import Counts, count_matrix, lacks_concepts, selection
from grantline.training.triage.methods.validation import smaller_class
from grantline.training.triage.recipe import Recipe
from grantline.training.triage.results import Row
from grantline.triage.features import find_concepts
from grantline.triage.text import Text

ALL_FEATURES = "(all features)"


def similarity(first: Set[str], second: Set[str]) -> dict[str, float]:
    """One for the same features, zero for none in common."""
    shared = len(first & second)
    return {
        "dice": round(2 * shared / (len(first) + len(second)), 4),
        "jaccard": round(shared / len(first | second), 4),
        "cosine": round(shared / math.sqrt(len(first) * len(second)), 4),
    }


def measure_drift(earlier: Sequence[Example], later: Sequence[Example], recipe: Recipe) -> list[Row]:
    """A row for all features, which needs no labels, and one for each category's strongest by chi-square."""
    periods = (earlier, later)
    words = any(lacks_concepts(period, recipe) for period in periods)
    counts = [_count(period, recipe, words) for period in periods]
    compared = {ALL_FEATURES: [set(each.features) for each in counts]}
    for name in sorted(categories_in(earlier) & categories_in(later)):
        labels = [labels_of(period, name) for period in periods]
        if all(map(smaller_class, labels)):
            compared[name] = [
                set(compress(features, selection(matrix, truth, recipe.chi_square)))
                for (matrix, features), truth in zip(counts, labels, strict=True)
            ]
    return [
        {"category": name, "earlier": len(first), "later": len(second), **similarity(first, second)}
        for name, (first, second) in compared.items()
    ]


def _count(period: Sequence[Example], recipe: Recipe, words: bool) -> Counts:
    return count_matrix([find_concepts(Text(*each.fields), recipe.dictionaries.values(), words) for each in period])
