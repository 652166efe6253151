"""Files of JSON objects: feedback and labelled sets."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import orjson

from grantline.errors import Refusal, UsageError
from grantline.evaluation.labels import invalid
from grantline.sources import read_rows
from grantline.sources.streams import READ_ERRORS, as_refusal, decompressed, open_input, origin_of

Row = TypeVar("Row")


def read_bytes(path: str | Path) -> bytes:
    """A whole file, decompressed. "-" is standard input."""
    try:
        with open_input(path) as file:
            return decompressed(file.read())
    except READ_ERRORS as error:
        raise UsageError(f"{origin_of(path)}: {as_refusal(error).detail}") from error


def parse_rows(path: str | Path, parse: Callable[[bytes], Row]) -> Iterator[tuple[str, Row | Refusal]]:
    """Each object with its place in the file. A bad one costs only itself."""
    for place, value in read_rows(path):
        try:
            yield place, value if isinstance(value, Refusal) else parse(value)
        except Refusal as refusal:
            yield place, refusal


def require_rows(path: str | Path, parse: Callable[[bytes], Row]) -> Iterator[Row]:
    """For files that are of no use in part: the first bad row is an error."""
    for place, row in parse_rows(path, parse):
        if isinstance(row, Refusal):
            raise UsageError(f"{place}: {row.detail}")
        yield row


def parse_json(value: bytes | None) -> Any:
    try:
        return orjson.loads(value or b"")
    except orjson.JSONDecodeError as error:
        raise invalid(f"this is not JSON: {error}") from error
