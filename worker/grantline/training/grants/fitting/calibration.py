"""Fits confidence, and the threshold for `accepted`, on documents that no other stage has seen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from grantline.article import Article
from grantline.evaluation.matching import match_grants
from grantline.grants.awards.confidence import (
    UNCALIBRATED,
    Calibration,
    review_reason,
)
from grantline.grants.awards.features import award_features
from grantline.grants.awards.gathering import Award
from grantline.grants.finder import Finder, grant_of
from grantline.grants.numbers.number import same_number
from grantline.training.grants.corpus.alignment import occurrences
from grantline.training.grants.corpus.documents import Document
from grantline.training.grants.judging import funder_is_right

# What the accepted awards must reach on the held-out documents.
NUMBER_PRECISION = 0.993
PAIR_PRECISION = 0.972
_MIN_EACH_WAY = 20


class JudgedAward(NamedTuple):
    """A judged award knows whether the labels bear it out."""

    award: Award
    number_right: bool
    right: bool  # the number and the funder


def fit_calibration(documents: Sequence[Document], finder: Finder) -> Calibration:
    """With too few right and wrong awards to learn from, nothing is accepted."""
    from_text = [each for document in documents for each in _outcomes(document, _text_alone(document), finder)]
    with_tags = [
        each
        for document in documents
        for article in ((document.article, replace(document.article, blocks=[])) if document.article.awards else ())
        for each in _outcomes(document, article, finder)
        if each.award.in_tags
    ]
    outcomes = from_text + with_tags
    right = [outcome.right for outcome in outcomes]
    if min(right.count(True), right.count(False)) < _MIN_EACH_WAY:
        return UNCALIBRATED
    fitted = LogisticRegression(C=3.0, max_iter=2000).fit(
        [list(award_features(outcome.award).values()) for outcome in outcomes], right
    )
    calibration = Calibration(fitted.coef_[0].round(4).tolist(), round(float(fitted.intercept_[0]), 4), 1.0)
    return calibration._replace(threshold=_lowest_safe_threshold(from_text, calibration))


def _text_alone(document: Document) -> Article:
    return replace(document.article, awards=[])


def _outcomes(document: Document, article: Article, finder: Finder) -> Iterator[JudgedAward]:
    awards = finder.find(article).awards
    grants = [grant_of(award, UNCALIBRATED, 1.0) for award in awards]
    matching = match_grants(grants, document.truth)
    labels = {id(pair.found): pair.label for pair in matching.pairs}
    false = set(map(id, matching.false))
    text = " ".join(block.text for block in document.article.blocks)
    for award, grant in zip(awards, grants, strict=True):
        funder, label = award.funder, labels.get(id(grant))
        if label and (label.funder or label.fundref):
            yield JudgedAward(award, True, funder_is_right(label, funder, finder.directory))
        elif (
            label
            and document.links_funders
            and (funder is None or (funder["as_written"] or "\0") in award.attribution.number.sentence.text)
        ):
            yield JudgedAward(award, True, funder is None)
        # The labels come from the text, so they cannot judge a tagged number that the text lacks.
        elif id(grant) in false and any(occurrences((grant["number"],), text)):
            repeated = any(same_number(grant["number"], other.number) for other in document.truth.grants)
            if award.in_text or not repeated:
                yield JudgedAward(award, False, False)


def _lowest_safe_threshold(outcomes: Sequence[JudgedAward], calibration: Calibration) -> float:
    eligible = [outcome for outcome in outcomes if review_reason(outcome.award, 1.0, 0.0) is None]
    ranked = sorted(
        ((calibration.confidence(each.award), each.number_right, each.right) for each in eligible), reverse=True
    )
    table = np.array(ranked, float).reshape(-1, 3)
    precision = table[:, 1:].cumsum(axis=0) / np.arange(1, len(table) + 1)[:, np.newaxis]
    safe = np.flatnonzero((precision >= (NUMBER_PRECISION, PAIR_PRECISION)).all(axis=1))
    return float(table[safe[-1], 0]) if len(safe) >= _MIN_EACH_WAY else UNCALIBRATED.threshold
