"""What confidence sees of an award. A model file holds a weight for each of these, in this order."""

from math import log
from typing import Final

from grantline.grants.awards.gathering import Award
from grantline.grants.scoring.ranker import probability
from grantline.grants.text.cues import FUNDING_ZONES

_SURE: Final = 8.0
_CONFIRMED: Final = 4.0  # a name and an unmistakable format that agree leave little doubt, wherever the name stands
_LONG_NUMBER: Final = 22


def award_features(award: Award) -> dict[str, float]:
    attribution, funder = award.attribution, award.funder
    number, link = _bounded(attribution.number.log_odds), _bounded(attribution.link_log_odds)
    implied, has_id = attribution.number.implied is not None, funder is not None and funder["fundref"] is not None
    if implied and attribution.format_agrees:
        link = max(link, _CONFIRMED)
    both = probability(number) * probability(link)
    text, name = attribution.number.text, funder["name"] if funder else ""
    return {
        "number_and_link": award.in_text * log(both / (1 - both)),
        "number": award.in_text * number,
        "link": award.in_text * link,
        "format_implies_funder": implied,
        "implied_funder_is_named": implied and attribution.format_agrees,
        "implied_funder_is_unnamed": implied and funder is not None and not funder["as_written"],
        "format_agrees": attribution.format_agrees,
        "has_id": has_id,
        "no_funder": funder is None,
        "unknown_name_is_compound": not has_id and (" and " in name or "," in name),
        "unknown_name_is_one_word": not has_id and " " not in name,
        "rival_link": probability(attribution.link.rival_log_odds) if attribution.link else 0.0,
        "number_has_space": " " in text and not attribution.number.formats,
        "number_is_long": len(text) > _LONG_NUMBER,
        "in_funding_zone": attribution.number.sentence.zone in FUNDING_ZONES,
        "only_in_tags": not award.in_text,
        "tag_has_space": not award.in_text and " " in text,
        "tags_agree": award.tags_agree is True,
        "tags_disagree": award.tags_agree is False,
    }


def _bounded(log_odds: float) -> float:
    return max(-_SURE, min(_SURE, log_odds))
