"""The chance that a credit is right, ids and all, and whether a person must look at it."""

from typing import Final

from grantline.grants.awards.confidence import Calibration
from grantline.grants.credits.gathering import CreditedFunder
from grantline.grants.text.evidence import evidence_of
from grantline.records import Credit

_LIKELY: Final = 2.0  # log-odds, above which the ranker's own errors matter less than those of a name
_LISTED: Final = 0.5


def credit_features(credit: CreditedFunder) -> dict[str, float]:
    funder, mentions = credit.funder, credit.mentions
    has_id = funder["fundref"] is not None
    return {
        "log_odds": credit.log_odds,
        "likely": min(credit.log_odds, _LIKELY),
        "exact": credit.exact_log_odds,
        "has_id": has_id,
        "near_an_id": (not has_id) * credit.id_chance,
        "id_doubt": has_id * (1 - credit.id_chance),
        "known_name": bool(mentions) and bool(mentions[0].span.entries),
        "one_word": " " not in (funder["as_written"] or ""),
        "named_again": len(mentions) > 1,
        "in_both": credit.in_tags and bool(mentions),
        "only_in_tags": not mentions,
    }


def is_listed(credit: CreditedFunder, calibration: Calibration) -> bool:
    """A name that is likelier wrong than right is not worth a person's time."""
    return credit.in_tags or calibration.chance(credit_features(credit)) >= _LISTED


def credit_record(credit: CreditedFunder, calibration: Calibration, threshold: float) -> Credit:
    confidence = calibration.chance(credit_features(credit))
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
