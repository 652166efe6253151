"""Gathers an article's attributions into awards: one for each grant, however often or however it is spelt."""

import re
from typing import Final

from grantline.article import TaggedAward, Zone
from grantline.grants.awards.attributions import Attribution, tag_attribution, text_attribution
from grantline.grants.awards.namesakes import resolve_mention
from grantline.grants.funders.ids.resolver import Resolver
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.sameness import may_repeat
from grantline.grants.links.co_funders import co_funders_of
from grantline.grants.links.linking import Link
from grantline.grants.links.programmes import programme_of
from grantline.grants.numbers.finding import check_count
from grantline.grants.numbers.number import Number, same_number
from grantline.grants.numbers.tags import tagged_numbers
from grantline.grants.text.spelling import count_digits, digits_of, letters_and_digits
from grantline.grants.text.words import stems_of, words_of
from grantline.records import Funder, Recipient

_MOST_NAMESAKES: Final = 20  # awards with the same digits to compare with, which keeps the cost linear
_MOST_CO_FUNDERS: Final = 20
_WELLCOME_SERIAL: Final = re.compile(r"\d{6}(?=/[A-Z]/)")
_SURE_ENOUGH: Final = 2.5  # log-odds; of attributions this sure, the first one speaks
_SURE_OF_ANOTHER_FUNDER: Final = 1.5
_DIGITS_OF_A_DOIS_NUMBER: Final = 3


class Award:
    """An award is one grant, with all the places that give it."""

    def __init__(self, group: list[Attribution], known: KnowledgeBase) -> None:
        written = max([each for each in group if each.link], key=_merit, default=None)
        tags = [each for each in group if not each.link]
        named_tags = [each for each in tags if each.funder]
        agreeing = [each for each in named_tags if written and _agree(written, each, known)]
        tagged = max(agreeing or tags, key=_merit, default=None)
        self.attribution = spokesman = written or tagged or group[0]
        self.numbers = tuple([each.number for each in group if each.link])  # every place in the text that gives it
        self.in_text, self.in_tags = written is not None, tagged is not None
        # On the funder; None unless both the text and the tags name one.
        self.tags_agree = bool(agreeing) if written and written.funder and named_tags else None
        self.funder, self.id_chance = spokesman.funder, spokesman.id_chance
        if tagged and tagged.funder and (self.funder is None or (agreeing and _completes(tagged, self.funder))):
            self.funder = tagged.funder.copy()
            self.funder["as_written"] = (spokesman.funder or tagged.funder)["as_written"]
            self.id_chance = tagged.id_chance
        entry = known.get(self.funder["fundref"]) if self.funder else None
        self.funder_works = entry.weight if entry else 0.0  # how often the funder is credited
        # Tags that give one number to several funders mean that they share it.
        self.co_funders: list[Funder] = []
        for each in named_tags if self.tags_agree is not False else []:
            self.add_co_funder(each.funder, known)
        self.rival_tags = [each.funder for each in named_tags if each.funder] if self.tags_agree is False else []
        self.programme: str | None = None
        self.doi = spokesman.number.text if spokesman.number.is_doi else None
        self.recipients: tuple[Recipient, ...] = ()

    def add_co_funder(self, funder: Funder | None, known: KnowledgeBase) -> None:
        others = [each for each in (self.funder, *self.co_funders) if each]
        is_new = funder is not None and not any(may_repeat(funder, other, known) for other in others)
        if funder and is_new and len(self.co_funders) < _MOST_CO_FUNDERS:
            self.co_funders.append(funder)


def find_awards(links: list[Link], tags: list[TaggedAward], resolver: Resolver, known: KnowledgeBase) -> list[Award]:
    attributions = [text_attribution(link, resolver, known) for link in links]
    for tag in tags:
        for sentence, candidate in tagged_numbers(tag):
            attributions.append(tag_attribution(Number(sentence, candidate, 0.0), tag, resolver, known))
    groups = _gather(attributions, known)
    check_count(len(groups))
    awards = _with_dois([Award(group, known) for group in groups], known)
    for award in awards:
        _read_credit(award, resolver, known)
    return awards


def _gather(attributions: list[Attribution], known: KnowledgeBase) -> list[list[Attribution]]:
    groups: list[list[Attribution]] = []
    by_digits: dict[str, list[list[Attribution]]] = {}
    for attribution in attributions:
        keys = dict.fromkeys([digits_of(spelling) for spelling in (*attribution.spellings, _serial(attribution))])
        nearby = [group for key in keys for group in by_digits.get(key, [])[-_MOST_NAMESAKES:]]
        same = [group for group in nearby if _same_award(attribution, group[0], known)]
        if same:
            next((group for group in same if _agree(attribution, group[0], known)), same[0]).append(attribution)
        else:
            groups.append([attribution])
            for key in keys:
                by_digits.setdefault(key, []).append(groups[-1])
    return groups


