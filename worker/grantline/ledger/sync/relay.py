"""The outbox → Kafka."""

from typing import Any

from sqlalchemy import Row, func, select

from grantline.ledger.store.database import Database
from grantline.ledger.store.tables import outbox, status
from grantline.stream.kafka import headers
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.kafka.settings import MIB
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.logs import log

_BATCH_ROWS = 1000
_BATCH_BYTES = 8 * MIB


class Relay:
    """Sends the outbox in order, in transactions. Making one fences the relay of every earlier leader."""

    def __init__(self, database: Database, cluster: KafkaCluster, topics: Topics, limits: dict[str, int]) -> None:
        self._database, self._topics, self._limits = database, topics, limits
        self._sent_up_to = 0
        with database.reading() as connection:
            ledger_id = connection.execute(select(status.c.ledger_id)).scalar_one()
        batch_bytes = min(limits[topics.feedback], limits[topics.funding])
        self._producer = cluster.transactional_producer(f"grantline-ledger-{ledger_id}", batch_bytes)

    def send(self) -> None:
        """Sends one batch of the rows that this relay has not sent."""
        rows = self._next_rows()
        if messages := [message for message in map(self._message, rows) if self._fits(message)]:
            self._producer.commit(messages, {}, None)
        if rows:
            self._sent_up_to = rows[-1].id

    def close(self) -> None:
        self._producer.close()

    def _next_rows(self) -> list[Row[Any]]:
        unsent = outbox.c.id > self._sent_up_to
        sizes = select(outbox.c.id, func.length(outbox.c.value)).where(unsent).order_by(outbox.c.id).limit(_BATCH_ROWS)
        with self._database.reading() as connection:
            last, total = None, 0
            for row, size in connection.execute(sizes).all():
                if total < _BATCH_BYTES:
                    last, total = row, total + (size or 0)
            if last is None:
                return []
            return list(connection.execute(select(outbox).where(unsent, outbox.c.id <= last).order_by(outbox.c.id)))

    def _message(self, row: Row[Any]) -> Outgoing:
        if row.feedback_id is not None:
            return Outgoing(self._topics.feedback, row.article_id.encode(), row.value)
        facts = {headers.VERSION: str(row.version), headers.PUBLISHER: row.publisher}
        marks = [(name, text.encode()) for name, text in facts.items() if text is not None]
        return Outgoing(self._topics.funding, row.article_id.encode(), row.value, marks)

    def _fits(self, message: Outgoing) -> bool:
        """One that does not stays in the outbox, for the relay that follows a change of the limit."""
        if message.size > self._limits[message.topic]:
            log.error("raise max.message.bytes: a message waits in the outbox", topic=message.topic, bytes=message.size)
            return False
        return True
