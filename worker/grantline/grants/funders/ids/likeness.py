"""How well a funder's names fit a query: what they share, what the name misses, and what nothing explains."""

from typing import Final

from mypy_extensions import mypyc_attr

from grantline.grants.funders.ids.query import Part, Query, Term
from grantline.grants.funders.registry.entry import Entry, identifier_of
from grantline.grants.funders.registry.index import NameIndex
from grantline.grants.funders.registry.roots import is_country, root_of

_WHOLE_BONUS: Final = 0.5
_ORDER_BONUS: Final = 0.01  # only to part names of the same words


@mypyc_attr(acyclic=True)
class Name:
    """A name is one of a funder's names, as weighted roots."""

    def __init__(self, key: str, index: NameIndex) -> None:
        self.stems: list[str] = []
        self.countries: tuple[str, ...] = ()
        self.weights: dict[str, float] = {}
        self.weight = 0.0
        self.rarest_stem, rarest = "", -1.0
        for stem in key.split():
            if is_country(stem):
                self.countries += (stem[1:],)
                continue
            self.stems.append(stem)
            if (root := root_of(stem)) not in self.weights:
                self.weights[root] = weight = index.weight(root)
                self.weight += weight
                if weight > rarest:
                    self.rarest_stem, rarest = stem, weight

    def has_initials(self, letters: str) -> bool:
        return 1 < len(letters) == len(self.stems) and letters == "".join([stem[0] for stem in self.stems])


@mypyc_attr(acyclic=True)
class Profile:
    """A profile is a funder's entry, prepared for comparison."""

    def __init__(self, entry: Entry, parents_roots: set[str], index: NameIndex, places: dict[str, str]) -> None:
        self.entry, self.parents_roots = entry, parents_roots
        self.names = [name for key in entry.keys if (name := Name(key, index)).stems]
        self.country = entry.country or _implied_country(self.names, places)

    def has(self, term: Term) -> bool:
        """In any of its names, or as the initials of one."""
        return any(term.root in name.weights or name.has_initials(term.stem) for name in self.names)


def _implied_country(names: list[Name], places: dict[str, str]) -> str | None:
    """Two funders in five are registered without a country, and many of those have a place in their name."""
    implied = [country for name in names for country in name.countries]
    implied += [places[stem] for name in names for stem in name.stems if stem in places]
    return implied[0] if implied else None


@mypyc_attr(acyclic=True)
class _Overlap:
    """An overlap holds the roots that one name shares with a query, and Dice's coefficient with each part of it."""

    def __init__(self, name: Name, shared: list[str], query: Query) -> None:
        self.shared = shared
        self.of_core = _dice(name, shared, query.core)
        self.of_whole = self.of_core if query.whole is query.core else _dice(name, shared, query.whole)
        self.of_part = 0.0
        for part in query.parts:
            self.of_part = max(self.of_part, self.of_core if part is query.core else _dice(name, shared, part))
        self.in_order = _is_in_order(shared, query)
        self.merit = self.of_core + self.of_whole + self.of_part
        if len(shared) == len(name.weights):
            agrees = all(country in query.countries for country in name.countries)
            self.merit = self.merit + _WHOLE_BONUS + _ORDER_BONUS * (self.in_order + agrees)


@mypyc_attr(acyclic=True)
class Likeness:
    """A likeness compares a query with that name of a funder which fits it best."""

    def __init__(self, query: Query, profile: Profile) -> None:
        self.profile, self.identifier = profile, identifier_of(profile.entry)
        self.name_position, self.whole_names = 0, 0  # "Deutsche Forschungsgemeinschaft (DFG)" has two whole names
        best = _Overlap(profile.names[0], [], query)
        for position, each in enumerate(profile.names):
            if roots := _shared(each, query):
                self.whole_names += len(roots) == len(each.weights)
                if (overlap := _Overlap(each, roots, query)).merit > best.merit:
                    self.name_position, best = position, overlap
        self.name = name = profile.names[self.name_position]
        self.of_core, self.of_whole, self.of_part = best.of_core, best.of_whole, best.of_part
        self._shared = shared = best.shared
        self.missing = [root for root in name.weights if not shared or root not in query.order]
        self.shared_weight = 0.0
        for root in shared:
            self.shared_weight += name.weights[root]
        self.coverage = self.shared_weight / name.weight
        self.in_order = best.in_order

        # Each term goes to the first of these that explains it.
        self.matched: list[Term] = []
        self.of_other_names: list[Term] = []
        self.of_parents: list[Term] = []
        self.extra: list[Term] = []
        self.beside: list[Term] = []
        for term in query.terms:
            if self.matches(term):
                self.matched.append(term)
            elif profile.has(term):
                self.of_other_names.append(term)
            elif term.root in profile.parents_roots:
                self.of_parents.append(term)
            else:
                (self.extra if term.in_core else self.beside).append(term)
        self.explained = 1 - weight_of(self.extra) / weight_of(query.core.terms)
        self.fit = self.coverage * self.explained  # 1 when all of the name is there, and nothing else is
        in_the_name = any(country in query.countries for country in name.countries)
        self.stated = 1 if in_the_name else agreement(profile.country, query.countries)

    def matches(self, term: Term) -> bool:
        return bool(self._shared) and term.root in self.name.weights


def agreement(country: str | None, countries: set[str]) -> int:
    """1 if it is among them, -1 if it is not, and 0 if either is unknown."""
    return 0 if country is None or not countries else 1 if country in countries else -1


def weight_of(terms: list[Term]) -> float:
    weight = 0.0
    for term in terms:
        weight += term.weight
    return weight


def _shared(name: Name, query: Query) -> list[str]:
    """The name's roots that the query has. A name of one word is mostly an acronym, which has no ending to ignore."""
    if len(name.stems) == 1:
        return list(name.weights) if name.stems[0] in query.stems else []
    return [root for root in name.weights if root in query.whole.weights]


def _dice(name: Name, shared: list[str], part: Part) -> float:
    weight = 0.0
    for root in shared:
        if (own := part.weights.get(root)) is not None:
            weight += own
    return 2 * weight / (name.weight + part.weight)


def _is_in_order(shared: list[str], query: Query) -> bool:
    return all(query.order[shared[place - 1]] < query.order[shared[place]] for place in range(1, len(shared)))
