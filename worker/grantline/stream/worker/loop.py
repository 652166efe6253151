"""The loop: poll, process what was fetched, commit it in one transaction, count it. docs/delivery.md says why."""

import contextlib
import functools

from grantline.errors import Unavailable, UsageError
from grantline.stream.clock import Clock
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.kafka.ports import BrokerError, Cluster
from grantline.stream.kafka.settings import COMMIT_SECONDS
from grantline.stream.monitoring.health import Health
from grantline.stream.poison.isolation import Isolation
from grantline.stream.poison.retries import Retries
from grantline.stream.processor import Result
from grantline.stream.transactions.committer import Remade, commit_seconds
from grantline.stream.transactions.markers import Hanging
from grantline.stream.worker.batch import Batch, Budget
from grantline.stream.worker.limits import Limits
from grantline.stream.worker.models import Models
from grantline.stream.worker.routing import Router
from grantline.stream.worker.session import Session, StreamSettings
from grantline.stream.worker.tally import Tally
from grantline.stream.worker.timeouts import Timeouts

RETRY_SECONDS = 1.0
PROBE_EVERY_SECONDS = 2.0
WATCH_EVERY_SECONDS = 5.0


class Worker:
    """Turns the loop, and starts a new session after each failure."""

    def __init__(
        self, cluster: Cluster, settings: StreamSettings, models: Models, health: Health, tally: Tally, clock: Clock
    ) -> None:
        self._cluster, self._settings, self._models = cluster, settings, models
        self._health, self._tally, self._metrics, self._clock = health, tally, tally.metrics, clock
        self._isolation = Isolation(health.stall_seconds, health.progress, tally.metrics, clock)
        self._session: Session | None = None
        self._limits = Limits(cluster, [settings.topics.input, settings.topics.feedback, *settings.outputs], clock)
        self._retries = Retries()
        self._budget = Budget()
        self._has_joined = False
        self._paused_in: Partition | None = None
        self._timeouts = Timeouts(clock)
        self._next_probe = self._next_watch = 0.0
        self._input_id: str | None = None

    def run(self) -> None:
        with contextlib.closing(self):
            while not self._health.stopping:
                self.step()
            if self._session:
                with contextlib.suppress(BrokerError, UsageError):
                    self._session.hand_over()

    def step(self) -> None:
        self._health.progress()
        self._models.swap()
        try:
            self._work(self._session or self._connect())
        except (BrokerError, UsageError) as error:
            # A wrong setting ends a worker that is starting. One that has worked waits for the cluster to be mended.
            if isinstance(error, UsageError) and not self._has_joined:
                raise
            self._health.report("broker", str(error))
            self._disconnect()
            self._clock.sleep(RETRY_SECONDS)

    def close(self) -> None:
        self._isolation.close()
        self._disconnect()

    def _connect(self) -> Session:
        self._session = Session(self._cluster, self._settings, self._tally, self._limits, self._clock)
        self._timeouts = Timeouts(self._clock)
        before, self._input_id = self._input_id, self._session.input_id
        if before not in (None, self._input_id):
            self._session.report_gap(f"the topic {self._settings.topics.input} was made anew")
        return self._session

    def _disconnect(self) -> None:
        if self._session:
            self._session.close()
        self._session = None
        self._tally.show_lag({})
        self._metrics.partitions.set(0)

    def _work(self, session: Session) -> None:
        self._health.progress()
        first = session.poll()
        membership = session.consumer.membership()
        self._has_joined |= session.joined
        self._health.joined(session.joined and membership is not None)
        if first and membership is None:
            session.put_back(first)
        elif first:
            self._run_batch(session, Batch(membership, self._clock, self._budget), first)
        self._timeouts.polled(member=membership is not None, fed=first is not None or session.consumer.is_downloading())
        if not session.suspects:
            self._isolation.relax()
        if self._clock.monotonic() >= self._next_probe:
            self._probe(session)

    def _run_batch(self, session: Session, batch: Batch, first: Message) -> None:
        """The transaction opens only once the articles are processed, so a slow one cannot make it time out."""
        router = Router(self._settings.topics, self._limits.of, functools.cache(self._limits.read))  # once a batch
        message: Message | None = first
        began = self._clock.monotonic()
        while message and self._add(session, batch, router, message):
            now = self._clock.monotonic()
            session.scheduler.charge(message.partition, now - began)
            began = now
            message = None if batch.full or self._health.stopping else session.scheduler.next_fetched()
        if batch:
            self._commit(session, batch)
            self._tally.count(batch)
        if message:
            session.scheduler.charge(message.partition, RETRY_SECONDS)
            self._clock.sleep(RETRY_SECONDS)

    def _commit(self, session: Session, batch: Batch) -> None:
        self._health.progress(grace_seconds=commit_seconds(batch.outgoing) - COMMIT_SECONDS)
        started = self._clock.monotonic()
        try:
            session.commit(batch)
        except BrokerError:
            self._budget = self._budget.after_failure(batch.size)
            raise
        self._budget = self._budget.after_commit(self._clock.monotonic() - started)

    def _add(self, session: Session, batch: Batch, router: Router, message: Message) -> bool:
        if message.partition.topic == self._settings.topics.feedback:
            if message.offset < self._tally.feedback.counted_until(message.partition):
                self._tally.feedback.enter(message)
            else:
                batch.add_feedback(message)
            return True
        try:
            result = self._process(session, message)
            session.costs.note(message.partition, result.seconds)
            batch.add_event(message, *router.route(message, result, self._clock.time()))
        except Unavailable as error:
            session.put_back(message)
            self._pause(message.partition, f"paused at {message.position}: {error}")
            return False
        if message.partition == self._paused_in:
            self._pause(None, None)
        return True

    def _process(self, session: Session, event: Message) -> Result:
        try:
            return self._isolation.process(self._models.processor, event, event.partition in session.suspects)
        except Unavailable as error:
            return self._retries.give_up(event, error)

    def _pause(self, partition: Partition | None, cause: str | None) -> None:
        self._paused_in = partition
        self._metrics.paused.set(partition is not None)
        self._health.report("surroundings", cause)

    def _probe(self, session: Session) -> None:
        try:
            lag = session.lag()
            if self._clock.monotonic() >= self._next_watch:
                session.markers.watch()
                self._next_watch = self._clock.monotonic() + WATCH_EVERY_SECONDS
        except (Remade, Hanging):
            raise
        except BrokerError as error:
            self._timeouts.unanswered(error)
            self._health.report("broker", str(error))
        else:
            self._timeouts.answered(behind=any(lag.values()))
            self._health.report("broker", None)
            self._tally.show_lag(lag)
            if self._paused_in and not lag.get(self._paused_in):  # the partition, or its event, has gone elsewhere
                self._pause(None, None)
        self._next_probe = self._clock.monotonic() + PROBE_EVERY_SECONDS
