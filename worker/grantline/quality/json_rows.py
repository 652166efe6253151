"""Files of JSON objects: feedback and labelled sets."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import orjson

from grantline.errors import Refusal, UsageError
from grantline.quality.labels import invalid
from grantline.readers.encoding import to_utf8
from grantline.sources.json_values import split_objects
from grantline.sources.streams import READ_ERRORS, as_refusal, decompressor, open_input, origin_of

Row = TypeVar("Row")
_ARRAY_OR_INDENTED = re.compile(rb"\s*(?:\[|\{[ \t]*[\r\n])")


def read_bytes(path: str | Path) -> bytes:
    """A whole file, decompressed. "-" is standard input."""
    try:
        with open_input(path) as file:
            data = file.read()
        return decompress(io.BytesIO(data)).read() if (decompress := decompressor(data)) else data
    except READ_ERRORS as error:
        raise UsageError(f"{origin_of(path)}: {as_refusal(error).detail}") from error


def parse_rows(data: bytes, origin: str, parse: Callable[[bytes], Row]) -> Iterator[tuple[str, Row | Refusal]]:
    """Each object with its place in the file. A bad one costs only itself."""
    try:
        for place, value in _objects(to_utf8(data, []), origin):
            try:
                yield place, parse(value)
            except Refusal as refusal:
                yield place, refusal
    except Refusal as refusal:
        yield origin, refusal


def require_rows(path: str | Path, parse: Callable[[bytes], Row]) -> Iterator[Row]:
    """For files that are of no use in part: the first bad row is an error."""
    for place, row in parse_rows(read_bytes(path), origin_of(path), parse):
        if isinstance(row, Refusal):
            raise UsageError(f"{place}: {row.detail}")
        yield row


def parse_json(value: bytes | None) -> Any:
    try:
        return orjson.loads(value or b"")
    except orjson.JSONDecodeError as error:
        raise invalid(f"this is not JSON: {error}") from error


def _objects(text: bytes, origin: str) -> Iterator[tuple[str, bytes]]:
    if _ARRAY_OR_INDENTED.match(text):
        return ((f"{origin}, object {count}", value) for count, value in enumerate(split_objects(io.BytesIO(text)), 1))
    return ((f"{origin}:{count}", line) for count, line in enumerate(text.splitlines(), 1) if line.strip())
