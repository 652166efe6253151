"""The largest message that each topic takes. An operator may change that while the worker runs."""

from collections.abc import Collection

from grantline.errors import Unavailable
from grantline.stream.clock import Clock
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.kafka.ports import Cluster

# To test a ceiling costs a failed transaction and a rebalance, so it is believed for this long.
CEILING_SECONDS = 600.0


class Limits:
    """Knows the limit that each topic tells, and a lower ceiling where the broker has refused a message within it."""

    def __init__(self, cluster: Cluster, topics: Collection[str], clock: Clock) -> None:
        self._cluster, self._topics, self._clock = cluster, topics, clock
        self.told: dict[str, int] = {}  # without the topics that do not exist
        self._ceilings: dict[str, tuple[int, float]] = {}  # with the time at which each lapses

    def read(self) -> None:
        before, self.told = self.told, self._cluster.message_limits(self._topics)
        self._ceilings = {
            topic: (size, lapses)
            for topic, (size, lapses) in self._ceilings.items()
            if self.told.get(topic) == before.get(topic) and self._clock.monotonic() < lapses
        }

    def of(self, topic: str) -> int:
        if topic not in self.told:
            self.read()
        if topic not in self.told:
            raise Unavailable(f"there is no topic called {topic}; `grantline topics` creates the topics")
        return min(self.told[topic], self._ceilings[topic][0]) if topic in self._ceilings else self.told[topic]

    def refused(self, message: Outgoing) -> None:
        self._ceilings[message.topic] = message.size * 9 // 10, self._clock.monotonic() + CEILING_SECONDS
