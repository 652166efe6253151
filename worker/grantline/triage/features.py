"""What each method sees of an article. A feature is a string that starts with its kind."""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from itertools import pairwise

from grantline.triage.dictionary import Dictionary
from grantline.triage.rules import Rules
from grantline.triage.text import BREAK, Text

# Raise it with any change that gives an article other features: trained models then no longer fit.
FEATURE_VERSION = 1

WORD, PAIR, STEM, TITLE, SHAPE, HEADING, CONCEPT, RULE = "w:", "p:", "s:", "t:", "x:", "h:", "c:", "r:"
_STEM_LETTERS = 5
_DIGITS = re.compile(r"\d+")


class Method(StrEnum):
    JOINT = "joint"
    SVM = "svm"
    RULES = "rules"
    COMBINED = "combined"
    BAYES = "bayes"

    @property
    def applies_rules(self) -> bool:
        return self in (Method.RULES, Method.COMBINED)


def kind_of(feature: str) -> str:
    return feature[: len(WORD)]


def find_concepts(text: Text, dictionaries: Iterable[Dictionary], words_are_concepts: bool) -> Counter[str]:
    """How often each concept occurs. One that several dictionaries hold is still counted once a mention."""
    concepts = Counter(text.headings)
    for dictionary in dictionaries:
        _raise_counts(concepts, dictionary.find(text))
    if words_are_concepts:
        _raise_counts(concepts, [word for word in text.words if word != BREAK])
    return concepts


def _raise_counts(concepts: Counter[str], found: list[str]) -> None:
    for name, count in Counter(found).items():
        concepts[name] = max(count, concepts.get(name, 0))


@functools.lru_cache(maxsize=1 << 16)
def _word_forms(word: str) -> tuple[str, str]:
    """The word with its numbers made alike, so that "e11" and "e14" are one feature, and its stem."""
    general = _DIGITS.sub("0", word)
    return general, STEM + general[:_STEM_LETTERS]


def _shape(token: str) -> str:
    """The mutations T68P and L54Q have one shape."""
    return _DIGITS.sub("0", re.sub("[A-Z]", "A", re.sub("[a-z]+", "a", token[:20])))


class JointFeatures:
    """Words, concepts and the rules' verdicts together."""

    def __init__(self, text: Text, concepts: Mapping[str, int], rules: Mapping[str, Rules]) -> None:
        self._tokens = text.tokens
        words, stems = zip(*map(_word_forms, text.words), strict=True)
        # Each list runs parallel to the text, so that a feature can be traced back to its words.
        self._by_position = {
            WORD: [WORD + word for word in words],
            STEM: stems,
            TITLE: [TITLE + word for word in words[: text.title_length]],
            PAIR: [f"{PAIR}{first} {second}" for first, second in pairwise(words)],
            SHAPE: [SHAPE if token.isalpha() else SHAPE + _shape(token) for token in text.tokens],
        }
        self.counts: Counter[str] = Counter(HEADING + heading for heading in text.headings)
        for features in self._by_position.values():
            self.counts.update(features)
        del self.counts[SHAPE]
        self.counts.update({CONCEPT + name: count for name, count in concepts.items()})
        for category, rule in rules.items():
            if score := rule.judge(concepts)[0]:
                self.counts[f"{RULE}{category} rules {'select' if score > 0 else 'reject'}"] = abs(int(score))

    def label(self, feature: str) -> str:
        """A feature as the article spells it."""
        kind = kind_of(feature)
        if kind not in self._by_position:
            return feature[len(kind) :]
        start = self._by_position[kind].index(feature)
        return " ".join(token for token in self._tokens[start : start + (2 if kind == PAIR else 1)] if token != BREAK)
