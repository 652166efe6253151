"""The leader's transactions on the topics of answers and of feedback."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from grantline.ledger.metrics import LedgerMetrics
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.inspector import Inspector
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.kafka.ports import TransactionalProducer
from grantline.stream.transactions.committer import Committer
from grantline.stream.transactions.markers import Markers


class Writer:
    """All of a ledger's servers write under one id, so making a writer fences that of every earlier leader.

    `require_lease` raises unless this server leads. It is asked whenever a producer has been opened, or a deposed
    server could open one, so fence its successor in turn, and send what that has sent already.
    """

    def __init__(
        self,
        cluster: KafkaCluster,
        inspector: Inspector,
        ledger_id: str,
        limits: dict[str, int],
        metrics: LedgerMetrics,
        require_lease: Callable[[], None],
    ) -> None:
        name = f"grantline-ledger-{ledger_id}"
        self._open = partial(cluster.transactional_producer, name, min(limits.values()))
        self._require_lease = require_lease
        self.markers = Markers(inspector, limits, name.__eq__, metrics, time)
        self._committer = Committer(self._producer, name, (), limits, inspector, self.markers, time)

    def fence(self) -> None:
        self._committer.prepare()

    def commit(self, messages: Sequence[Outgoing]) -> None:
        self._committer.commit(messages, {}, None)

    def close(self) -> None:
        self._committer.close()

    def _producer(self, seconds: float) -> TransactionalProducer:
        producer = self._open(seconds)
        try:
            self._require_lease()
        except BaseException:
            producer.close()
            raise
        return producer
