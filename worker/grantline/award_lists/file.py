"""The packed file: a hash table on disk, data only, of which a look-up reads one small block.

    MAGIC | blocks | where each block starts, and the last ends (uint64) | manifest (JSON) | its size (uint32) | CRC-32C

A block is a Zstandard frame of lines, each a key, a tab and a JSON array. Under a number's stem are its listings.
Under "@" and a person's key are the funder and the stem of each of their awards. Integers are little-endian.
"""

import io
import os
import struct
import tempfile
import weakref
import zlib
from pathlib import Path
from typing import IO, Any

import orjson
import zstandard
from crc32c import crc32c

from grantline.award_lists.listing import Listing
from grantline.errors import ModelError

MAGIC = b"Grantline awards\n"
FORMAT_VERSION = 1
PERSON_MARK = "@"
SHARDS = 64  # runs of blocks, each of which is packed by itself
UINT32 = struct.Struct("<I")
UINT64 = struct.Struct("<Q")
_SPAN = struct.Struct("<QQ")
_CHUNK_BYTES = 1 << 20


def key_hash(key: bytes) -> int:
    return zlib.crc32(key)


def listing_of(fields: list[Any]) -> Listing:
    listing = Listing(*fields)
    return listing._replace(people=tuple((given, surname) for given, surname in listing.people))


class AwardFile:
    """An award file looks listings up in a private copy, so that nothing done to the original can reach a record."""

    def __init__(self, packed: IO[bytes]) -> None:
        copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
        weakref.finalize(self, copy.close)
        self._descriptor = copy.fileno()
        manifest_end = _copy_checked(packed, copy) - UINT32.size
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
        return _from_bytes, (self._read(0, os.fstat(self._descriptor).st_size),)

    def with_stem(self, stem: str) -> list[Listing]:
        return [listing_of(fields) for fields in self._under(stem)]

    def held_by(self, person_key: str) -> list[tuple[str, str]]:
        """The funder and the stem of each of a person's awards."""
        return self._under(PERSON_MARK + person_key)

    def _under(self, key: str) -> list[Any]:
        encoded = key.encode()
        place, shard = divmod(key_hash(encoded), SHARDS)
        number = shard * self._blocks_a_shard + place % self._blocks_a_shard
        block = zstandard.decompress(self._read(*_SPAN.unpack_from(self._offsets, number * UINT64.size)))
        _, found, rest = block.partition(b"\n%b\t" % encoded)
        return orjson.loads(rest.partition(b"\n")[0]) if found else []

    def _read(self, start: int, end: int) -> bytes:
        """Without a position in the file, which threads and forked children would share."""
        return os.pread(self._descriptor, end - start, start)


def is_packed(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _copy_checked(packed: IO[bytes], copy: IO[bytes]) -> int:
    """Returns the size without the checksum."""
    size = left = packed.seek(0, os.SEEK_END) - UINT32.size
    checksum = packed.seek(0)
    while chunk := packed.read(min(left, _CHUNK_BYTES)):
        checksum = crc32c(chunk, checksum)
        left -= copy.write(chunk)
    if packed.read() != UINT32.pack(checksum):
        raise ModelError("the award file is cut short or damaged; copy it again")
    copy.write(UINT32.pack(checksum))
    copy.flush()
    return size


def _from_bytes(packed: bytes) -> AwardFile:
    return AwardFile(io.BytesIO(packed))
