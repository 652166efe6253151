"""Sends dead letters back to the input, each once, unless what came of them would not stand.

It keeps no state: a replayed event names its dead letter and its first attempt in headers, and so does whatever comes
of it. It thus keeps its place among its article's events, also against one that is published while the replay runs.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from grantline.errors import Refusal
from grantline.events import Event, parse_event
from grantline.standing import Source, Stamp, standing
from grantline.stream.kafka import headers
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import CutShort, Message, Outgoing, Partition
from grantline.stream.kafka.ports import TransactionalProducer
from grantline.stream.kafka.settings import MAX_COMMIT_SECONDS, MIB
from grantline.stream.kafka.topics import Topics, require_topics
from grantline.stream.tools.dead_letters import DeadLetter, Selection
from grantline.stream.tools.publications import publication_of
from grantline.stream.tools.tail import read_topics

_TRANSACTION_BYTES = 8 * MIB
_LAST = 2**63  # the time at which a waiting event's outcome is written


class Fate(StrEnum):
    """What a replay does with a dead letter."""

    REPLAYED = "replayed"
    ALREADY_REPLAYED = "already_replayed"
    REPROCESSED = "reprocessed"  # its event was read again, and left a newer letter or a record
    OVERTAKEN = "overtaken"  # by a record, a withdrawal, or an event that no worker has reached
    OTHER_TOPIC = "other_topic"  # its event did not come from this input topic
    EXPIRED = "expired"  # it holds only the start of its event, and the input topic no longer has the whole
    TOO_LARGE = "too_large"


def replay(
    connection: Connection, topics: Topics, selection: Selection, *, dry_run: bool = False
) -> Iterator[tuple[DeadLetter, Fate]]:
    cluster = KafkaCluster(connection)
    limits = cluster.message_limits([topics.input, topics.output, topics.dead_letters, topics.triage])
    require_topics((topics.input, topics.output, topics.dead_letters), limits)
    with contextlib.ExitStack() as stack:
        producer = None
        if not dry_run:
            # Made before anything is read, and under one id: of two replays at once, the earlier is fenced.
            name = f"grantline-replay-{topics.dead_letters}"
            producer = cluster.transactional_producer(name, limits[topics.input], MAX_COMMIT_SECONDS)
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
        yield from _send(_events(connection, topics, due), history.stamps, producer, limits[topics.input])


class _Rival(NamedTuple):
    """An outcome of an article, or an event that will have one."""

    stamp: Stamp
    is_metadata: bool


class _History:
    """What has happened to the chosen letters' events and articles."""

    def __init__(self, connection: Connection, topics: Topics, selection: Selection) -> None:
        self._connection, self._topics = connection, topics
        self.letters: list[DeadLetter] = []
        self.stamps: dict[DeadLetter, Stamp] = {}
        self._metadata: set[DeadLetter] = set()
        # Each replayed letter's position and event, since a topic that is made anew uses the positions again.
        self._replayed: set[tuple[str, Source | None]] = set()
        # Of each refused event, the time and the position of each result: several, if offsets were moved back.
        self._results: dict[Source | None, list[tuple[int, str]]] = defaultdict(list)
        self._rivals: dict[str | None, dict[Source | None, _Rival]] = defaultdict(dict)
        for message in read_topics(connection, [topics.dead_letters]):
            letter, event = DeadLetter.of(message), _parsed(message)
            self._note_replay(message)
            self._results[letter.source].append((message.timestamp_ms, message.position))
            if letter in selection:
                self.letters.append(letter)
                revision = event.revision if event else message.header(headers.REVISION)
                self.stamps[letter] = headers.stamp_of(message, revision)
                if event and _is_metadata(event):
                    self._metadata.add(letter)
        self._articles = {letter.article_id for letter in self.letters}

    def read_input(self) -> None:
        """For the events that no worker has reached. Read before the results, so that none slips between the two."""
        if self._read_input(_earliest(self.letters)):
            self._read_input(None)  # the input may have been made anew, with later events at lower offsets

    def _read_input(self, starts: Mapping[Partition, int] | None) -> bool:
        """Tells whether a letter's event is missing."""
        missing = {letter.source for letter in self.letters}
        for message in read_topics(self._connection, [self._topics.input], starts=starts):
            missing.discard(message.source)
            self._note_replay(message)
            event = _parsed(message)
            if event and event.article_id in self._articles and message.source not in self._results:
                stamp = headers.first_attempt(message, event.revision) or Stamp(event.revision, message.source, _LAST)
                self._rivals[event.article_id][message.source] = _Rival(stamp, _is_metadata(event))
        return bool(missing)

    def read_results(self, topics: Sequence[str]) -> None:
        for message in read_topics(self._connection, topics) if self.letters else ():
            self._note_replay(message)
            source = headers.source_of(message)
            if source in self._results:
                self._results[source].append((message.timestamp_ms, message.position))
            if message.key_text in self._articles and (found := publication_of(message)):
                rival = _Rival(found.stamp, is_metadata=message.partition.topic == self._topics.triage)
                self._rivals[found.article_id][source] = rival

    def _note_replay(self, message: Message) -> None:
        if position := message.header(headers.REPLAY_OF):
            attempt = headers.first_attempt(message, None)  # the first release's replays name none
            self._replayed.add((position, attempt.source if attempt else None))

    def obstacle(self, letter: DeadLetter) -> Fate | None:
        if letter.source is None or letter.source.topic != self._topics.input:
            return Fate.OTHER_TOPIC
        results, own = self._results[letter.source], self.stamps[letter]
        if any((position, event) in self._replayed for _, position in results for event in (own.source, None)):
            return Fate.ALREADY_REPLAYED
        if max(reversed(results), key=lambda result: result[0])[1] != letter.position:
            return Fate.REPROCESSED
        # Metadata alone says nothing of an article's grants, so it cannot overtake its content.
        rivals = [
            rival.stamp
            for source, rival in self._rivals[letter.article_id].items()
            if source != letter.source and (letter in self._metadata or not rival.is_metadata)
        ]
        return None if standing([own, *rivals], lambda stamp: stamp) is own else Fate.OVERTAKEN


