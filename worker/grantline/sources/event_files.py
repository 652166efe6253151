"""Files of events as people save them: JSON Lines, an array or indented objects; compressed; in any UTF."""

import codecs
import io
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from grantline.errors import Reason, Refusal
from grantline.events import Event, parse_event
from grantline.sources.articles.documents import JSON_START
from grantline.sources.entries import Entry, Source
from grantline.sources.json_values import MAX_VALUE_BYTES, split_objects, too_large
from grantline.sources.streams import (
    MAX_EXPANSION_RATIO,
    READ_ERRORS,
    STANDARD_INPUT,
    ExpansionBudget,
    as_refusal,
    decompressor,
    look_into,
    open_input,
    origin_of,
)

# Less than the shortest event, so that the first one from a pipe is not kept waiting.
_SNIFF_BYTES = 24
# Charged for each line, so that a billion blank ones count as expansion. An unpacked file earns as much a byte.
_LINE_COST_BYTES = MAX_EXPANSION_RATIO
_NOT_ONE_A_LINE = re.compile(rb"\s*(?:\[\s*(?:[{\]]|$)|\{[ \t]*[\r\n])")
_NOT_JSON = re.compile(rb"\s*(?:<|%PDF-|PK\x03\x04)")


@dataclass(frozen=True)
class _Message:
    """The JSON of one event."""

    origin: str
    value: bytes

    @property
    def size(self) -> int:
        return len(self.value)

    def read(self) -> Iterator[Entry[Event]]:
        try:
            yield Entry(self.origin, parse_event(self.value))
        except Refusal as refusal:
            yield Entry(self.origin, refusal)


@dataclass(frozen=True)
class _StoredMessage:
    """Where an event lies in a file. Another process reads it there much faster than it would through a pipe."""

    origin: str
    path: Path
    offset: int
    size: int

    def read(self) -> Iterator[Entry[Event]]:
        try:
            with self.path.open("rb", buffering=0) as file:
                file.seek(self.offset)
                value = file.read(self.size)
        except OSError as error:
            return Entry(self.origin, as_refusal(error)).read()
        return _Message(self.origin, value).read()


def event_sources(path: str | Path, *, by_reference: bool = False) -> Iterator[Source]:
    """A source an event. `by_reference` leaves the lines of a plain file in it, for other processes to fetch."""
    try:
        with open_input(path) as file:
            real = Path(os.path.realpath(path))
            is_stored = by_reference and str(path) != STANDARD_INPUT and real.is_file()
            yield from events_in(file, origin_of(path), real if is_stored else None)
    except OSError as error:
        yield Entry(origin_of(path), as_refusal(error))


def holds_events(file: IO[bytes]) -> bool:
    """For a seekable file, which is left at its start."""
    try:
        return JSON_START.match(_as_utf8(file, ExpansionBudget())[1].read(_SNIFF_BYTES * 10)) is not None
    except (UnicodeError, Refusal, *READ_ERRORS):
        return False
    finally:
        file.seek(0)


def events_in(file: IO[bytes], origin: str, stored_in: Path | None = None) -> Iterator[Source]:
    try:
        budget = ExpansionBudget()
        head, stream, is_verbatim = _as_utf8(file, budget)
        if _NOT_JSON.match(head):
            raise Refusal(Reason.INVALID_EVENT, "this is an article or a package, not JSON; leave out --events")
        if _NOT_ONE_A_LINE.match(head):
            yield from _objects(origin, stream)
        elif is_verbatim and file.seekable():  # `stream` would copy each byte twice more
            file.seek(-len(head), os.SEEK_CUR)
            yield from _lines(origin, file, None, stored_in)
        else:
            yield from _lines(origin, stream, budget, None)
    except UnicodeError as error:
        yield Entry(origin, Refusal(Reason.BAD_ENCODING, f"the rest of the file is not read: {error}"))
    except (Refusal, *READ_ERRORS) as error:
        yield Entry(origin, as_refusal(error))


def read_rows(path: str | Path) -> Iterator[tuple[str, bytes | Refusal]]:
    """Each event's own JSON, for callers that want its other fields too, such as labels."""
    for source in event_sources(path):
        if isinstance(source, _Message):
            yield source.origin, source.value
        else:
            yield from ((entry.origin, entry.value) for entry in source.read() if isinstance(entry.value, Refusal))


def _as_utf8(file: IO[bytes], budget: ExpansionBudget) -> tuple[bytes, IO[bytes], bool]:
    """The head and the whole of a file's text in UTF-8, and whether those are the file's own bytes."""
    head, stream = look_into(file, budget.earn, _SNIFF_BYTES)
    if decompress := decompressor(head):
        head, stream = look_into(decompress(stream), budget.spend, _SNIFF_BYTES)
    encoding = json.detect_encoding(head)
    if encoding == "utf-8-sig":
        head = head[len(stream.read(len(codecs.BOM_UTF8))) :]
    elif encoding != "utf-8":
        head, stream = look_into(io.BufferedReader(_Recoded(stream, encoding)), head_bytes=_SNIFF_BYTES)
    return head, stream, encoding == "utf-8" and not decompress


class _Recoded(io.RawIOBase):
    """A stream in UTF-16 or UTF-32, read as UTF-8."""

    def __init__(self, stream: IO[bytes], encoding: str) -> None:
        self._text = io.TextIOWrapper(stream, encoding, newline="")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._text.read(len(buffer) // 4).encode()
        buffer[: len(data)] = data
        return len(data)


def _objects(origin: str, stream: IO[bytes]) -> Iterator[Source]:
    for number, value in enumerate(split_objects(stream), 1):
        yield _Message(f"{origin}, event {number}", value)


def _lines(origin: str, stream: IO[bytes], budget: ExpansionBudget | None, stored_in: Path | None) -> Iterator[Source]:
    offset = number = 0
    while line := stream.readline(MAX_VALUE_BYTES + 1):
        if budget:
            budget.spend(_LINE_COST_BYTES)
        number += 1
        place, size = f"{origin}:{number}", len(line)
        if size > MAX_VALUE_BYTES:
            yield Entry(place, too_large())
            while line and not line.endswith(b"\n"):
                line = stream.readline(1 << 20)
                size += len(line)
        elif number == 1 and b"}\r{" in line:  # the line ends of old Macs
            yield from _lines(origin, io.BytesIO(line.replace(b"\r", b"\n")), budget, None)
        elif not line.isspace():
            yield _StoredMessage(place, stored_in, offset, size) if stored_in else _Message(place, line)
        offset += size
