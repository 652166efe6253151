"""The two ends of the stream: a feeder that never pauses, and a downstream reader that notes what it has seen."""

import itertools
import json
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from confluent_kafka import Producer

from tests.chaos import log
from tests.chaos.events import EXPECTED_HEADER, Event
from tests.chaos.waiting import PATIENCE_SECONDS

EVENTS_A_SECOND = 50
_TICK_SECONDS = 0.2


class _Background(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()
        if self.is_alive():
            self.join()


class Feeder(_Background):
    def __init__(self, bootstrap: str, events: Iterator[Event]) -> None:
        super().__init__()
        self.sent = 0
        self._events = events
        self._lock = threading.Lock()
        settings = {
            "enable.idempotence": True,
            # With more, a brand-new partition can bounce the first batch and take the second, which fails the first.
            "max.in.flight": 1,
            "partitioner": "murmur2",
            "message.timeout.ms": 0,  # outlasts any outage
            "queue.buffering.max.messages": 0,
        }
        self._producer = Producer(log.client_settings(bootstrap) | settings)

    def run(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            self.send(round(EVENTS_A_SECOND * _TICK_SECONDS))

    def send(self, count: int) -> None:
        with self._lock:
            for key, value, expected in itertools.islice(self._events, max(count, 0)):
                self._producer.produce(log.INPUT, value, key, headers={EXPECTED_HEADER: expected.encode()})
                self.sent += 1
            self._producer.poll(0)

    def finish(self) -> None:
        self.close()
        self._producer.flush(PATIENCE_SECONDS)


class Sighting(NamedTuple):
    revision: int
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
                        self.newest[entry.source.partition] = Sighting(record["revision"], record["model"])
