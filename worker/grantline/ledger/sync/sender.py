"""Events → the input topic."""

import threading
from collections.abc import Sequence

from grantline.errors import GrantlineError, Reason, Refusal, Unavailable
from grantline.events import Event, encode_event
from grantline.stream.kafka import headers
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.messages import Outgoing, Partition
from grantline.stream.kafka.producer import Producer
from grantline.stream.kafka.topics import require_topics

DELIVERY_SECONDS = 10.0


class Sender:
    """One producer for all of a server's requests. It connects on first use, and again after a failure."""

    def __init__(self, cluster: KafkaCluster, topic: str) -> None:
        self._cluster, self._topic = cluster, topic
        self._lock = threading.Lock()
        self._producer: Producer | None = None
        self._limit = 0

    def message(self, event: Event, *, is_confined: bool) -> Outgoing:
        """Raises a Refusal for an event that is too large for the topic."""
        marks = [(headers.CONFINED, b"true")] if is_confined else []
        message = Outgoing(self._topic, event.article_id.encode(), encode_event(event), marks)
        # Nothing is refused for a limit that has since been raised.
        if message.size > self._limit and message.size > (limit := self._read_limit()):
            raise Refusal(Reason.OVER_LIMIT, f"the event has {message.size:,} bytes; the limit is {limit:,}")
        return message

    def deliver(self, messages: Sequence[Outgoing]) -> list[tuple[Partition, int]]:
        """Where each message landed. After Unavailable, any of them may have."""
        producer = None
        try:
            producer = self._connected()
            return producer.deliver(messages, DELIVERY_SECONDS)
        except GrantlineError as error:
            if producer is self._producer:
                self.close()  # or it would go on trying, long after the publisher was told that it failed
            raise Unavailable(str(error)) from error

    def close(self) -> None:
        with self._lock:
            producer, self._producer, self._limit = self._producer, None, 0
        if producer:
            producer.close()

    def _connected(self) -> Producer:
        with self._lock:
            self._producer = self._producer or self._cluster.producer(self._limit or self._read_limit())
            return self._producer

    def _read_limit(self) -> int:
        try:
            limits = self._cluster.message_limits([self._topic])
            require_topics([self._topic], limits)
        except GrantlineError as error:  # a missing topic or right is not the publisher's fault either
            raise Unavailable(str(error)) from error
        self._limit = limits[self._topic]
        return limits[self._topic]
