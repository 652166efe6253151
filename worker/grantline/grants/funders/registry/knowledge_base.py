"""The funders that are known, by id, by name and by kin."""

from collections.abc import Sequence
from functools import cache
from typing import Final

from grantline.grants.funders.registry import DEFAULT_REGISTRY
from grantline.grants.funders.registry.entry import (
    Entry,
    combined,
    fundref_id,
    identifier_of,
    key_hash,
    ordered_key,
    ror_id,
)
from grantline.grants.funders.registry.roots import COUNTRY_MARK, is_country
from grantline.grants.funders.registry.table import FUNDREF, ROR, Table, table_parts
from grantline.grants.scoring.memo import Memo
from grantline.grants.text.countries import COUNTRY_OF_WORD
from grantline.grants.text.words import Word
from grantline.model.file import read_model_file
from grantline.records import Funder

KIND: Final = "funders"
FEATURE_VERSION: Final = 1
_TYPED_LETTERS: Final = 5  # a stem may lack the ending that is being typed
_MOST_TO_RANK: Final = 400


class KnowledgeBase:
    """A knowledge base lays a model's or a site's own funders over the table of the registry that ships.

    `bare_names` are the keys of names known to be funders', but not known to any registry.
    """

    def __init__(self, registry: Table, own_entries: Sequence[Entry] = (), bare_names: Sequence[str] = ()) -> None:
        self.registry, self.own_entries, self.bare_names = registry, own_entries, bare_names
        self._own = Table(table_parts(own_entries, bare_names))
        self._own_ids = {identifier_of(entry) for entry in own_entries}
        self._by_name: dict[int, tuple[Entry, ...]] = {}
        self._by_id: Memo[list[Entry]] = Memo(self._with_id, 1 << 14)
        self._lineages: Memo[list[Entry]] = Memo(self._lineage, 1 << 14)

    def __reduce__(self) -> tuple[object, ...]:
        """Its hashes last for one process."""
        return knowledge_base_with, (self.own_entries, self.bare_names)

    def get(self, identifier: str | None) -> Entry | None:
        """By Funder Registry id or ROR id, however it is written. A site's funder that has neither goes by its name."""
        found = self._by_id.get(identifier) if identifier else []
        return found[0] if found else None

    def named(self, key: str) -> tuple[Entry, ...]:
        """By `name_key` or `ordered_key`."""
        return self.find(key_hash(key)) or ()

    def find(self, hashed_name: int) -> tuple[Entry, ...] | None:
        """By `name_hash`. A bare name has no entries, and one that is not known gives None."""
        if hashed_name not in self.registry.known_names and hashed_name not in self._own.known_names:
            return None
        found = self._by_name.get(hashed_name)
        if found is None:
            entries = self._own.with_name(hashed_name) + self._standing(self.registry.with_name(hashed_name))
            found = self._by_name[hashed_name] = tuple(entries)
        return found

    def is_in_a_name(self, word: Word) -> bool:
        return word.stem_hash in self.registry.known_stems or word.stem_hash in self._own.known_stems

    def resembling(self, roots: list[str], limit: int, country: str | None = None) -> list[Entry]:
        """The funders with a name most like one of these roots, the likest first and then the most credited."""
        found: list[tuple[float, Entry]] = []
        for table in [self._own, self.registry] if self.own_entries else [self.registry]:
            ranked = table.index.resembling(roots, limit, country)
            found += [(order, table.entry(row)) for order, row in ranked if self._stands(table, row)]
        return [entry for _, entry in sorted(found, key=lambda each: each[0])[:limit]]

    def search(self, text: str, limit: int = 10) -> list[Entry]:
        """For a person who is typing a name, an acronym or an id. Every word may be unfinished."""
        if entry := self.get(text.strip()):
            return [entry]
        key = ordered_key(text)
        stems = [stem for stem in key.split() if not is_country(stem)] or key.split()
        if len(stems) > 1 and _countries_from(stems[-1]):
            stems.pop()  # the ranking still looks at it
        found = [*self.named(key)]
        for table in (self._own, self.registry):
            rows = table.index.rows_with([stem[:_TYPED_LETTERS] for stem in stems])[:_MOST_TO_RANK]
            found += [table.entry(row) for row in rows if self._stands(table, row)]
        distinct = {identifier_of(entry): entry for entry in found}.values()
        return sorted(distinct, key=lambda entry: _search_order(entry, key))[:limit]

    def parents(self, entry: Entry) -> list[Entry]:
        """The bodies that it is part of, nearest first."""
        return [each for each in self._lineages.get(entry.parent) if each is not entry] if entry.parent else []

    def lineage(self, fundref: str | None) -> list[str | None]:
        """The funder's id, then those of the bodies that it is part of."""
        return [fundref, *[each.fundref for each in self._lineages.get(fundref)[1:] if each.fundref]] if fundref else []

    def successor(self, entry: Entry) -> Entry | None:
        """The last in the line of those that took a retired funder's place."""
        line = [entry]
        while (following := self.get(line[-1].successor)) and following not in line:
            line.append(following)
        return line[-1] if len(line) > 1 else None

    def related(self, one: str | None, other: str | None) -> bool:
        """Whether of two Funder Registry ids one is the other, or part of it."""
        return self._is_within(one, other) or self._is_within(other, one)

    def alike(self, one: Entry, other: Entry) -> bool:
        """One funder under two ids, or a funder and a body that it is part of."""
        if one is other or (one.ror is not None and one.ror == other.ror):
            return True
        return self._are_duplicates(one, other) or self._leads_to(one, other) or self._leads_to(other, one)

    def funder(self, entry: Entry, as_written: str | None) -> Funder:
        """As a record has it."""
        return {
            "as_written": as_written,
            "name": entry.name,
            "fundref": entry.fundref,
            "ror": entry.ror,
            "country": entry.country,
            "parents": [{"name": each.name, "fundref": each.fundref, "ror": each.ror} for each in self.parents(entry)],
        }

    def extended(self, additions: Sequence[Entry], bare_names: Sequence[str] = ()) -> "KnowledgeBase":
        """With further funders. One that is known already gains their names, and keeps what they do not say."""
        own = {identifier_of(entry): entry for entry in self.own_entries}
        for added in additions:
            known = self.get(identifier_of(added))
            identifier = identifier_of(known or added)
            known = own.get(identifier, known)
            if known and _adds_to(added, known):
                own[identifier] = combined(added, known)
            elif not known and added.name:
                own[identifier] = added
        return KnowledgeBase(self.registry, list(own.values()), sorted({*self.bare_names, *bare_names}))

    def _are_duplicates(self, one: Entry, other: Entry) -> bool:
        """Where the country of either is unknown, only a name that no third funder has is proof."""
        if one.name != other.name:
            return False
        if one.country and other.country:
            return one.country == other.country
        return len(self.named(ordered_key(one.name))) <= 2

    def _is_within(self, fundref: str | None, body: str | None) -> bool:
        if not fundref or not body:
            return False
        return fundref == body or any(each.fundref == body for each in self._lineages.get(fundref)[1:])

    def _leads_to(self, entry: Entry, other: Entry) -> bool:
        if entry.successor and self.get(entry.successor) is other:
            return True
        return entry.parent is not None and any(each is other for each in self._lineages.get(entry.parent))

    def _with_id(self, identifier: str) -> list[Entry]:
        if fundref := fundref_id(identifier):
            return self._listed(FUNDREF, fundref)
        if ror := ror_id(identifier):
            return sorted(self._listed(ROR, ror), key=lambda entry: (entry.folded, entry.retired))
        own = self._own.with_name(key_hash(ordered_key(identifier))) if identifier in self._own_ids else []
        return [entry for entry in own if identifier_of(entry) == identifier]

    def _lineage(self, identifier: str) -> list[Entry]:
        chain: list[Entry] = []
        entry = self.get(identifier)
        while entry and entry not in chain:
            chain.append(entry)
            entry = self.get(entry.parent)
        return chain

    def _listed(self, column: int, identifier: str) -> list[Entry]:
        return self._own.with_id(column, identifier) + self._standing(self.registry.with_id(column, identifier))

    def _standing(self, registered: list[Entry]) -> list[Entry]:
        return [entry for entry in registered if identifier_of(entry) not in self._own_ids]

    def _stands(self, table: Table, row: int) -> bool:
        return table is self._own or identifier_of(table.entry(row)) not in self._own_ids


