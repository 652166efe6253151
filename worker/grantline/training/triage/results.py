"""Decisions against labels, as the rows of a table. Needs no scikit-learn."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from grantline.errors import UsageError
from grantline.training.triage.examples import Example, categories_in, labels_of
from grantline.training.triage.measures import Confusion, interval, work_saved
from grantline.training.triage.recipe import Recipe
from grantline.triage.classifier import Classifier
from grantline.triage.scorers import Floats
from grantline.triage.text import Text

Row = dict[str, Any]
SELECT_ALL = "select all"


def scores_of(classifier: Classifier, examples: Sequence[Example]) -> dict[str, Floats]:
    """Decided by the code that serves, so that a figure is the worker's own."""
    decisions = [classifier.decide(Text(*example.fields)) for example in examples]
    return {name: np.array([each[name]["score"] for each in decisions]) for name in classifier.categories}


def rows_of(
    scores: Mapping[str, Mapping[str, Floats]], examples: Sequence[Example], utilities: Mapping[str, float]
) -> list[Row]:
    """`scores` is by method and then by category."""
    rows = []
    for name, utility in utilities.items():
        labels = labels_of(examples, name)
        runs = {method: each[name] for method, each in scores.items()} | {SELECT_ALL: np.ones(len(labels))}
        for method, run in runs.items():
            confusion = Confusion.of(labels, run > 0)
            bounds = [round(bound, 4) for bound in interval(confusion.resampled_utilities(utility))]
            heading = {"category": name, "method": str(method), "relative_utility": round(utility, 4)}
            further = {"utility_interval": bounds, "work_saved": round(work_saved(labels, run), 4)}
            rows.append(heading | confusion.measures(utility) | further | confusion._asdict())
    return rows


def measure_model(classifier: Classifier, examples: Sequence[Example], recipe: Recipe) -> list[Row]:
    """Of the recipe, only the categories to keep and their utilities count."""
    names = [name for name in recipe.category_names(classifier.categories) if name in categories_in(examples)]
    if not names:
        raise UsageError(f"no article of the set is in a category of the model ({', '.join(classifier.categories)})")
    utilities = {name: recipe.utility(name) or classifier.categories[name].utility for name in names}
    return rows_of({classifier.method: scores_of(classifier, examples)}, examples, utilities)
