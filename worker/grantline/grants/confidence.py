"""The chance that an award's number and funder are both right, and whether a person must look at it."""

from math import log
from typing import Final, NamedTuple

from grantline.article import Zone
from grantline.grants.awards import Award
from grantline.grants.cues import FUNDING_ZONES
from grantline.grants.ranker import probability

_SURE: Final = 8.0
_CONFIRMED: Final = 4.0  # a name and an unmistakable format that agree leave little doubt, wherever the name stands
_LONG_NUMBER: Final = 22


class Calibration(NamedTuple):
    """A logistic regression, fitted to articles that the other stages never saw."""

    weights: list[float]
    bias: float
    threshold: float  # the default for `accepted`

    def confidence(self, award: Award) -> float:
        log_odds, evidence = self.bias, evidence_of(award)
        for index, weight in enumerate(self.weights):
            log_odds += weight * evidence[index]
        return round(probability(log_odds), 4)


# For a model with too few held-out labels: the stages' own estimate, and a threshold that nothing reaches.
UNCALIBRATED: Final = Calibration([1.0], 0.0, 1.01)


def evidence_of(award: Award) -> list[float]:
    claim, funder = award.claim, award.funder
    number, link = _bounded(claim.number.log_odds), _bounded(claim.link_log_odds)
    implied, has_id = claim.number.implied is not None, funder is not None and funder["fundref"] is not None
    if implied and claim.format_agrees:
        link = max(link, _CONFIRMED)
    both = probability(number) * probability(link)
    text, name = claim.number.text, funder["name"] if funder else ""
    return [
        award.in_text * log(both / (1 - both)),
        award.in_text * number,
        award.in_text * link,
        implied,
        implied and claim.format_agrees,
        implied and funder is not None and not funder["as_written"],
        claim.format_agrees,
        has_id,
        funder is None,
        not has_id and (" and " in name or "," in name),
        not has_id and " " not in name,
        probability(claim.link.rival_log_odds) if claim.link else 0.0,
        " " in text and not claim.number.fits,
        len(text) > _LONG_NUMBER,
        claim.number.sentence.zone in FUNDING_ZONES,
        not award.in_text,
        not award.in_text and " " in text,
        award.tags_agree is True,
        award.tags_agree is False,
    ]


def _bounded(log_odds: float) -> float:
    return max(-_SURE, min(_SURE, log_odds))


def review_reason(award: Award, confidence: float, threshold: float) -> str | None:
    """None when the award can be loaded unseen."""
    claim = award.claim
    if claim.number.sentence.zone is Zone.DISCLOSURE:
        return "in_disclosure"
    if award.funder is None:
        return "no_funder"
    if confidence >= threshold:
        return None
    if not award.in_text:
        return "only_in_tags"
    if award.tags_agree is False:
        return "tags_name_another_funder"
    return "uncertain_number" if claim.number.log_odds < claim.link_log_odds else "uncertain_funder"
