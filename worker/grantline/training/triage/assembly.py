"""Packs a classifier into a model file, with what is known of how it was made."""

from collections.abc import Mapping
from typing import Any

from grantline.errors import UsageError
from grantline.model.file import pack
from grantline.training.triage.recipe import Recipe
from grantline.triage.classifier import Category, Classifier
from grantline.triage.features import FEATURE_VERSION, Method
from grantline.triage.model import KIND
from grantline.triage.rules import Rules
from grantline.triage.storage import to_parts

UNVALIDATED = "unvalidated: its rules were written without labels and have not been measured"


def pack_classifier(
    classifier: Classifier, recipe: Recipe, training: Mapping[str, Any], scores: Mapping[str, Any]
) -> bytes:
    sizes = {name: len(set(dictionary.phrases.values())) for name, dictionary in recipe.dictionaries.items()}
    described = {"method": classifier.method, "full_text": recipe.full_text, "dictionary_concepts": sizes, **training}
    return pack(KIND, FEATURE_VERSION, to_parts(classifier), described, scores)


def unvalidated_category(name: str, rules: Rules, recipe: Recipe) -> Category:
    if not rules.positive:
        raise UsageError(f"{name} has no positive concept, so its rules would select nothing")
    recipe.notify(f"{name} is {UNVALIDATED}")
    return Category(recipe.utility(name) or 1.0, rules)


def build_from_profile(recipe: Recipe) -> bytes:
    """A rules model, which needs no labels."""
    rules, dictionaries = recipe.compile(recipe.category_names())
    categories = {name: unvalidated_category(name, each, recipe) for name, each in rules.items()}
    classifier = Classifier(Method.RULES, categories, dictionaries, reads_full_text=recipe.full_text)
    notes = {name: {"utility": each.utility, "status": UNVALIDATED} for name, each in categories.items()}
    return pack_classifier(classifier, recipe, {"articles": 0, "categories": notes}, {})
