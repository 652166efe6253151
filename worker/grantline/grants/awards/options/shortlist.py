"""The names that could be a number's funder, each with the funder that it means."""

from typing import Final

from mypy_extensions import mypyc_attr

from grantline.grants.awards.namesakes import resolve_mention
from grantline.grants.funders.ids.resolver import Resolution, Resolver
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.links.linking import Link
from grantline.grants.scoring.ranker import HOPELESS, probability

_LINK_BAR: Final = -3.5
_MOST_OPTIONS: Final = 4
_REACH: Final = 6  # words
_ENOUGH: Final = 0.85  # once the ids so far have this chance, a further name seldom repays its cost


@mypyc_attr(acyclic=True)
class Option:
    """An option is a mention that may be a number's funder, with the entry that it means."""

    def __init__(self, mention: Mention, link_log_odds: float, resolution: Resolution) -> None:
        self.mention, self.link_log_odds, self.resolution = mention, link_log_odds, resolution
        self.entry = resolution.entry
        # That the text gives the number to this name, and that the name means this id.
        self.chance = probability(link_log_odds) * (resolution.chance if resolution.entry else 1.0)

    def agrees_with(self, other: "Option", known: KnowledgeBase) -> bool:
        return self is other or (
            self.entry is not None and other.entry is not None and known.alike(self.entry, other.entry)
        )


def options_of(link: Link, resolver: Resolver) -> list[Option]:
    """The likeliest link first. They may overlap, since a longer or shorter name can mean another funder."""
    options: list[Option] = []
    explained = 0.0
    for mention, log_odds in link.ranked[:_MOST_OPTIONS]:
        if log_odds < _LINK_BAR or explained >= _ENOUGH:
            break
        option = Option(mention, log_odds, resolve_mention(mention, link.number, resolver))
        options.append(option)
        if link.number.implied:  # the format has said who paid, and the name is only quoted
            return options
        explained += option.chance if option.entry else 0.0
    for mention, log_odds in _neighbours(link):
        if log_odds > HOPELESS and not any(_covers(option.mention, mention) for option in options):
            options.append(Option(mention, log_odds, resolve_mention(mention, link.number, resolver)))
    return options


def is_joined(mention: Mention) -> bool:
    """It may be two names."""
    return any(word.mark in ",;a" for word in mention.words)


def _neighbours(link: Link) -> list[tuple[Mention, float]]:
    """The name just before the number, and the one after its "from". The links' ranker underrates unknown ones."""
    number, words = link.number, link.number.sentence.words
    before: tuple[Mention, float] | None = None
    after: tuple[Mention, float] | None = None
    for ranked in link.ranked:
        mention = ranked[0]
        first, stop = mention.span.first_word, mention.span.stop_word
        if mention.sentence is not number.sentence or (is_joined(mention) and not mention.span.known):
            continue
        if before is None and 0 <= number.first_word - stop <= _REACH:
            before = ranked if all(word.mark in "_(gp" for word in words[stop : number.first_word]) else None
        elif after is None and 0 < first - number.stop_word <= _REACH:
            marks = "".join([word.mark for word in words[number.stop_word : first]])
            after = ranked if marks.strip("_)gs") in ("b", "o") else None
    return [each for each in (before, after) if each]


def _covers(chosen: Mention, neighbour: Mention) -> bool:
    return chosen is neighbour or (chosen.overlaps(neighbour) and not is_joined(chosen))
