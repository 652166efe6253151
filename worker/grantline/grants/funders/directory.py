"""The funders that are known, found by any of their names."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import orjson

from grantline.grants.words import Word, stem_hash, words_of


class Entry(NamedTuple):
    name: str
    fundref: str | None
    ror: str | None
    country: str | None
    parent: str | None  # its Funder Registry id
    weight: float  # how often it is credited, against others of the same name
    keys: Sequence[str]  # `name_key` of each of its names


def name_key(name: str) -> str:
    """The same for spellings that differ in word order, case, accents, small words or plurals."""
    return " ".join(sorted(word.stem for word in words_of(name) if word.stem))


def name_hash(words: Iterable[Word]) -> int:
    return sum(word.stem_hash for word in words)


class Directory:
    """`bare_names` are keys of names known to be funders', but not known to any registry."""

    def __init__(self, entries: Sequence[Entry], bare_names: Sequence[str] = ()) -> None:
        self.entries, self.bare_names = entries, bare_names
        self.by_name: dict[int, tuple[Entry, ...]] = {}
        self.stems: set[str] = set()
        for keys, owners in [(bare_names, ()), *((entry.keys, (entry,)) for entry in entries)]:
            for stems in filter(None, map(str.split, keys)):
                self.stems.update(stems)
                hashed = sum(map(stem_hash, stems))
                self.by_name[hashed] = self.by_name.get(hashed, ()) + owners
        self._by_id = {
            identifier: entry
            for entry in sorted(entries, key=lambda entry: entry.weight)  # of those that share an id, the best known
            for identifier in (entry.fundref, entry.ror)
            if identifier
        }

    def get(self, identifier: str | None) -> Entry | None:
        """By Funder Registry id or ROR id."""
        return self._by_id.get(identifier or "")

    def named(self, key: str) -> tuple[Entry, ...]:
        return self.by_name.get(sum(map(stem_hash, key.split())), ())

    def lineage(self, fundref: str | None) -> Sequence[str | None]:
        """The funder's id, then those of the bodies that it is part of."""
        chain: list[str | None] = []
        while fundref and fundref not in chain:
            chain.append(fundref)
            entry = self._by_id.get(fundref)
            fundref = entry.parent if entry else None
        return chain

    def related(self, one: str | None, other: str | None) -> bool:
        return one in self.lineage(other) or other in self.lineage(one)

    def alike(self, one: Entry, other: Entry) -> bool:
        """One funder under two ids, or a funder and a body that it is part of."""
        return (
            one is other or (one.ror is not None and one.ror == other.ror) or self.related(one.fundref, other.fundref)
        )

    def extended(self, additions: Sequence[Entry]) -> "Directory":
        """With a user's own funders. One that is known already keeps its weight and gains their names."""
        entries = {entry.fundref or entry.ror or entry.name: entry for entry in self.entries}
        for added in additions:
            known = self.get(added.fundref) if added.fundref else self.get(added.ror)
            if known:
                added = known._replace(
                    name=added.name, ror=added.ror or known.ror, keys=list(dict.fromkeys([*known.keys, *added.keys]))
                )
            entries[added.fundref or added.ror or added.name] = added
        return Directory(list(entries.values()), self.bare_names)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(orjson.dumps([list(entry) for entry in self.entries])).hexdigest()