def _serial(attribution: Attribution) -> str:
    found = _WELLCOME_SERIAL.match(attribution.canonical)
    return found[0] if found else attribution.canonical


def _agree(one: Attribution, other: Attribution, known: KnowledgeBase) -> bool:
    return one.funder is not None and other.funder is not None and may_repeat(one.funder, other.funder, known)


def _completes(tag: Attribution, written: Funder) -> bool:
    """A tag that only repeats the text's name knows less than the text, so its guess at an id is no gain."""
    if written["fundref"] or tag.funder is None:
        return False
    stems, written_stems = [stems_of(words_of(each["as_written"] or "")) for each in (tag.funder, written)]
    return tag.has_tagged_id or not stems <= written_stems


def _same_award(one: Attribution, other: Attribution, known: KnowledgeBase) -> bool:
    # A K99 and its R00 share a serial number, and are two awards.
    if len({each.number.nih["activity"] for each in (one, other) if each.number.nih} - {None}) > 1:
        return False
    have_ids = all(each.funder and each.funder["fundref"] for each in (one, other))
    funders_differ = have_ids and not _agree(one, other, known)
    spellings, other_spellings = one.spellings, other.spellings
    if any(spelling in other_spellings for spelling in spellings):
        return not (funders_differ and _are_plainly_two(one, other))
    if funders_differ:
        return False
    if _serial(one) == other.canonical or _serial(other) == one.canonical:
        return True
    return any(same_number(a, b) for a in spellings for b in other_spellings)


def _are_plainly_two(one: Attribution, other: Attribution) -> bool:
    """Two funders may each have issued one number. Within a sentence, nobody prints it twice for any other reason."""
    if one.link is None or other.link is None:
        return False
    if one.number.sentence is other.number.sentence:
        return min(one.link_log_odds, other.link_log_odds) > 0
    return min(one.log_odds, other.log_odds) >= _SURE_OF_ANOTHER_FUNDER


def _merit(attribution: Attribution) -> tuple[bool, bool, bool, float]:
    doubt = min(attribution.number.log_odds, attribution.link_log_odds, _SURE_ENOUGH)
    funder = attribution.funder
    has_id = funder is not None and funder["fundref"] is not None and doubt > 0
    return attribution.number.sentence.zone is not Zone.DISCLOSURE, funder is not None, has_id, doubt


def _with_dois(awards: list[Award], known: KnowledgeBase) -> list[Award]:
    """A DOI that is printed besides its award's number is no award of its own."""
    numbered = [award for award in awards if not award.doi]
    absorbed = set()
    for award in awards:
        owner = _owner_of(award, numbered, known) if award.doi else None
        if owner:
            owner.doi, owner.numbers = award.doi, owner.numbers + award.numbers
            absorbed.add(award)
    return [award for award in awards if award not in absorbed]


def _owner_of(doi: Award, numbered: list[Award], known: KnowledgeBase) -> Award | None:
    """The award whose number the DOI holds, or else the same funder's award that it follows at once."""
    place = doi.attribution.number
    suffix = letters_and_digits(place.text.partition("/")[2])
    for award in numbered:
        number = letters_and_digits(award.attribution.number.text)
        shorter, longer = (number, suffix) if len(number) < len(suffix) else (suffix, number)
        if not award.doi and shorter in longer and count_digits(shorter) >= _DIGITS_OF_A_DOIS_NUMBER:
            return award
    for award in numbered:
        if not award.doi and any(_stands_just_before(number, place) for number in award.numbers):
            return award if _agree(award.attribution, doi.attribution, known) else None
    return None


def _stands_just_before(number: Number, doi: Number) -> bool:
    if number.sentence is not doi.sentence or not 0 <= doi.first_word - number.stop_word <= 5:
        return False
    return all(word.folded != "and" for word in doi.sentence.words[number.stop_word : doi.first_word])


def _read_credit(award: Award, resolver: Resolver, known: KnowledgeBase) -> None:
    """Adds what else the credit says: its programme, and the registered funders that share it."""
    link, mention = award.attribution.link, award.attribution.mention
    if link and mention:
        award.programme = programme_of(link.number, mention, link.layout)
        for other in co_funders_of(link.number, mention, link.layout):
            if not other.overlaps(mention):
                entry = resolve_mention(other, None, resolver).entry
                award.add_co_funder(known.funder(entry, other.text) if entry else None, known)
