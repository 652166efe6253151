"""What names and shapes of number have meant, counted over labelled articles or a site's verdicts."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from grantline.grants.funders.registry.entry import Entry, identifier_of
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.scoring.memo import Memo
from grantline.grants.text.spelling import plain, shape

# For each name or shape, a count for each funder's `identifier_of`, for each country, and for ALL.
Counts = dict[str, dict[str, int]]

ALL: Final = "*"
_NOTHING: Final[dict[str, int]] = {}
_FIRST_DIGITS: Final = 1


class Sighting(NamedTuple):
    """A sighting is one article's use of a name for a funder, or for one that is not known."""

    name_key: str
    funder: Entry | None
    number: str | None = None


class Usage(NamedTuple):
    """Usage is stored as it stands, in the linker's file and in a grant model that has learned more."""

    names: Counts
    shapes: Counts

    def of_name(self, key: str) -> dict[str, int]:
        return self.names.get(key, _NOTHING)

    def of_number(self, number: str) -> list[dict[str, int]]:
        return [self.shapes.get(each, _NOTHING) for each in shapes_of(number)]

    def plus(self, other: "Usage") -> "Usage":
        return Usage(_added(self.names, other.names), _added(self.shapes, other.shapes))


def count_usage(sightings: Iterable[Sighting], known: KnowledgeBase) -> Usage:
    """A number's shape speaks for its funder, for the bodies that this is part of, and for its country."""
    usage = Usage({}, {})
    for key, funder, number in sightings:
        own = [identifier_of(funder)] if funder else []
        if key:
            _count(usage.names, key, own)
        if number:
            wider = [*map(identifier_of, known.parents(funder)), funder.country or ""] if funder else []
            for each in shapes_of(number):
                _count(usage.shapes, each, own + wider)
    return usage


def shapes_of(number: str) -> list[str]:
    """From the most telling to the least. "BK20130045" has "=BK99999999", "^BK" and "~AA99999999"."""
    return _SHAPES.get(number)


def _shapes(number: str) -> list[str]:
    text = plain(number)
    outline = shape(text)
    lettered = "".join([mark if mark == "9" else character for character, mark in zip(text, outline, strict=True)])
    first_letters = lettered.lstrip("9-/ ").replace("9", "-").replace("/", "-").replace(" ", "-").partition("-")[0]
    opening = first_letters or text[:_FIRST_DIGITS] + outline[_FIRST_DIGITS:]
    return [f"={lettered}", f"^{opening}", f"~{outline}"]


_SHAPES: Final = Memo(_shapes, 256)  # asked for again with each name that a number may belong to


def _count(counts: Counts, key: str, labels: list[str]) -> None:
    counted = counts.setdefault(key, {})
    for label in [ALL, *labels]:
        if label:
            counted[label] = counted.get(label, 0) + 1


def _added(one: Counts, other: Counts) -> Counts:
    total = dict(one)
    for key, counted in other.items():
        earlier = one.get(key, _NOTHING)
        total[key] = earlier | {label: earlier.get(label, 0) + count for label, count in counted.items()}
    return total
