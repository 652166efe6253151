"""The funders that a query could mean, and what the ranker sees of each before it looks at the article.

A change to the features needs a new FEATURE_VERSION in linker.py, and `make linker`.
"""

from math import log, log1p
from typing import Final

from mypy_extensions import mypyc_attr

from grantline.grants.funders.ids.likeness import Likeness, weight_of
from grantline.grants.funders.ids.query import Query, Term
from grantline.grants.funders.ids.usage import ALL, Usage
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.registry.roots import root_of
from grantline.grants.scoring.ranker import Features
from grantline.grants.text.words import Word

_LIKEST: Final = 5
_LIKEST_TO_A_PART: Final = 2
_MOST_PARTS: Final = 5
_NAMESAKES: Final = 4
_LIKEST_IN_A_COUNTRY: Final = 3


@mypyc_attr(acyclic=True)
class Candidate:
    """A candidate is one funder that made a query's shortlist. Thousands are remembered, so it keeps little."""

    def __init__(self, query: Query, likeness: Likeness, usage: Usage, places: dict[str, str]) -> None:
        self.fit, self.coverage, self.stated = likeness.fit, likeness.coverage, likeness.stated
        self.is_one_word = len(likeness.name.stems) == 1
        self.entry, self.country = likeness.profile.entry, likeness.profile.country
        self.identifier = likeness.identifier
        stems = likeness.name.stems if likeness.missing else []
        self.missing_places = [stem for stem in stems if stem in places and root_of(stem) in likeness.missing]
        self.rarest_stem = likeness.name.rarest_stem
        self.features = _features(query, self, likeness, usage.of_name(query.key), places)


def retrieve(query: Query, known: KnowledgeBase, usage: Usage) -> list[Entry]:
    """What the name has meant before, the funders named within it, and those with a name like it or like a part."""
    found = [entry for identifier in usage.of_name(query.key) if identifier != ALL and (entry := known.get(identifier))]
    for namesakes in _named_within(query.words, known):
        found += namesakes[:_NAMESAKES]
    if query.is_distinctive and known.named(query.key):  # most are, and are spared the search
        return found
    found += known.resembling(list(query.core.weights), _LIKEST)
    for part in [query.whole, *query.parts[:_MOST_PARTS]]:
        if len(part.terms) > 1 and part.weights != query.core.weights:
            found += known.resembling(list(part.weights), _LIKEST_TO_A_PART)
    return found


def retrieve_in(country: str, query: Query, known: KnowledgeBase) -> list[Entry]:
    """Among the world's Ministries of Health, that of one country may be far from the first."""
    if query.is_distinctive:
        return [entry for entry in known.named(query.key) if entry.country == country]
    return known.resembling(list(query.core.weights), _LIKEST_IN_A_COUNTRY, country)


def _named_within(words: list[Word], known: KnowledgeBase) -> list[tuple[Entry, ...]]:
    """The funders of each known name among the words: the university of "Youth Fund of Fudan University"."""
    found = []
    for first, opening in enumerate(words):
        total = 0
        for stop in range(first + 1, len(words) + 1 if opening.stem else 0):
            total += words[stop - 1].stem_hash
            is_a_mere_word = stop == first + 1 and len(words) > 1 and opening.text.islower()
            if words[stop - 1].stem and not is_a_mere_word and (entries := known.find(total)):
                found.append(entries)
    return found


