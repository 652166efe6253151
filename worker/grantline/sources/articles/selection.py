"""Documents → one event an article.

The files of an article can lie anywhere in a package, so documents are held back and chosen among in batches. Across
batches a register sees to it that a worse file never follows a better one, which it would replace.
"""

import sqlite3
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import PurePosixPath

from grantline.errors import Refusal, Unavailable
from grantline.events import Event
from grantline.sources.articles.documents import Document, Found
from grantline.sources.articles.manifests import Manifest, linked_files
from grantline.sources.articles.renditions import Rendition, Supplements, group
from grantline.sources.entries import Entry, Notice

MAX_BATCH_FILES = 10_000
MAX_BATCH_BYTES = 1 << 30
_IN_MEMORY_BYTES = 32 << 20
_SUPPLEMENT = Notice("passed over: it only comes with an article")


def select(found: Iterable[Found], publisher: str | None, *, keep_named: bool = False) -> Iterator[Entry[Event]]:
    """In the order of the input. With `keep_named`, a file that is in no folder or package is never passed over."""
    with closing(_Register(keep_named)) as register, closing(_Batch(publisher, register)) as batch:
        for each in found:
            location = each.location if isinstance(each, Document) else None
            stands_alone = location is not None and not location.in_package and (keep_named or location.in_set)
            if stands_alone:
                yield from batch.drain()
            batch.add(each)
            if stands_alone or batch.is_full:
                yield from batch.drain()
        yield from batch.drain()


class _Batch:
    """What has been found and not yet chosen among. The contents wait in a temporary file."""

    def __init__(self, publisher: str | None, register: "_Register") -> None:
        self._publisher, self._register = publisher, register
        self._contents = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._waiting: list[Rendition | Entry[Event]] = []
        self._manifests: list[Manifest] = []

    @property
    def is_full(self) -> bool:
        return len(self._waiting) >= MAX_BATCH_FILES or self._contents.tell() >= MAX_BATCH_BYTES

    def add(self, found: Found) -> None:
        if isinstance(found, Manifest):
            self._manifests.append(found)
        elif isinstance(found, Document):
            try:
                self._contents.write(found.content)
            except OSError as error:
                raise Unavailable(f"cannot write to {tempfile.gettempdir()}: {error.strerror}") from error
            self._waiting.append(Rendition(found.location, found.preview, len(found.content)))
            if found.preview.format == "jats" and (links := linked_files(found.content, found.location.path)):
                self._manifests.append(links)
        else:
            self._waiting.append(found)

    def drain(self) -> Iterator[Entry[Event]]:
        renditions = [each for each in self._waiting if isinstance(each, Rendition)]
        supplements = Supplements(renditions, self._manifests)
        articles = group([each for each in renditions if not supplements.includes(each)], self._manifests)
        self._contents.seek(0)
        for each in self._waiting:
            if isinstance(each, Entry):
                if isinstance(each.value, Event):
                    self._register.withdraw(each.value.article_id)
                is_excused = isinstance(each.value, Refusal) and supplements.includes_path(PurePosixPath(each.origin))
                yield Entry(each.origin, _SUPPLEMENT) if is_excused else each
                continue
            content = self._contents.read(each.size)
            if (article := articles.get(each)) is None:
                yield Entry(each.location.origin, _SUPPLEMENT)
            elif article.best is not each:
                yield each.location.passed_over(f"its article is read from {article.best.location.origin}")
            else:
                event = Document(each.location, content, each.preview).event(article.identifier, self._publisher)
                yield from self._register.enter(event, each, zlib.crc32(content))
        self._waiting, self._manifests = [], []
        self._contents.seek(0)

    def close(self) -> None:
        self._contents.close()


class _Register:
    """The file that each id was last given to. A temporary database, so that ten million ids cost no memory."""

    def __init__(self, keep_named: bool) -> None:
        self._keep_named = keep_named
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, rank, checksum, origin) WITHOUT ROWID")

    def enter(self, event: Event, rendition: Rendition, checksum: int) -> Iterator[Entry[Event]]:
        location, rank = rendition.location, bytes(rendition.rank)
        query = "SELECT rank, checksum, origin FROM ids WHERE id = ?"
        if earlier := self._database.execute(query, [event.article_id]).fetchone():
            earlier_rank, earlier_checksum, origin = earlier
            is_copy = checksum == earlier_checksum
            if (is_copy or rank < earlier_rank) and (location.in_package or not self._keep_named):
                yield location.passed_over(f"its article is read from {origin}")
                return
            if not is_copy:
                clash = f"has the id {event.article_id!r}, as {origin} has, but other content"
                yield Entry(location.origin, Notice(f"{clash}; where records are kept by id, it replaces that one"))
        row = event.article_id, rank, checksum, location.origin
        self._database.execute("INSERT OR REPLACE INTO ids VALUES (?, ?, ?, ?)", row)
        yield Entry(location.origin, event, rendition.size)

    def withdraw(self, article_id: str) -> None:
        self._database.execute("DELETE FROM ids WHERE id = ?", [article_id])

    def close(self) -> None:
        self._database.close()
