"""Files, folders and packages → events, streaming."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from grantline.errors import Refusal
from grantline.events import Event
from grantline.sources.article_files import article_parcels
from grantline.sources.event_files import event_parcels, read_rows
from grantline.sources.ids import IdLedger
from grantline.sources.parcels import Notice, Parcel

__all__ = ["read_events", "read_paths", "read_rows"]

Notify = Callable[[str], None]


def _to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def read_paths(
    paths: Iterable[str | Path], publisher: str | None = None, notify: Notify = _to_stderr
) -> Iterator[tuple[str, Event | Refusal]]:
    """Each article in these files, folders and packages, with where it came from. "-" is standard input."""
    return _open_all(article_parcels(paths, publisher), notify)


def read_events(path: str | Path, notify: Notify = _to_stderr) -> Iterator[tuple[str, Event | Refusal]]:
    """Each event in a file of JSON, compressed or not, with its line. "-" is standard input."""
    return _open_all(event_parcels(path), notify)


def _open_all(parcels: Iterable[Parcel], notify: Notify) -> Iterator[tuple[str, Event | Refusal]]:
    with IdLedger() as ledger:
        for parcel in parcels:
            for origin, value, claim in parcel.open():
                if claim and (clash := ledger.clash(claim, origin)):
                    notify(f"{origin}: {clash}")
                if isinstance(value, Notice):
                    notify(f"{origin}: {value.text}")
                else:
                    yield origin, value
