"""Kim, Le and Thoma's Bernoulli Naive Bayes over sentences, as the linear function of their equation 6."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import Final

import numpy as np
from numpy.typing import NDArray

from grantline.grants.scoring.ranker import Features, Linear
from grantline.grants.text.lexicon import Role
from grantline.grants.text.spelling import count_digits, outline
from grantline.grants.text.words import Sentence


class Variant(IntEnum):
    """Each uses its own features and those of the ones before it."""

    WORDS = 0  # the paper's "without special features"
    PAPER = 1  # with the three special features of Table 6
    EXTENDED = 2  # the paper's future work: number formats and the zone


_SPECIAL: Final = (Role.SUPPORT, Role.GRANT, Role.ORGANIZATION)
_LONG_NUMBER: Final = re.compile(r"(?<![\w./-])(?=[\w./-]{5})(?:[A-Za-z_./-]*\d){3}[\w/-]*")
_PHS_NUMBER: Final = re.compile(r"[A-Z]{2}[ -]?\d{5,6}(?!\d)")


def sentence_features(sentence: Sentence) -> list[str]:
    features = [word.folded for word in sentence.words]
    features += [str(role) for role in _SPECIAL if sentence.has(role)]
    features.append(f"zone:{sentence.zone}")
    # Only where such a number could be, since the pattern is slow to search for.
    chunks = [chunk for chunk in sentence.text.split(" ") if not chunk.isalpha() and count_digits(chunk) > 2]
    if numbers := _LONG_NUMBER.findall(" ".join(chunks)):
        features.append("format:any")
        features += ["format:" + outline(number) for number in numbers]
        if _PHS_NUMBER.search(sentence.text):
            features.append("format:phs")
    return list(dict.fromkeys(features))


def variant_of(feature: str) -> Variant | None:
    """The first variant that uses a feature. Punctuation and digits are not words, so none uses them."""
    if feature.startswith(("zone:", "format:")):
        return Variant.EXTENDED
    if feature in _SPECIAL:
        return Variant.PAPER
    return Variant.WORDS if feature.isalpha() else None


class NaiveBayes:
    """`p` and `q` are each feature's probability in the relevant and the other class (equations 2 and 3)."""

    def __init__(self, features: Sequence[str], p: NDArray[np.float64], q: NDArray[np.float64], prior: float) -> None:
        self.features, self.p, self.q, self.prior = list(features), p, q, prior
        used = np.array([variant_of(feature) for feature in features]) <= np.array(list(Variant))[:, np.newaxis]
        weights = used * log_odds_ratio(p, q)
        biases = (used * np.log((1 - p) / (1 - q))).sum(axis=1) + np.log(prior / (1 - prior))
        self._weights = [Linear(dict(zip(features, row, strict=True)), 0.0) for row in weights.tolist()]
        self._biases: list[float] = biases.tolist()

    def score(self, sentence: Sentence, variant: Variant) -> float:
        """G(x): above zero means relevant."""
        return self._weights[variant].score([Features(sentence_features(sentence))]) + self._biases[variant]


def log_odds_ratio(p: NDArray[np.float64], q: NDArray[np.float64]) -> NDArray[np.float64]:
    """A feature's weight in equation 6, and what equation 7 compares with t."""
    return np.log(p * (1 - q) / (q * (1 - p)))
