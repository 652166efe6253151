"""Which registered funder a name means. "NSF" is seven funders, so the answer is a guess only when it is a safe one."""

from collections.abc import Mapping
from typing import Final

from grantline.grants.funders.mentions import Mention, similar_entries
from grantline.grants.funders.registry.entry import Entry, name_hash
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.wording import is_place, is_shared
from grantline.grants.numbers.number import Number

# For each number prefix, how much likelier each country is than for numbers at large. "" stands for any other.
CountryOdds = Mapping[str, Mapping[str, float]]

_CERTAIN: Final = 0.85
_UNREGISTERED_SHARE: Final = 0.03  # of an ambiguous name's uses, those that mean a funder we do not know
_UNREGISTERED_WEIGHT: Final = 30.0
_SAME_COUNTRY_BOOST: Final = 12.0
_OTHER_COUNTRY_PENALTY: Final = 0.4
_FORMAT_BOOST: Final = 30.0
_SPELT_OUT_BOOST: Final = 1000.0
_TELLING_ODDS: Final = 4.0
_OFFICES: Final = frozenset({"ministry", "department"})
_PLAIN_NAME_WORDS: Final = 3
_BEFORE_A_COUNTRY: Final = frozenset({"of", "the", ",", "(", "in", "republic", "people", "'", "s", "south", "united"})


class _Context:
    """What the names of a whole article say about any one of them."""

    def __init__(self, everyone: list[Mention]) -> None:
        # The funders that the article names in full, by a name that only one country uses.
        unambiguous = [
            entry
            for mention in everyone
            if len(mention.words) > 1 and not is_shared(mention.span.entries) and not _is_government_office(mention)
            for entry in mention.span.entries
        ]
        sentences = {mention.sentence for mention in everyone}
        written = {word.country for sentence in sentences for word in sentence.words if word.country is not None}
        self.spelt_out = {entry.name for entry in unambiguous}
        self.countries = written | {entry.country for entry in unambiguous if entry.country is not None}


class Resolver:
    """For one article: its other funders and the countries that it names are evidence too."""

    def __init__(self, directory: KnowledgeBase, country_odds: CountryOdds, everyone: list[Mention]) -> None:
        self._directory, self._country_odds, self._everyone = directory, country_odds, everyone
        self._known_context: _Context | None = None

    def resolve(self, mention: Mention, number: Number | None) -> Entry | None:
        country = _stated_country(mention)
        entries = mention.span.entries or self._without_country(mention) or self._by_acronym(mention)
        if country and not (mention.span.entries and any(word.country for word in mention.words)):
            return _best_known(tuple(entry for entry in entries if entry.country in (country, None)))
        if _is_government_office(mention):
            entries = tuple(entry for entry in entries if self._is_pointed_to(entry, number))
        is_acronym = len(mention.words) == 1 and not mention.words[0].text[1:].islower()
        if not is_acronym and not is_shared(entries):
            return _best_known(entries)
        return self._weigh(entries, number) if entries and not _is_cut_short(mention) else None

    def _weigh(self, entries: tuple[Entry, ...], number: Number | None) -> Entry | None:
        odds = self._country_odds.get(number.prefix, {}) if number else {}
        weights = [
            entry.weight * odds.get(entry.country or "", odds.get("", 1.0)) * self._support(entry, number)
            for entry in entries
        ]
        best = entries[weights.index(max(weights))]
        agreeing = sum(
            weight for entry, weight in zip(entries, weights, strict=True) if self._directory.alike(entry, best)
        )
        unregistered = _UNREGISTERED_WEIGHT + _UNREGISTERED_SHARE * sum(entry.weight for entry in entries)
        return best if agreeing >= _CERTAIN * (sum(weights) + unregistered) else None

    def _is_pointed_to(self, entry: Entry, number: Number | None) -> bool:
        odds = self._country_odds.get(number.prefix, {}) if number else {}
        by_number = odds.get(entry.country or "", 0) > _TELLING_ODDS or self._has_format(entry, number)
        return by_number or entry.country in self._context.countries

    def _has_format(self, entry: Entry, number: Number | None) -> bool:
        return number is not None and any(
            self._directory.related(entry.fundref, match.fundref) for match in number.formats
        )

    def _support(self, entry: Entry, number: Number | None) -> float:
        support = _SPELT_OUT_BOOST if entry.name in self._context.spelt_out else 1.0
        if self._has_format(entry, number):
            support *= _FORMAT_BOOST
        if self._context.countries:
            support *= _SAME_COUNTRY_BOOST if entry.country in self._context.countries else _OTHER_COUNTRY_PENALTY
        return support

    @property
    def _context(self) -> _Context:
        if self._known_context is None:
            self._known_context = _Context(self._everyone)
        return self._known_context

    def _without_country(self, mention: Mention) -> tuple[Entry, ...]:
        """For "UK Medical Research Council"."""
        rest = [word for word in mention.words if not word.country]
        return (self._directory.find(name_hash(rest)) or ()) if 0 < len(rest) < len(mention.words) else ()

    def _by_acronym(self, mention: Mention) -> tuple[Entry, ...]:
        """For a loosely written name with its acronym after it in brackets."""
        return similar_entries(mention.acronym.entries, mention.words) if mention.acronym else ()


def _is_government_office(mention: Mention) -> bool:
    """Every country has a "Ministry of Health", whether or not the registry lists it."""
    stems = [word.stem for word in mention.words if word.stem]
    return (
        len(stems) <= _PLAIN_NAME_WORDS
        and not _OFFICES.isdisjoint(stems)
        and not any(word.country for word in mention.words)
    )


def _is_cut_short(mention: Mention) -> bool:
    """A known name with a place before or after it is another funder's: "Guangxi Department of Science"."""
    sentence, first, stop = mention.sentence, mention.span.first_word, mention.span.stop_word
    if any(word.country for word in mention.words):
        return False
    if len(mention.words) < 2:  # "Georgian NSF"
        return (
            first > 0
            and is_place(sentence.words[first - 1])
            and sentence.words[first - 1].text.endswith(("ian", "ese", "ish"))
        )
    neighbours = [first - 1] if first > 1 else []
    neighbours += [stop + 1] if sentence.term(stop) in ("of", "in") and stop + 1 < len(sentence.words) else []
    return any(is_place(sentence.words[index]) for index in neighbours)


def _best_known(entries: tuple[Entry, ...]) -> Entry | None:
    return max(entries, key=lambda entry: entry.weight, default=None)


def _stated_country(mention: Mention) -> str | None:
    """The country in the name, just before it, or just after it and its bracketed acronym."""
    words, first, stop = mention.sentence.words, mention.span.first_word, mention.span.stop_word
    for word in words[first:stop] + words[max(0, first - 1) : first]:
        if word.country:
            return word.country
    if mention.sentence.term(stop) == "(" and mention.sentence.term(stop + 2) == ")" and not words[stop + 1].country:
        stop += 3
    for index, word in enumerate(words[stop : stop + 7], stop):
        if word.country:
            opens_next_name = index + 1 < len(words) and words[index + 1].capitalized and not words[index + 1].country
            return None if opens_next_name else word.country
        if word.folded not in _BEFORE_A_COUNTRY:
            break
    return None
