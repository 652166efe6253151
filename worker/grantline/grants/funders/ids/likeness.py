"""How well a funder's names fit a query: what they share, what the name misses, and what nothing explains."""

from typing import Final

from grantline.grants.funders.ids.query import Query, Term
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.registry.index import NameIndex
from grantline.grants.funders.registry.roots import is_country, root_of

_ORDER_BONUS: Final = 0.01  # only to part names of the same words


class Name:
    """A name is one of a funder's names, as weighted roots."""

    def __init__(self, key: str, index: NameIndex) -> None:
        self.stems = [stem for stem in key.split() if not is_country(stem)]
        self.countries = [stem[1:] for stem in key.split() if is_country(stem)]
        self.weights = {root_of(stem): index.weight(root_of(stem)) for stem in self.stems}
        self.weight = sum(self.weights.values())


class Profile:
    """A profile is a funder's entry, prepared for comparison."""

    def __init__(self, entry: Entry, parents: list[Entry], index: NameIndex, places: dict[str, str]) -> None:
        self.entry = entry
        self.names = [name for key in entry.keys if (name := Name(key, index)).stems]
        self.roots = {root for name in self.names for root in name.weights}
        self.initials = {"".join([stem[0] for stem in name.stems]) for name in self.names if len(name.stems) > 1}
        self.parents_roots = {root_of(stem) for parent in parents for key in parent.keys for stem in key.split()}
        # Two funders in five are registered without a country, and many of those have a place in their name.
        implied = [country for name in self.names for country in name.countries]
        implied += [places[stem] for name in self.names for stem in name.stems if stem in places]
        self.country: str | None = entry.country or (implied[0] if implied else None)


class Likeness:
    """A likeness compares a query with that name of a funder which fits it best."""

    def __init__(self, query: Query, profile: Profile) -> None:
        merits = [_merit(name, query) for name in profile.names]
        self.name_position = merits.index(max(merits))
        self.name = name = profile.names[self.name_position]
        self.matched = matched = _matched(name, query.terms)
        self.of_core, self.of_whole = _dice(name, query.core), _dice(name, query.terms)
        self.of_part = max([_dice(name, part) for part in query.parts])
        shared = {term.root for term in matched}
        self.missing = [root for root in name.weights if root not in shared]
        self.shared_weight = sum([weight for root, weight in name.weights.items() if root in shared])
        self.coverage = self.shared_weight / name.weight
        self.in_order = _is_in_order(name, matched)
        # "Deutsche Forschungsgemeinschaft (DFG)" has two of the funder's names.
        self.whole_names = sum([_is_within(each, query.terms) for each in profile.names])

        others = [term for term in query.terms if term.root not in shared]
        self.of_other_names = [term for term in others if term.root in profile.roots or term.stem in profile.initials]
        others = [term for term in others if term not in self.of_other_names]
        self.of_parents = [term for term in others if term.root in profile.parents_roots]
        self.extra = [term for term in others if term.in_core and term not in self.of_parents]
        self.beside = [term for term in others if not term.in_core and term not in self.of_parents]
        self.explained = 1 - weight_of(self.extra) / max(weight_of(query.core), 1.0)

    @property
    def fit(self) -> float:
        """1 when all of the name is there, and nothing else is."""
        return self.coverage * self.explained


def weight_of(terms: list[Term]) -> float:
    return sum([term.weight for term in terms])


def _merit(name: Name, query: Query) -> float:
    matched = _matched(name, query.terms)
    if not matched:
        return 0.0
    closest = max([_dice(name, part) for part in query.parts])
    merit = _dice(name, query.core) + _dice(name, query.terms) + closest + _is_within(name, matched)
    agrees = all(country in query.countries for country in name.countries)
    return merit + _ORDER_BONUS * (_is_in_order(name, matched) + agrees)


def _matched(name: Name, terms: list[Term]) -> list[Term]:
    """A name of one word is mostly an acronym, which has no endings to ignore."""
    if len(name.stems) == 1:
        return [term for term in terms if term.stem == name.stems[0]]
    return [term for term in terms if term.root in name.weights]


def _is_within(name: Name, terms: list[Term]) -> bool:
    return len({term.root for term in _matched(name, terms)}) == len(name.weights)


def _dice(name: Name, terms: list[Term]) -> float:
    shared = {term.root: term.weight for term in _matched(name, terms)}
    every = {term.root: term.weight for term in terms}
    return 2 * sum(shared.values()) / (name.weight + sum(every.values())) if shared else 0.0


def _is_in_order(name: Name, matched: list[Term]) -> bool:
    ours = list(dict.fromkeys([term.root for term in matched]))
    return ours == [root for root in name.weights if root in ours]
