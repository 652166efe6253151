"""What `tail` prints: a topic's records, perhaps only those that stand, and perhaps with verdicts applied."""

from collections.abc import Iterator
from typing import NamedTuple

from grantline.records import Record
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message
from grantline.stream.kafka.topics import Topics
from grantline.stream.tools.corrections import Corrections, judged_article
from grantline.stream.tools.publications import Publication, Standings, publication_of
from grantline.stream.tools.tail import end_offsets, read_topics


class Withdrawn(NamedTuple):
    """An article that has no record any more."""

    article_id: str


class Stray(NamedTuple):
    """A message that is neither a record nor a tombstone."""

    position: str


News = Record | Withdrawn | Stray


def news_of(message: Message, found: Publication | None) -> News:
    if found is None:
        return Stray(message.position)
    return found.record or Withdrawn(found.article_id)


class Feed:
    """`past` is what the topic held when the feed was made, and `future` is all that comes afterwards."""

    def __init__(
        self, connection: Connection, topics: Topics, topic: str, *, only_standing: bool, with_verdicts: bool
    ) -> None:
        self._connection, self._topic, self._feedback_topic = connection, topic, topics.feedback
        self._standings = Standings(connection, topics, topic) if only_standing else None
        self._ends = self._standings.ends if self._standings else end_offsets(connection, [topic])
        self._corrections = Corrections(connection, topics.feedback) if with_verdicts else None

    def past(self) -> Iterator[News]:
        for message in self._standings.records() if self._standings else read_topics(self._connection, [self._topic]):
            if message.offset < self._ends.get(message.partition, 0):
                yield self._news(message, publication_of(message))

    def future(self) -> Iterator[News]:
        """It never ends. A standing record comes again whenever a verdict changes it."""
        starts = self._ends | (self._corrections.ends if self._corrections else {})
        topics = {partition.topic for partition in starts}
        for message in read_topics(self._connection, topics, follow=True, starts=starts):
            is_feedback = message.partition.topic == self._feedback_topic
            if news := self._on_feedback(message) if is_feedback else self._on_publication(message):
                yield news

    def _on_publication(self, message: Message) -> News | None:
        if self._standings and not self._standings.concerns(message):
            return None
        if (found := publication_of(message)) and self._standings:
            self._standings.enter(found, message)
            if not self._standings.stands(found):
                return None
        return self._news(message, found)

    def _on_feedback(self, message: Message) -> Record | None:
        if not (self._corrections and (article_id := judged_article(message))):
            return None
        record = self._standings.record_of(article_id) if self._standings else None
        before = record and self._corrections.apply(record)
        self._corrections.enter(article_id, message)
        after = record and self._corrections.apply(record)
        return None if after == before else after

    def _news(self, message: Message, found: Publication | None) -> News:
        if found and found.record and self._corrections:
            return self._corrections.apply(found.record)
        return news_of(message, found)
