"""One server's time as the leader. Any failure ends it, and the next starts from what the database says."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from grantline.ledger.ledger import Ledger
from grantline.ledger.metrics import LedgerMetrics
from grantline.ledger.settling.rows import settle
from grantline.ledger.store.status import Phase, enter_phase, phase_of, renew_lease
from grantline.ledger.store.tables import articles, offsets, status
from grantline.ledger.sync.projection import forget, is_foreign_answer, project
from grantline.ledger.sync.relay import Relay
from grantline.ledger.sync.writer import Writer
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.kafka.settings import MIB
from grantline.stream.kafka.topics import Topics, require_topics
from grantline.stream.monitoring.logs import log

BATCH_MESSAGES = 250  # a verdict may have to wait for one batch
_BATCH_BYTES = 16 * MIB
_POLL_SECONDS = 0.2
_RENEWAL_SECONDS = 2.0
_SURVEY_SECONDS = 15.0


class Ended(Exception):
    """Another server leads, or the topics are no longer as the session found them."""


class Layout(NamedTuple):
    """The topics that the ledger reads, as they are now."""

    partitions: list[Partition]
    ids: dict[str, str]
    limits: dict[str, int]  # of the two that it also writes

    @classmethod
    def of(cls, cluster: KafkaCluster, topics: Topics) -> "Layout":
        names = (topics.output, topics.triage, topics.dead_letters, topics.feedback, topics.funding)
        with closing(cluster.inspector()) as inspector:
            found = inspector.topics(names)
        limits = cluster.message_limits(names)
        require_topics(names, found.keys() & limits.keys())
        return cls(
            partitions=sorted(partition for topic in found.values() for partition in topic.leader_epochs),
            ids={name: topic.id for name, topic in found.items()},
            limits={name: limits[name] for name in (topics.feedback, topics.funding)},
        )


class Session:
    """Follows the topics and sends the outbox, a step at a time. The server must hold the lease."""

    def __init__(
        self, ledger: Ledger, cluster: KafkaCluster, topics: Topics, server: str, metrics: LedgerMetrics
    ) -> None:
        self._ledger, self._cluster, self._topics, self._server, self._metrics = (
            ledger,
            cluster,
            topics,
            server,
            metrics,
        )
        self._layout = Layout.of(cluster, topics)
        self._surveyed = time.monotonic()
        with ExitStack() as stack:
            self._inspector = stack.enter_context(closing(cluster.inspector()))
            with ledger.database.reading() as connection:
                ledger_id = connection.execute(select(status.c.ledger_id)).scalar_one()
            self._writer = Writer(cluster, self._inspector, ledger_id, self._layout.limits, metrics, self._renew)
            stack.callback(self._writer.close)
            self._writer.fence()  # before the ends are read, so that they include all that the last leader sent
            self._relay = Relay(ledger.database, topics, self._layout.limits, self._writer.commit)
            with self._writing() as connection:
                self._phase = phase_of(connection)
                self._next = self._resume(connection)
            self._reader = stack.enter_context(closing(cluster.reader(self._next)))
            # What it sent may lie behind somebody's open transaction, where a reader does not see it yet.
            written = [partition for partition in self._next if partition.topic in self._layout.limits]
            self._ends = self._inspector.end_offsets(self._next) | self._inspector.end_offsets(written, committed=False)
            self._warn_of_gaps()
            self.close = stack.pop_all().close

    def step(self) -> None:
        """Sends nothing until it has read as far as the topics reached when the session began."""
        if self._phase is Phase.SETTLING:
            self._settle_some()
            return
        self._read_batch()
        if time.monotonic() - self._surveyed > _SURVEY_SECONDS:
            self._survey()
        if any(self._next[partition] < end for partition, end in self._ends.items()):
            return
        if self._phase is Phase.LIVE:
            self._relay.send()
        else:
            with self._writing() as connection:
                self._enter(connection, Phase.SETTLING)

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._ledger.database.writing() as connection:
            if not renew_lease(connection, self._server):
                raise Ended("another server follows the topics")
            yield connection
        self._renewed = time.monotonic()

    def _renew(self) -> None:
        with self._writing():
            pass

    def _enter(self, connection: Connection, phase: Phase, settled_up_to: int = 0) -> None:
        enter_phase(connection, phase, settled_up_to)
        self._phase = phase

    def _resume(self, connection: Connection) -> dict[Partition, int]:
        """A topic that was made anew is read from its start. What the old one said is kept."""
        if self._phase is Phase.EMPTY:
            self._enter(connection, Phase.READING)
        ids = self._layout.ids
        rows = connection.execute(select(offsets)).all()
        known = {Partition(row.topic, row.partition): row.next for row in rows if ids.get(row.topic) == row.topic_id}
        starts = {partition: known.get(partition, 0) for partition in self._layout.partitions}
        connection.execute(delete(offsets).where(offsets.c.topic.in_(ids)))
        values = [
            {"topic": topic, "partition": number, "topic_id": ids[topic], "next": offset}
            for (topic, number), offset in starts.items()
        ]
        connection.execute(insert(offsets), values)
        return starts

    def _warn_of_gaps(self) -> None:
        for partition, first in self._inspector.first_offsets(self._next).items():
            if first > self._next[partition] and partition.topic != self._topics.funding:
                log.warning("messages expired unread", partition=str(partition), count=first - self._next[partition])

    def _read_batch(self) -> None:
        messages = list(self._fetch())
        # By position, since the last offsets may belong to transaction markers and not to messages.
        positions = {partition: self._reader.position(partition) for partition in self._next}
        moved = {each: offset for each, offset in positions.items() if offset not in (None, self._next[each])}
        if not (messages or moved) and time.monotonic() - self._renewed < _RENEWAL_SECONDS:
            return
        if self._phase is Phase.LIVE:
            self._rebuild_if_outdated(messages)
        place = (offsets.c.topic == bindparam("name")) & (offsets.c.partition == bindparam("number"))
        with self._writing() as connection:
            is_live = self._phase is Phase.LIVE
            kinds = project(connection, messages, self._topics, is_live=is_live)
            if moved:
                values = [{"name": name, "number": number, "next": offset} for (name, number), offset in moved.items()]
                connection.execute(update(offsets).where(place), values)
        self._next.update({partition: offset or 0 for partition, offset in moved.items()})
        for kind, count in kinds.items():
            self._metrics.messages.labels(kind).inc(count)

    def _rebuild_if_outdated(self, messages: list[Message]) -> None:
        """A restored backup finds answers that it never gave. If it went on, their versions would be given again."""
        answers = [each for each in messages if each.partition.topic == self._topics.funding]
        earlier = [each for each in answers if each.offset < self._ends[each.partition]]
        with self._ledger.database.reading() as connection:
            if not any(is_foreign_answer(connection, answer) for answer in earlier):
                return
        with self._writing() as connection:
            forget(connection)
        raise Ended("the database is older than the answers on the topic, so it is rebuilt")

    def _fetch(self) -> Iterator[Message]:
        message, count, size = self._reader.next_fetched() or self._reader.poll(_POLL_SECONDS), 0, 0
        while message:
            yield message
            count, size = count + 1, size + len(message.value or b"")
            message = self._reader.next_fetched() if count < BATCH_MESSAGES and size < _BATCH_BYTES else None

    def _settle_some(self) -> None:
        with self._writing() as connection:
            done = connection.execute(select(status.c.settled_up_to)).scalar_one()
            query = select(articles.c.id).where(articles.c.id > done).order_by(articles.c.id).limit(BATCH_MESSAGES)
            if ids := connection.scalars(query).all():
                settle(connection, ids)
                self._enter(connection, Phase.SETTLING, ids[-1])
            else:
                self._enter(connection, Phase.LIVE)
                log.info("the ledger is built")

    def _survey(self) -> None:
        """It also finds an outage, in which a poll just returns nothing."""
        if Layout.of(self._cluster, self._topics) != self._layout:
            raise Ended("the topics have changed")
        self._writer.markers.watch()
        ends = self._inspector.end_offsets(self._next)
        self._metrics.lag.set(sum(max(end - self._next[partition], 0) for partition, end in ends.items()))
        self._surveyed = time.monotonic()
