"""The outbox → Kafka."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Row, func, select

from grantline.ledger.store.database import Database
from grantline.ledger.store.tables import outbox
from grantline.stream.kafka import headers
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.kafka.settings import MIB
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.logs import log

_BATCH_ROWS = 1000
_BATCH_BYTES = 8 * MIB


class Relay:
    """Sends the outbox in order. `commit` writes its messages in one transaction."""

    def __init__(
        self, database: Database, topics: Topics, limits: dict[str, int], commit: Callable[[Sequence[Outgoing]], None]
    ) -> None:
        self._database, self._topics, self._limits, self._commit = database, topics, limits, commit
        self._sent_up_to = 0

    def send(self) -> None:
        """Sends one batch of the rows that this relay has not sent."""
        rows = self._next_rows()
        if messages := [message for message in map(self._message, rows) if self._fits(message)]:
            self._commit(messages)
        if rows:
            self._sent_up_to = rows[-1].id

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
