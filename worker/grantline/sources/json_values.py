"""Cuts a JSON array, or objects that follow one another, into its objects without holding the whole."""

import re
from collections.abc import Iterator
from typing import IO

from grantline.errors import Reason, Refusal

# Four times what Kafka takes, and little enough to decode within 1 GB.
MAX_VALUE_BYTES = 64 << 20

_MAX_BRACES = 200_000
_CHUNK_BYTES = 1 << 20
_BETWEEN_OBJECTS = re.compile(rb"[\s,\[\]]*+")
# Everything up to the next brace that is outside a string. It stops at the quote of a string that has not ended.
_TO_NEXT_BRACE = re.compile(rb'(?>[^"{}]++|"[^"]*+")*+')


def too_large() -> Refusal:
    return Refusal(Reason.OVER_LIMIT, f"an event in a file may have {MAX_VALUE_BYTES >> 20} MiB; this has more")


def split_objects(stream: IO[bytes]) -> Iterator[bytes]:
    """Only braces are matched here, so a fault inside an object costs that object alone."""
    buffer = masked = b""
    start = position = depth = count = open_arrays = braces = 0
    while True:
        skipped = (_TO_NEXT_BRACE if depth else _BETWEEN_OBJECTS).match(masked, position)
        assert skipped  # both match the empty string
        position = skipped.end()
        if not depth:
            start, braces = position, 0
            open_arrays += skipped[0].count(b"[") - skipped[0].count(b"]")
        mark = buffer[position : position + 1]
        if mark == b"{" or (mark == b"}" and depth):
            position, braces = position + 1, braces + 1
            if braces > _MAX_BRACES:
                raise Refusal(Reason.OVER_LIMIT, f"event {count + 1} has over {_MAX_BRACES:,} braces")
            depth += 1 if mark == b"{" else -1
            if not depth:
                count += 1
                yield buffer[start:position]
        elif mark and not depth:
            found = buffer[position : position + 20].decode(errors="replace")
            raise Refusal(
                Reason.INVALID_EVENT, f"{found!r} stands where event {count + 1} should; the rest is not read"
            )
        elif (held := len(buffer) - start) > MAX_VALUE_BYTES:
            raise too_large()
        # Growing by what is held keeps the rescanning of one long string linear.
        elif more := stream.read(min(max(_CHUNK_BYTES, held), MAX_VALUE_BYTES + 1 - held)):
            buffer, position, start = buffer[start:] + more, position - start, 0
            # Without its escapes, a string ends at the next quote.
            masked = buffer.replace(b"\\\\", b"__").replace(b'\\"', b"__")
        elif depth or open_arrays > 0:
            raise Refusal(Reason.INVALID_EVENT, f"the file is cut short at event {count + 1}")
        else:
            return
