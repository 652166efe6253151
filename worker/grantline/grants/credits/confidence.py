"""The chance that a credit is right, ids and all, and whether a person must look at it."""

from typing import NamedTuple

from grantline.grants.credits.gathering import CreditedFunder
from grantline.grants.scoring.ranker import probability
from grantline.grants.text.evidence import evidence_of
from grantline.records import Credit


class CreditCalibration(NamedTuple):
    """A logistic regression, fitted to articles that the ranker of credits never saw."""

    weights: dict[str, float]
    bias: float
    threshold: float  # the default for `accepted`

    def confidence(self, credit: CreditedFunder) -> float:
        features = credit_features(credit)
        log_odds = self.bias + sum([weight * features[name] for name, weight in self.weights.items()])
        return round(probability(log_odds), 4)


def credit_features(credit: CreditedFunder) -> dict[str, float]:
    funder, mentions = credit.funder, credit.mentions
    has_id = funder["fundref"] is not None
    return {
        "log_odds": credit.log_odds,
        "has_id": has_id,
        "known_name": bool(mentions) and bool(mentions[0].span.entries),
        "one_word": " " not in (funder["as_written"] or ""),
        "named_again": len(mentions) > 1,
        "in_both": credit.in_tags and bool(mentions),
        "only_in_tags": not mentions,
    }


def credit_record(credit: CreditedFunder, confidence: float, threshold: float) -> Credit:
    record: Credit = {**credit.funder}  # type: ignore[typeddict-item]
    record["recipients"], record["confidence"] = list(credit.recipients), confidence
    record["status"] = "accepted" if confidence >= threshold else "review"
    if confidence < threshold:
        record["reason"] = "uncertain_funder" if credit.mentions else "only_in_tags"
    record["evidence"] = None
    if credit.mentions:
        sentence, span = credit.mentions[0].sentence, credit.mentions[0].span
        record["evidence"] = evidence_of(sentence, sentence.starts[span.first_word], sentence.ends[span.stop_word - 1])
    return record
