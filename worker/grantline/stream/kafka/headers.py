"""The headers that the worker writes. Every value is UTF-8 text."""

import re

from grantline.standing import Source, Stamp
from grantline.stream.kafka.messages import Message

PREFIX = "grantline-"

# On every record, tombstone and dead letter: where its event stood, and when it was written and processed.
SOURCE_TOPIC = "grantline-source-topic"
SOURCE_PARTITION = "grantline-source-partition"
SOURCE_OFFSET = "grantline-source-offset"
EVENT_TIME = "grantline-event-time-ms"
PROCESSED_TIME = "grantline-processed-time-ms"
# On a replayed event, and on what comes of it: the position of its dead letter, and the event's first attempt, by which
# it keeps its place among its article's events.
REPLAY_OF = "grantline-replay-of"
FIRST_ATTEMPT = "grantline-first-attempt"
# On an event that a publisher's account sent through the API, and on what comes of it.
CONFINED = "grantline-confined"

# On answers, since a withdrawn article's has no value to say it.
VERSION = "grantline-version"

# On tombstones and dead letters, which have no record to say it.
PUBLISHER = "grantline-publisher"
REVISION = "grantline-revision"

# On dead letters.
REASON = "grantline-reason"
DETAIL = "grantline-detail"
ARTICLE_ID = "grantline-article-id"  # when the event could be read that far
TRUNCATED_FROM = "grantline-truncated-from"  # the event's size in bytes, when the topic could not take it whole

_MAX_POSITION_LENGTH = 400
_ATTEMPT = re.compile(r"([\w.-]*)/(\d{1,9})@(\d{1,18}) (-?\d{1,18}) (\d{1,18})", re.ASCII)


def provenance(event: Message, now: float) -> list[tuple[str, bytes]]:
    values = {
        SOURCE_TOPIC: event.partition.topic,
        SOURCE_PARTITION: event.partition.number,
        SOURCE_OFFSET: event.offset,
        EVENT_TIME: event.timestamp_ms,
        PROCESSED_TIME: int(now * 1000),
    }
    for name in (REPLAY_OF, FIRST_ATTEMPT, CONFINED):
        if value := event.header(name):
            values[name] = value[:_MAX_POSITION_LENGTH]
    return [(name, str(value).encode()) for name, value in values.items()]


def source_of(result: Message) -> Source | None:
    """The event that a record, tombstone or dead letter came of. None for a message that no worker wrote."""
    try:
        numbers = [int(result.header(name) or "") for name in (SOURCE_PARTITION, SOURCE_OFFSET, EVENT_TIME)]
    except ValueError:
        return None
    return Source(result.header(SOURCE_TOPIC) or "", *numbers)


def stamp_of(result: Message, revision: str | int | None) -> Stamp:
    """A message that no worker wrote counts as its own event."""
    return first_attempt(result, revision) or Stamp(revision, source_of(result) or result.source, result.timestamp_ms)


def first_attempt(message: Message, revision: str | int | None) -> Stamp | None:
    """None unless the message is a replayed event, or came of one."""
    if not (found := _ATTEMPT.fullmatch(message.header(FIRST_ATTEMPT) or "")):
        return None
    partition, offset, time_ms, written_ms = map(int, found.groups()[1:])
    return Stamp(revision, Source(found[1], partition, offset, time_ms), written_ms)


def replay_marks(event: Message, letter: str, stamp: Stamp) -> list[tuple[str, bytes]]:
    """A replay gives a publisher's event no more rights than it had."""
    attempt = f"{stamp.source} {stamp.source.time_ms} {stamp.written_ms}"
    confined = [(name, value) for name, value in event.headers if name == CONFINED]
    return [(REPLAY_OF, letter.encode()), (FIRST_ATTEMPT, attempt.encode()), *confined]


def foreign(message: Message) -> list[tuple[str, bytes]]:
    """The publisher's own headers. Any that claim our prefix are left out, so ours cannot be forged."""
    return [(name, value) for name, value in message.headers if not name.startswith(PREFIX)]
