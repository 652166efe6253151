"""The headers that the worker writes. Every value is UTF-8 text."""

from grantline.stream.kafka.messages import Message

PREFIX = "grantline-"

# On every record, tombstone and dead letter: where its event stood, and when it was written and processed.
SOURCE_TOPIC = "grantline-source-topic"
SOURCE_PARTITION = "grantline-source-partition"
SOURCE_OFFSET = "grantline-source-offset"
EVENT_TIME = "grantline-event-time-ms"
PROCESSED_TIME = "grantline-processed-time-ms"
# On a replayed event, and on what comes of it: the position of its dead letter.
REPLAY_OF = "grantline-replay-of"

# On dead letters.
REASON = "grantline-reason"
DETAIL = "grantline-detail"
ARTICLE_ID = "grantline-article-id"  # when the event could be read that far
PUBLISHER = "grantline-publisher"
TRUNCATED_FROM = "grantline-truncated-from"  # the event's size in bytes, when the topic could not take it whole

_MAX_POSITION_LENGTH = 300


def provenance(event: Message, now: float) -> list[tuple[str, bytes]]:
    values = {
        SOURCE_TOPIC: event.partition.topic,
        SOURCE_PARTITION: event.partition.number,
        SOURCE_OFFSET: event.offset,
        EVENT_TIME: event.timestamp_ms,
        PROCESSED_TIME: int(now * 1000),
    }
    if letter := event.header(REPLAY_OF):
        values[REPLAY_OF] = letter[:_MAX_POSITION_LENGTH]
    return [(name, str(value).encode()) for name, value in values.items()]


def foreign(message: Message) -> list[tuple[str, bytes]]:
    """The publisher's own headers. Any that claim our prefix are left out, so ours cannot be forged."""
    return [(name, value) for name, value in message.headers if not name.startswith(PREFIX)]
