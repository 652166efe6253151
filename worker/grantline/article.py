"""What every reader hands on: an article's metadata, its byline, its tagged awards and its text."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol


class Zone(StrEnum):
    """A zone is the part of an article that a block stands in."""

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


class Author(NamedTuple):
    """A person who wrote the article."""

    surname: str
    given_names: str  # or their initials; may be empty
    orcid: str | None = None


class Byline(Protocol):
    """Who wrote an article, where and when. A reader may put off the work until it is asked, so ask only in need."""

    @property
    def authors(self) -> tuple[Author, ...]: ...

    @property
    def affiliations(self) -> tuple[str, ...]: ...

    @property
    def year(self) -> int | None: ...


class ListedByline(NamedTuple):
    """A byline that has been read."""

    authors: tuple[Author, ...] = ()
    affiliations: tuple[str, ...] = ()
    year: int | None = None


@dataclass(slots=True)
class Metadata:
    """Metadata identifies an article, and gives triage the text that it reads."""

    title: str = ""
    abstract: str = ""
    mesh: tuple[str, ...] = ()
    doi: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    publisher: str | None = None


class Preview(NamedTuple):
    """What a cheap look at a file tells: enough to give it an id, and to choose among the files of one article."""

    format: str
    metadata: Metadata
    has_text: bool = True  # not if it is only metadata, a scan, or cut short
    withdrawn: tuple[str, ...] | None = None  # the PMIDs, where it is PubMed's list of deletions and no article


@dataclass(slots=True)
class Article:
    """An article is what a reader made of one document, whatever its format."""

    format: str
    # In document order. When read with a scanner, blocks that cannot matter may be left out.
    blocks: list[Block]
    # A function, because finding grants does not need it and should not pay for it.
    metadata: Callable[[], Metadata] = Metadata
    awards: list[TaggedAward] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    title: str = ""
    byline: Byline = field(default_factory=ListedByline)
