"""One transaction's worth of work. It alone knows the offsets, so none can commit without its messages."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grantline.stream.clock import Clock
from grantline.stream.kafka.messages import Checkpoint, Message, Outgoing, Partition
from grantline.stream.kafka.ports import Membership, TransactionalProducer
from grantline.stream.kafka.settings import COMMIT_SECONDS, MIB
from grantline.stream.poison.suspects import Suspects
from grantline.stream.processor import Result
from grantline.stream.worker.costs import Costs

MAX_MESSAGES = 200
MIN_BYTES, MAX_BYTES = MIB // 4, 32 * MIB
# A batch works for as long as the last commit took, within these bounds, so that a slow broker does not starve it.
MIN_SECONDS, MAX_SECONDS = 0.25, 2.0


class Processed(NamedTuple):
    """An event of a batch, less its bytes."""

    position: str
    timestamp_ms: int
    result: Result


class Budget(NamedTuple):
    """How much a batch may take on, going by the commits before it."""

    seconds: float = 0.0
    size: int = MAX_BYTES

    def after_commit(self, seconds: float) -> "Budget":
        has_room = seconds < COMMIT_SECONDS / 2
        return Budget(seconds, min(self.size * 2, MAX_BYTES) if has_room else self.size)

    def after_failure(self, size: int) -> "Budget":
        """The link may be too slow for so many bytes, and then the same batch would fail for ever."""
        return Budget(self.seconds, max(min(size, self.size) // 2, MIN_BYTES))


class Batch:
    """Gathers results and offsets until it is full, then commits them together."""

    def __init__(self, membership: Membership, clock: Clock, budget: Budget) -> None:
        """`membership` is that of the poll which gave the first message, so a rebalance since then fences the batch."""
        self.processed: list[Processed] = []
        self.feedback: list[Message] = []
        self._membership = membership
        self._clock = clock
        self._deadline = clock.monotonic() + min(max(budget.seconds, MIN_SECONDS), MAX_SECONDS)
        self._max_size = budget.size
        self.outgoing: list[Outgoing] = []
        self._offsets: dict[Partition, int] = {}
        self._counts: Counter[Partition] = Counter()
        self.size = 0

    def __len__(self) -> int:
        return len(self.processed) + len(self.feedback)

    @property
    def full(self) -> bool:
        return len(self) >= MAX_MESSAGES or self.size >= self._max_size or self._clock.monotonic() >= self._deadline

    def add_event(self, event: Message, result: Result, outgoing: Sequence[Outgoing]) -> None:
        self.processed.append(Processed(event.position, event.timestamp_ms, result))
        self.outgoing += outgoing
        self._advance(event, sum(message.size for message in outgoing))

    def add_feedback(self, message: Message) -> None:
        self.feedback.append(message)
        self._advance(message, len(message.value or b""))

    def commit(self, producer: TransactionalProducer, suspects: Suspects, costs: Costs) -> None:
        offsets = {
            partition: Checkpoint(
                offset,
                suspects.advance(partition, offset, self._counts[partition]),
                seconds_each=costs.seconds_each[partition],
            )
            for partition, offset in self._offsets.items()
        }
        producer.commit(self.outgoing, offsets, self._membership)

    def _advance(self, message: Message, bytes_held: int) -> None:
        self._offsets[message.partition] = message.offset + 1
        self._counts[message.partition] += 1
        self.size += bytes_held
