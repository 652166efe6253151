"""Keeps a package's manifests true, whatever their format: a changed file's old checksum becomes its new one."""

import hashlib
import io
import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import IO, TypeVar

MAX_MANIFEST_BYTES = 4 << 20

_ALGORITHMS = ("md5", "sha1", "sha256", "sha512")
_CHECKSUM = re.compile(rb"\b[0-9a-f]{32,128}\b", re.IGNORECASE)
_CHUNK_BYTES = 1 << 20

Member = TypeVar("Member")
Renewals = dict[bytes, bytes]


def may_be_manifest(content: bytes) -> bool:
    return b"\0" not in content and _CHECKSUM.search(content) is not None


def renewals(old: IO[bytes], new: IO[bytes]) -> Renewals:
    """Each checksum of a file, with the one that takes its place."""
    before, after = (_checksums(iter(partial(file.read, _CHUNK_BYTES), b"")) for file in (old, new))
    return dict(zip(before, after, strict=True))


def renewed_manifests(manifests: Mapping[Member, bytes], pending: Renewals) -> dict[Member, bytes]:
    """Those that change. It takes rounds, since one manifest may list another, as in BagIt."""
    changed: dict[Member, bytes] = {}
    while pending:
        applied, pending = pending, {}
        for member, old in {**manifests, **changed}.items():
            if (new := _replaced(old, applied)) != old:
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
