"""One replica's transactions, each begun only when the last has left nothing behind and the input is still the same."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence

from grantline.stream.clock import Clock
from grantline.stream.kafka import settings
from grantline.stream.kafka.messages import Checkpoint, Outgoing, Partition
from grantline.stream.kafka.ports import BrokerError, Inspection, Membership, TopicState, TransactionalProducer
from grantline.stream.transactions.markers import GROUP_OFFSETS, Markers

_LOOK_SECONDS = 0.005


class Remade(BrokerError):
    """A topic that is being read has been deleted, so its offsets mean nothing any more."""


def commit_seconds(messages: Sequence[Outgoing]) -> float:
    """A batch that is too large for the link shrinks, but one message cannot. So the deadline follows the largest.

    It goes by doublings, because each new deadline takes a new producer.
    """
    needed = max((message.size for message in messages), default=0) / settings.SLOWEST_BYTES_A_SECOND
    doublings = math.ceil(math.log2(max(needed / settings.COMMIT_SECONDS, 1)))
    return float(min(settings.COMMIT_SECONDS * 2**doublings, settings.MAX_COMMIT_SECONDS))


class Committer:
    """Commits results with their offsets, and replaces its producer whenever going on with it would be unsafe."""

    def __init__(
        self,
        open_producer: Callable[[float], TransactionalProducer],
        transactional_id: str,
        inputs: Collection[str],
        outputs: Collection[str],
        inspector: Inspection,
        markers: Markers,
        clock: Clock,
    ) -> None:
        self._open_producer, self._transactional_id, self._outputs = open_producer, transactional_id, outputs
        self._inspector, self._markers, self._clock = inspector, markers, clock
        found = inspector.topics(inputs)
        self.topic_ids = {name: found[name].id if name in found else None for name in inputs}
        self.all_repaired = False
        self._producer: TransactionalProducer | None = None
        self._opened_for: tuple[float, dict[str, TopicState]] | None = None

    def prepare(self, seconds: float = settings.COMMIT_SECONDS) -> TransactionalProducer:
        """A marker can be missing only where a partition was without a leader, which raises its leader epoch."""
        self._await_last_transaction()
        topics = self._inspector.topics([*self.topic_ids, *self._outputs, GROUP_OFFSETS])
        self.require_same_inputs(topics)
        written = {name: topic for name, topic in topics.items() if name in (*self._outputs, GROUP_OFFSETS)}
        if self._producer and self._opened_for == (seconds, written):
            return self._producer
        self.close()
        for topic in written.values():
            for partition, epoch in topic.leader_epochs.items():
                if epoch is None and partition.topic != GROUP_OFFSETS:  # of which most partitions are other groups'
                    raise BrokerError(f"{partition} has no leader")
        self._markers.repair()  # first, because a new producer wipes the coordinator's record of the last outcome
        self._producer = self._open_producer(seconds)  # which aborts what an earlier one left open
        self.all_repaired = self._markers.repair()
        if not self.all_repaired:
            self._markers.await_visible()
        self._opened_for = seconds, written
        return self._producer

    def commit(
        self, messages: Sequence[Outgoing], offsets: Mapping[Partition, Checkpoint], membership: Membership
    ) -> None:
        # Each offset names its topic's id, in case the topic is made anew between the look at it and the commit.
        named = {p: at._replace(topic_id=self.topic_ids[p.topic] or "") for p, at in offsets.items()}
        self.prepare(commit_seconds(messages)).commit(messages, named, membership)

    def require_same_inputs(self, topics: Mapping[str, TopicState]) -> None:
        for name, topic_id in self.topic_ids.items():
            if name not in topics or topics[name].id != topic_id:
                raise Remade(f"the topic {name} has been deleted")

    def close(self) -> None:
        if self._producer:
            self._producer.close()
        self._producer = self._opened_for = None

    def _await_last_transaction(self) -> None:
        """A commit returns once it is decided, and its markers are written afterwards."""
        deadline = self._clock.monotonic() + settings.CALL_SECONDS
        while self._inspector.is_ending(self._transactional_id):
            if self._clock.monotonic() > deadline:
                raise BrokerError("the last transaction has not ended in time")
            self._clock.sleep(_LOOK_SECONDS)
