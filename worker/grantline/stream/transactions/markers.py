"""Finds transactions that lack a marker in some partition, and writes it.

Kafka 4.3 and 4.4 write no marker to a partition that has no leader at that moment (KAFKA-20734). Readers then stop at
the transaction's first message there, until the same producer's next marker ends it, with whatever outcome that has.
The Committer never lets it come to that. So a transaction that hangs is its producer's last, and the outcome that the
coordinator has on record is its own.
"""

from collections.abc import Callable, Collection

from grantline.errors import UsageError
from grantline.stream.clock import Clock
from grantline.stream.kafka.messages import Partition
from grantline.stream.kafka.ports import BrokerError, Inspection, OpenTransaction, Transaction
from grantline.stream.kafka.settings import CALL_SECONDS
from grantline.stream.monitoring.logs import log
from grantline.stream.monitoring.metrics import Catalogue

GROUP_OFFSETS = "__consumer_offsets"
ADVICE = 'if this lasts, see "A hanging transaction" in docs/operations.md'
# Longer than a dead replica's transaction stays open: its timeout, and the broker's sweep after it.
HANGING_SECONDS = 30.0
_LOOK_SECONDS = 0.1
_ENDED = ("CompleteCommit", "CompleteAbort", "Empty")


class Hanging(BrokerError):
    """Readers are held back by a transaction that this worker cannot end."""


class Markers:
    """Watches the output topics and the group's offsets for transactions that hang."""

    def __init__(
        self,
        inspector: Inspection,
        outputs: Collection[str],
        is_ours: Callable[[str], bool],
        metrics: Catalogue,
        clock: Clock,
    ) -> None:
        """`is_ours` knows the group's transactional ids, since other applications commit offsets too."""
        self._inspector, self._outputs, self._is_ours = inspector, outputs, is_ours
        self._metrics, self._clock = metrics, clock
        self._held_since: dict[tuple[Partition, int], float] = {}

    def repair(self) -> bool:
        """Returns whether each transaction still open is known to be under way. Without the rights, none is."""
        offsets = self._partitions([GROUP_OFFSETS])
        try:
            writers, in_outputs = self._inspector.producers(self._partitions(self._outputs))
            opened = in_outputs | self._inspector.producers(offsets)[1]
            known = self._inspector.transactions({each.producer_id for each in opened}) if opened else {}
            ended = {
                each: last
                for each in opened
                if (last := known.get(each.producer_id)) and last.state in _ENDED
                if each.producer_id in writers or self._is_ours(last.transactional_id)
            }
            # What was open before the coordinator called it ended, and is still open afterwards, has lost its marker.
            for hanging in ended.keys() & self._inspector.producers({each.partition for each in ended})[1]:
                self._end(hanging, ended[hanging])
        except UsageError as refusal:
            log.debug("hanging transactions cannot be repaired", cause=str(refusal))
            return False
        return bool(offsets) and all(each.producer_id in known for each in in_outputs)

    def await_visible(self) -> None:
        """Returns once readers can see, or pass over, all that has been written so far. This needs no rights."""
        written = self._inspector.end_offsets(self._partitions(self._outputs), committed=False)
        deadline = self._clock.monotonic() + CALL_SECONDS
        while held := self._held_back(written):
            if self._clock.monotonic() > deadline:
                raise self._hanging(held)
            self._clock.sleep(_LOOK_SECONDS)

    def watch(self) -> None:
        """Call it every few seconds. It also sees what a replica that is gone has left behind."""
        held = self._held_back(self._inspector.end_offsets(self._partitions(self._outputs), committed=False))
        now = self._clock.monotonic()
        self._held_since = {place: self._held_since.get(place, now) for place in held.items()}
        longest = now - min(self._held_since.values(), default=now)
        if longest > 0 and not self.repair() and longest > HANGING_SECONDS:
            raise self._hanging(held)

    def _end(self, hanging: OpenTransaction, last: Transaction) -> None:
        # Where a new producer has wiped the record, keeping the results and dropping the offsets can lose nothing.
        is_unknown = last.state == "Empty"
        commit = last.state == "CompleteCommit" or (is_unknown and hanging.partition.topic != GROUP_OFFSETS)
        self._inspector.write_marker(hanging, commit=commit)
        self._metrics.hanging.labels("repaired").inc()
        log.warning(
            "hanging transaction committed" if commit else "hanging transaction aborted",
            position=f"{hanging.partition}@{hanging.first_offset}",
            transactional_id=last.transactional_id,
            may_repeat=is_unknown,
        )

    def _partitions(self, topics: Collection[str]) -> list[Partition]:
        return [partition for topic in self._inspector.topics(topics).values() for partition in topic.leader_epochs]

    def _held_back(self, written: dict[Partition, int]) -> dict[Partition, int]:
        visible = self._inspector.end_offsets(written)
        return {partition: offset for partition, offset in visible.items() if offset < written[partition]}

    def _hanging(self, held: dict[Partition, int]) -> Hanging:
        self._metrics.hanging.labels("waiting").inc()
        places = ", ".join(f"{partition}@{offset}" for partition, offset in sorted(held.items()))
        return Hanging(f"an open transaction holds readers back at {places}; {ADVICE}")
