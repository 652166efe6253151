"""Byte streams that can be looked into, and that stop expanding at a limit."""

import bz2
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from grantline.errors import Reason, Refusal

STANDARD_INPUT = "-"
HEAD_BYTES = 8192

# Articles pack about 5 to 1, and repetitive XML 30 to 1. A bomb packs 1,000 to 1 or more.
FREE_EXPANSION_BYTES = 128 << 20
MAX_EXPANSION_RATIO = 200

_BUFFER_BYTES = 256 << 10
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
}
# What the operating system and the standard library raise for a file that is damaged or cannot be read.
READ_ERRORS = (
    OSError,
    EOFError,
    MemoryError,
    RecursionError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)


class ExpansionExceeded(Refusal):
    """Ends the reading of a whole file, where other refusals cost one member."""


class ExpansionBudget:
    """How far one file may expand, all its layers together. It grows as the file is read."""

    def __init__(self) -> None:
        self._left = FREE_EXPANSION_BYTES

    def earn(self, packed_bytes: int) -> None:
        self._left += MAX_EXPANSION_RATIO * packed_bytes

    def spend(self, unpacked_bytes: int) -> None:
        self._left -= unpacked_bytes
        if self._left < 0:
            raise ExpansionExceeded(
                Reason.OVER_LIMIT,
                f"it expands to over {FREE_EXPANSION_BYTES >> 20} MiB plus {MAX_EXPANSION_RATIO} times its packed "
                "size, so the rest is not read; if it is sound, unpack it first",
            )


class _MeteredStream(io.RawIOBase):
    """Gives back the head that was taken from a stream, then the rest, and reports how much it reads."""

    def __init__(self, head: bytes, rest: Any, report: Callable[[int], None] | None) -> None:
        self._head, self._rest, self._report = head, rest, report

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # read1 hands over what has arrived, so a slow pipe is not held up until the buffer is full.
        data = self._head[: len(buffer)] or self._rest.read1(len(buffer))
        self._head = self._head[len(data) :]
        if self._report:
            self._report(len(data))
        buffer[: len(data)] = data
        return len(data)


def look_into(
    stream: IO[bytes], report: Callable[[int], None] | None = None, head_bytes: int = HEAD_BYTES
) -> tuple[bytes, IO[bytes]]:
    """The first bytes of a stream, and a stream that still begins with them."""
    head = stream.read(head_bytes)
    return head, io.BufferedReader(_MeteredStream(head, stream, report), _BUFFER_BYTES)


def decompressor(head: bytes) -> Callable[[IO[bytes]], IO[bytes]] | None:
    return next((opener for magic, opener in _DECOMPRESSORS.items() if re.match(magic, head)), None)


def decompressed(data: bytes) -> bytes:
    """For a file that is read whole. Data that is not compressed comes back as it is."""
    opener = decompressor(data)
    return opener(io.BytesIO(data)).read() if opener else data


@contextmanager
def open_input(path: str | Path) -> Iterator[IO[bytes]]:
    if str(path) == STANDARD_INPUT:
        yield sys.stdin.buffer
    else:
        with Path(path).open("rb", buffering=_BUFFER_BYTES) as stream:
            yield stream


def origin_of(path: str | Path) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else printable(str(path))


def printable(name: str) -> str:
    """A file's name, which may be any bytes, as text that can go into JSON and onto a terminal."""
    return name if name.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in name)


def as_refusal(error: BaseException) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, MemoryError):
        return Refusal(Reason.OVER_LIMIT, "unpacking it needs more memory than there is")
    if isinstance(error, OSError) and error.strerror:
        return Refusal(Reason.BAD_CONTENT_PATH, f"cannot be read: {error.strerror}")
    return Refusal(Reason.MALFORMED, f"the file is damaged or cut short, so the rest is not read: {error}")
