"""The unit of reading. Finding a parcel is cheap; opening it is the work, and any process can do that."""

import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from grantline.errors import Reason, Refusal
from grantline.events import Event


@dataclass(frozen=True)
class Notice:
    """Something the user should hear of that is no failure."""

    text: str


class Claim(NamedTuple):
    """An id that we formed, and a checksum of the content that it was formed for."""

    article_id: str
    checksum: int


class Item(NamedTuple):
    origin: str
    value: Event | Refusal | Notice
    claim: Claim | None = None


class Parcel(Protocol):
    @property
    def size(self) -> int:
        """Bytes, as a guess at the work."""

    def open(self) -> Iterator[Item]: ...


@dataclass(frozen=True)
class Settled:
    """A parcel with nothing left to do."""

    origin: str
    value: Refusal | Notice
    size: int = 0

    def open(self) -> Iterator[Item]:
        yield Item(self.origin, self.value)


def internal_error(error: Exception) -> Refusal:
    """Our own fault on one article, which must not cost the others."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}:{frame.lineno}"
    return Refusal(Reason.INTERNAL_ERROR, f"{error!r} at {where}; this is a fault in Grantline, not in the article")
