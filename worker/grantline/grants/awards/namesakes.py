"""Keeps a funder that the registry lacks from taking the id of its namesake in another country.

The ranker can only choose among registered funders, and a much credited one outweighs the country that the text gives.
"""

from typing import Final

from grantline.grants.funders.ids.resolver import Resolution, Resolver
from grantline.grants.funders.mentions import Mention
from grantline.grants.numbers.number import Number
from grantline.grants.text.lexicon import Role
from grantline.grants.text.words import Word

_OF_A_STATE: Final = frozenset({"national", "department", "ministry"})
_OPENS_A_COUNTRY: Final = frozenset(
    {"the", "republic", "of", "people", "'", "s", "islamic", "united", "south", "north", "new", "sri", "costa"}
)
_LONGEST_COUNTRY: Final = 8  # words
_FILED_UNDER_EACH_OTHER: Final = frozenset({"CN", "HK", "MO", "TW"})


def resolve_mention(mention: Mention, number: Number | None, resolver: Resolver) -> Resolution:
    resolution = resolver.resolve(mention.sentence, mention.span.first_word, mention.span.stop_word, number)
    entry = resolution.entry
    if entry is None or entry.country is None:
        return resolution
    stated = _stated_countries(mention)
    if not stated or entry.country in stated or stated | {entry.country} <= _FILED_UNDER_EACH_OTHER:
        return resolution
    return Resolution(None, resolution.chance, [(entry, resolution.chance), *resolution.runners_up])


def _stated_countries(mention: Mention) -> set[str]:
    """Only a state's own body is placed by any country beside it. Another funder may just have an office there."""
    sentence, first, stop = mention.sentence, mention.span.first_word, mention.span.stop_word
    is_of_a_state = any(word.folded in _OF_A_STATE for word in mention.words[:2])
    places: list[int] = []
    if is_of_a_state:
        places += [first - 1] if mention.span.entries else list(range(first - 1, stop))
    joiner = sentence.words[stop].folded if stop < len(sentence.words) else ""
    if joiner == "of" or (is_of_a_state and joiner in (",", "(", "in")):
        places += _country_at(sentence.words, stop + 1)
    countries = set()
    for place in places:
        country = sentence.words[place].country if place >= 0 else None
        if country and not (country != "NZ" and sentence.words[place - 1].folded == "new"):  # New Mexico
            countries.add(country)
    return countries


def _country_at(words: list[Word], start: int) -> list[int]:
    """The places of its words. There are none in "the American Heart Association", or in "Spain's"."""
    places: list[int] = []
    for place in range(start, min(len(words), start + _LONGEST_COUNTRY)):
        word = words[place]
        if word.country:
            places.append(place)
        elif places:
            goes_on = word.folded in ("'", "-") or (word.capitalized and word.role not in (Role.LABEL, Role.GRANT))
            return [] if goes_on else places
        elif word.folded not in _OPENS_A_COUNTRY:
            break
    return places
