"""Writes records to stdout: as JSON Lines, as a table for people, or as an export."""

import sys
from typing import Self

import click
import orjson

from grantline import exports
from grantline.cli.display.progress import notice
from grantline.records import Record

to_option = click.option(
    "--to",
    type=click.Choice(["json", "table", *exports.TARGETS], case_sensitive=False),
    help="The output's format. Default: a table on a terminal, else JSON Lines.",
)


class RecordWriter:
    """A context manager. Each record is flushed as it comes, and a document is closed even after Ctrl-C."""

    def __init__(self, to: str | None = None) -> None:
        to = to or ("table" if sys.stdout.isatty() else "json")
        self._export = exports.Export(to) if to in exports.TARGETS else None
        self._table = None
        if to == "table":
            from grantline.cli.display.table import GrantTable

            self._table = GrantTable()

    def __enter__(self) -> Self:
        if self._export:
            _send(self._export.start().encode())
        return self

    def write(self, record: Record) -> None:
        if self._export:
            _send(self._export.add(record).encode())
        elif self._table:
            self._table.add(record)
        else:
            _send(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))

    def __exit__(self, *exception: object) -> None:
        if self._export:
            _send(self._export.end().encode())
            if summary := self._export.summary():
                notice(summary)


def _send(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
