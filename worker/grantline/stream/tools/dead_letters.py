"""Reads the dead-letter topic."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from grantline.standing import Source
from grantline.stream.kafka import headers
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message
from grantline.stream.tools.tail import read_topics


class DeadLetter(NamedTuple):
    """All but the event's bytes, so that a great many fit in memory."""

    position: str
    source: Source | None
    reason: str
    detail: str
    article_id: str | None
    publisher: str | None
    truncated: bool

    @classmethod
    def of(cls, message: Message) -> "DeadLetter":
        return cls(
            position=message.position,
            source=headers.source_of(message),
            reason=message.header(headers.REASON) or "unknown",
            detail=message.header(headers.DETAIL) or "",
            article_id=message.header(headers.ARTICLE_ID) or message.key_text,
            publisher=message.header(headers.PUBLISHER),
            truncated=message.header(headers.TRUNCATED_FROM) is not None,
        )


@dataclass(frozen=True)
class Selection:
    """An empty collection selects all."""

    reasons: Collection[str] = ()
    publishers: Collection[str] = ()

    def __contains__(self, letter: DeadLetter) -> bool:
        by_reason = not self.reasons or letter.reason in self.reasons
        return by_reason and (not self.publishers or letter.publisher in self.publishers)


@dataclass
class Group:
    """The dead letters of one reason."""

    example: DeadLetter
    count: int = 0
    publishers: Counter[str] = field(default_factory=Counter)


def read_dead_letters(connection: Connection, topic: str, selection: Selection) -> Iterator[DeadLetter]:
    return (letter for letter in map(DeadLetter.of, read_topics(connection, [topic])) if letter in selection)


def group_by_reason(letters: Iterable[DeadLetter]) -> dict[str, Group]:
    """The commonest reason first."""
    groups: dict[str, Group] = {}
    for letter in letters:
        group = groups.setdefault(letter.reason, Group(letter))
        group.count += 1
        if letter.publisher:
            group.publishers[letter.publisher] += 1
    return dict(sorted(groups.items(), key=lambda item: (-item[1].count, item[0])))
