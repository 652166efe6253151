"""One set of clients, used until the first failure. What they held in memory is then worth nothing."""

import contextlib
from dataclasses import dataclass
from functools import partial
from typing import Literal

from grantline.errors import GrantlineError
from grantline.stream.clock import Clock
from grantline.stream.kafka.messages import Checkpoint, Message, Partition
from grantline.stream.kafka.ports import BrokerError, Cluster, OutOfRange, Reassigned, TooLarge
from grantline.stream.kafka.topics import Topics, require_topics
from grantline.stream.monitoring.logs import log
from grantline.stream.poison.suspects import Suspects
from grantline.stream.transactions.committer import Committer
from grantline.stream.transactions.markers import ADVICE, Markers
from grantline.stream.worker.batch import MAX_MESSAGES, Batch
from grantline.stream.worker.costs import Costs
from grantline.stream.worker.limits import Limits
from grantline.stream.worker.scheduler import Scheduler
from grantline.stream.worker.tally import Tally

_PROBE_SECONDS = 2.0


@dataclass(frozen=True)
class StreamSettings:
    """Names the topics, the group and this replica's producer."""

    topics: Topics
    group: str
    transactional_id: str
    on_offset_out_of_range: Literal["earliest", "stop"] = "earliest"

    @property
    def outputs(self) -> list[str]:
        topics = self.topics
        return [name for name in (topics.output, topics.dead_letters, topics.triage, topics.selected) if name]

    def is_of_group(self, transactional_id: str) -> bool:
        return transactional_id == self.transactional_id or transactional_id.startswith(f"{self.group}-")


