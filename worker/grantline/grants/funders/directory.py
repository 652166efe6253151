"""The funders that are known, found by any of their names."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from grantline.grants.scoring.flat_map import FlatMap, short_hash
from grantline.grants.text.words import Word, words_of


class Entry(NamedTuple):
    """An entry is one funder of a registry."""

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


def name_hash(words: list[Word]) -> int:
    return sum(word.stem_hash for word in words)


def _key_hash(key: str) -> int:
    return sum(short_hash(stem) for stem in key.split())


class Directory:
    """`bare_names` are keys of names known to be funders', but not known to any registry."""

    def __init__(self, entries: Sequence[Entry], bare_names: Sequence[str] = ()) -> None:
        self.entries, self.bare_names = entries, bare_names
        by_name: dict[int, tuple[Entry, ...]] = {_key_hash(key): () for key in bare_names}
        stems = {stem for key in bare_names for stem in key.split()}
        for entry in entries:
            for key in entry.keys:
                stems.update(key.split())
                hashed = _key_hash(key)
                by_name[hashed] = (*by_name.get(hashed, ()), entry)
        by_name.pop(0, None)  # a name of nothing but small words
        self._by_name = by_name
        # Every word of a sentence, and most runs of words, are tried, and few are found.
        self._names = FlatMap(dict.fromkeys(by_name, 1.0))
        self._stems = FlatMap({short_hash(stem): 1.0 for stem in stems})
        self._by_id = {
            identifier: entry
            for entry in sorted(entries, key=lambda entry: entry.weight)  # of those that share an id, the best known
            for identifier in (entry.fundref, entry.ror)
            if identifier
        }

    def __reduce__(self) -> tuple[object, ...]:
        """Its hashes last for one process."""
        return Directory, (self.entries, self.bare_names)

    def get(self, identifier: str | None) -> Entry | None:
        """By Funder Registry id or ROR id."""
        return self._by_id.get(identifier or "")

    def named(self, key: str) -> tuple[Entry, ...]:
        return self.find(_key_hash(key)) or ()

    def find(self, hashed_name: int) -> tuple[Entry, ...] | None:
        """By `name_hash`. A bare name has no entries, and one that is not known gives None."""
        return self._by_name.get(hashed_name) if hashed_name in self._names else None

    def is_in_a_name(self, word: Word) -> bool:
        return word.stem_hash in self._stems

    def lineage(self, fundref: str | None) -> list[str | None]:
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

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(orjson.dumps([list(entry) for entry in self.entries])).hexdigest()
