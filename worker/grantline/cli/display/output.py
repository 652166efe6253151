"""Writes records to stdout: as JSON Lines, as a table for people, or as an export."""

import sys
from typing import Self

import orjson

from grantline.cli.display.progress import notice
from grantline.exports import Export
from grantline.records import Record


class RecordWriter:
    """A context manager. Each record is flushed as it comes, and a document is closed even after Ctrl-C."""

    def __init__(self, name: str, export: Export | None = None) -> None:
        self._export = export
        self._table = None
        if name == "table":
            from grantline.cli.display.table import RecordTable  # JSON Lines need not wait for rich.

            self._table = RecordTable()

    def __enter__(self) -> Self:
        if self._export:
            send(self._export.start().encode())
        return self

    def write(self, record: Record) -> None:
        if self._export:
            send(self._export.add(record).encode())
        elif self._table:
            self._table.add_record(record)
        else:
            send(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))

    def __exit__(self, *exception: object) -> None:
        if self._export:
            send(self._export.end().encode())
            if summary := self._export.summary():
                notice(summary)


def send(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
