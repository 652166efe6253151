"""What travels to and from Kafka, in types that owe nothing to the client library."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grantline.standing import Source

Headers = Sequence[tuple[str, bytes]]

# The batch header, the record's own framing, and what compression adds to bytes that it cannot shrink.
_FRAMING_BYTES = 256
_HEADER_FRAMING_BYTES = 10
_WORST_EXPANSION = 1.005
_METADATA = re.compile(r"(.*);topic-id=([\w-]*);seconds-each=(\d+\.\d+)")


class Partition(NamedTuple):
    """Names one partition of a topic."""

    topic: str
    number: int

    def __str__(self) -> str:
        return f"{self.topic}/{self.number}"


class Checkpoint(NamedTuple):
    """A group's place in a partition: the next offset to read, and a note for whoever reads it."""

    offset: int
    note: str = ""
    topic_id: str = ""  # of the topic in which the offset was counted; unknown if Kafka's own tools set it
    seconds_each: float = 0.0  # what the partition's last events cost

    @classmethod
    def of(cls, offset: int, metadata: str) -> "Checkpoint":
        found = _METADATA.fullmatch(metadata)
        return cls(offset, found[1], found[2], float(found[3])) if found else cls(offset, metadata)

    @property
    def metadata(self) -> str:
        return f"{self.note};topic-id={self.topic_id};seconds-each={self.seconds_each:.6f}"

    def counts_in(self, topic_id: str | None) -> bool:
        """False for an offset of an earlier topic with the same name."""
        return self.topic_id in ("", topic_id)


class CutShort(bytes):
    """The start of a value whose message is too large to hold."""

    message_bytes: int


class Message(NamedTuple):
    """A message that was read, with its place in the log."""

    partition: Partition
    offset: int
    timestamp_ms: int
    key: bytes | None
    value: bytes | None
    headers: Headers = ()

    @property
    def position(self) -> str:
        return f"{self.partition}@{self.offset}"

    @property
    def source(self) -> Source:
        return Source(*self.partition, self.offset, self.timestamp_ms)

    @property
    def key_text(self) -> str | None:
        return self.key.decode(errors="replace") if self.key else None

    def header(self, name: str) -> str | None:
        return next((value.decode(errors="replace") for key, value in self.headers if key == name), None)


class Outgoing(NamedTuple):
    """A message that is to be written."""

    topic: str
    key: bytes | None
    value: bytes | None
    headers: Headers = ()
    partition: int | None = None  # by default murmur2 of the key, as in Kafka's Java client

    @property
    def size(self) -> int:
        """No less than the broker will count against the topic's `max.message.bytes`."""
        headers = sum(len(name.encode()) + len(value) + _HEADER_FRAMING_BYTES for name, value in self.headers)
        return int((len(self.key or b"") + len(self.value or b"") + headers) * _WORST_EXPANSION) + _FRAMING_BYTES
