"""Unpacks a Kafka record batch one message at a time, in place of the client library's reader.

That one inflates a whole batch with no cap, so a few kilobytes can exhaust a replica's memory, and it fails for good
on a header name that is not UTF-8. Either would happen inside poll(), where no dead letter can be made.
"""

import gzip
import io
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO

import lz4.frame
import zstandard

from grantline.stream.kafka.messages import CutShort
from grantline.stream.kafka.settings import MAX_MESSAGE_BYTES, MIB

MAX_HEADERS = 1000
_GZIP, _SNAPPY, _LZ4, _ZSTD = 1, 2, 3, 4


@dataclass(slots=True)
class _Record:
    """What the library's fetcher reads of a record."""

    size_in_bytes: int
    offset: int
    timestamp: int
    timestamp_type: int
    key: bytes | None
    value: bytes | None
    headers: list[tuple[str, bytes]]
    checksum: None = None

    def validate_crc(self) -> bool:
        return True  # the checksum is the batch's


def unpack(batch: Any, snappy_decode: Callable[[bytes], bytes]) -> Iterator[_Record]:
    packed = io.BytesIO(batch._buffer)
    packed.seek(batch.HEADER_STRUCT.size)
    codecs: Mapping[int, Callable[[], Any]] = {
        0: lambda: packed,
        _GZIP: lambda: gzip.GzipFile(fileobj=packed),
        _SNAPPY: lambda: io.BytesIO(snappy_decode(packed.read())),  # no stream, but it cannot shrink below 1 in 22
        _LZ4: lambda: lz4.frame.open(packed),
        _ZSTD: lambda: zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True),
    }
    stream = codecs[batch.compression_type]()
    for _ in range(batch.records_count):
        yield _read_record(stream, batch)


def _read_record(stream: BinaryIO, batch: Any) -> _Record:
    size = _varint(stream)
    kept = size if size <= MAX_MESSAGE_BYTES else MIB
    body = io.BytesIO(stream.read(kept))
    for skipped in range(kept, size, MIB):
        stream.read(min(MIB, size - skipped))
    if body.seek(0, io.SEEK_END) != kept:
        raise ValueError(f"the batch at offset {batch.base_offset} ends within a message")
    body.seek(1)  # past the attributes, which are unused
    elapsed, offset = _varint(body), batch.base_offset + _varint(body)
    timestamp = (
        batch.max_timestamp if batch.timestamp_type == batch.LOG_APPEND_TIME else batch.first_timestamp + elapsed
    )
    key, value = _field(body), _field(body)
    # A null header value becomes an empty one, because send() rejects it.
    headers = [
        ((_field(body) or b"").decode(errors="replace"), _field(body) or b"")
        for _ in range(min(_varint(body), MAX_HEADERS))
    ]
    if kept < size:
        value = CutShort(value or b"")
        value.message_bytes = size
    return _Record(size, offset, timestamp, batch.timestamp_type, key, value, headers)


def _field(body: BinaryIO) -> bytes | None:
    length = _varint(body)
    return body.read(length) if length >= 0 else None


def _varint(stream: BinaryIO) -> int:
    """Zigzag, seven bits a byte. At the end of a message that was cut short, it is 0."""
    value = shift = 0
    while byte := stream.read(1):
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            break
        shift += 7
    return (value >> 1) ^ -(value & 1)
