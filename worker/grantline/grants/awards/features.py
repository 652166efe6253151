"""What confidence sees of an award. A model file holds a weight for each of these by its name."""

from math import log, log1p
from typing import Final

from grantline.grants.awards.gathering import Award
from grantline.grants.funders.ids.usage import shapes_of
from grantline.grants.funders.registry.entry import name_key
from grantline.grants.scoring.ranker import logit, probability
from grantline.grants.text.cues import FUNDING_ZONES

_SURE: Final = 8.0
_CONFIRMED: Final = 4.0  # a name and an unmistakable format that agree leave little doubt, wherever the name stands
_LONG_NUMBER: Final = 22
_LEAST_DOUBT: Final = 0.001


def award_features(award: Award) -> dict[str, float]:
    attribution, funder = award.attribution, award.funder
    number, link = _bounded(attribution.number.log_odds), _bounded(attribution.link_log_odds)
    implied, has_id = attribution.number.implied is not None, funder is not None and funder["fundref"] is not None
    if implied and attribution.format_agrees:
        link = max(link, _CONFIRMED)
    both = probability(number) * probability(link)
    id_chance = min(max(award.id_chance, 0.01), 1 - _LEAST_DOUBT) if has_id else 1.0
    is_arbitrated = award.in_text and funder is attribution.funder
    arbiter = _bounded(attribution.log_odds) if is_arbitrated else 0.0
    text, name = attribution.number.text, funder["name"] if funder else ""
    return {
        "number_and_link": award.in_text * logit(both),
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
        "rival_link": probability(attribution.rival_log_odds),
        "number_has_space": " " in text and not attribution.number.formats,
        "number_is_long": len(text) > _LONG_NUMBER,
        "in_funding_zone": attribution.number.sentence.zone in FUNDING_ZONES,
        "only_in_tags": not award.in_text,
        "tag_has_space": not award.in_text and " " in text,
        "tags_agree": award.tags_agree is True,
        "tags_disagree": award.tags_agree is False,
        "id": logit(id_chance) if has_id else 0.0,
        "id_doubt": 1 - id_chance,
        "number_link_and_id": logit((both if award.in_text else 1 - _LEAST_DOUBT) * id_chance),
        "number_and_id": logit((probability(number) if award.in_text else 1 - _LEAST_DOUBT) * id_chance),
        "perhaps_registered": 0.0 if has_id else award.id_chance,
        "format_overrules": attribution.format_overrules,
        "funder_works": log1p(award.funder_works) / 3,
        "printed_again": len(award.numbers) > 1,
        "name_is_registered": attribution.mention is not None and bool(attribution.mention.entries),
        "runner_up": max([chance for _, chance in attribution.runners_up], default=0.0),
        "boundary_doubt": attribution.number.boundary_doubt,
        "boundary": log(attribution.number.boundary_doubt + _LEAST_DOUBT),
        "arbiter": 0.0 if implied else arbiter,
        "arbiter_of_implied": arbiter if implied else 0.0,
    }


def award_terms(award: Award) -> list[str]:
    """The funder, and the name and the kind of number that it has here. Only a site's verdicts give these a weight."""
    funder = award.funder
    if funder is None or not award.in_text:
        return []
    identifier = funder["fundref"] or funder["ror"] or name_key(funder["name"])
    marks = ["", name_key(funder["as_written"] or "") + "|name", *shapes_of(award.attribution.number.text)[:2]]
    return [f"{identifier}|{mark}" for mark in marks]


def _bounded(log_odds: float) -> float:
    return max(-_SURE, min(_SURE, log_odds))
