"""What an event costs in each partition. It is committed with the offsets, where `grantline lag` finds it."""

from collections import Counter, defaultdict

from grantline.stream.kafka.messages import Partition

_REMEMBERED_EVENTS = 100


class Costs:
    """Keeps a moving average of the seconds that each partition's events took."""

    def __init__(self) -> None:
        self.seconds_each: defaultdict[Partition, float] = defaultdict(float)
        self._events: Counter[Partition] = Counter()

    def note(self, partition: Partition, seconds: float) -> None:
        self._events[partition] = min(self._events[partition] + 1, _REMEMBERED_EVENTS)
        self.seconds_each[partition] += (seconds - self.seconds_each[partition]) / self._events[partition]