class Session:
    """Owns the clients, and starts each partition from the group's offset whenever the group deals them."""

    def __init__(self, cluster: Cluster, settings: StreamSettings, tally: Tally, limits: Limits, clock: Clock) -> None:
        self._settings, self._limits = settings, limits
        self._metrics, self._feedback = tally.metrics, tally.feedback
        topics = settings.topics
        limits.read()
        require_topics(filter(None, (topics.input, topics.output, topics.dead_letters, topics.selected)), limits.told)
        if topics.feedback not in limits.told:
            log.warning("feedback is not counted, because its topic does not exist", topic=topics.feedback)
        inputs = {topics.input, topics.feedback} & set(limits.told)
        outputs = settings.outputs
        smallest = min(map(limits.of, limits.told))
        self.joined = False
        self.costs = Costs()
        self.suspects = Suspects({}, {}, MAX_MESSAGES)
        with contextlib.ExitStack() as clients:
            self._inspector = clients.enter_context(contextlib.closing(cluster.inspector()))
            self.markers = Markers(self._inspector, outputs, settings.is_of_group, tally.metrics, clock)
            open_producer = partial(cluster.transactional_producer, settings.transactional_id, smallest)
            self._committer = Committer(
                open_producer, settings.transactional_id, inputs, outputs, self._inspector, self.markers, clock
            )
            clients.callback(self._committer.close)
            self._committer.prepare()  # first, since it settles whatever transaction the last session left open
            self.consumer = clients.enter_context(contextlib.closing(cluster.group_consumer(settings.group, inputs)))
            self.close = clients.pop_all().close
        self.scheduler = Scheduler(self.consumer)
        self.input_id = self._committer.topic_ids[topics.input]

    def poll(self) -> Message | None:
        if self.consumer.must_rejoin():
            self.hand_over()
        try:
            return self.scheduler.poll()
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
            batch.commit(self._committer, self.suspects, self.costs)
        except BrokerError as error:
            self._metrics.transactions.labels("failed").inc()
            if isinstance(error, TooLarge):
                self._limits.refused(error.message)
            raise
        self._metrics.transactions.labels("committed").inc()

    def lag(self) -> dict[Partition, int]:
        """Asks the broker, and so raises in an outage, in which a poll just returns nothing."""
        self._require_same_inputs()
        held = self.consumer.assignment()
        ends = self._inspector.end_offsets(held, _PROBE_SECONDS)
        positions = {partition: self.consumer.position(partition) for partition in held}
        return {
            partition: max(ends[partition] - max(position, self._feedback.counted_until(partition)), 0)
            for partition, position in positions.items()
            if position is not None
        }

    def report_gap(self, cause: str, **facts: object) -> None:
        """Events may be gone that the group has not read."""
        if self._settings.on_offset_out_of_range == "stop":
            raise GrantlineError(f"{cause}; reset the group's offsets, or run with --on-offset-out-of-range earliest")
        log.error("offset out of range; going on from the earliest event", cause=cause, **facts)
        self._metrics.offset_resets.inc()

    def _require_same_inputs(self) -> None:
        self._committer.require_same_inputs(self._inspector.topics(self._committer.topic_ids, _PROBE_SECONDS))

    def _take_over(self) -> None:
        """Starts from the broker's offsets, also in a partition that was ours before and kept its position."""
        if not (self.joined or self._committer.all_repaired):
            self._await_stable_offsets()
        held = self.consumer.assignment()
        committed = self._committed(held)
        firsts, ends = self._inspector.first_offsets(held), self._inspector.end_offsets(held)
        if unread := {str(p): ends[p] - firsts[p] for p in held if p not in committed and firsts[p] < ends[p]}:
            # The broker cannot tell these apart.
            log.warning("no committed offset: group or topic is new, or offsets expired; reading all", offsets=unread)
        starts = {partition: committed.get(partition, Checkpoint(firsts[partition])) for partition in held}
        events = {partition: at for partition, at in starts.items() if partition.topic == self._settings.topics.input}
        feedback = {partition: firsts[partition] for partition in held if partition not in events}
        counted = {p: starts[p].offset for p in feedback if starts[p].offset <= ends[p]}
        positions = {p: at.offset for p, at in events.items()} | self._feedback.restart(feedback, counted)
        for partition, offset in positions.items():
            self.consumer.seek(partition, offset)
        self.scheduler = Scheduler(self.consumer, feedback)
        self.suspects = Suspects(events, ends, MAX_MESSAGES)
        self._commit_offsets(self.suspects.first_notes)
        self.joined = True
        self._metrics.partitions.set(len(events))
        log.info("partitions assigned", partitions=[partition.number for partition in sorted(events)])

    def _await_stable_offsets(self) -> None:
        """If an aborted transaction of ours hangs in the group's offsets, our next commit would commit it."""
        for topic in self._inspector.topics([self._settings.topics.input]).values():
            for partition in topic.leader_epochs:  # singly, since busy replicas are never all between commits
                self._committed([partition])

    def _committed(self, partitions: list[Partition]) -> dict[Partition, Checkpoint]:
        """Without offsets that were counted in an earlier topic of the same name."""
        try:
            found = self.consumer.committed(partitions)
        except BrokerError as error:
            self._metrics.offset_read_failures.inc()
            raise BrokerError(f"{error}; {ADVICE}") from error
        return {p: at for p, at in found.items() if at.counts_in(self._committer.topic_ids[p.topic])}

    def _reset(self, error: OutOfRange) -> None:
        self._require_same_inputs()
        lost = {p: offset for p, offset in error.offsets.items() if p.topic == self._settings.topics.input}
        firsts = self._inspector.first_offsets(lost)
        for partition, offset in lost.items():
            first = firsts[partition]
            cause = f"offset {offset} is no longer in {partition}, which now starts at {first}"
            self.report_gap(cause, partition=str(partition), skipped=max(first - offset, 0))
        self._commit_offsets({partition: Checkpoint(offset) for partition, offset in firsts.items()})

    def _commit_offsets(self, offsets: dict[Partition, Checkpoint]) -> None:
        if not offsets:
            return
        membership = self.consumer.membership()
        if membership is None:
            raise BrokerError("the group dropped this replica")
        self._committer.commit([], offsets, membership)
