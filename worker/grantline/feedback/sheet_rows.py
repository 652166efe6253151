"""A spreadsheet's rows, however it was saved: a workbook, or text with any usual separator and encoding."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from grantline.evaluation.labels import invalid
from grantline.exports.sheet import COLUMNS, unguard

_NEEDED = ("article_id", "number", "funder", "record")
_SEPARATORS = ",;\t|"
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls


class SheetRow(NamedTuple):
    """One row's cells, by column."""

    place: str
    cells: dict[str, object]  # a workbook's cells may hold numbers and dates
    is_typed: bool  # from a workbook, where a string is known to have stayed one

    def text(self, column: str) -> str:
        value = self.cells.get(column, "")
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return unguard(str(value).strip()).strip()


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK)


def workbook_rows(data: bytes, origin: str) -> list[SheetRow]:
    """The rows of every sheet that has the export's header."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        tables = {name: workbook.get_sheet_by_name(name).to_python(False) for name in workbook.sheet_names}
    except CalamineError as error:
        raise invalid(f"the workbook is damaged or has a password ({error})") from error
    _require_header(cells for table in tables.values() for cells in table)
    return [row for name, table in tables.items() for row in _rows(table, f"{origin}, sheet {name!r}", is_typed=True)]


def text_rows(text: str, origin: str) -> list[SheetRow]:
    lines = list(io.StringIO(text, newline=None))
    heading = next((line for line in lines if re.search(r"article.?id", line, re.IGNORECASE)), "")
    reader = csv.reader(lines, delimiter=max(_SEPARATORS, key=heading.count), skipinitialspace=True, strict=True)
    try:
        table = list(reader)
    except csv.Error as error:
        raise invalid(f"line {reader.line_num} is not CSV ({error}); look for a stray quotation mark") from error
    _require_header(table)
    return list(_rows(table, origin, is_typed=False))


def _rows(table: Iterable[Sequence[object]], origin: str, is_typed: bool) -> Iterator[SheetRow]:
    header: list[str] = []
    for count, cells in enumerate(table, 1):
        if set(_NEEDED) <= set(names := _names(cells)):  # again further down, when two exports were joined
            header = names
            if twice := [name for name in COLUMNS if header.count(name) > 1]:
                raise invalid(f"row {count} has two columns called `{twice[0]}`; rename the one that is your own")
        elif header:
            yield SheetRow(f"{origin}, row {count}", dict(zip(header, cells, strict=False)), is_typed)


def _require_header(table: Iterable[Sequence[object]]) -> None:
    missing = min((set(_NEEDED).difference(_names(cells)) for cells in table), key=len, default=set(_NEEDED))
    if len(missing) == len(_NEEDED):
        raise invalid("this is neither JSON Lines nor a sheet with the header that `grantline tail --to csv` writes")
    if missing:
        raise invalid(f"the sheet lacks the column `{min(missing)}`; keep those that `grantline tail --to csv` wrote")


def _names(cells: Sequence[object]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", str(cell)[:40].strip("\N{BYTE ORDER MARK} \xa0\t").casefold()) for cell in cells]
