"""The packed file: a hash table on disk, data only, of which a look-up reads one small block.

    MAGIC | blocks | where each block starts, and the last ends (uint64) | manifest (JSON) | its size (uint32) | CRC-32C

A block is a Zstandard frame of lines, each a key, a tab and a JSON array. Under a number's stem are its listings.
Under "@" and a person's key are the funder and the stem of each of their awards. Integers are little-endian.
"""

import os
import shutil
import struct
import tempfile
import threading
import weakref
import zlib
from pathlib import Path
from typing import IO, Any, cast

import orjson
import zstandard
from crc32c import crc32c

from grantline.award_lists.listing import Listing
from grantline.errors import ModelError, Unavailable

MAGIC = b"Grantline awards\n"
FORMAT_VERSION = 1
MOST_BYTES_COPIED = 16 << 20
PERSON_MARK = "@"
SHARDS = 64  # runs of blocks, each of which is packed by itself
UINT32 = struct.Struct("<I")
UINT64 = struct.Struct("<Q")
_SPAN = struct.Struct("<QQ")
_CHUNK_BYTES = 64 << 10


def key_hash(key: bytes) -> int:
    return zlib.crc32(key)


def listing_of(fields: list[Any]) -> Listing:
    listing = Listing(*fields)
    return listing._replace(people=tuple((given, surname) for given, surname in listing.people))


class AwardFile:
    """An award file looks listings up on disk. It goes on answering after another is renamed over it."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._descriptor = _descriptor_of(packed)
        weakref.finalize(self, os.close, self._descriptor)
        self._size, self._modified = self._state()
        self._threads = threading.local()
        self._verify()
        manifest_end = self._size - 2 * UINT32.size
        (manifest_bytes,) = UINT32.unpack(self._read(manifest_end, manifest_end + UINT32.size))
        manifest_start = manifest_end - manifest_bytes
        manifest = orjson.loads(self._read(manifest_start, manifest_end))
        if manifest["format_version"] != FORMAT_VERSION:
            raise ModelError(
                f"the award file has format {manifest['format_version']!r} and this release reads format "
                f"{FORMAT_VERSION}; build it again, or upgrade Grantline"
            )
        self.version: str = manifest["sha256"][:8]
        self.funders: list[str] = manifest["funders"]
        self._blocks_a_shard: int = manifest["blocks_a_shard"]
        self._offsets = self._read(manifest_start - UINT64.size * (SHARDS * self._blocks_a_shard + 1), manifest_start)

    def __reduce__(self) -> tuple[object, ...]:
        """For a job that is spawned and not forked."""
        return _from_bytes, (self._read(0, self._size),)

    def with_stem(self, stem: str) -> list[Listing]:
        return [listing_of(fields) for fields in self._under(stem)]

    def held_by(self, person_key: str) -> list[tuple[str, str]]:
        """The funder and the stem of each of a person's awards."""
        return self._under(PERSON_MARK + person_key)

    def _under(self, key: str) -> list[Any]:
        encoded = key.encode()
        place, shard = divmod(key_hash(encoded), SHARDS)
        number = shard * self._blocks_a_shard + place % self._blocks_a_shard
        block = self._decompressor().decompress(self._read(*_SPAN.unpack_from(self._offsets, number * UINT64.size)))
        _, found, rest = block.partition(b"\n%b\t" % encoded)
        return orjson.loads(rest.partition(b"\n")[0]) if found else []

    def _decompressor(self) -> zstandard.ZstdDecompressor:
        """One a thread. Making it costs more than a block does."""
        if not hasattr(self._threads, "decompressor"):
            self._threads.decompressor = zstandard.ZstdDecompressor()
        return cast(zstandard.ZstdDecompressor, self._threads.decompressor)

    def _verify(self) -> None:
        checksum, end = 0, self._size - UINT32.size
        for start in range(0, end, _CHUNK_BYTES):
            checksum = crc32c(self._read(start, min(start + _CHUNK_BYTES, end)), checksum)
        if self._read(end, self._size) != UINT32.pack(checksum):
            raise ModelError("the award file is cut short or damaged; copy it again")

    def _read(self, start: int, end: int) -> bytes:
        """Without a position in the file, which threads and forked children would share."""
        try:
            data, state = os.pread(self._descriptor, end - start, start), self._state()
        except OSError as error:
            raise Unavailable(f"the award file cannot be read: {error.strerror}") from error
        if state != (self._size, self._modified):
            raise Unavailable("the award file was overwritten while in use; put a new one in place by renaming it")
        return data

    def _state(self) -> tuple[int, int]:
        status = os.fstat(self._descriptor)
        return status.st_size, status.st_mtime_ns


def is_packed(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _descriptor_of(packed: IO[bytes]) -> int:
    """Of a private copy, which nobody can overwrite, unless making one would hold up the start."""
    if packed.seek(0, os.SEEK_END) > MOST_BYTES_COPIED:
        return os.dup(packed.fileno())
    packed.seek(0)
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(packed, copy)
        return os.dup(copy.fileno())


def _from_bytes(data: bytes) -> AwardFile:
    with tempfile.TemporaryFile() as packed:
        packed.write(data)
        return AwardFile(packed)
