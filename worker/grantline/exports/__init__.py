"""Records → the formats that databases load, a spreadsheet, or a page to read.

A `Target` is a format: an opening, a piece for each record, and a closing. `Export` streams records through one, and
keeps account of what it leaves out. `sheet` and `page` are for people, and show everything with its status.
`deposits/` are loaded unseen, and carry only what is accepted.
"""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name
from typing import cast

from grantline.errors import UsageError
from grantline.exports.target import Options, Purpose, Target, doubts_funding, is_accepted, is_deposited, is_doi
from grantline.records import Record, as_published, outdates_verdict
from grantline.standing import UNNAMED, Succession

__all__ = ["TARGETS", "Export", "Options", "export"]

# Each is a function from `Options` to a `Target`, imported only when it is asked for.
_MAKERS = {
    "medline": "deposits.medline:fragments",
    "jats": "deposits.jats:fragments",
    "crossref": "deposits.crossref:fragments",
    "crossref-deposit": "deposits.crossref:resource_deposit",
    "datacite": "deposits.datacite:fragments",
    "datacite-update": "deposits.datacite:update_bodies",
    "csv": "sheet:sheet",
    "html": "page:page",
}
TARGETS = tuple(_MAKERS)


def export(records: Record | Iterable[Record], to: str, **options: str) -> str:
    """One document for these records, as `--to` gives it. An article that it leaves out is named in a warning.

    The options are `depositor_name`, `depositor_email`, `batch_id` and `jats_version`.
    """
    document = Export(to, Options(**options))
    several = cast(Iterable[Record], [records] if isinstance(records, dict) else records)
    if document.is_deposit:
        several = _standing(list(several))
    return document.start() + "".join(map(document.add, several)) + document.end()


def _standing(records: list[Record]) -> Iterator[Record]:
    """Metadata alone displaces nothing, and records that were given no id are each of another article."""
    rivals = {
        place: record
        for place, record in enumerate(records)
        if record["coverage"] == "full" and record["article_id"] != UNNAMED
    }
    succession = Succession()
    for place, record in rivals.items():
        succession.enter(record["article_id"], record.get("revision"), place)
    superseded = rivals.keys() - succession.standing_places()
    for place, record in enumerate(records):
        if place in superseded:
            warnings.warn(f"{record['article_id']}: left out: superseded", stacklevel=3)
        else:
            yield record


class Export:
    """A document written piece by piece, so that any number of records can stream through it."""

    def __init__(self, to: str, options: Options, notify: Callable[[str], None] = warnings.warn) -> None:
        self.name = to.lower()
        if self.name not in _MAKERS:
            raise UsageError(f"there is no export {to!r}; choose from {', '.join(TARGETS)}")
        self._target: Target = resolve_name(f"{__name__}.{_MAKERS[self.name]}")(options)
        self._notify = notify
        self._exported: Counter[str] = Counter()
        self._held_back: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()

    @property
    def is_deposit(self) -> bool:
        return self._target.purpose is not Purpose.READ

    def start(self) -> str:
        return self._target.start

    def add(self, record: Record) -> str:
        if not self.is_deposit:
            return self._target.render(record)
        if obstacle := self.obstacle(record):
            self._left_out[obstacle] += 1
            if self.omission(record):
                self._notify(f"{record['article_id']}: left out for having {obstacle}")
            return ""
        self._count("Grants", map(is_deposited, record["grants"]))
        self._count("Funders without a number", map(is_accepted, record["funders"]))
        if self._target.has_accessions:
            self._count("Accessions", map(is_accepted, record["databanks"]))
        return self._target.render(record)

    def end(self) -> str:
        return self._target.end

    def obstacle(self, record: Record) -> str | None:
        """What the record has, or lacks, that keeps it out of the document."""
        if self.is_deposit and record["coverage"] != "full":
            return "no full text"  # An empty entry would tell the database that the article has no grants.
        if self._target.purpose is not Purpose.REPLACE:
            return None
        if doubts_funding(record) or outdates_verdict(record):
            return "funding in review"
        if not all(map(is_deposited, record["grants"])):
            return "a grant without a funder"
        if not _has_funding(record):
            return "no funding"  # An empty entry would delete what others have deposited.
        return None if is_doi(record["article_id"]) else "no DOI as its id"

    def omission(self, record: Record) -> str | None:
        """The obstacle, if the user must hear of it: the article has funding, or a deposit may have said so."""
        matters = _has_funding(record) or _has_funding(as_published(record)) or outdates_verdict(record)
        return self.obstacle(record) if matters else None

    def summary(self) -> str | None:
        """What a deposit carries, and what it does not."""
        if not self.is_deposit:
            return None
        kinds = dict.fromkeys(["Grants", *self._exported, *self._held_back])
        counts = [f"{kind} exported: {self._exported[kind]:,}; held back: {self._held_back[kind]:,}." for kind in kinds]
        counts += (f"Records left out for having {why}: {count:,}." for why, count in self._left_out.items())
        return " ".join(counts)

    def _count(self, kind: str, verdicts: Iterable[bool]) -> None:
        for is_exported in verdicts:
            (self._exported if is_exported else self._held_back)[kind] += 1


def _has_funding(record: Record) -> bool:
    return bool(record["grants"] or record["funders"])
