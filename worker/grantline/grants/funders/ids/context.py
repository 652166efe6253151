"""What an article says about a candidate apart from its name: countries, other funders, and the number.

A change to the features needs a new FEATURE_VERSION in linker.py, and `make linker`.
"""

import re
from math import fsum, log1p
from typing import Final

from grantline.article import Byline
from grantline.grants.funders.ids.candidates import Candidate
from grantline.grants.funders.ids.likeness import agreement
from grantline.grants.funders.ids.query import Query
from grantline.grants.funders.ids.usage import ALL, Usage, shapes_of
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.numbers.number import Number
from grantline.grants.scoring.ranker import Features
from grantline.grants.text.words import Sentence, word

_CAPITALIZED: Final = re.compile(r"[A-Z][\w.]*[^\W_]")
_END_OF_AN_ADDRESS: Final = 40  # characters
_MOST_AFFILIATIONS: Final = 100
_MOST_OTHER_FUNDERS: Final = 40  # which keeps the cost of a long list of grants linear
_MOST_COUNTRIES: Final = 3
_FULL_NAME_WORDS: Final = 2
_NO_SHAPES: Final[list[dict[str, int]]] = [{}, {}, {}]


class Addresses:
    """Addresses are the authors' affiliations, and the countries that they end in."""

    def __init__(self, affiliations: tuple[str, ...]) -> None:
        self.text = " ".join(affiliations[:_MOST_AFFILIATIONS]).lower()
        self.in_order: list[str] = []
        for affiliation in affiliations[:_MOST_AFFILIATIONS]:
            for token in _CAPITALIZED.findall(affiliation[-_END_OF_AN_ADDRESS:])[-3:]:
                if (country := word(token).country) and country not in self.in_order:
                    self.in_order.append(country)
        self.countries = set(self.in_order)


_NO_ADDRESSES: Final = Addresses(())


class ArticleContext:
    """An article's context knows the funders that it spells out, and reads its byline only when asked."""

    def __init__(self, mentions: list[Mention], byline: Byline) -> None:
        self.byline = byline
        self._addresses: Addresses | None = None
        known = [each for each in mentions if len(each.words) >= _FULL_NAME_WORDS and each.span.entries]
        self.spelt_out = known[:_MOST_OTHER_FUNDERS]

    @property
    def addresses(self) -> Addresses:
        if self._addresses is None:
            self._addresses = Addresses(self.byline.affiliations)
        return self._addresses

    def has_only(self, sentence: Sentence, first: int, stop: int) -> bool:
        """Whether the name stands alone, as in a tag, and no author's country is known."""
        return stop - first == len(sentence.words) and not self.addresses.countries


class Context:
    """A context is all that surrounds one name. Without an article, it has only the number."""

    def __init__(
        self, sentence: Sentence, first: int, stop: int, number: Number | None, article: ArticleContext | None
    ) -> None:
        self.number = number
        self.addresses = article.addresses if article else _NO_ADDRESSES
        self.is_bare = article is not None and article.has_only(sentence, first, stop)
        self.nearby = {each.country for each in sentence.words if each.country is not None} if article else set()
        # Each of the article's other funders that its name leaves in no doubt.
        self.others: list[Entry] = []
        for mention in article.spelt_out if article else []:
            entries = mention.span.entries
            is_this = mention.sentence is sentence and mention.span.first_word < stop and first < mention.span.stop_word
            if not is_this and all(entry.country == entries[0].country for entry in entries):
                self.others.append(entries[0])
        self.others_countries = {entry.country for entry in self.others if entry.country is not None}

    def countries(self, query: Query) -> list[str]:
        """Those whose funders are worth a search of their own: the name's, or else the first of the article's."""
        return sorted(query.countries) or [*self.addresses.in_order, *sorted(self.nearby)][:_MOST_COUNTRIES]

    def shapes(self, usage: Usage) -> list[dict[str, int]]:
        """What numbers of this shape have meant."""
        return usage.of_number(self.number.text) if self.number else _NO_SHAPES

    def features(
        self, candidates: list[Candidate], shapes: list[dict[str, int]], known: KnowledgeBase
    ) -> list[Features]:
        best_fit = max([each.fit for each in candidates], default=0.0)
        return [self._features(candidate, candidates, best_fit, shapes, known) for candidate in candidates]

    def _features(
        self,
        candidate: Candidate,
        rivals: list[Candidate],
        best_fit: float,
        shapes: list[dict[str, int]],
        known: KnowledgeBase,
    ) -> Features:
        entry, country, addresses = candidate.entry, candidate.country, self.addresses
        authors, nearby = agreement(country, addresses.countries), agreement(country, self.nearby)
        others = agreement(country, self.others_countries)
        named_again = 2 if entry in self.others else int(any(known.alike(entry, other) for other in self.others))
        absent = sum(place not in addresses.text for place in candidate.missing_places)
        at_home = candidate.rarest_stem in addresses.text
        formats = self.number.formats if self.number else []
        has_format = any(known.related(entry.fundref, each.fundref) for each in formats)
        fits = int(has_format) if has_format or not (self.number and self.number.implied) else -1
        own = [_share(counts, candidate.identifier) for counts in shapes]
        local = [_share(counts, country) for counts in shapes]
        # Those whose names fit as well, and which are other funders.
        equals = [each for each in rivals if each.fit >= candidate.fit and not known.alike(each.entry, entry)]
        works = entry.weight / (entry.weight + fsum([each.entry.weight for each in equals])) if equals else 1.0
        is_outdone = any(_support(each, addresses) > _support(candidate, addresses) for each in equals)
        terms = [
            f"namesakes:{min(len(equals), 3)}|{authors}|{candidate.stated}|{is_outdone}",
            f"authors:{authors}|{min(len(addresses.countries), 3)}|{candidate.stated}",
            f"authors-of:{authors}|{country}",
            f"nearby:{nearby}|{others}|{candidate.stated}",
            f"bare:{self.is_bare}|{candidate.is_one_word}|{min(len(equals), 2)}",
            f"again:{named_again}",
            f"address:{bool(candidate.missing_places)}|{bool(absent)}|{at_home}",
            f"format:{fits}",
            f"shape:{int(5 * max(own[0], max(own[1], own[2])))}",
            f"shape-country:{int(5 * local[0])}|{int(3 * local[1])}",
            f"equals:{int(5 * works)}",
        ]
        measures: list[float] = [authors, len(addresses.countries), nearby, others, named_again, absent, at_home, fits]
        measures += [*own, *local, log1p(shapes[0].get(ALL, 0)), len(equals), works, self.is_bare, is_outdone]
        measures.append(best_fit - candidate.fit)
        return Features(terms, measures)


def kind_of(number: Number | None) -> str:
    """All that the features see of a number."""
    if number is None:
        return ""
    return " ".join([*shapes_of(number.text), *[each.fundref for each in number.formats], str(bool(number.implied))])


def _support(candidate: Candidate, addresses: Addresses) -> int:
    """A country in the name or its margin counts for more than the authors'."""
    return 3 * candidate.stated + agreement(candidate.country, addresses.countries)


def _share(counts: dict[str, int], label: str | None) -> float:
    """-1 where there is nothing to go by."""
    return counts.get(label, 0) / (counts[ALL] + 1) if counts and label else -1.0
