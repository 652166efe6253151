"""The thread that keeps the ledger in step with Kafka, for as long as the server runs."""

import threading
import time
import uuid
from contextlib import closing, suppress

from grantline.errors import GrantlineError, Unavailable
from grantline.ledger.ledger import Ledger
from grantline.ledger.metrics import LedgerMetrics
from grantline.ledger.store.status import Phase, enter_phase, give_up_lease, phase_of, take_lease
from grantline.ledger.sync.projection import forget
from grantline.ledger.sync.session import Ended, Layout, Session
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.ports import BrokerError
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.logs import log

_RETRY_SECONDS = 1.0
_STALL_SECONDS = 300.0
_STOP_SECONDS = 15.0


class Follower:
    """Leads when it can have the lease, and stands by otherwise. It outlasts outages of Kafka and the database."""

    def __init__(self, ledger: Ledger, cluster: KafkaCluster, topics: Topics, metrics: LedgerMetrics) -> None:
        self._ledger, self._cluster, self._topics, self._metrics = ledger, cluster, topics, metrics
        self._server = uuid.uuid4().hex
        self._stopping = threading.Event()
        self._turned = time.monotonic()
        self._thread = threading.Thread(target=self._run, name="follower", daemon=True)

    def start(self, *, rebuild: bool = False) -> None:
        """Raises a UsageError for a missing topic or a refused login. A broker that is down is only waited for."""
        try:
            Layout.of(self._cluster, self._topics)
        except BrokerError:
            if rebuild:
                raise
        else:
            with self._ledger.database.writing() as connection:
                if rebuild:
                    forget(connection)
                elif phase_of(connection) is Phase.EMPTY:  # before any request is told that it knows nothing
                    enter_phase(connection, Phase.READING)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(_STOP_SECONDS)
        self._resign()

    def is_alive(self) -> bool:
        return self._thread.is_alive() and time.monotonic() - self._turned < _STALL_SECONDS

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._turned = time.monotonic()
            try:
                self._lead()
            except Ended as cause:
                log.info("stopped following the topics", cause=str(cause))
            except Exception as error:
                log.error(
                    "could not follow the topics", cause=str(error), exc_info=not isinstance(error, GrantlineError)
                )
                self._metrics.failures.inc()
                self._resign()  # another server may be better placed
            self._metrics.leading.set(0)
            self._metrics.lag.set(0)
            self._stopping.wait(_RETRY_SECONDS)

    def _lead(self) -> None:
        with self._ledger.database.writing() as connection:
            if not take_lease(connection, self._server):
                return
        with closing(Session(self._ledger, self._cluster, self._topics, self._server, self._metrics)) as session:
            log.info("following the topics")
            self._metrics.leading.set(1)
            while not self._stopping.is_set():
                self._turned = time.monotonic()
                session.step()

    def _resign(self) -> None:
        with suppress(Unavailable), self._ledger.database.writing() as connection:
            give_up_lease(connection, self._server)
