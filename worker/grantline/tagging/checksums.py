"""Keeps a package's manifests true, whatever their format: a changed file's old checksum becomes its new one."""

import hashlib
import io
import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import IO, TypeVar

from grantline.readers import limits

MAX_MANIFEST_BYTES = 4 << 20

_MAX_CHAIN = 6
_ALGORITHMS = ("md5", "sha1", "sha256", "sha512")
_CHECKSUM = re.compile(rb"\b[0-9a-f]{32,128}\b", re.IGNORECASE)
_CHUNK_BYTES = 1 << 20

Member = TypeVar("Member")
Renewals = dict[bytes, bytes]


def renewals(old: IO[bytes], new: IO[bytes]) -> Renewals:
    """Each checksum of a file, with the one that takes its place."""
    before, after = (_checksums(iter(partial(file.read, _CHUNK_BYTES), b"")) for file in (old, new))
    return dict(zip(before, after, strict=True))


def renewed_manifests(
    members: Collection[Member], read: Callable[[Member], bytes], pending: Renewals
) -> dict[Member, bytes]:
    """The members that change. It takes rounds, since one manifest may list another, as in BagIt."""
    changed: dict[Member, bytes] = {}
    rounds = 0
    while pending:
        limits.check(rounds, _MAX_CHAIN, "manifests that each list the next")
        applied, pending, rounds = pending, {}, rounds + 1
        for member in members:
            old = changed.get(member) or read(member)
            if b"\0" not in old and (new := _replaced(old, applied)) != old:  # only text is a manifest
                changed[member] = new
                pending |= renewals(io.BytesIO(old), io.BytesIO(new))
    return changed


def _replaced(text: bytes, renewed: Renewals) -> bytes:
    def successor(found: re.Match[bytes]) -> bytes:
        new = renewed.get(found[0].lower(), found[0])
        return new.upper() if found[0].isupper() else new

    return _CHECKSUM.sub(successor, text)


def _checksums(chunks: Iterable[bytes]) -> list[bytes]:
    hashes = [hashlib.new(name, usedforsecurity=False) for name in _ALGORITHMS]
    for chunk in chunks:
        for each in hashes:
            each.update(chunk)
    return [each.hexdigest().encode() for each in hashes]
