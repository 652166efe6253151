"""Gathers what the text and the tags say of each funder without a number into one credit."""

from itertools import islice
from typing import Final

from grantline.article import TaggedAward
from grantline.errors import Reason, Refusal
from grantline.grants.awards.attributions import tagged_funder, written_funder
from grantline.grants.awards.namesakes import resolve_mention
from grantline.grants.credits.finding import CreditedMention
from grantline.grants.funders.ids.resolver import Resolver
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.sameness import may_repeat
from grantline.grants.numbers.tags import tagged_numbers
from grantline.records import Funder, Recipient

MAX_CREDITS: Final = 2_000
_MOST_COMPARED: Final = 100  # earlier funders that a name may be a variant of, which keeps the cost linear


class CreditedFunder:
    """A credited funder has no number, however often and wherever the article names it."""

    def __init__(self, funder: Funder, id_chance: float) -> None:
        self.funder, self.id_chance = funder, id_chance
        self.mentions: list[Mention] = []  # the surest first; none when only the tags name it
        self.log_odds = self.exact_log_odds = 0.0  # of the surest
        self.in_tags = False
        self.recipients: tuple[Recipient, ...] = ()

    def add_mention(self, credited: CreditedMention) -> None:
        if not self.mentions:
            self.log_odds, self.exact_log_odds = credited.log_odds, credited.exact_log_odds
        self.mentions.append(credited.mention)

    def take_ids(self, other: Funder, id_chance: float) -> None:
        """From another place that names it, if it has none yet."""
        if not self.funder["fundref"] and other["fundref"]:
            as_written, self.funder, self.id_chance = self.funder["as_written"], other.copy(), id_chance
            self.funder["as_written"] = as_written


def gather_credits(
    credited: list[CreditedMention],
    tags: list[TaggedAward],
    numbered: list[Funder],
    resolver: Resolver,
    knowledge_base: KnowledgeBase,
) -> list[CreditedFunder]:
    """Each once, and none that also gave a number."""
    unnumbered_tags = [tag for tag in tags if not any(tagged_numbers(tag))]
    if len(credited) + len(unnumbered_tags) > MAX_CREDITS:
        raise Refusal(Reason.OVER_LIMIT, f"the article names funders without a number more than {MAX_CREDITS:,} times")
    # Those with a number are entered first, so that they absorb their repeats.
    known = {_key(funder): CreditedFunder(funder, 1.0) for funder in numbered}
    with_a_number = set(known.values())
    for each in sorted(credited, key=lambda each: -each.exact_log_odds):
        resolution = resolve_mention(each.mention, None, resolver)
        if funder := written_funder(each.mention, resolution.entry, knowledge_base):
            _credit_for(funder, resolution.chance, known, knowledge_base).add_mention(each)
    for tag in unnumbered_tags:
        if not tag.funder_id and (same := known.get(tag.funder_name or "")):
            same.in_tags = True  # the text, which had the name's context, found no id for it
            continue
        funder, resolution = tagged_funder(tag, None, resolver, knowledge_base)
        if funder:
            _credit_for(funder, resolution.chance, known, knowledge_base).in_tags = True
    credits = [credit for credit in dict.fromkeys(known.values()) if credit not in with_a_number]
    places = {each.mention: place for place, each in enumerate(credited)}
    return sorted(credits, key=lambda credit: places[credit.mentions[0]] if credit.mentions else len(places))


def _credit_for(
    funder: Funder, id_chance: float, known: dict[str, CreditedFunder], knowledge_base: KnowledgeBase
) -> CreditedFunder:
    key = _key(funder)
    if key not in known:
        earlier = list(islice(known.values(), _MOST_COMPARED))
        repeated = next((each for each in earlier if may_repeat(funder, each.funder, knowledge_base)), None)
        known[key] = repeated or CreditedFunder(funder, id_chance)
    known[key].take_ids(funder, id_chance)
    return known[key]


def _key(funder: Funder) -> str:
    """Funders of two countries may share a name."""
    return funder["fundref"] or funder["ror"] or funder["name"]
