"""Reads Kafka's log through librdkafka, so that a fault of the worker's own client cannot hide itself."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, TopicPartition

from tests.chaos.waiting import PATIENCE_SECONDS, Failure

# The names in docs/messages.md, written out again because the harness takes nothing from grantline.stream.
INPUT = "article-events"
RECORDS = "grant-records"
DEAD_LETTERS = "article-dead-letters"
TRIAGE = "article-triage"
OUTPUTS = (RECORDS, DEAD_LETTERS, TRIAGE)
GROUP = "grantline"
PARTITIONS = 12


class Position(NamedTuple):
    """The time tells an event from one at its offset in a topic made anew."""

    partition: int
    offset: int
    time_ms: int

    def __str__(self) -> str:
        return f"{INPUT}/{self.partition}@{self.offset} of {self.time_ms}"


class Entry(NamedTuple):
    topic: str
    position: Position
    key: bytes | None
    value: bytes | None
    headers: dict[str, bytes]

    @classmethod
    def of(cls, message: Any) -> "Entry":
        position = Position(message.partition(), message.offset(), message.timestamp()[1])
        return cls(message.topic(), position, message.key(), message.value(), dict(message.headers() or ()))

    @property
    def source(self) -> Position:
        """Where this output's event stood."""
        names = ("source-partition", "source-offset", "event-time-ms")
        return Position(*(int(self.headers.get(f"grantline-{name}", -1)) for name in names))


def client_settings(bootstrap: str) -> dict[str, Any]:
    """A client that is quick to notice a returned broker, so that recovery times are the worker's and not its own."""
    return {
        "bootstrap.servers": bootstrap,
        "log_level": 0,  # lost connections are the point here
        "reconnect.backoff.max.ms": 500,
        "topic.metadata.refresh.interval.ms": 2000,
    }


def reader(bootstrap: str, topics: Iterable[str], *, committed: bool, start: int = OFFSET_BEGINNING) -> Consumer:
    settings = {
        "group.id": "chaos",  # librdkafka wants one, though no group is joined
        "enable.auto.commit": False,
        "enable.partition.eof": True,
        "fetch.wait.max.ms": 100,
        "fetch.error.backoff.ms": 100,
        "auto.offset.reset": "error",
        "isolation.level": "read_committed" if committed else "read_uncommitted",
    }
    consumer = Consumer(client_settings(bootstrap) | settings)
    consumer.assign([TopicPartition(topic, number, start) for topic in topics for number in range(PARTITIONS)])
    return consumer


def entries(messages: Iterable[Any]) -> Iterator[Entry]:
    return (Entry.of(message) for message in messages if message is not None and not message.error())


def read_to_end(bootstrap: str, topics: Iterable[str], *, committed: bool) -> Iterator[Entry]:
    with closing(reader(bootstrap, topics, committed=committed)) as consumer:
        unfinished: set[object] = {(each.topic, each.partition) for each in consumer.assignment()}
        deadline = time.monotonic() + PATIENCE_SECONDS
        while unfinished:
            if time.monotonic() > deadline:
                raise Failure(f"could not read to the end of {unfinished}")
            for message in consumer.consume(10_000, timeout=0.2):
                if not (error := message.error()):
                    deadline = time.monotonic() + PATIENCE_SECONDS
                    yield Entry.of(message)
                elif error.code() == KafkaError._PARTITION_EOF:
                    unfinished.discard((message.topic(), message.partition()))
