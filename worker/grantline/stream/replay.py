"""Sends dead letters back to the input, each once, and never over a later event for the same article.

It keeps no state: a replayed event names its dead letter in a header, and so does whatever comes of it.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum

from grantline.errors import Refusal
from grantline.events import parse_event
from grantline.stream import headers
from grantline.stream.client import KafkaCluster
from grantline.stream.client_settings import MIB
from grantline.stream.connection import Connection
from grantline.stream.dead_letters import DeadLetter, Selection, Source
from grantline.stream.messages import Message, Outgoing, Partition
from grantline.stream.outcome import identify
from grantline.stream.ports import TransactionalProducer
from grantline.stream.tail import read_topics
from grantline.stream.topics import Topics, require_topics
from grantline.stream.unpacking import CutShort

_TRANSACTION_BYTES = 8 * MIB


class Fate(StrEnum):
    REPLAYED = "replayed"
    ALREADY_REPLAYED = "already_replayed"
    OVERTAKEN = "overtaken"
    OTHER_TOPIC = "other_topic"  # its event did not come from this input topic
    EXPIRED = "expired"  # it holds only the start of its event, and the input topic no longer has the whole
    TOO_LARGE = "too_large"


def replay(
    connection: Connection, topics: Topics, selection: Selection, *, dry_run: bool = False
) -> Iterator[tuple[DeadLetter, Fate]]:
    cluster = KafkaCluster(connection)
    limits = cluster.message_limits(topics.configs())
    require_topics((topics.input, topics.output, topics.dead_letters), limits)
    with contextlib.ExitStack() as stack:
        producer = None
        if not dry_run:
            # Made before anything is read, and under one id: of two replays at once, the earlier is fenced.
            producer = cluster.transactional_producer(f"grantline-replay-{topics.dead_letters}", limits[topics.input])
            stack.callback(producer.close)
        history = _History(connection, topics, selection)
        history.read_input()
        history.read_results([topic for topic in (topics.output, topics.triage) if topic in limits])
        due: list[DeadLetter] = []
        for letter in history.letters:
            if fate := history.obstacle(letter):
                yield letter, fate
            else:
                due.append(letter)
        yield from _send(_events(connection, topics, due), producer, limits[topics.input])


class _History:
    """What has happened to the chosen letters' articles since."""

    def __init__(self, connection: Connection, topics: Topics, selection: Selection) -> None:
        self._connection, self._topics = connection, topics
        self.letters: list[DeadLetter] = []
        self._replayed: set[str | None] = set()
        self._metadata_letters: set[str] = set()
        self._events: dict[str, list[tuple[Source, bool]]] = defaultdict(list)  # with "is metadata alone"
        for message in read_topics(connection, [topics.dead_letters]):
            letter, (_, is_metadata) = DeadLetter.of(message), _subject(message)
            if letter in selection:
                self.letters.append(letter)
            if is_metadata:
                self._metadata_letters.add(letter.position)
            self._note(message, letter.article_id, letter.source, is_metadata)
        self._articles = {letter.article_id for letter in self.letters}

    def read_input(self) -> None:
        """It holds the events that no worker has reached yet."""
        starts = _earliest(self.letters)
        for event in read_topics(self._connection, [self._topics.input], starts=starts):
            article_id, is_metadata = _subject(event)
            self._note(event, article_id if article_id in self._articles else None, Source.of_event(event), is_metadata)

    def read_results(self, topics: Sequence[str]) -> None:
        """They outlive the input."""
        for result in read_topics(self._connection, topics) if self.letters else ():
            if result.key_text in self._articles or result.header(headers.REPLAY_OF):
                is_metadata = result.partition.topic == self._topics.triage
                self._note(result, result.key_text, Source.of_result(result), is_metadata)

    def obstacle(self, letter: DeadLetter) -> Fate | None:
        if letter.source is None or letter.source.partition.topic != self._topics.input:
            return Fate.OTHER_TOPIC
        if letter.position in self._replayed:
            return Fate.ALREADY_REPLAYED
        for source, is_metadata in self._events.get(letter.article_id or "", ()):
            # Metadata alone says nothing of an article's grants, so it cannot overtake its content.
            if source.follows(letter.source) and (not is_metadata or letter.position in self._metadata_letters):
                return Fate.OVERTAKEN
        return None

    def _note(self, message: Message, article_id: str | None, source: Source | None, is_metadata: bool) -> None:
        self._replayed.add(message.header(headers.REPLAY_OF))
        if article_id and source:
            self._events[article_id].append((source, is_metadata))


def _subject(message: Message) -> tuple[str | None, bool]:
    try:
        event = parse_event(message.value, message.key)
    except Refusal:
        return identify(message).article_id or message.key_text, False
    return event.article_id, not (event.deleted or event.content or event.content_path)


def _earliest(letters: Sequence[DeadLetter]) -> dict[Partition, int]:
    sources = sorted((letter.source for letter in letters if letter.source), reverse=True)
    return {source.partition: source.offset for source in sources}


def _events(
    connection: Connection, topics: Topics, letters: Sequence[DeadLetter]
) -> Iterator[tuple[DeadLetter, Message | None]]:
    """Each letter with its whole event: its own bytes, or the input topic's if it was truncated."""
    wanted = {str(letter.source) if letter.truncated else letter.position: letter for letter in letters}
    truncated = _earliest([letter for letter in letters if letter.truncated])
    for topic, starts in ((topics.dead_letters, None), (topics.input, truncated)):
        for message in read_topics(connection, [topic], starts=starts, stop=lambda: not wanted):
            if letter := wanted.pop(message.position, None):
                yield letter, message
    yield from ((letter, None) for letter in wanted.values())


def _send(
    events: Iterator[tuple[DeadLetter, Message | None]], producer: TransactionalProducer | None, limit: int
) -> Iterator[tuple[DeadLetter, Fate]]:
    pending: dict[DeadLetter, Outgoing] = {}
    pending_bytes = 0
    for letter, event in events:
        if event is None or letter.source is None:
            yield letter, Fate.EXPIRED
            continue
        topic, number = letter.source.partition  # the same partition, whatever its publisher's way of choosing one
        marked = [*headers.foreign(event), (headers.REPLAY_OF, letter.position.encode())]
        message = Outgoing(topic, event.key, event.value, marked, number)
        if message.size > limit or isinstance(event.value, CutShort):
            yield letter, Fate.TOO_LARGE
            continue
        pending[letter] = message
        pending_bytes += message.size
        if pending_bytes >= _TRANSACTION_BYTES:
            yield from _commit(pending, producer)
            pending, pending_bytes = {}, 0
    yield from _commit(pending, producer)


def _commit(
    pending: dict[DeadLetter, Outgoing], producer: TransactionalProducer | None
) -> list[tuple[DeadLetter, Fate]]:
    if pending and producer:
        producer.commit(list(pending.values()), {}, None)
    return [(letter, Fate.REPLAYED) for letter in pending]
