"""Streams a file of many articles, such as a PubMed baseline file or an OAI harvest, as single documents."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

from grantline.errors import Reason, Refusal
from grantline.readers import limits
from grantline.readers.detect import text_format
from grantline.readers.encoding import wide_encoding
from grantline.readers.xml.document import ARTICLE_ELEMENTS
from grantline.readers.xml.parse import find_root

_CHUNK_BYTES = limits.MEGABYTE
_LONGEST_TAG_NAME = 128
_NAMES = "|".join(map(re.escape, ARTICLE_ELEMENTS)).encode()
_ARTICLE_OR_COMMENT = re.compile(rb"<(?:!--|((?:[\w.-]{1,40}:)?(?:" + _NAMES + rb"))[\s>])")


def split_articles(stream: IO[bytes]) -> Iterator[bytes]:
    """Anything but XML with several articles comes out once, byte for byte."""
    original = _Recording(iter(partial(stream.read, _CHUNK_BYTES), b""))
    head = next(original, b"")
    chunks: Iterator[bytes] = chain([head], original)
    if encoding := wide_encoding(head):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
        head = next(chunks, b"")
        chunks = chain([head], chunks)
    start, root_name = find_root(head)
    if root_name and root_name not in ARTICLE_ELEMENTS and text_format(head) == "xml":
        # Each article keeps the prolog and the root, which declare its encoding, entities and namespaces.
        opening, closing = head[: head.find(b">", start) + 1], f"</{root_name}>".encode()
        articles = _articles(chunks, len(opening), closing)
        first = next(articles, b"")
        if (second := next(articles, None)) is not None:
            original.stop()
            for article in chain([first, second], articles):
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


def _articles(chunks: Iterator[bytes], position: int, closing: bytes) -> Iterator[bytes]:
    buffer = bytearray(next(chunks))
    count = 0
    while True:
        opening = _ARTICLE_OR_COMMENT.search(buffer, position)
        if not opening:
            if (chunk := next(chunks, None)) is None:
                break
            buffer, position = buffer[max(position, len(buffer) - _LONGEST_TAG_NAME) :] + chunk, 0
            continue
        name, start = opening[1], opening.start()
        end_tag = re.compile(b"</" + re.escape(bytes(name)) + rb"\s{0,8}>" if name else b"-->")
        searched = start
        while not (end := end_tag.search(buffer, searched)) and (chunk := next(chunks, None)) is not None:
            limits.check(len(buffer) - start, limits.MAX_TEXT_BYTES, "bytes")
            searched = max(start, len(buffer) - _LONGEST_TAG_NAME)
            buffer += chunk
        if not end:
            position = start
            count += bool(name)
            break
        position = end.end()
        if name:
            count += 1
            yield bytes(buffer[start:position])
        if position > _CHUNK_BYTES:
            buffer, position = buffer[position:], 0
    if count > 1 and (opening or closing[:-1] not in buffer[position:]):
        raise Refusal(Reason.MALFORMED, f"the XML is cut short at article {count:,}; any after that are missing")
