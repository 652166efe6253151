"""Listings → the packed file. They wait on disk, in shards, so that memory holds one shard at a time."""

import hashlib
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import IO

import orjson
import zstandard
from crc32c import crc32c

from grantline.award_lists.file import (
    FORMAT_VERSION,
    MAGIC,
    PERSON_MARK,
    SHARDS,
    UINT32,
    UINT64,
    key_hash,
    listing_of,
)
from grantline.award_lists.listing import Listing, merged, person_key

_BLOCK_BYTES = 4096  # larger ones pack better, and cost more to look into


def pack(listings: Iterable[Listing], out: IO[bytes]) -> int:
    """Returns the number of awards. The same listings give the same version."""
    with ExitStack() as stack:
        shards = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(SHARDS)]
        funders = _deal(listings, shards)
        blocks_a_shard = sum(shard.tell() for shard in shards) // (SHARDS * _BLOCK_BYTES) + 1
        writer = _Writer(out)
        for shard in shards:
            writer.add_shard(shard, blocks_a_shard)
    writer.finish(funders=sorted(funders), blocks_a_shard=blocks_a_shard)
    return writer.awards


def _deal(listings: Iterable[Listing], shards: Sequence[IO[bytes]]) -> set[str]:
    """Returns their funders."""
    funders = set()
    for listing in listings:
        funders.add(listing.funder)
        for key, value in _entries(listing):
            shards[key_hash(key) % SHARDS].write(b"%b\t%b\n" % (key, value))
    return funders


def _entries(listing: Listing) -> Iterator[tuple[bytes, bytes]]:
    yield listing.stem.encode(), orjson.dumps(tuple(listing))
    for person in listing.people:
        yield (PERSON_MARK + person_key(*person)).encode(), orjson.dumps((listing.funder, listing.stem))


class _Writer:
    """Writes the file's parts in their order, and keeps its checksums."""

    def __init__(self, out: IO[bytes]) -> None:
        self.awards = 0
        self._out, self._size, self._checksum = out, 0, 0
        self._content, self._compressor = hashlib.sha256(), zstandard.ZstdCompressor(level=1)
        self._write(MAGIC)
        self._offsets = [self._size]

    def add_shard(self, shard: IO[bytes], block_count: int) -> None:
        values: defaultdict[bytes, list[bytes]] = defaultdict(list)
        shard.seek(0)
        for line in shard:
            key, _, value = line[:-1].partition(b"\t")
            values[key].append(value)
        blocks: list[list[bytes]] = [[] for _ in range(block_count)]
        for key, rows in values.items():
            line = b"\n%b\t[%b]" % (key, b",".join(self._distinct(key, rows)))
            blocks[key_hash(key) // SHARDS % block_count].append(line)
        for lines in blocks:
            block = b"".join(lines)
            self._content.update(block)
            self._write(self._compressor.compress(block))
            self._offsets.append(self._size)

    def finish(self, **details: object) -> None:
        manifest = {"format_version": FORMAT_VERSION, "sha256": self._content.hexdigest(), "awards": self.awards}
        encoded = orjson.dumps(manifest | details)
        self._write(b"".join(map(UINT64.pack, self._offsets)) + encoded + UINT32.pack(len(encoded)))
        self._write(UINT32.pack(self._checksum))

    def _distinct(self, key: bytes, rows: list[bytes]) -> Iterable[bytes]:
        if key.startswith(PERSON_MARK.encode()):
            return dict.fromkeys(rows)
        if len(rows) > 1:
            rows = [orjson.dumps(tuple(award)) for award in merged(listing_of(orjson.loads(row)) for row in rows)]
        self.awards += len(rows)
        return rows

    def _write(self, data: bytes) -> None:
        self._checksum = crc32c(data, self._checksum)
        self._size += self._out.write(data)
