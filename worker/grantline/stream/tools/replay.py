"""Sends dead letters back to the input, each once, and never over a later event for the same article.

It keeps no state: a replayed event names its dead letter in a header, and so does whatever comes of it.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import orjson

from grantline.errors import Refusal
from grantline.events import parse_event
from grantline.stream.kafka import headers
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message, Outgoing, Partition
from grantline.stream.kafka.ports import TransactionalProducer
from grantline.stream.kafka.settings import MIB
from grantline.stream.kafka.topics import Topics, require_topics
from grantline.stream.kafka.unpacking import CutShort
from grantline.stream.processor import identify
from grantline.stream.tools.dead_letters import DeadLetter, Selection, Source
from grantline.stream.tools.tail import first_offsets, read_topics

_TRANSACTION_BYTES = 8 * MIB
_CONTENT_FIELDS = ("content", "content_base64", "content_path")


class Fate(StrEnum):
    """What a replay does with a dead letter."""

    REPLAYED = "replayed"
    ALREADY_REPLAYED = "already_replayed"
    REPROCESSED = "reprocessed"  # its event was read again, and left a newer letter or a record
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


class _Trace(NamedTuple):
    """An event, as one message bears witness to it."""

    source: Source
    is_metadata: bool
    position: str
    written_ms: int | None  # when a worker wrote this result; None for the event itself


class _History:
    """What has happened to the chosen letters' articles since."""

    def __init__(self, connection: Connection, topics: Topics, selection: Selection) -> None:
        self._connection, self._topics = connection, topics
        self.letters: list[DeadLetter] = []
        self._replayed: set[str | None] = set()
        self._by_article: dict[str, list[_Trace]] = defaultdict(list)
        self._by_source: dict[Source, list[_Trace]] = defaultdict(list)  # the results of each refused event
        self._in_input: set[Source] = set()
        for message in read_topics(connection, [topics.dead_letters]):
            letter, (_, is_metadata) = DeadLetter.of(message), _subject(message)
            if letter in selection:
                self.letters.append(letter)
            self._replayed.add(message.header(headers.REPLAY_OF))
            if letter.source:
                trace = _Trace(letter.source, is_metadata, letter.position, message.timestamp_ms)
                self._by_source[letter.source].append(trace)
                if letter.article_id:
                    self._by_article[letter.article_id].append(trace)
        self._articles = {letter.article_id for letter in self.letters}

    def read_input(self) -> None:
        """It holds the events that no worker has reached yet."""
        starts = _earliest(self.letters)
        self._read_input(starts)
        # A letter's event is missing although the partition reaches further back: the topic may have been made anew.
        if missing := _earliest([letter for letter in self.letters if letter.source not in self._in_input]):
            firsts = first_offsets(self._connection, [self._topics.input])
            self._read_input({p: first for p, first in firsts.items() if p in missing and first < starts[p]})

    def _read_input(self, starts: dict[Partition, int]) -> None:
        for event in read_topics(self._connection, [self._topics.input], starts=starts):
            source, (article_id, is_metadata) = Source.of_event(event), _subject(event)
            self._replayed.add(event.header(headers.REPLAY_OF))
            if source in self._by_source:
                self._in_input.add(source)
            if article_id and article_id in self._articles:
                self._by_article[article_id].append(_Trace(source, is_metadata, event.position, None))

    def read_results(self, topics: Sequence[str]) -> None:
        """They outlive the input."""
        for result in read_topics(self._connection, topics) if self.letters else ():
            self._replayed.add(result.header(headers.REPLAY_OF))
            if source := Source.of_result(result):
                is_metadata = result.partition.topic == self._topics.triage
                trace = _Trace(source, is_metadata, result.position, result.timestamp_ms)
                if source in self._by_source:
                    self._by_source[source].append(trace)
                if result.key_text and result.key_text in self._articles:
                    self._by_article[result.key_text].append(trace)

    def obstacle(self, letter: DeadLetter) -> Fate | None:
        if letter.source is None or letter.source.partition.topic != self._topics.input:
            return Fate.OTHER_TOPIC
        results = self._by_source[letter.source]  # several, if the group's offsets were moved back
        if any(result.position in self._replayed for result in results):
            return Fate.ALREADY_REPLAYED
        newest = max(reversed(results), key=lambda result: result.written_ms or 0)
        if newest.position != letter.position:
            return Fate.REPROCESSED
        for trace in self._by_article.get(letter.article_id or "", ()):
            # Metadata alone says nothing of an article's grants, so it cannot overtake its content.
            if self._follows(trace, newest) and (newest.is_metadata or not trace.is_metadata):
                return Fate.OVERTAKEN
        return None

    def _follows(self, trace: _Trace, letter: _Trace) -> bool:
        """Offsets start again when the input is made anew, and publishers' clocks can be wrong."""
        theirs, ours = trace.source, letter.source
        by_offset, by_time = theirs.offset > ours.offset, theirs.time_ms > ours.time_ms
        if theirs.partition != ours.partition:
            return by_time
        if trace.written_ms is None:  # whatever the partition holds is later than an event that it holds no longer
            return by_offset or ours not in self._in_input
        if by_offset == by_time or theirs.time_ms == ours.time_ms or trace.written_ms == letter.written_ms:
            return by_offset
        return trace.written_ms > (letter.written_ms or 0)  # the two disagree, so the workers' clocks decide


def _subject(message: Message) -> tuple[str | None, bool]:
    """The event's article, and whether it is metadata alone."""
    try:
        event = parse_event(message.value, message.key)
    except Refusal:
        return identify(message).article_id or message.key_text, _is_refused_metadata(message.value)
    return event.article_id, not (event.deleted or event.content or event.content_path)


def _is_refused_metadata(value: bytes | None) -> bool:
    try:
        fields = orjson.loads(value or b"")
        return not fields.get("deleted") and all(fields.get(name) is None for name in _CONTENT_FIELDS)
    except (orjson.JSONDecodeError, AttributeError):
        return False


def _earliest(letters: Sequence[DeadLetter]) -> dict[Partition, int]:
    sources = sorted((letter.source for letter in letters if letter.source), reverse=True)
    return {source.partition: source.offset for source in sources}


def _events(
    connection: Connection, topics: Topics, letters: Sequence[DeadLetter]
) -> Iterator[tuple[DeadLetter, Message | None]]:
    """Each letter with its whole event: its own bytes, or the input topic's if it was truncated."""
    # A source includes its time, so a stranger at the same offset of a topic made anew is not taken for the event.
    wanted = {letter.source if letter.truncated else letter.position: letter for letter in letters}
    truncated = _earliest([letter for letter in letters if letter.truncated])
    for topic, starts in ((topics.dead_letters, None), (topics.input, truncated)):
        for message in read_topics(connection, [topic], starts=starts, stop=lambda: not wanted):
            if letter := wanted.pop(Source.of_event(message) if topic == topics.input else message.position, None):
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
