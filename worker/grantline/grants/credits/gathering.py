"""Gathers what the text and the tags say of each funder without a number into one credit."""

from typing import Final

from grantline.article import TaggedAward
from grantline.errors import Reason, Refusal
from grantline.grants.awards.attributions import tagged_funder, written_funder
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

    def __init__(self, funder: Funder) -> None:
        self.funder = funder
        self.mentions: list[Mention] = []  # the surest first; none when only the tags name it
        self.log_odds = 0.0
        self.in_tags = False
        self.recipients: tuple[Recipient, ...] = ()


def gather_credits(
    credited: list[CreditedMention],
    tags: list[TaggedAward],
    numbered: list[Funder],
    resolver: Resolver,
    directory: KnowledgeBase,
) -> list[CreditedFunder]:
    """Each once, and none that also gave a number."""
    unnumbered_tags = [tag for tag in tags if not any(tagged_numbers(tag))]
    if len(credited) + len(unnumbered_tags) > MAX_CREDITS:
        raise Refusal(Reason.OVER_LIMIT, f"the article names funders without a number more than {MAX_CREDITS:,} times")
    # Those with a number are entered first, so that they absorb their repeats.
    known = {funder["name"]: CreditedFunder(funder) for funder in numbered}
    with_a_number = set(known.values())
    for mention, log_odds in credited:
        entry = resolver.resolve(mention.sentence, mention.span.first_word, mention.span.stop_word, None).entry
        if funder := written_funder(mention, entry, directory):
            credit = _credit_for(funder, known, directory)
            if not credit.mentions or log_odds > credit.log_odds:
                credit.mentions.insert(0, mention)
                credit.log_odds, credit.funder = log_odds, _with_ids(funder, credit.funder)
            else:
                credit.mentions.append(mention)
                credit.funder = _with_ids(credit.funder, funder)
    for tag in unnumbered_tags:
        if funder := tagged_funder(tag, None, resolver, directory):
            credit = _credit_for(funder, known, directory)
            credit.in_tags, credit.funder = True, _with_ids(credit.funder, funder)
    return [credit for credit in dict.fromkeys(known.values()) if credit not in with_a_number]


def _credit_for(funder: Funder, known: dict[str, CreditedFunder], directory: KnowledgeBase) -> CreditedFunder:
    name = funder["name"]
    if name not in known:
        earlier = list(known.values())[:_MOST_COMPARED]
        repeated = next((each for each in earlier if may_repeat(funder, each.funder, directory)), None)
        known[name] = repeated or CreditedFunder(funder)
    return known[name]


def _with_ids(funder: Funder, other: Funder) -> Funder:
    """The other's ids, where it has none itself."""
    if funder["fundref"] or funder["ror"] or not (other["fundref"] or other["ror"]):
        return funder
    merged = other.copy()
    merged["as_written"] = funder["as_written"]
    return merged
