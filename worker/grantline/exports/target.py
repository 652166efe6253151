"""What an export consists of, and which findings a deposit may carry."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from grantline.records import Credit, Databank, Grant, Record

_DOI = re.compile(r"10\.[0-9]{4,9}/\S{1,200}")  # as Crossref's schema bounds it


class Options(NamedTuple):
    """What some targets must be told besides the records."""

    depositor_name: str | None = None
    depositor_email: str | None = None
    batch_id: str | None = None
    jats_version: str = "1.1"


class Purpose(Enum):
    """What the receiver does with an export, which decides what may be in it."""

    READ = auto()  # A person reads it, so it shows everything.
    MERGE = auto()  # It is added to what a database has, so it may be partial.
    REPLACE = auto()  # It takes the place of what a database has, so it must be whole.


class Target(NamedTuple):
    """A format: its opening, the text of one record, and its closing."""

    start: str
    render: Callable[[Record], str]
    end: str
    purpose: Purpose
    has_accessions: bool = False


def status_of(finding: Grant | Credit | Databank) -> str:
    """The first release gave no status to funders without a number, nor to accessions, so nothing vouches for those."""
    return finding.get("status", "review")


def is_accepted(finding: Grant | Credit | Databank) -> bool:
    return status_of(finding) == "accepted"


def doubts_funding(record: Record) -> bool:
    """Such an article is never `checked`, and is left out of a document that must be whole."""
    return not (all(map(is_accepted, record["grants"])) and all(map(is_accepted, record["funders"])))


def is_deposited(grant: Grant) -> bool:
    return is_accepted(grant) and grant["funder"] is not None


def is_doi(text: str) -> bool:
    return text.isprintable() and _DOI.fullmatch(text) is not None
