"""What the worker asks of Kafka. `KafkaCluster` provides it, and one suite of tests holds that and a fake to it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from grantline.errors import Unavailable
from grantline.stream.kafka.messages import Checkpoint, Message, Outgoing, Partition

# Proof of belonging to one generation of the group. The broker refuses offsets sent with a stale one.
Membership = object


class BrokerError(Unavailable):
    """A call to Kafka failed or timed out. What it was doing may or may not have happened."""


class TooLarge(BrokerError):
    """The broker refused a message for its size."""

    def __init__(self, message: Outgoing) -> None:
        super().__init__(f"the topic {message.topic} refused a message of {message.size:,} bytes as too large")
        self.message = message


class Reassigned(Exception):
    """The group has dealt the partitions anew. Seek in each of them before polling again."""


class OutOfRange(Exception):
    """These offsets are not in their partitions: they have expired, or the log was cut back."""

    def __init__(self, offsets: Mapping[Partition, int]) -> None:
        self.offsets = offsets


class GroupConsumer(Protocol):
    """Reads the partitions that a consumer group deals to it."""

    def poll(self, seconds: float) -> Message | None:
        """Takes part in the group and waits for a message. Raises Reassigned or OutOfRange."""

    def next_fetched(self) -> Message | None:
        """One more message of those already fetched. It neither waits nor lets the assignment change."""

    def membership(self) -> Membership | None:
        """None unless the consumer has joined the group."""

    def must_rejoin(self) -> bool:
        """Whether the next poll gives up the partitions. Until then the membership holds."""

    def assignment(self) -> list[Partition]: ...
    def committed(self, partitions: Collection[Partition]) -> dict[Partition, Checkpoint]: ...
    def first_offsets(self, partitions: Collection[Partition]) -> dict[Partition, int]: ...
    def end_offsets(self, partitions: Collection[Partition], seconds: float = ...) -> dict[Partition, int]: ...
    def position(self, partition: Partition) -> int | None: ...
    def seek(self, partition: Partition, offset: int) -> None: ...
    def close(self) -> None: ...


class TransactionalProducer(Protocol):
    """Commits messages together with a group's offsets."""

    def commit(
        self, messages: Sequence[Outgoing], offsets: Mapping[Partition, Checkpoint], membership: Membership
    ) -> None:
        """Writes all of it or none. After a BrokerError only the broker knows which, and the producer is spent."""

    def close(self) -> None: ...


class Cluster(Protocol):
    """Opens the clients that a worker needs."""

    def message_limits(self, topics: Collection[str]) -> dict[str, int]:
        """The largest message that each topic takes. Topics that do not exist are left out."""

    def group_consumer(self, group: str, topics: Collection[str]) -> GroupConsumer: ...

    def transactional_producer(self, transactional_id: str, batch_bytes: int) -> TransactionalProducer:
        """Fences every earlier producer with this id, and settles the transaction that it left open."""
