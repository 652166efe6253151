"""Sends events, or any keyed messages, to one topic."""

from types import TracebackType
from typing import Self

from grantline import events
from grantline.errors import Reason, Refusal
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.kafka.settings import MIB
from grantline.stream.kafka.topics import require_topics

_PENDING_BYTES = 8 * MIB
_DELIVERY_SECONDS = 120.0


class Submitter:
    """A context manager. Once it is left without an error, the broker has acknowledged every message."""

    def __init__(self, connection: Connection, topic: str) -> None:
        cluster = KafkaCluster(connection)
        limits = cluster.message_limits([topic])
        require_topics([topic], limits)
        self._topic = topic
        self._limit = limits[topic]
        self._producer = cluster.producer(self._limit)
        self._pending: list[Outgoing] = []
        self._pending_bytes = 0

    def send_event(self, event: events.Event) -> None:
        self.send(event.article_id.encode(), events.encode_event(event))

    def send(self, key: bytes | None, value: bytes | None) -> None:
        """Raises a Refusal for a message that is too large for the topic; others can still be sent."""
        message = Outgoing(self._topic, key, value)
        if message.size > self._limit:
            raise Refusal(
                Reason.OVER_LIMIT,
                f"the message has {message.size:,} bytes and the topic {self._topic} takes {self._limit:,}",
            )
        self._pending.append(message)
        self._pending_bytes += message.size
        if self._pending_bytes >= _PENDING_BYTES:
            self.flush()

    def flush(self) -> None:
        """Messages wait here until there are enough of them, or until this is called."""
        pending, self._pending, self._pending_bytes = self._pending, [], 0
        self._producer.deliver(pending, _DELIVERY_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            self.flush()  # also after an error: what was accepted before it is still sent
        finally:
            self._producer.close()
