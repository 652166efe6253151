"""The two ends of the stream: a feeder, and a downstream reader that notes what it has seen."""

import itertools
import json
import threading
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from confluent_kafka import KafkaError, Producer

from tests.chaos import log
from tests.chaos.events import EXPECTED_HEADER, SERIAL_HEADER, Event, serial_of
from tests.chaos.waiting import PATIENCE_SECONDS

EVENTS_A_SECOND = 50
_TICK_SECONDS = 0.2
_MOST_AHEAD = 1500  # or, on a machine too busy for the steady flow, the replicas would never catch up
_BY_PARTITIONER = -1


class _Background(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()
        if self.is_alive():
            self.join()


class Feeder(_Background):
    """Sends through one producer, so that within a partition the order of sending is that of the log."""

    def __init__(self, bootstrap: str, events: Iterator[Event], downstream: "Downstream") -> None:
        super().__init__()
        self.sent = 0
        self.errors: Counter[str] = Counter()
        self._brokers, self._events, self._downstream = bootstrap, events, downstream
        self._lock = threading.RLock()
        self._time_ms = 0
        self.connect()

    def connect(self) -> None:
        settings = log.client_settings(self._brokers) | {
            "enable.idempotence": True,
            # With more, a brand-new partition can bounce the first batch and take the second, which fails the first.
            "max.in.flight": 1,
            "partitioner": "murmur2",
            "message.timeout.ms": 0,  # outlasts any outage
            "queue.buffering.max.messages": 0,
            # A broker that is starting can deny that the topic exists, which would fail all that is queued.
            "topic.metadata.propagation.max.ms": 3_600_000,
            "delivery.report.only.error": True,
            "on_delivery": self._undelivered,
        }
        self._producer = Producer(settings)

    def run(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            is_far_ahead = self.sent - min(seen.serial for seen in self._downstream.newest) >= _MOST_AHEAD
            self.send(1 if is_far_ahead else round(EVENTS_A_SECOND * _TICK_SECONDS))

    def _undelivered(self, error: KafkaError | None, _: object) -> None:
        if error:
            self.errors[error.name()] += 1

    def send(self, count: int) -> None:
        with self._lock:
            for key, value, expected, by_crc32 in itertools.islice(self._events, max(count, 0)):
                # Between partitions only the time says which event is later, so no two may share a millisecond.
                self._time_ms = max(self._time_ms + 1, int(time.time() * 1000))
                headers = {EXPECTED_HEADER: expected.encode(), SERIAL_HEADER: str(self.sent).encode()}
                partition = zlib.crc32(key) % log.PARTITIONS if by_crc32 else _BY_PARTITIONER
                self._producer.produce(log.INPUT, value, key, partition, headers=headers, timestamp=self._time_ms)
                self.sent += 1
            self._producer.poll(0)

    def flush(self) -> None:
        self._producer.flush(PATIENCE_SECONDS)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stops the steady flow. The caller may still send."""
        with self._lock:
            yield


class Sighting(NamedTuple):
    serial: int
    model: str


class Downstream(_Background):
    """Keeps the newest committed record that came of each input partition."""

    def __init__(self, bootstrap: str) -> None:
        super().__init__()
        self.newest = [Sighting(-1, "")] * log.PARTITIONS
        self._brokers = bootstrap

    def run(self) -> None:
        with closing(log.reader(self._brokers, [log.RECORDS], committed=True)) as reader:
            while not self._closed.is_set():
                for entry in log.entries(reader.consume(1000, timeout=0.1)):
                    if entry.value:
                        record = json.loads(entry.value)
                        # An input partition feeds several output partitions, so its records come out of order.
                        seen = [Sighting(serial_of(grant["number"]), record["model"]) for grant in record["grants"]]
                        self.newest[entry.source.partition] = max([self.newest[entry.source.partition], *seen])
