"""The server's metrics. No label takes its value from a request or a message: each is a closed set."""

from collections.abc import Callable
from math import nan
from typing import Any

from sqlalchemy import Select, func, select

from grantline.errors import Unavailable
from grantline.ledger.store.columns import now
from grantline.ledger.store.database import Database
from grantline.ledger.store.tables import outbox, tasks
from grantline.stream.monitoring.metrics import Catalogue

KINDS = ("record", "triage", "withdrawal", "refusal", "verdict", "answer", "skipped")
_REQUEST_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class LedgerMetrics(Catalogue):
    """What `serve` shows at /metrics."""

    def __init__(self) -> None:
        super().__init__()
        counter, gauge = self._counter, self._gauge
        self.messages = counter("ledger_messages", f"Messages read, by kind: {', '.join(KINDS)}.", "kind")
        self.leading = gauge("ledger_leading", "1 on the one server that follows the topics and sends the outbox.")
        self.lag = gauge(
            "ledger_lag_messages", "Offsets that the ledger has yet to read; 0 on a server that stands by."
        )
        self.failures = counter("ledger_failures", "Times that Kafka or the database failed the ledger.")
        self.outbox = gauge("ledger_outbox_messages", "Answers and verdicts that have not been seen on their topic.")
        self.outbox_age = gauge("ledger_outbox_age_seconds", "How long the oldest of those has waited.")
        self.queue = gauge("ledger_queue_articles", "Articles that wait for a person: funding or triage.", "queue")
        self.requests = counter("http_requests", "Requests, by the route's pattern and the status.", "route", "status")
        self.request_seconds = self._histogram("http_request_seconds", "Time to answer a GET.", _REQUEST_BUCKETS)
        for kind in KINDS:
            self.messages.labels(kind)

    def watch(self, database: Database) -> None:
        """These are asked of the database when they are scraped, so every server gives the same."""
        self.outbox.set_function(_asking(database, select(func.count()).select_from(outbox)))
        oldest = select(outbox.c.at).order_by(outbox.c.id).limit(1)
        self.outbox_age.set_function(_asking(database, oldest, lambda at: (now() - (at or now())).total_seconds()))
        for queue in ("funding", "triage"):
            query = select(func.count(tasks.c.article.distinct())).where(tasks.c.queue == queue)
            self.queue.labels(queue).set_function(_asking(database, query))


def _asking(database: Database, query: Select[Any], measure: Callable[[Any], float] = float) -> Callable[[], float]:
    def ask() -> float:
        try:
            with database.reading() as connection:
                return measure(connection.scalar(query))
        except Unavailable:
            return nan

    return ask
