"""Records → the formats that databases load, a spreadsheet, or a page to read."""

from collections.abc import Iterable
from importlib import import_module
from typing import cast

from grantline.errors import UsageError
from grantline.exports.target import Target, held_back
from grantline.records import Record

__all__ = ["TARGETS", "Export", "export"]

# Each module has a TARGET, and is imported only when it is asked for.
_MODULES = {
    "medline": "medline",
    "jats": "jats",
    "crossref": "crossref",
    "datacite": "datacite",
    "csv": "sheet",
    "html": "page",
}
TARGETS = tuple(_MODULES)


def export(records: Record | Iterable[Record], to: str) -> str:
    """One document for these records. `to` is medline, jats, crossref, datacite, csv or html."""
    document = Export(to)
    several = cast(Iterable[Record], [records] if isinstance(records, dict) else records)
    return document.start() + "".join(map(document.add, several)) + document.end()


class Export:
    """A document written piece by piece, so that any number of records can stream through it."""

    def __init__(self, to: str) -> None:
        if to not in _MODULES:
            raise UsageError(f"there is no export {to!r}; choose from {', '.join(TARGETS)}")
        self._target: Target = import_module(f"{__name__}.{_MODULES[to]}").TARGET
        self._grants = self._held_back = self._unread = 0

    def start(self) -> str:
        return self._target.start

    def add(self, record: Record) -> str:
        if self._target.is_deposit and record["coverage"] != "full":
            self._unread += 1  # An empty entry would tell the database that the article has no grants.
            return ""
        self._grants += len(record["grants"])
        self._held_back += held_back(record)
        return self._target.render(record)

    def end(self) -> str:
        return self._target.end

    def summary(self) -> str | None:
        """What a deposit left out."""
        if not self._target.is_deposit:
            return None
        unread = f" Records left out for having no full text: {self._unread:,}." if self._unread else ""
        return (
            f"Grants exported: {self._grants - self._held_back:,}; "
            f"held back for review or for want of a funder: {self._held_back:,}.{unread}"
        )
