"""From an article's text to a decision for each category."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grantline.records import TriageDecision
from grantline.triage.dictionary import Dictionary
from grantline.triage.features import JointFeatures, Method, find_concepts
from grantline.triage.index import FeatureIndex
from grantline.triage.rules import Rules
from grantline.triage.scorers import Scorer
from grantline.triage.text import Text, fold

MAX_REASONS = 8


@dataclass(frozen=True)
class Category:
    """One group of curators' interest: its rules, its scorer, and what a found article is worth to it."""

    utility: float
    rules: Rules
    scorer: Scorer | None = None  # without one, the rules alone decide


@dataclass(frozen=True)
class Classifier:
    """Decides for each category whether an article is selected."""

    method: Method
    categories: Mapping[str, Category]
    dictionaries: Sequence[Dictionary]
    features: Sequence[str] = ()
    words_are_concepts: bool = False
    reads_full_text: bool = False

    @cached_property
    def _index(self) -> FeatureIndex:
        return FeatureIndex(self.features)

    def decide(self, text: Text) -> dict[str, TriageDecision]:
        concepts = find_concepts(text, self.dictionaries, self.words_are_concepts)
        label: Callable[[str], str] = str
        if self.method is Method.JOINT:
            joint = JointFeatures(text, concepts, {name: each.rules for name, each in self.categories.items()})
            columns, counts = self._index.count(joint.mentions)
            frequencies, label = 1 + np.log(counts), joint.label
        else:
            columns, frequencies = self._index.count(concepts.elements())

        decisions = {}
        for name, category in self.categories.items():
            rules = category.rules
            if not rules.admits(concepts):
                decisions[name] = _decision(-1, [])
            elif category.scorer is None or (self.method.applies_rules and not rules.selects(concepts)):
                decisions[name] = _decision(*rules.judge(concepts))
            else:
                score, pushes = category.scorer.weigh(columns, frequencies)
                pushes = pushes if score > 0 else -pushes
                strongest = columns[np.argsort(-pushes, kind="stable")[: np.count_nonzero(pushes > 0)]]
                decisions[name] = _decision(score, (label(self.features[column]) for column in strongest))
        return decisions


def _decision(score: float, reasons: Iterable[str]) -> TriageDecision:
    listed: dict[str, str] = {}
    for reason in filter(None, reasons):
        listed.setdefault(fold(reason), reason)
        if len(listed) == MAX_REASONS:
            break
    # Rounded, so that a record's bytes do not depend on the last bits of one machine's arithmetic.
    score = round(score, 4) + 0.0
    return {"selected": score > 0, "score": score, "concepts": list(listed.values())}
