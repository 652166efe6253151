"""What each method sees of an article. A feature is a string that starts with its kind."""

import operator
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum

from grantline.triage.dictionary import Dictionary
from grantline.triage.rules import Rules
from grantline.triage.text import BREAK, Text, TokenCache, fold

# Raise it with any change that gives an article other features: trained models then no longer fit.
FEATURE_VERSION = 1

WORD, PAIR, STEM, TITLE, SHAPE, HEADING, CONCEPT, RULE = "w:", "p:", "s:", "t:", "x:", "h:", "c:", "r:"
_STEM_LETTERS = 5
_DIGITS, _UPPER, _LOWER = re.compile(r"\d+"), re.compile("[A-Z]"), re.compile("[a-z]+")
# They may sway a score, but are not worth listing among its reasons.
_FUNCTION_WORDS = """a an and are as at be been but by for from had has have in is it its of on or our that the
their these this to was we were which with"""
_UNTELLING = frozenset([BREAK, *_FUNCTION_WORDS.split()])


class Method(StrEnum):
    """How a triage model decides."""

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


def _token_features(token: str) -> tuple[str, str, str, str, str]:
    """Its word, stem and shape features, and the halves that it gives to a pair."""
    # Numbers are made alike, so that the days E11 and E14 are one word, and the mutations T68P and L54Q one shape.
    word = _DIGITS.sub("0", fold(token))
    shape = "" if token.isalpha() else SHAPE + _DIGITS.sub("0", _LOWER.sub("a", _UPPER.sub("A", token[:20])))
    return WORD + word, STEM + word[:_STEM_LETTERS], shape, f"{PAIR}{word} ", word


_TOKEN_FEATURES = TokenCache(_token_features)


class JointFeatures:
    """Words, concepts and the rules' verdicts together."""

    def __init__(self, text: Text, concepts: Counter[str], rules: Mapping[str, Rules]) -> None:
        self._tokens = text.tokens
        words, stems, shapes, firsts, seconds = zip(*map(_TOKEN_FEATURES.__getitem__, text.tokens), strict=True)
        pairs = list(map(operator.add, firsts, seconds[1:]))
        titles = [TITLE + word for word in seconds[: text.title_length]]
        # Each runs parallel to the text, so that a feature can be traced back to its words.
        self._by_position = {WORD: words, STEM: stems, SHAPE: shapes, PAIR: pairs, TITLE: titles}
        # A feature is listed as often as it occurs.
        self.mentions: list[str] = [*words, *stems, *filter(None, shapes), *pairs, *titles]
        self.mentions += [HEADING + heading for heading in text.headings]
        self.mentions += [CONCEPT + name for name in concepts.elements()]
        for category, rule in rules.items():
            score = rule.judge(concepts)[0]
            self.mentions += [f"{RULE}{category} rules {'select' if score > 0 else 'reject'}"] * abs(score)

    def label(self, feature: str) -> str:
        """A feature as the article spells it. Empty for one that would tell a curator nothing."""
        kind = kind_of(feature)
        if kind not in self._by_position:
            return feature[len(kind) :]
        start = self._by_position[kind].index(feature)
        tokens = self._tokens[start : start + (2 if kind == PAIR else 1)]
        label = " ".join(token for token in tokens if token.lower() not in _UNTELLING)
        return label if any(map(str.isalpha, label)) else ""
