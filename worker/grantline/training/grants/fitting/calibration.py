"""Fits confidence, and the threshold for `accepted`, on documents that no other stage has seen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from grantline.evaluation.matching import match_grants
from grantline.grants.awards.confidence import (
    UNCALIBRATED,
    Calibration,
    review_reason,
)
from grantline.grants.awards.features import award_features
from grantline.grants.awards.gathering import Award
from grantline.grants.awards.record import grant_of
from grantline.grants.finder import Finder
from grantline.grants.numbers.number import same_number
from grantline.training.grants.corpus.alignment import occurrences
from grantline.training.grants.corpus.documents import Document
from grantline.training.grants.judging import NUMBER_PRECISION, PAIR_PRECISION, funder_is_right, labelled_ids

_MIN_EACH_WAY = 20
# The last place at which a sample keeps a promise is mostly luck, and the mean of its confidences is far steadier.
# That mean must clear the promise by the standard error of 4,000 grants.
_MARGIN = 0.0015


class JudgedAward(NamedTuple):
    """A judged award knows whether the labels bear it out."""

    award: Award
    number_right: bool
    right: bool  # the number, the funder and its id


def read_text_alone(documents: Iterable[Document], finder: Finder) -> list[tuple[Document, list[Award]]]:
    return [(document, finder.awards(replace(document.article, awards=[]))) for document in documents]


def fit_calibration(read: Sequence[tuple[Document, list[Award]]], finder: Finder) -> Calibration:
    """With too few right and wrong awards to learn from, nothing is accepted."""
    from_text = [each for document, awards in read for each in _judged(document, awards, finder)]
    with_tags = [
        each
        for document, _ in read
        for article in ((document.article, replace(document.article, blocks=[])) if document.article.awards else ())
        for each in _judged(document, finder.awards(article), finder)
        if each.award.in_tags
    ]
    judged = from_text + with_tags
    right = [each.right for each in judged]
    if min(right.count(True), right.count(False)) < _MIN_EACH_WAY:
        return UNCALIBRATED
    rows = [award_features(each.award) for each in judged]
    fitted = LogisticRegression(solver="newton-cholesky").fit([list(row.values()) for row in rows], right)
    weights = dict(zip(rows[0], fitted.coef_[0].round(4).tolist(), strict=True))
    calibration = Calibration(weights, round(float(fitted.intercept_[0]), 4), 1.0)
    return calibration._replace(threshold=_lowest_safe_threshold(from_text, calibration))


def _judged(document: Document, awards: list[Award], finder: Finder) -> Iterator[JudgedAward]:
    grants = [grant_of(award, UNCALIBRATED, 1.0) for award in awards]
    matching = match_grants(grants, document.truth)
    labels = {id(pair.found): pair.label for pair in matching.pairs}
    false = set(map(id, matching.false))
    text = " ".join(block.text for block in document.article.blocks)
    for award, grant in zip(awards, grants, strict=True):
        funder, label = award.funder, labels.get(id(grant))
        if label and (label.funder or labelled_ids(label)):
            yield JudgedAward(award, True, funder_is_right(label, funder, finder.knowledge_base))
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


def _lowest_safe_threshold(judged: Sequence[JudgedAward], calibration: Calibration) -> float:
    eligible = [each for each in judged if review_reason(each.award, 1.0, 0.0) is None]
    ranked = sorted(
        ((calibration.confidence(each.award), each.number_right, each.right) for each in eligible), reverse=True
    )
    table = np.array(ranked, float).reshape(-1, 3)
    means = table.cumsum(axis=0) / np.arange(1, len(table) + 1)[:, np.newaxis]
    safe = np.flatnonzero((means >= (PAIR_PRECISION + _MARGIN, NUMBER_PRECISION, PAIR_PRECISION)).all(axis=1))
    return float(table[safe[-1], 0]) if len(safe) >= _MIN_EACH_WAY else UNCALIBRATED.threshold
