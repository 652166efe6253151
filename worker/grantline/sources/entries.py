"""What the input is cut into. Finding a source is cheap; reading it is the work, and any process can do that."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from grantline.errors import Refusal
from grantline.events import Event

Value = TypeVar("Value")


@dataclass(frozen=True)
class Notice:
    """Something that the user should hear of, and that is no failure."""

    text: str


class Source(Protocol):
    """A piece of the input that is yet to be read: an event's JSON, or where that lies in a file."""

    @property
    def size(self) -> int:
        """Bytes, as a guess at the work."""

    def read(self) -> Iterator["Entry[Event]"]: ...


@dataclass(frozen=True)
class Entry(Generic[Value]):
    """What one place in the input gave: an event, or later its record. It is also a source with nothing to read."""

    origin: str
    value: Value | Refusal | Notice
    size: int = 0

    def read(self) -> Iterator["Entry[Value]"]:
        yield self
