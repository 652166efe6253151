"""How well a funder's names fit a query: what they share, what the name misses, and what nothing explains."""

from typing import Final

from grantline.grants.funders.ids.query import Part, Query, Term
from grantline.grants.funders.registry.entry import Entry, identifier_of
from grantline.grants.funders.registry.index import NameIndex
from grantline.grants.funders.registry.roots import is_country, root_of

_WHOLE_BONUS: Final = 0.5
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
        self.profile, self.identifier = profile, identifier_of(profile.entry)
        self.name_position, self.whole_names = 0, 0  # "Deutsche Forschungsgemeinschaft (DFG)" has two whole names
        best = 0.0
        for position, each in enumerate(profile.names):
            if roots := _shared(each, query):
                self.whole_names += len(roots) == len(each.weights)
                if (merit := _merit(each, roots, query)) > best:
                    self.name_position, best = position, merit
        self.name = name = profile.names[self.name_position]
        shared = _shared(name, query)
        self.matched = [term for term in query.terms if term.root in shared]
        self.of_core, self.of_whole = _dice(name, shared, query.core), _dice(name, shared, query.whole)
        self.of_part = max([_dice(name, shared, part) for part in query.parts])
        self.missing = [root for root in name.weights if root not in shared]
        self.shared_weight = sum([name.weights[root] for root in shared])
        self.coverage = self.shared_weight / name.weight
        self.in_order = _is_in_order(shared, query)

        others = [term for term in query.terms if term.root not in shared]
        self.of_other_names = [term for term in others if term.root in profile.roots or term.stem in profile.initials]
        others = [term for term in others if term not in self.of_other_names]
        self.of_parents = [term for term in others if term.root in profile.parents_roots]
        self.extra = [term for term in others if term.in_core and term not in self.of_parents]
        self.beside = [term for term in others if not term.in_core and term not in self.of_parents]
        self.explained = 1 - weight_of(self.extra) / weight_of(query.core.terms)
        self.fit = self.coverage * self.explained  # 1 when all of the name is there, and nothing else is
        in_the_name = any(country in query.countries for country in name.countries)
        self.stated = 1 if in_the_name else agreement(profile.country, query.countries)


def agreement(country: str | None, countries: set[str]) -> int:
    """1 if it is among them, -1 if it is not, and 0 if either is unknown."""
    return 0 if country is None or not countries else 1 if country in countries else -1


def weight_of(terms: list[Term]) -> float:
    return sum([term.weight for term in terms])


def _shared(name: Name, query: Query) -> list[str]:
    """The name's roots that the query has. A name of one word is mostly an acronym, which has no ending to ignore."""
    if len(name.stems) == 1:
        return list(name.weights) if name.stems[0] in query.stems else []
    return [root for root in name.weights if root in query.whole.weights]


def _merit(name: Name, shared: list[str], query: Query) -> float:
    merit = _dice(name, shared, query.core) + _dice(name, shared, query.whole)
    merit += max([_dice(name, shared, part) for part in query.parts])
    if len(shared) < len(name.weights):
        return merit
    agrees = all(country in query.countries for country in name.countries)
    return merit + _WHOLE_BONUS + _ORDER_BONUS * (_is_in_order(shared, query) + agrees)


def _dice(name: Name, shared: list[str], part: Part) -> float:
    weight = 0.0
    for root in shared:
        weight += part.weights.get(root, 0.0)
    return 2 * weight / (name.weight + part.weight)


def _is_in_order(shared: list[str], query: Query) -> bool:
    return shared == [root for root in query.whole.weights if root in shared]
