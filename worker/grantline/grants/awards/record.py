"""An award in the record's terms."""

from typing import Final

from grantline.grants.awards.confidence import Calibration, review_reason
from grantline.grants.awards.gathering import Award
from grantline.grants.text.evidence import evidence_of
from grantline.records import Grant, Organization

_RUNNERS_UP: Final = 3


def grant_of(award: Award, calibration: Calibration, threshold: float) -> Grant:
    attribution, number = award.attribution, award.attribution.number
    confidence = calibration.confidence(award)
    reason = review_reason(award, confidence, threshold)
    grant: Grant = {
        "number": number.text,
        "canonical": attribution.canonical,
        "nih": attribution.nih,
        "funder": award.funder,
        "co_funders": award.co_funders,
        "programme": award.programme,
        "doi": award.doi,
        "recipients": list(award.recipients),
        "found_in": "tags" if not award.in_text else "both" if award.in_tags else "text",
        "confidence": confidence,
        "status": "review" if reason else "accepted",
        "evidence": evidence_of(number.sentence, number.start, number.end) if award.in_text else None,
    }
    if reason:
        grant["reason"], grant["runners_up"] = reason, _runners_up(award)
    return grant


def _runners_up(award: Award) -> list[Organization]:
    """What the tags say comes first, and then the likeliest."""
    entries = [entry for entry, _ in sorted(award.attribution.runners_up, key=lambda each: -each[1])]
    bodies = [(each["name"], each["fundref"], each["ror"]) for each in award.rival_tags]
    bodies += [(entry.name, entry.fundref, entry.ror) for entry in entries]
    chosen = (award.funder["name"], award.funder["fundref"], award.funder["ror"]) if award.funder else None
    others = [body for body in dict.fromkeys(bodies) if body != chosen][:_RUNNERS_UP]
    return [Organization(name=name, fundref=fundref, ror=ror) for name, fundref, ror in others]
