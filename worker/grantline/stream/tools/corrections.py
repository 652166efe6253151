"""Applies the feedback topic's verdicts to records, as the ledger does, for commands that have no database."""

from collections import defaultdict

from grantline.answers.answer import answer_of, apply_verdicts, as_record, in_force
from grantline.errors import Refusal
from grantline.feedback.message import parse_feedback
from grantline.records import Record
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message
from grantline.stream.tools.tail import read_topics


def judged_article(message: Message) -> str | None:
    """None for a message that is no feedback."""
    try:
        return parse_feedback(message.value).record["article_id"]
    except Refusal:
        return None


class Corrections:
    """Holds the topic in memory. `ends` says how far it has read."""

    def __init__(self, connection: Connection, topic: str) -> None:
        self._messages: dict[str, list[Message]] = defaultdict(list)
        # A site that takes no feedback need not have the topic.
        self.ends = dict.fromkeys(KafkaCluster(connection).partitions([topic]), 0)
        for message in read_topics(connection, [topic]) if self.ends else ():
            self.ends[message.partition] = message.offset + 1
            if article_id := judged_article(message):
                self.enter(article_id, message)

    def enter(self, article_id: str, message: Message) -> None:
        self._messages[article_id].append(message)

    def apply(self, record: Record) -> Record:
        if not (messages := self._messages.get(record["article_id"])):
            return record
        if len({message.partition for message in messages}) > 1:
            messages = sorted(messages, key=lambda message: (message.timestamp_ms, message.partition))
        verdicts = in_force(parse_feedback(message.value) for message in messages)
        return as_record(answer_of(record, apply_verdicts(record, verdicts), None)) or record
