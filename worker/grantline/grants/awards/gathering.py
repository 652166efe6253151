"""Gathers an article's attributions into awards: one for each grant, however often or however it is spelt."""

import re
from typing import Final, NamedTuple

from grantline.article import TaggedAward, Zone
from grantline.grants.awards.attributions import Attribution, tag_attribution, text_attribution
from grantline.grants.funders.ids.resolver import Resolver
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.sameness import may_repeat
from grantline.grants.links.linking import Link
from grantline.grants.numbers.finding import check_count
from grantline.grants.numbers.number import Number, same_number
from grantline.grants.numbers.tags import tagged_numbers
from grantline.grants.text.spelling import digits_of
from grantline.records import Funder, Recipient

_MOST_NAMESAKES: Final = 20  # awards with the same digits to compare with, which keeps the cost linear
_WELLCOME_SERIAL: Final = re.compile(r"\d{6}(?=/[A-Z]/)")
_SURE_ENOUGH: Final = 2.5  # log-odds; of attributions this sure, the first one speaks


class Award(NamedTuple):
    """An award is one grant, with all the places that give it."""

    attribution: Attribution  # the one that speaks for the award
    funder: Funder | None
    in_text: bool
    in_tags: bool
    tags_agree: bool | None  # on the funder; None unless both the text and the tags name one
    numbers: tuple[Number, ...] = ()  # every place in the text that gives it
    recipients: tuple[Recipient, ...] = ()


def find_awards(
    links: list[Link], tags: list[TaggedAward], resolver: Resolver, directory: KnowledgeBase
) -> list[Award]:
    attributions = [text_attribution(link, resolver, directory) for link in links]
    for tag in tags:
        for sentence, candidate in tagged_numbers(tag):
            attributions.append(tag_attribution(Number(sentence, candidate, 0.0), tag, resolver, directory))
    awards = _gather(attributions, directory)
    check_count(len(awards))
    return awards


def _gather(attributions: list[Attribution], directory: KnowledgeBase) -> list[Award]:
    groups: list[list[Attribution]] = []
    by_digits: dict[str, list[list[Attribution]]] = {}
    for attribution in attributions:
        keys = dict.fromkeys([digits_of(spelling) for spelling in (*attribution.spellings, _serial(attribution))])
        nearby = [group for key in keys for group in by_digits.get(key, [])[-_MOST_NAMESAKES:]]
        group = next((group for group in nearby if _same_award(attribution, group[0], directory)), None)
        if group is None:
            groups.append(group := [])
            for key in keys:
                by_digits.setdefault(key, []).append(group)
        group.append(attribution)
    return [_award(group, directory)._replace(numbers=_in_text(group)) for group in groups]


def _in_text(group: list[Attribution]) -> tuple[Number, ...]:
    return tuple([attribution.number for attribution in group if attribution.link])


def _serial(attribution: Attribution) -> str:
    found = _WELLCOME_SERIAL.match(attribution.canonical)
    return found[0] if found else attribution.canonical


def _same_award(one: Attribution, other: Attribution, directory: KnowledgeBase) -> bool:
    # A K99 and its R00 share a serial number, and are two awards.
    if len({attribution.number.nih["activity"] for attribution in (one, other) if attribution.number.nih} - {None}) > 1:
        return False
    spellings, other_spellings = one.spellings, other.spellings
    if any(spelling in other_spellings for spelling in spellings):
        return True
    if (
        one.funder
        and other.funder
        and one.funder["fundref"]
        and other.funder["fundref"]
        and not may_repeat(one.funder, other.funder, directory)
    ):
        return False
    if _serial(one) == other.canonical or _serial(other) == one.canonical:
        return True
    return any(same_number(a, b) for a in spellings for b in other_spellings)


def _award(group: list[Attribution], directory: KnowledgeBase) -> Award:
    written = max([attribution for attribution in group if attribution.link], key=_merit, default=None)
    tagged = max([attribution for attribution in group if not attribution.link], key=_merit, default=None)
    if written is None or tagged is None:
        attribution = written or tagged or group[0]
        return Award(attribution, attribution.funder, written is not None, tagged is not None, None)
    if written.funder is None or tagged.funder is None:
        return Award(written, written.funder or tagged.funder, True, True, None)
    agree = may_repeat(written.funder, tagged.funder, directory)
    funder = written.funder
    if agree and not funder["fundref"] and tagged.funder["fundref"]:
        funder = {**tagged.funder, "as_written": funder["as_written"]}
    return Award(written, funder, True, True, agree)


def _merit(attribution: Attribution) -> tuple[bool, bool, float]:
    doubt = min(attribution.number.log_odds, attribution.link_log_odds, _SURE_ENOUGH)
    return attribution.number.sentence.zone is not Zone.DISCLOSURE, attribution.funder is not None, doubt
