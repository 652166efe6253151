"""The paper's Table V: every method beside "select all", on articles that training did not see."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from grantline.errors import UsageError
from grantline.training.triage.examples import Example, categories_in, labels_of
from grantline.training.triage.fitting import Trainer
from grantline.training.triage.measures import default_utility
from grantline.training.triage.methods.validation import FOLDS, MIN_PER_CLASS, smaller_class
from grantline.training.triage.recipe import Recipe
from grantline.training.triage.results import Row, rows_of, scores_of
from grantline.triage.features import Method
from grantline.triage.scorers import Floats, Integers

Watch = Callable[[Sequence[Method]], Iterable[Method]]


def evaluate(
    train: Sequence[Example],
    test: Sequence[Example] | None,
    recipe: Recipe,
    methods: Sequence[Method],
    watch: Watch = iter,
) -> list[Row]:
    """Without a test set, each fifth of the training set is held out in turn, and settings are chosen on the rest."""
    scored = train if test is None else test
    names = [
        name for name in recipe.category_names(categories_in(train)) if _is_measurable(name, train, scored, recipe)
    ]
    if not names:
        raise UsageError("no category has articles of both kinds to learn from and positive ones to be measured on")
    utilities = {name: recipe.utility(name) or default_utility(labels_of(train, name)) for name in names}
    recipe = replace(recipe, only=tuple(names), utilities=utilities)

    scores: dict[str, dict[str, Floats]] = defaultdict(lambda: {name: np.zeros(len(scored)) for name in names})
    for known, rows in _folds(train, names) if test is None else [(train, np.arange(len(test)))]:
        trainer = Trainer(known, recipe)
        for method in watch(methods):
            classifier = trainer.fit(method).classifier
            for name, each in scores_of(classifier, [scored[row] for row in rows.tolist()]).items():
                scores[method][name][rows] = each
    return rows_of(scores, scored, utilities)


def _is_measurable(name: str, train: Sequence[Example], scored: Sequence[Example], recipe: Recipe) -> bool:
    measurable = bool(smaller_class(labels_of(train, name)) and labels_of(scored, name).any())
    if not measurable:
        recipe.notify(f"{name} is left out: a set has no positive article for it, or no negative one.")
    return measurable


def _folds(examples: Sequence[Example], names: Sequence[str]) -> list[tuple[list[Example], Integers]]:
    """Deals the articles out in the order of their labels, the rarest category first, so that each is spread evenly."""
    labels = {name: labels_of(examples, name) for name in names}
    for name, each in labels.items():
        if smaller_class(each) <= MIN_PER_CLASS:
            raise UsageError(
                f"{name} has too few articles of one kind to cross-validate; label more, or give a TEST set"
            )
    shuffled = np.random.default_rng(0).permutation(len(examples))
    order = np.lexsort([shuffled, *sorted(labels.values(), key=smaller_class, reverse=True)])
    held_out = [np.sort(order[fold::FOLDS]) for fold in range(FOLDS)]
    return [([examples[row] for row in np.setdiff1d(order, rows)], rows) for rows in held_out]
