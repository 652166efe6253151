"""What every reader hands on: an article's metadata, its tagged awards and its text."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class Zone(StrEnum):
    AFFILIATION = "affiliation"
    BODY = "body"
    FUNDING = "funding"
    ACKNOWLEDGMENTS = "acknowledgments"
    FOOTNOTE = "footnote"
    DISCLOSURE = "disclosure"
    REFERENCES = "references"


class Block(NamedTuple):
    """A paragraph, a list item or a table row (cells joined by " | "), without markup or footnote marks."""

    text: str
    zone: Zone


class TaggedAward(NamedTuple):
    """One award id and its funder as the publisher's markup has them, not cleaned. Any part may be missing."""

    award_id: str | None
    funder_name: str | None
    funder_id: str | None


@dataclass(slots=True)
class Metadata:
    title: str = ""
    abstract: str = ""
    mesh: tuple[str, ...] = ()
    doi: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    publisher: str | None = None


@dataclass(slots=True)
class Article:
    format: str
    # In document order. When read with a scanner, blocks that cannot matter may be left out.
    blocks: list[Block]
    # A function, because finding grants does not need it and should not pay for it.
    metadata: Callable[[], Metadata] = Metadata
    awards: list[TaggedAward] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
