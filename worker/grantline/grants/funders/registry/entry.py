"""A funder as the knowledge base has it, and the forms in which its names and ids are compared."""

import re
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from grantline.grants.scoring.flat_map import short_hash
from grantline.grants.text.words import Word, words_of

_FUNDREF: Final = re.compile(r"(?:10\.13039/|^)([15]0\d{7,10})\b")
_ROR: Final = re.compile(r"(?:ror\.org/|^)(0[a-z0-9]{6}\d\d)\b", re.IGNORECASE)


class Entry(NamedTuple):
    """An entry describes one funder. A site's own funder may have neither id."""

    name: str
    fundref: str | None = None
    ror: str | None = None
    country: str | None = None
    parent: str | None = None  # the id of the body that it is part of
    weight: float = 1.0  # one more than the works that credit it at Crossref
    keys: Sequence[str] = ()  # the `ordered_key` of each of its names
    retired: bool = False  # its registry has replaced it or marked it inactive
    successor: str | None = None
    folded: bool = False  # its ROR id is that of a larger body, in whose record ROR lists it


def identifier_of(entry: Entry) -> str:
    return entry.fundref or entry.ror or entry.name


def combined(first: Entry, second: Entry) -> Entry:
    """Two accounts of one funder. Where they disagree, the first stands."""
    return Entry(
        first.name or second.name,
        first.fundref or second.fundref,
        first.ror or second.ror,
        first.country or second.country,
        first.parent or second.parent,
        max(first.weight, second.weight),
        distinct_keys([*first.keys, *second.keys]),
        first.retired or second.retired,
        first.successor or second.successor,
        first.folded or second.folded,
    )


def name_key(name: str) -> str:
    """The same for spellings that differ in word order, case, accents, small words or plurals."""
    return key_of(words_of(name))


def key_of(words: list[Word]) -> str:
    return " ".join(sorted([word.stem for word in words if word.stem]))


def ordered_key(name: str) -> str:
    """Its stems in their order, which tells Washington University from the University of Washington."""
    return " ".join([word.stem for word in words_of(name) if word.stem])


def distinct_keys(keys: Iterable[str]) -> list[str]:
    return [key for key in dict.fromkeys(keys) if key]


def name_hash(words: list[Word]) -> int:
    """The same for any order of a name's words."""
    return sum(word.stem_hash for word in words)


def key_hash(key: str) -> int:
    """The `name_hash` of the name that has this key."""
    return sum(short_hash(stem) for stem in key.split())


def fundref_id(text: str | None) -> str | None:
    """The bare DOI, from any way of writing a Funder Registry id."""
    found = _FUNDREF.search((text or "").strip())
    return f"10.13039/{found[1]}" if found else None


def ror_id(text: str | None) -> str | None:
    """The URL, from any way of writing a ROR id."""
    found = _ROR.search((text or "").strip())
    return f"https://ror.org/{found[1].lower()}" if found else None
