"""Reads what the workers published, and applies the rule of which outcome stands."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple, cast

import orjson

from grantline.records import SCHEMA_VERSION, Record
from grantline.standing import Stamp, standing
from grantline.stream.kafka import headers
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message
from grantline.stream.kafka.topics import Topics
from grantline.stream.tools.tail import end_offsets, read_topics


class Publication(NamedTuple):
    """A record or a withdrawal, as it lies on a topic."""

    article_id: str
    publisher: str | None
    record: Record | None  # None for a withdrawal
    stamp: Stamp


def publication_of(message: Message) -> Publication | None:
    """None for a message that is neither a record of this schema version nor a tombstone."""
    if message.value is None:
        publisher, revision = message.header(headers.PUBLISHER), message.header(headers.REVISION)
        return Publication(message.key_text or "", publisher, None, _stamp(message, publisher, revision))
    with suppress(orjson.JSONDecodeError):
        fields = orjson.loads(message.value)
        is_whole = isinstance(fields, dict) and Record.__required_keys__ <= fields.keys()
        if is_whole and fields["schema_version"] == SCHEMA_VERSION and isinstance(fields["article_id"], str):
            stamp = _stamp(message, fields.get("publisher"), fields.get("revision"))
            return Publication(fields["article_id"], fields.get("publisher"), cast(Record, fields), stamp)
    return None


def _stamp(message: Message, publisher: str | None, revision: str | int | None) -> Stamp:
    is_confined = message.header(headers.CONFINED) is not None
    stamp = headers.stamp_of(message, revision)
    return stamp._replace(publisher=publisher, is_confined=is_confined, is_withdrawal=message.value is None)


class Standings:
    """Knows which record stands for each article of the output or the triage topic.

    It reads the topic once for the stamps and again for the records, so that it need not hold the records.
    """

    def __init__(self, connection: Connection, topics: Topics, topic: str) -> None:
        self._connection, self._topic = connection, topic
        self._sources = {topic, topics.output}  # withdrawals are in the output alone
        self._stamps: dict[str, list[tuple[Stamp, str]]] = defaultdict(list)
        self._ends = end_offsets(connection, self._sources)
        for message in self._up_to_the_ends(self._sources):
            self._enter(message)

    def records(self) -> Iterator[Message]:
        """Each article's standing record, and any message that is no publication."""
        return (each for each in self._up_to_the_ends([self._topic]) if each.value is not None and self._stands(each))

    def changes(self) -> Iterator[Message]:
        """Waits for further records and tombstones, and gives those that stand when they arrive."""
        for message in read_topics(self._connection, self._sources, follow=True, starts=self._ends):
            if self._enter(message) and self._stands(message):
                yield message

    def _up_to_the_ends(self, topics: Collection[str]) -> Iterator[Message]:
        return (each for each in read_topics(self._connection, topics) if each.offset < self._ends[each.partition])

    def _enter(self, message: Message) -> bool:
        is_relevant = message.partition.topic == self._topic or message.value is None
        if is_relevant and (found := publication_of(message)):
            self._stamps[found.article_id].append((found.stamp, message.position))
        return is_relevant

    def _stands(self, message: Message) -> bool:
        found = publication_of(message)
        return found is None or standing(self._stamps[found.article_id], lambda each: each[0])[1] == message.position
