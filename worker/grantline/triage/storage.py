"""A classifier as the parts of a model file, and back."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from grantline.triage.classifier import Category, Classifier
from grantline.triage.dictionary import Dictionary
from grantline.triage.features import Method
from grantline.triage.rules import Rules
from grantline.triage.scorers import Linear, Rbf, Scorer

_SCORERS: dict[str, type[Scorer]] = {"linear": Linear, "rbf": Rbf}


def to_parts(classifier: Classifier) -> dict[str, Any]:
    parts: dict[str, Any] = {
        "settings": {
            "method": classifier.method,
            "words_are_concepts": classifier.words_are_concepts,
            "reads_full_text": classifier.reads_full_text,
        },
        "dictionaries": [dictionary.phrases for dictionary in classifier.dictionaries],
        "features": list(classifier.features),
        "categories": [],
    }
    # Arrays are filed under the category's number, because its name may be any text.
    for number, (name, category) in enumerate(classifier.categories.items()):
        rules = {role: sorted(concepts) for role, concepts in vars(category.rules).items()}
        entry: dict[str, Any] = {"name": name, "utility": category.utility, "rules": rules, "scorer": None}
        if category.scorer:
            entry["scorer"] = {"kind": type(category.scorer).__name__.lower()}
            for field, value in vars(category.scorer).items():
                if isinstance(value, np.ndarray):
                    parts[f"{number}-{field}"] = value
                else:
                    entry["scorer"][field] = value
        parts["categories"].append(entry)
    return parts


def from_parts(parts: Mapping[str, Any]) -> Classifier:
    """Raises KeyError, TypeError, AttributeError or ValueError when the parts do not fit together."""
    settings, features = parts["settings"], _strings(parts["features"], "features")
    names = _strings([entry["name"] for entry in parts["categories"]], "categories")
    if not names:
        raise ValueError("it has no category")
    classifier = Classifier(
        Method(settings["method"]),
        {name: _category(parts, number, len(features)) for number, name in enumerate(names)},
        [Dictionary(phrases) for phrases in parts["dictionaries"]],
        features,
        bool(settings["words_are_concepts"]),
        bool(settings["reads_full_text"]),
    )
    if len(set(features)) != len(features) or len(classifier.categories) != len(names):
        raise ValueError("it lists a feature or a category twice")
    return classifier


def _category(parts: Mapping[str, Any], number: int, features: int) -> Category:
    entry = parts["categories"][number]
    rules = Rules(**{role: frozenset(_strings(names, "rules")) for role, names in entry["rules"].items()})
    utility = _number(entry["utility"])
    if utility <= 0:
        raise ValueError("a utility is not above zero")
    if entry["scorer"] is None:
        return Category(utility, rules)
    kind = _SCORERS[entry["scorer"]["kind"]]
    values: dict[str, Any] = {
        field.name: _number(entry["scorer"][field.name]) if field.type is float else parts[f"{number}-{field.name}"]
        for field in dataclasses.fields(kind)
    }
    scorer = kind(**values)
    scorer.check(features)
    return Category(utility, rules, scorer)


def _strings(values: Any, what: str) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError(f"its {what} are not a list of names")
    return values


def _number(value: Any) -> float:
    if not isinstance(value, int | float):
        raise ValueError(f"{value!r} is not a number")
    return float(value)