def _parsed(message: Message) -> Event | None:
    try:
        return parse_event(message.value, message.key)
    except Refusal:
        return None


def _is_metadata(event: Event) -> bool:
    return not (event.deleted or event.content or event.content_path)


def _earliest(letters: Sequence[DeadLetter]) -> dict[Partition, int]:
    sources = sorted((letter.source for letter in letters if letter.source), reverse=True)
    return {Partition(source.topic, source.partition): source.offset for source in sources}


def _events(
    connection: Connection, topics: Topics, letters: Sequence[DeadLetter]
) -> Iterator[tuple[DeadLetter, Message | None]]:
    """Each letter with its whole event: its own bytes, or the input topic's if it was truncated."""
    # A source includes its time, so a stranger at the same offset of a topic made anew is not taken for the event.
    wanted = {letter.source if letter.truncated else letter.position: letter for letter in letters}
    truncated = _earliest([letter for letter in letters if letter.truncated])
    for topic, starts in ((topics.dead_letters, None), (topics.input, truncated)):
        for message in read_topics(connection, [topic], starts=starts, stop=lambda: not wanted):
            if letter := wanted.pop(message.source if topic == topics.input else message.position, None):
                yield letter, message
    yield from ((letter, None) for letter in wanted.values())


def _send(
    events: Iterator[tuple[DeadLetter, Message | None]],
    stamps: Mapping[DeadLetter, Stamp],
    producer: TransactionalProducer | None,
    limit: int,
) -> Iterator[tuple[DeadLetter, Fate]]:
    pending: dict[DeadLetter, Outgoing] = {}
    pending_bytes = 0
    for letter, event in events:
        if event is None or letter.source is None:
            yield letter, Fate.EXPIRED
            continue
        marked = [*headers.foreign(event), *headers.replay_marks(event, letter.position, stamps[letter])]
        # To the same partition, whatever its publisher's way of choosing one.
        message = Outgoing(letter.source.topic, event.key, event.value, marked, letter.source.partition)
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