def _features(
    query: Query, candidate: Candidate, likeness: Likeness, used: dict[str, int], places: dict[str, str]
) -> Features:
    entry, identifier = candidate.entry, candidate.identifier
    name, matched, extra, beside = likeness.name, likeness.matched, likeness.extra, likeness.beside
    positions = [position for position, term in enumerate(query.terms) if likeness.matches(term)]
    gaps = positions[-1] - positions[0] + 1 - len(positions) if positions else -1
    opens = bool(matched) and matched[0].opens
    leads, ends = likeness.matches(query.core.terms[0]), likeness.matches(query.core.terms[-1])
    before = _qualifier(query, positions[0] - 1, likeness) if positions else 0.0
    after = _qualifier(query, positions[-1] + 1, likeness) if positions else 0.0
    acronym = len(name.stems) == 1 and any(term.is_acronym for term in matched)
    extra_places, places_beside = (
        sum(term.stem in places for term in extra),
        sum(term.stem in places for term in beside),
    )
    missing = [name.weights[root] for root in likeness.missing]
    unstated = any(country not in query.countries for country in name.countries)
    times, all_times = used.get(identifier, 0), used.get(ALL, 0)
    is_exact = name.stems == [term.stem for term in query.core.terms]
    whole, length = not missing, min(len(name.stems), 3)
    terms = [
        f"core:{int(likeness.of_core * 10)}|{length}",
        f"part:{int(likeness.of_part * 10)}|{length}",
        f"fit:{int(likeness.coverage * 5)}|{int(likeness.explained * 5)}",
        f"whole:{whole}|{opens}|{leads}|{ends}|{min(gaps, 1)}|{likeness.in_order}",
        f"acronym:{acronym}|{length}|{min(likeness.whole_names, 2)}|{bool(extra)}",
        f"shared:{int(likeness.shared_weight / 4)}|{whole}",
        f"places:{bool(extra_places)}|{bool(places_beside)}|{bool(candidate.missing_places)}",
        f"qualified:{int(before / 5)}|{int(after / 5)}|{int(_rarest(matched) / 2)}",
        f"stated:{likeness.stated}|{unstated}",
        f"works:{int(log(entry.weight))}",
        f"exact:{is_exact}|{length}|{unstated}",
        f"retired:{entry.retired}",
        f"used:{min(times, 3)}|{int(4 * times / (all_times + 0.5))}|{min(all_times, 2)}",
        f"parents:{bool(likeness.of_parents)}|{whole}",
        f"funder:{identifier}",
        *[f"missing:{root}" for root in likeness.missing],
        *[f"extra:{term.root}|{whole}" for term in extra],
        *[f"beside:{term.root}" for term in beside],
        *[f"with:{identifier}|{term.root}" for term in query.core.terms if not likeness.matches(term)],
    ]
    measures: list[float] = [
        likeness.of_core,
        likeness.of_whole,
        likeness.of_part,
        likeness.coverage,
        likeness.explained,
        likeness.shared_weight,
        _rarest(matched),
        sum(term.stem not in name.stems for term in matched),  # shared in other spellings
        sum(not term.in_core for term in matched),  # shared in the margin
        len(missing),
        max(missing) if missing else 0.0,
        len(candidate.missing_places),
        len(extra),
        _rarest(extra),
        extra_places,
        sum(term.is_head for term in extra),
        _rarest(beside),
        places_beside,
        before,
        after,
        sum(term.is_acronym for term in extra + beside),  # acronyms unexplained
        weight_of(likeness.of_other_names),
        weight_of(likeness.of_parents),
        likeness.whole_names,
        len(name.stems),
        len(query.core.terms),
        acronym,
        likeness.name_position == 0,  # is the main name
        is_exact,
        likeness.in_order,
        gaps,
        opens,
        leads,
        ends,
        likeness.stated,
        unstated,
        log(entry.weight),
        entry.retired,
        entry.country is not None,
        entry.fundref is not None,
        log1p(times),
        times / all_times if all_times else -1.0,  # share so meant
    ]
    return Features(terms, measures)


def _qualifier(query: Query, position: int, likeness: Likeness) -> float:
    """The weight of a word next to the name that nothing explains. A rare one mostly says whose it is."""
    term = query.terms[position] if 0 <= position < len(query.terms) else None
    return term.weight if term and not term.is_acronym and (term in likeness.extra or term in likeness.beside) else 0.0


def _rarest(terms: list[Term]) -> float:
    rarest = 0.0
    for term in terms:
        rarest = max(rarest, term.weight)
    return rarest
