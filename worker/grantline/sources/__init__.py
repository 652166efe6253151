"""Files, folders and packages → events, streaming.

`article_files` walks the paths that a user gives, `packages` opens the layers around an article, and `documents`
makes an event of each, with an id from `ids`. `event_files` reads events that are already written, and
`content_root` fetches the files that they name. All of them yield the sources and entries of `entries`, so a fault
costs one entry and never the run.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from grantline.errors import Refusal
from grantline.events import Event
from grantline.sources.article_files import article_sources
from grantline.sources.entries import Notice, Source
from grantline.sources.event_files import event_sources, read_rows
from grantline.sources.ids import IdRegister

__all__ = ["read_events", "read_paths", "read_rows"]

Notify = Callable[[str], None]


def _to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def read_paths(
    paths: Iterable[str | Path], publisher: str | None = None, notify: Notify = _to_stderr
) -> Iterator[tuple[str, Event | Refusal]]:
    """Each article in these files, folders and packages, with where it came from. "-" is standard input."""
    return _open_all(article_sources(paths, publisher), notify)


def read_events(path: str | Path, notify: Notify = _to_stderr) -> Iterator[tuple[str, Event | Refusal]]:
    """Each event in a file of JSON, compressed or not, with its line. "-" is standard input."""
    return _open_all(event_sources(path), notify)


def _open_all(sources: Iterable[Source], notify: Notify) -> Iterator[tuple[str, Event | Refusal]]:
    with IdRegister() as register:
        for source in sources:
            for entry in source.read():
                origin, value, identity = entry.origin, entry.value, entry.identity
                if identity and (clash := register.clash(identity, origin)):
                    notify(f"{origin}: {clash}")
                if isinstance(value, Notice):
                    notify(f"{origin}: {value.text}")
                else:
                    yield origin, value
