"""What a user says of the articles that they hand in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from grantline.errors import UsageError
from grantline.events import MAX_LABEL_CHARACTERS, Event
from grantline.sources.entries import Entry


@dataclass(frozen=True)
class Labels:
    """Each one that is given replaces what a file or an event says itself."""

    publisher: str | None = None
    article_id: str | None = None
    revision: str | None = None

    def __post_init__(self) -> None:
        for name, value in {"publisher": self.publisher, "id": self.article_id, "revision": self.revision}.items():
            if value is not None and not (value.strip() and value.isprintable() and len(value) <= MAX_LABEL_CHARACTERS):
                raise UsageError(f"the {name} must be 1 to {MAX_LABEL_CHARACTERS:,} printable characters")

    def apply(self, entries: Iterable[Entry[Event]]) -> Iterator[Entry[Event]]:
        """Raises a UsageError, before any event, if one id is given to several articles."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        for entry in entries if self.article_id is None else _of_one_article(entries):
            yield replace(entry, value=replace(entry.value, **given)) if isinstance(entry.value, Event) else entry


def _of_one_article(entries: Iterable[Entry[Event]]) -> Iterator[Entry[Event]]:
    article = None
    for entry in entries:
        if not isinstance(entry.value, Event):
            yield entry
        elif article is None:
            article = entry
        else:
            raise UsageError(f"an id names one article, but there are several: {article.origin} and {entry.origin}")
    if article:
        yield article
