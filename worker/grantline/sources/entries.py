"""What the input is cut into. Finding a source is cheap; reading it is the work, and any process can do that."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from grantline.errors import Refusal
from grantline.events import Event

Value = TypeVar("Value")


@dataclass(frozen=True)
class Notice:
    """Something that the user should hear of, and that is no failure."""

    text: str


class Identity(NamedTuple):
    """The id that a file was given, and a checksum of its content."""

    article_id: str
    checksum: int


class Source(Protocol):
    """A piece of the input that is yet to be read: a small file, a package's member, or a line of events."""

    @property
    def size(self) -> int:
        """Bytes, as a guess at the work."""

    def read(self) -> Iterator["Entry[Event]"]: ...


@dataclass(frozen=True)
class Entry(Generic[Value]):
    """What one place in the input gave: an event, or later its record. It is also a source with nothing to read."""

    origin: str
    value: Value | Refusal | Notice
    identity: Identity | None = None
    size: int = 0

    def read(self) -> Iterator["Entry[Value]"]:
        yield self
