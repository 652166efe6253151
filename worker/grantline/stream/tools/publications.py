"""Reads what the workers published, and applies the rule of which outcome stands."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from typing import NamedTuple, cast

import orjson

from grantline.records import SCHEMA_VERSION, Record
from grantline.standing import Stamp, standing
from grantline.stream.kafka import headers
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.kafka.topics import Topics
from grantline.stream.tools.tail import end_offsets, read_topics


class Publication(NamedTuple):
    """A record or a withdrawal, as it lies on a topic."""

    article_id: str
    record: Record | None  # None for a withdrawal
    stamp: Stamp


def publication_of(message: Message) -> Publication | None:
    """None for a message that is neither a record of this schema version nor a tombstone."""
    if message.value is None:
        publisher, revision = message.header(headers.PUBLISHER), message.header(headers.REVISION)
        return Publication(message.key_text or "", None, _stamp(message, publisher, revision))
    with suppress(orjson.JSONDecodeError):
        fields = orjson.loads(message.value)
        is_whole = isinstance(fields, dict) and Record.__required_keys__ <= fields.keys()
        if is_whole and fields["schema_version"] == SCHEMA_VERSION and isinstance(fields["article_id"], str):
            stamp = _stamp(message, fields.get("publisher"), fields.get("revision"))
            return Publication(fields["article_id"], cast(Record, fields), stamp)
    return None


def _stamp(message: Message, publisher: str | None, revision: str | int | None) -> Stamp:
    is_confined = message.header(headers.CONFINED) is not None
    stamp = headers.stamp_of(message, revision)
    return stamp._replace(publisher=publisher, is_confined=is_confined, is_withdrawal=message.value is None)


class _Placed(NamedTuple):
    """A publication's stamp, and where the rest of it lies."""

    stamp: Stamp
    partition: Partition
    offset: int


class Standings:
    """Knows which record stands for each article of the output or the triage topic.

    It holds only stamps, and reads the records that stand a second time.
    """

    def __init__(self, connection: Connection, topics: Topics, topic: str) -> None:
        self._connection, self._topic = connection, topic
        self._outcomes: dict[str, list[_Placed]] = defaultdict(list)
        self._strays: set[tuple[Partition, int]] = set()
        sources = {topic, topics.output}  # withdrawals are in the output alone
        self.ends = end_offsets(connection, sources)
        for message in self._up_to_the_ends(sources):
            if not self.concerns(message):
                continue
            if found := publication_of(message):
                self.enter(found, message)
            else:
                self._strays.add((message.partition, message.offset))

    def concerns(self, message: Message) -> bool:
        return message.partition.topic == self._topic or message.value is None

    def enter(self, found: Publication, message: Message) -> None:
        self._outcomes[found.article_id].append(_Placed(found.stamp, message.partition, message.offset))

    def stands(self, found: Publication) -> bool:
        """Of one that has been entered."""
        return self._standing(found.article_id).stamp is found.stamp

    def records(self) -> Iterator[Message]:
        """Each article's standing record, and any message that is no publication."""
        winners = map(self._standing, self._outcomes)
        wanted = self._strays | {(each.partition, each.offset) for each in winners if not each.stamp.is_withdrawal}
        return (each for each in self._up_to_the_ends([self._topic]) if (each.partition, each.offset) in wanted)

    def record_of(self, article_id: str) -> Record | None:
        """Fetches the one that stands."""
        if article_id not in self._outcomes:
            return None
        _, partition, offset = self._standing(article_id)
        with closing(read_topics(self._connection, [partition.topic], starts={partition: offset})) as messages:
            message = next(messages, None)
        found = publication_of(message) if message and message.offset == offset else None
        return found.record if found else None

    def _standing(self, article_id: str) -> _Placed:
        return standing(self._outcomes[article_id], lambda each: each.stamp)

    def _up_to_the_ends(self, topics: Collection[str]) -> Iterator[Message]:
        return (each for each in read_topics(self._connection, topics) if each.offset < self.ends[each.partition])
