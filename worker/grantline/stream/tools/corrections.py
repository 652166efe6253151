"""Applies the feedback topic's verdicts to records, as the ledger does, for commands that have no database."""

import contextlib
import time
from collections import defaultdict

from grantline.answers.answer import answer_of, apply_verdicts, as_record, in_force
from grantline.errors import Refusal
from grantline.feedback.message import parse_feedback
from grantline.records import Record
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.tools.tail import read_topics

_FRESH_SECONDS = 1.0


class Corrections:
    """Holds the topic in memory. With `follow`, it knows each verdict that is more than a second old."""

    def __init__(self, connection: Connection, topic: str, *, follow: bool) -> None:
        self._connection, self._topic, self._follow = connection, topic, follow
        self._messages: dict[str, list[Message]] = defaultdict(list)
        self._next: dict[Partition, int] = {}
        self._read_on()

    def apply(self, record: Record) -> Record:
        if self._follow and time.monotonic() - self._read_at > _FRESH_SECONDS:
            self._read_on()
        if not (messages := self._messages.get(record["article_id"])):
            return record
        if len({message.partition for message in messages}) > 1:
            messages = sorted(messages, key=lambda message: (message.timestamp_ms, message.partition))
        verdicts = in_force(parse_feedback(message.value) for message in messages)
        return as_record(answer_of(record, apply_verdicts(record, verdicts), None)) or record

    def _read_on(self) -> None:
        # A site that takes no feedback need not have the topic.
        partitions = KafkaCluster(self._connection).partitions([self._topic])
        starts = {partition: self._next.get(partition, 0) for partition in partitions}
        for message in read_topics(self._connection, [self._topic], starts=starts) if starts else ():
            self._next[message.partition] = message.offset + 1
            with contextlib.suppress(Refusal):
                self._messages[parse_feedback(message.value).record["article_id"]].append(message)
        self._read_at = time.monotonic()
