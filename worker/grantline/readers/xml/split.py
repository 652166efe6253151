"""Streams a file of many articles, such as a PubMed baseline file or an OAI harvest, as single documents."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import IO

from w3lib.encoding import read_bom

from grantline.errors import Reason, Refusal
from grantline.readers import limits
from grantline.readers.detect import text_format
from grantline.readers.xml.document import ARTICLE_ELEMENTS
from grantline.readers.xml.parse import find_root
from grantline.readers.xml.pubmed import DELETIONS

_CHUNK_BYTES = limits.MEGABYTE
_LONGEST_TAG_NAME = 128
_NAMES = "|".join(map(re.escape, (*ARTICLE_ELEMENTS, *DELETIONS))).encode()
_ARTICLE_OR_COMMENT = re.compile(rb"<(?:!--|((?:[\w.-]{1,40}:)?(?:" + _NAMES + rb"))[\s>])")


def split_articles(stream: IO[bytes]) -> Iterator[bytes]:
    """Anything but XML with several articles comes out once, byte for byte. A list of deletions counts as one."""
    original = _Recording(iter(partial(stream.read, _CHUNK_BYTES), b""))
    head = next(original, b"")
    chunks: Iterator[bytes] = chain([head], original)
    if (encoding := read_bom(head)[0]) and encoding != "utf-8":
        chunks = (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
        head = next(chunks, b"")
        chunks = chain([head], chunks)
    start, root_name = find_root(head)
    if root_name and text_format(head) == "xml":
        # Each article keeps the prolog and the wrapper, which declare its encoding, entities and namespaces.
        wrapped = root_name not in ARTICLE_ELEMENTS
        opening = head[: head.find(b">", start) + 1 if wrapped else start]
        closing = f"</{root_name}>".encode() if wrapped else b""
        articles = _articles(chunks, len(opening), closing)
        first_two = list(islice(articles, 2))
        if len(first_two) == 2:
            original.stop()
            for article in chain(first_two, articles):
                if article is None:
                    raise Refusal(Reason.MALFORMED, "the XML is cut short, so its last articles are missing")
                yield opening + article + closing
            return
    yield original.whole()


class _Recording(Iterator[bytes]):
    """Keeps what has been read, until it is known that the file is not one document."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._kept: list[bytes] = []
        self._size = 0
        self._recording = True

    def __next__(self) -> bytes:
        chunk = next(self._chunks)
        if self._recording:
            self._kept.append(chunk)
            self._size += len(chunk)
            limits.check(self._size, limits.MAX_DOCUMENT_BYTES, "bytes")
        return chunk

    def stop(self) -> None:
        self._recording = False
        self._kept.clear()

    def whole(self) -> bytes:
        for _ in self:
            pass
        return b"".join(self._kept)


def _articles(chunks: Iterator[bytes], position: int, closing: bytes) -> Iterator[bytes | None]:
    """Each article's element, and then None if the file is cut short."""
    buffer = bytearray(next(chunks))
    tags_between = 0
    while True:
        if opening := _ARTICLE_OR_COMMENT.search(buffer, position):
            name, start = bytes(opening[1] or b""), opening.start()
            end_mark = re.compile(b"</" + re.escape(name) + rb"\s{0,8}>" if name else b"-->")
            if (end := _read_until(end_mark, buffer, start, chunks)) is None:
                yield None
                return
            if name:
                yield bytes(buffer[start:end])
                tags_between = 0
            del buffer[:end]
        elif chunk := next(chunks, b""):
            tags_between += buffer.count(b"<", position)
            limits.check(tags_between, limits.MAX_TAGS, "tags")
            buffer = buffer[max(position, len(buffer) - _LONGEST_TAG_NAME) :] + chunk
        else:
            if closing[:-1] not in buffer:
                yield None
            return
        position = 0


def _read_until(end_mark: re.Pattern[bytes], buffer: bytearray, start: int, chunks: Iterator[bytes]) -> int | None:
    """Fills the buffer as far as the mark, and says where that ends."""
    searched = start
    while not (end := end_mark.search(buffer, searched)):
        if not (chunk := next(chunks, b"")):
            return None
        limits.check(len(buffer) - start, limits.MAX_TEXT_BYTES, "bytes")
        searched = max(start, len(buffer) - _LONGEST_TAG_NAME)
        buffer += chunk
    return end.end()
