"""One consumer and one producer, used until the first failure. What they held in memory is then worth nothing."""

import contextlib
from dataclasses import dataclass
from typing import Literal

from grantline.errors import GrantlineError
from grantline.stream.kafka.messages import Checkpoint, Message, Partition
from grantline.stream.kafka.ports import BrokerError, Cluster, OutOfRange, Reassigned, TooLarge
from grantline.stream.kafka.topics import Topics, require_topics
from grantline.stream.monitoring.logs import log
from grantline.stream.poison.suspects import Suspects
from grantline.stream.worker.batch import MAX_MESSAGES, Batch
from grantline.stream.worker.limits import Limits
from grantline.stream.worker.tally import Tally

_POLL_SECONDS = 0.2  # under 0.1, the client may never finish joining its group
_PROBE_SECONDS = 2.0


@dataclass(frozen=True)
class StreamSettings:
    """Names the topics, the group and this replica's producer."""

    topics: Topics
    group: str
    transactional_id: str
    on_offset_out_of_range: Literal["earliest", "stop"] = "earliest"


class Session:
    """Owns the clients, and starts each partition from the group's offset whenever the group deals them."""

    def __init__(self, cluster: Cluster, settings: StreamSettings, tally: Tally, limits: Limits) -> None:
        self._settings, self._limits = settings, limits
        self._metrics, self._feedback = tally.metrics, tally.feedback
        topics = settings.topics
        limits.read()
        require_topics(filter(None, (topics.input, topics.output, topics.dead_letters, topics.selected)), limits.told)
        if topics.feedback not in limits.told:
            log.warning("feedback is not counted, because its topic does not exist", topic=topics.feedback)
        self.joined = False
        self.suspects = Suspects({}, {}, MAX_MESSAGES)
        with contextlib.ExitStack() as clients:
            # The producer first: it settles whatever transaction the last session left open.
            smallest = min(map(limits.of, limits.told))
            self._producer = cluster.transactional_producer(settings.transactional_id, smallest)
            clients.callback(self._producer.close)
            self.consumer = cluster.group_consumer(settings.group, {topics.input, topics.feedback} & set(limits.told))
            clients.callback(self.consumer.close)
            self.close = clients.pop_all().close

    def poll(self) -> Message | None:
        if self.consumer.must_rejoin():
            self.hand_over()
        try:
            return self.consumer.poll(_POLL_SECONDS)
        except Reassigned:
            self._metrics.rebalances.inc()
        except OutOfRange as error:
            self._reset(error)
        self._take_over()
        return None

    def hand_over(self) -> None:
        """Tells the next owner of these partitions that this one did not die."""
        if self.consumer.membership() is not None:
            self._commit_offsets(self.suspects.release())

    def put_back(self, message: Message) -> None:
        self.consumer.seek(message.partition, message.offset)

    def commit(self, batch: Batch) -> None:
        try:
            batch.commit(self._producer, self.suspects)
        except BrokerError as error:
            self._metrics.transactions.labels("failed").inc()
            if isinstance(error, TooLarge):
                self._limits.refused(error.message)
            raise
        self._metrics.transactions.labels("committed").inc()

    def lag(self) -> dict[Partition, int]:
        """Asks the broker, and so raises in an outage, in which a poll just returns nothing."""
        held = self.consumer.assignment()
        ends = self.consumer.end_offsets(held or [Partition(self._settings.topics.input, 0)], _PROBE_SECONDS)
        positions = {partition: self.consumer.position(partition) for partition in held}
        return {
            partition: max(ends[partition] - max(position, self._feedback.counted_until(partition)), 0)
            for partition, position in positions.items()
            if position is not None
        }

    def _take_over(self) -> None:
        """Starts from the broker's offsets, also in a partition that was ours before and kept its position."""
        held = self.consumer.assignment()
        committed = self._committed(held)
        firsts, ends = self.consumer.first_offsets(held), self.consumer.end_offsets(held)
        starts = {partition: committed.get(partition, Checkpoint(firsts[partition])) for partition in held}
        if unread := {str(p): ends[p] - firsts[p] for p in held if p not in committed and firsts[p] < ends[p]}:
            # The broker cannot tell the two apart.
            log.warning("no committed offset: the group is new or its offsets expired; reading all", offsets=unread)
        events = {partition: at for partition, at in starts.items() if partition.topic == self._settings.topics.input}
        for partition in held:
            self.consumer.seek(partition, events[partition].offset if partition in events else firsts[partition])
        # Feedback is read from its start. An offset past the end is that of a topic since made anew.
        self._feedback.restart({p: at.offset for p, at in starts.items() if p not in events and at.offset <= ends[p]})
        self.suspects = Suspects(events, ends, MAX_MESSAGES)
        self._commit_offsets(self.suspects.first_notes)
        self.joined = True
        self._metrics.partitions.set(len(events))
        log.info("partitions assigned", partitions=[partition.number for partition in sorted(events)])

    def _committed(self, held: list[Partition]) -> dict[Partition, Checkpoint]:
        try:
            return self.consumer.committed(held)
        except BrokerError as error:
            self._metrics.offset_read_failures.inc()
            raise BrokerError(f'{error}; if this lasts, see "A hanging transaction" in docs/operations.md') from error

    def _reset(self, error: OutOfRange) -> None:
        lost = {p: offset for p, offset in error.offsets.items() if p.topic == self._settings.topics.input}
        firsts = self.consumer.first_offsets(lost)
        for partition, offset in lost.items():
            if self._settings.on_offset_out_of_range == "stop":
                raise GrantlineError(
                    f"offset {offset} is no longer in {partition}, which now starts at {firsts[partition]}; "
                    "reset the group's offsets, or run with --on-offset-out-of-range earliest"
                )
            log.error(
                "offset out of range; going on from the earliest event",
                partition=str(partition),
                offset=offset,
                earliest=firsts[partition],
                skipped=max(firsts[partition] - offset, 0),
            )
            self._metrics.offset_resets.inc()
        self._commit_offsets({partition: Checkpoint(offset) for partition, offset in firsts.items()})

    def _commit_offsets(self, offsets: dict[Partition, Checkpoint]) -> None:
        if not offsets:
            return
        membership = self.consumer.membership()
        if membership is None:
            raise BrokerError("the group dropped this replica")
        self._producer.commit([], offsets, membership)
