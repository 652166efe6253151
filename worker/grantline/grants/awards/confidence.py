"""The chance that an award's number, funder and id are all right, and whether a person must look at it."""

from math import fsum
from typing import Final, NamedTuple

from grantline.article import Zone
from grantline.grants.awards.features import award_features, award_terms
from grantline.grants.awards.gathering import Award
from grantline.grants.scoring.ranker import probability


class Calibration(NamedTuple):
    """A logistic regression, fitted to articles that the other stages never saw."""

    weights: dict[str, float]  # by the features' names; one that is absent weighs nothing
    bias: float
    threshold: float  # the default for `accepted`
    terms: dict[str, float] | None = None  # what a site's verdicts say of particular funders, by `award_terms`

    def confidence(self, award: Award) -> float:
        terms = self.terms
        learned = fsum([terms.get(term, 0.0) for term in award_terms(award)]) if terms else 0.0
        return self.chance(award_features(award), learned)

    def chance(self, features: dict[str, float], learned: float = 0.0) -> float:
        log_odds = self.bias + learned
        for name, weight in self.weights.items():
            log_odds += weight * features.get(name, 0.0)
        return round(probability(log_odds), 4)


# For a model with too few held-out labels: the stages' own estimate, and a threshold that nothing reaches.
UNCALIBRATED: Final = Calibration({"number_and_link": 1.0}, 0.0, 1.01)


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
    of_funder = probability(attribution.link_log_odds) * (award.id_chance if award.funder["fundref"] else 1.0)
    return "uncertain_number" if probability(attribution.number.log_odds) < of_funder else "uncertain_funder"
