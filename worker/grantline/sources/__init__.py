"""Files, folders and packages → events, streaming.

`articles/` makes events of documents. `event_files` reads events that are already written, and `content_root` fetches
the files that they name. All of them yield `entries`, so a fault costs one entry and never the run. `streams` and
`layers` keep unpacking within bounds.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from grantline.errors import Reason, Refusal
from grantline.events import Event
from grantline.sources.articles.documents import Location
from grantline.sources.articles.files import find_documents
from grantline.sources.articles.packages import unpack
from grantline.sources.articles.selection import select
from grantline.sources.entries import Entry, Notice
from grantline.sources.event_files import event_sources, events_in, holds_events, read_rows
from grantline.sources.labels import Labels
from grantline.sources.streams import printable

__all__ = ["Labels", "article_entries", "read_events", "read_paths", "read_rows", "read_upload"]

Notify = Callable[[str], None]
_NO_LABELS = Labels()


def _to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def article_entries(paths: Iterable[str | Path], labels: Labels, *, keep_named: bool = False) -> Iterator[Entry[Event]]:
    return labels.apply(select(find_documents(paths), labels.publisher, keep_named=keep_named))


def read_paths(
    paths: Iterable[str | Path], labels: Labels = _NO_LABELS, notify: Notify = _to_stderr
) -> Iterator[tuple[str, Event | Refusal]]:
    """Each article in these files, folders and packages, with where it came from. "-" is standard input."""
    return _without_notices(article_entries(paths, labels), notify)


def read_events(path: str | Path, notify: Notify = _to_stderr) -> Iterator[tuple[str, Event | Refusal]]:
    """Each event in a file of JSON, compressed or not, with its line. "-" is standard input."""
    return _without_notices((entry for source in event_sources(path) for entry in source.read()), notify)


def read_upload(
    file: IO[bytes],
    name: str = "",
    *,
    publisher: str | None = None,
    article_id: str | None = None,
    revision: str | None = None,
    notify: Notify = _to_stderr,
) -> Iterator[tuple[str, Event | Refusal]]:
    """Each article in a seekable file from a client: a document, a package or a file of events.

    Raises a UsageError, before any event, for a bad label or for one id given to several articles.
    """
    labels, name = Labels(publisher, article_id, revision), printable(name)
    origin = name or "upload"
    if holds_events(file):
        entries = map(_without_path, (entry for source in events_in(file, origin) for entry in source.read()))
        return _without_notices(labels.apply(entries), notify)
    return _without_notices(labels.apply(select(unpack(file, Location(origin, name)), publisher)), notify)


def _without_path(entry: Entry[Event]) -> Entry[Event]:
    """A client could otherwise have another publisher's file read."""
    if isinstance(entry.value, Event) and entry.value.content_path:
        return Entry(entry.origin, Refusal(Reason.BAD_CONTENT_PATH, "an upload must hold the content itself"))
    return entry


def _without_notices(entries: Iterable[Entry[Event]], notify: Notify) -> Iterator[tuple[str, Event | Refusal]]:
    for entry in entries:
        if isinstance(entry.value, Notice):
            notify(f"{entry.origin}: {entry.value.text}")
        else:
            yield entry.origin, entry.value
