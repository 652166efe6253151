"""The chance that an award's number and funder are both right, and whether a person must look at it."""

from typing import Final, NamedTuple

from grantline.article import Zone
from grantline.grants.awards.features import award_features
from grantline.grants.awards.gathering import Award
from grantline.grants.scoring.ranker import probability


class Calibration(NamedTuple):
    """A logistic regression, fitted to articles that the other stages never saw."""

    weights: list[float]
    bias: float
    threshold: float  # the default for `accepted`

    def confidence(self, award: Award) -> float:
        log_odds, evidence = self.bias, list(award_features(award).values())
        for index, weight in enumerate(self.weights):
            log_odds += weight * evidence[index]
        return round(probability(log_odds), 4)


# For a model with too few held-out labels: the stages' own estimate, and a threshold that nothing reaches.
UNCALIBRATED: Final = Calibration([1.0], 0.0, 1.01)


def review_reason(award: Award, confidence: float, threshold: float) -> str | None:
    """None when the award can be loaded unseen."""
    attribution = award.attribution
    if attribution.number.sentence.zone is Zone.DISCLOSURE:
        return "in_disclosure"
    if award.funder is None:
        return "no_funder"
    if confidence >= threshold:
        return None
    if not award.in_text:
        return "only_in_tags"
    if award.tags_agree is False:
        return "tags_name_another_funder"
    return "uncertain_number" if attribution.number.log_odds < attribution.link_log_odds else "uncertain_funder"
