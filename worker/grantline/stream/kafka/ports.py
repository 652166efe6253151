"""What the worker asks of Kafka. `KafkaCluster` provides it, and one suite of tests holds that and a fake to it."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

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


class TopicState(NamedTuple):
    """A topic's id, which is new when it is made anew, and each partition's leader epoch, or None without a leader."""

    id: str
    leader_epochs: dict[Partition, int | None]


class Transaction(NamedTuple):
    """A producer's latest transaction, as its coordinator has it."""

    transactional_id: str
    state: str  # in Kafka's words: Ongoing, PrepareCommit, CompleteAbort and so on


class OpenTransaction(NamedTuple):
    """Messages in one partition that no marker has followed yet."""

    partition: Partition
    first_offset: int
    producer_id: int
    producer_epoch: int
    coordinator_epoch: int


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

    def is_behind(self) -> bool:
        """Whether the last fetch left messages behind in a partition that is not paused."""

    def is_downloading(self) -> bool:
        """Whether an answer is overdue and its bytes are still arriving."""

    def assignment(self) -> list[Partition]: ...
    def committed(self, partitions: Collection[Partition]) -> dict[Partition, Checkpoint]: ...
    def pause(self, partitions: Collection[Partition]) -> None: ...
    def resume(self, partitions: Collection[Partition]) -> None: ...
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


class Inspection(Protocol):
    """Asks the brokers about topics and transactions. A UsageError means that the rights are lacking."""

    def topics(self, names: Collection[str], seconds: float = ...) -> dict[str, TopicState]:
        """Topics that do not exist, or may not be described, are left out."""

    def end_offsets(
        self, partitions: Collection[Partition], seconds: float = ..., *, committed: bool = ...
    ) -> dict[Partition, int]:
        """With `committed`, the end is the first message of the oldest open transaction."""

    def is_ending(self, transactional_id: str) -> bool:
        """Whether a transaction has been decided and its markers are still being written."""

    def producers(self, partitions: Collection[Partition]) -> tuple[set[int], set[OpenTransaction]]:
        """The ids of all who have written there lately, and their open transactions."""

    def first_offsets(self, partitions: Collection[Partition]) -> dict[Partition, int]: ...
    def transactions(self, producer_ids: Collection[int]) -> dict[int, Transaction]: ...
    def write_marker(self, hanging: OpenTransaction, *, commit: bool) -> None: ...
    def close(self) -> None: ...


class Cluster(Protocol):
    """Opens the clients that a worker needs."""

    def message_limits(self, topics: Collection[str]) -> dict[str, int]:
        """The largest message that each topic takes. Topics that do not exist are left out."""

    def inspector(self) -> Inspection: ...
    def group_consumer(self, group: str, topics: Collection[str]) -> GroupConsumer: ...

    def transactional_producer(self, transactional_id: str, batch_bytes: int, seconds: float) -> TransactionalProducer:
        """Fences every earlier producer with this id, and settles the transaction that it left open."""
