"""Opens the layers around articles: gzip, xz, bzip2, zip, tar and files of many articles."""

import shutil
import stat
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO

from grantline.errors import Refusal
from grantline.readers import limits, split_articles
from grantline.sources.articles.documents import Found, Location, identify, screen
from grantline.sources.entries import Entry
from grantline.sources.layers import StrictHeader, check_depth, is_tar, is_zip, new_spool, open_zip, open_zip_member
from grantline.sources.streams import (
    READ_ERRORS,
    ExpansionBudget,
    ExpansionExceeded,
    as_refusal,
    decompressor,
    look_into,
)

# Charged for each member, so that a million empty ones count as expansion too.
_MEMBER_COST_BYTES = 16 << 10
# Office files and e-books are zips, but each is one document. A `mimetype` is no mark, since MECA has one too.
_DOCUMENT_MARKS = {"[Content_Types].xml", "word/document.xml", "META-INF/container.xml", "META-INF/manifest.xml"}


def unpack(file: IO[bytes], location: Location) -> Iterator[Found]:
    """Every document in a file. A fault becomes a refusal, after whatever could be read before it."""
    budget = ExpansionBudget()
    try:
        head, stream = look_into(file, budget.earn)
        yield from _open_layer(head, stream, location, budget, layers=0)
    except (Refusal, *READ_ERRORS) as error:
        yield Entry(location.origin, as_refusal(error))


def read_article_bytes(file: IO[bytes]) -> bytes:
    """The one article in a file, which may be compressed."""
    head, stream = look_into(file)
    if decompress := decompressor(head):
        stream = decompress(stream)
    content = stream.read(limits.MAX_DOCUMENT_BYTES + 1)
    limits.check(len(content), limits.MAX_DOCUMENT_BYTES, "bytes")
    return content


def _open_layer(
    head: bytes, stream: IO[bytes], location: Location, budget: ExpansionBudget, layers: int
) -> Iterator[Found]:
    check_depth(layers)
    if decompress := decompressor(head):
        head, stream = look_into(decompress(stream), budget.spend)
        yield from _open_layer(head, stream, location.decompressed(), budget, layers + 1)
    elif is_tar(head):
        yield from _open_tar(stream, location, budget, layers + 1)
    elif is_zip(head):
        yield from _open_zip(stream, location, budget, layers + 1)
    elif verdict := screen(head, location):
        yield verdict
    else:
        for number, content in enumerate(split_articles(stream), 1):
            yield from identify(content, location.nth(number))


def _open_member(
    member: IO[bytes], location: Location, budget: ExpansionBudget, layers: int, packed: bool
) -> Iterator[Found]:
    try:
        yield from _open_layer(*look_into(member, budget.spend if packed else None), location, budget, layers)
    except ExpansionExceeded:
        raise
    except (Refusal, *READ_ERRORS) as error:
        yield Entry(location.origin, as_refusal(error))


def _open_tar(stream: IO[bytes], location: Location, budget: ExpansionBudget, layers: int) -> Iterator[Found]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=StrictHeader) as package:
        while member := package.next():
            package.members.clear()  # type: ignore[attr-defined]  # or tarfile keeps every header
            budget.spend(_MEMBER_COST_BYTES)
            inner = location.member(member.name)
            if member.isdir():
                continue
            if not member.isfile():
                yield inner.passed_over("not a regular file")
            elif inner.is_hidden:
                yield inner.passed_over("hidden")
            elif content := package.extractfile(member):
                yield from _open_member(content, inner, budget, layers, packed=member.issparse())
    while stream.read(1 << 20):  # A compressed file's checksum is at its very end.
        pass


def _open_zip(stream: IO[bytes], location: Location, budget: ExpansionBudget, layers: int) -> Iterator[Found]:
    # A zip's directory is at its end, and a stream cannot go back.
    with new_spool() as copy:
        shutil.copyfileobj(stream, copy)
        package = open_zip(copy)
        if _DOCUMENT_MARKS.intersection(package.namelist()):
            copy.seek(0)
            yield from identify(read_article_bytes(copy), location)
            return
        for member in package.infolist():
            budget.spend(_MEMBER_COST_BYTES)
            if not member.filename.endswith("/"):
                yield from _open_zip_member(package, member, location.member(member.filename), budget, layers)


def _open_zip_member(
    package: zipfile.ZipFile, member: zipfile.ZipInfo, location: Location, budget: ExpansionBudget, layers: int
) -> Iterator[Found]:
    if location.is_hidden:
        yield location.passed_over("hidden")
    elif stat.S_ISLNK(member.external_attr >> 16):
        yield location.passed_over("not a regular file")
    else:
        try:
            content = open_zip_member(package, member)
        except (Refusal, *READ_ERRORS) as error:
            yield Entry(location.origin, as_refusal(error))
        else:
            yield from _open_member(content, location, budget, layers, packed=True)