@cache
def default_knowledge_base() -> KnowledgeBase:
    """The registry that ships. It is read once, and all models of a process share it."""
    file = read_model_file(DEFAULT_REGISTRY)
    file.require(KIND, FEATURE_VERSION)
    return KnowledgeBase(Table(file.parts))


def names_only(entries: Sequence[Entry]) -> list[Entry]:
    """For a model that holds a copy of some registry: of the funders that ship, it may add names and nothing else."""
    shipped = default_knowledge_base()
    known = [shipped.get(identifier_of(entry)) for entry in entries]
    return [own._replace(keys=entry.keys) if own else entry for entry, own in zip(entries, known, strict=True)]


def knowledge_base_with(own_entries: Sequence[Entry], bare_names: Sequence[str]) -> KnowledgeBase:
    return default_knowledge_base().extended(own_entries, bare_names)


def _adds_to(added: Entry, known: Entry) -> bool:
    names = {key_hash(key) for key in known.keys}
    new_name = any(key_hash(key) not in names for key in added.keys)
    return new_name or combined(added, known)._replace(keys=(), weight=known.weight) != known._replace(keys=())


def _countries_from(beginning: str) -> set[str]:
    return {country for word, country in COUNTRY_OF_WORD.items() if word.startswith(beginning)}


def _search_order(entry: Entry, typed: str) -> tuple[int, bool, bool, float]:
    """Those that explain the most typed words first, and among them whole names, current ones and the most credited."""
    stems = " ".join([*entry.keys, f"{COUNTRY_MARK}{entry.country}"]).split()
    others = [each for each in typed.split() if entry.country not in _countries_from(each)]
    unexplained = sum([not any(stem.startswith(each) for stem in stems) for each in others])
    return unexplained, typed not in entry.keys, entry.retired, -entry.weight
