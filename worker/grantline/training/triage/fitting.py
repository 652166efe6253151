"""Fits a classifier of any method to labelled articles and curators' verdicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from grantline.errors import UsageError
from grantline.training.triage.assembly import UNVALIDATED, pack_classifier, unvalidated_category
from grantline.training.triage.examples import Example, Labels, categories_in, fingerprint, labels_of
from grantline.training.triage.measures import Confusion, default_utility
from grantline.training.triage.methods.bayes import fit_bayes
from grantline.training.triage.methods.calibration import feed_threshold
from grantline.training.triage.methods.joint import fit_joint
from grantline.training.triage.methods.matrix import NOTHING_TO_LEARN, Counts, count_matrix, lacks_concepts
from grantline.training.triage.methods.svm import fit_svm
from grantline.training.triage.methods.validation import MIN_PER_CLASS, FittedScorer, smaller_class
from grantline.training.triage.proposals import propose_rules
from grantline.training.triage.recipe import Recipe
from grantline.training.triage.verdicts import Verdict, feed_weights
from grantline.triage.classifier import Category, Classifier
from grantline.triage.features import JointFeatures, Method, find_concepts
from grantline.triage.rules import Rules
from grantline.triage.scorers import Floats
from grantline.triage.text import Text

# Rules in front of an SVM should lose little, so they are proposed as if a miss cost this many times more.
HIGH_RECALL = 8


class Trained(NamedTuple):
    """A fitted classifier, and what cross-validation says of it."""

    classifier: Classifier
    notes: dict[str, dict[str, Any]]  # by category: its utility and the settings chosen
    confusions: dict[str, Confusion]  # by category, on held-out folds of the training set


class Trainer:
    """Holds a set's features, so that several methods can be fitted to it for the price of one look-up."""

    def __init__(self, labelled: Sequence[Example], recipe: Recipe, verdicts: Sequence[Verdict] = ()) -> None:
        """A verdict takes the place of its article's row in the set."""
        self.labelled, self.recipe, self.verdicts = labelled, recipe, verdicts
        judged = {each.example.article_id for each in verdicts}
        kept = [example for example in labelled if example.article_id not in judged]
        self.examples = [*kept, *(each.example for each in verdicts)]
        self._feed_weights: Floats = np.concatenate([np.zeros(len(kept)), feed_weights(verdicts)])
        self.rules, self.dictionaries = recipe.compile(recipe.category_names(self._learnable_categories()))
        if not any(any(example.fields) for example in self.examples):
            raise UsageError(NOTHING_TO_LEARN)
        self._lacks_concepts = lacks_concepts(self.examples, recipe)

    def fit(self, method: Method) -> Trained:
        words_are_concepts = self._lacks_concepts and method is not Method.JOINT
        categories, notes, confusions = {}, {}, {}
        for name, rules in self.rules.items():
            labels = labels_of(self.examples, name)
            if rules.positive and self._awaits_labels(name):
                categories[name] = unvalidated_category(name, rules, self.recipe)
                notes[name] = {"utility": categories[name].utility, "status": UNVALIDATED}
                continue
            categories[name], settings, held_out = self._fit_category(name, labels, method)
            notes[name] = {"utility": categories[name].utility, "positives": int(labels.sum()), **settings}
            judged = self._judged(name)
            confusions[name] = Confusion.of(labels[judged], held_out[judged])
        features = self._counts(method).features if any(each.scorer for each in categories.values()) else []
        classifier = Classifier(
            method, categories, self.dictionaries, features, words_are_concepts, self.recipe.full_text
        )
        return Trained(classifier, notes, confusions)

    def pack(self, trained: Trained) -> bytes:
        training = {
            "articles": len(self.examples),
            **({"verdicts": len(self.verdicts)} if self.verdicts else {}),
            "set_sha256": fingerprint(self.examples),
            "categories": trained.notes,
        }
        scores = {name: each.measures(trained.notes[name]["utility"]) for name, each in trained.confusions.items()}
        return pack_classifier(trained.classifier, self.recipe, training, {"cross_validation": scores})

    def _judged(self, name: str) -> Labels:
        return np.array([example.is_judged_for(name) for example in self.examples])

    def _awaits_labels(self, name: str) -> bool:
        """Whether the set lacks a category, and the verdicts are still too few to learn it."""
        labels = labels_of(self.examples, name)[self._judged(name)]
        return name not in categories_in(self.labelled) and smaller_class(labels) < MIN_PER_CLASS

    def _learnable_categories(self) -> set[str]:
        names = categories_in([*self.labelled, *self.examples])
        rare = {name for name in names - self.recipe.profile.keys() if self._awaits_labels(name)}
        for name in sorted(rare):
            self.recipe.notify(f"{name} is left out: it is not in the set, and needs {MIN_PER_CLASS} verdicts each way")
        return names - rare

    def _default_utility(self, name: str, labels: Labels) -> float:
        """The set's own where it has the category: what a hit is worth does not change with what curators are shown."""
        if smaller_class(in_set := labels_of(self.labelled, name)):
            return default_utility(in_set)
        articles = np.maximum(self._feed_weights, 1) * self._judged(name)
        return float(articles[~labels].sum() / articles[labels].sum())

    def _fit_category(self, name: str, labels: Labels, method: Method) -> tuple[Category, dict[str, Any], Labels]:
        rules = self.rules[name]
        concepts = self._concepts if method is Method.JOINT else self._paper_concepts
        rows = np.array([rules.admits(each) for each in concepts]) & self._judged(name)
        _require_both_classes(name, labels[rows], rules)
        utility = self.recipe.utility(name) or self._default_utility(name, labels)
        settings: dict[str, Any] = {}
        held_out = rows.copy()
        if method.applies_rules:
            if rules.positive:
                held_out = np.array([rules.selects(each) for each in concepts])
            else:
                worth = utility * (HIGH_RECALL if method is Method.COMBINED else 1)
                admitted = [concepts[row] for row in np.flatnonzero(rows)]
                rules, held_out[rows] = propose_rules(
                    self._counts(method).of(rows), admitted, labels[rows], worth, rules
                )
                settings["proposed"] = {"positive": sorted(rules.positive), "negative": sorted(rules.negative)}
            if method is Method.RULES:
                return Category(utility, rules), settings, held_out
            passed = np.array([rules.selects(each) for each in concepts]) & self._judged(name)
            # Rules that leave too few of a class would leave the SVM nothing to learn; it then learns from all.
            rows = passed if smaller_class(labels[passed]) >= MIN_PER_CLASS else rows
        fit = self._fit_scorer(method, self._counts(method).of(rows), labels[rows], utility)
        if (weights := self._feed_weights[rows]).any():
            fit = _with_threshold(fit, feed_threshold(fit.held_out, labels[rows], weights, utility))
        held_out[rows] &= fit.held_out > 0
        return Category(utility, rules, fit.scorer), settings | fit.settings, held_out & rows

    def _fit_scorer(self, method: Method, counts: Counts, labels: Labels, utility: float) -> FittedScorer:
        if method is Method.JOINT:
            return fit_joint(counts, labels, utility)
        fit = fit_bayes if method is Method.BAYES else fit_svm
        return fit(counts.matrix, labels, utility, self.recipe.chi_square)

    def _counts(self, method: Method) -> Counts:
        return self._joint_counts if method is Method.JOINT else self._concept_counts

    @cached_property
    def _concepts(self) -> list[Counter[str]]:
        return [find_concepts(Text(*each.fields), self.dictionaries, False) for each in self.examples]

    @cached_property
    def _paper_concepts(self) -> list[Counter[str]]:
        if not self._lacks_concepts:
            return self._concepts
        self.recipe.notify("With no --dictionary and few MeSH headings, words stand in for concepts.")
        return [find_concepts(Text(*each.fields), self.dictionaries, True) for each in self.examples]

    @cached_property
    def _concept_counts(self) -> Counts:
        return count_matrix(self._paper_concepts)

    @cached_property
    def _joint_counts(self) -> Counts:
        articles = zip(self.examples, self._concepts, strict=True)
        features = (JointFeatures(Text(*each.fields), found, self.rules) for each, found in articles)
        return count_matrix([Counter(each.mentions) for each in features])


def _with_threshold(fit: FittedScorer, threshold: float) -> FittedScorer:
    """Moves the scores, so that above zero still selects."""
    scorer = replace(fit.scorer, bias=fit.scorer.bias - threshold)
    return FittedScorer(scorer, fit.settings | {"threshold": threshold}, fit.held_out - threshold)


def _require_both_classes(name: str, labels: Labels, rules: Rules) -> None:
    if smaller_class(labels) < MIN_PER_CLASS:
        among = f" that hold {' or '.join(sorted(rules.required))}" if rules.required else ""
        raise UsageError(
            f"{name} has {labels.sum()} positive and {(~labels).sum()} negative articles{among}, and training needs "
            f"{MIN_PER_CLASS} of each; label more, or name the other categories with --category"
        )
