"""Opens a download's packaging, and gives its tables as rows by heading, whatever their format."""

import csv
import io
import re
import tarfile
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice, zip_longest
from typing import IO, Any

import orjson
from lxml import etree
from python_calamine import CalamineWorkbook

from grantline.errors import Reason, Refusal, UsageError
from grantline.readers.encoding import to_utf8
from grantline.sources.layers import MAX_LAYERS, StrictHeader, is_tar, is_zip
from grantline.sources.streams import decompressor, look_into

MAX_TABLE_BYTES = 1 << 30  # a year of ExPORTER has about a quarter of it
NESTED_PEOPLE = "nestedpeople"  # the column made of the people that JSON and XML nest in an award
_TITLE_LINES = 100
_SEPARATORS = ",;\t|"
_NOT_IN_A_HEADING = re.compile(r"[\W_]+")
_WORKBOOK_MARKS = {"xl/workbook.xml", "content.xml"}
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_PEOPLE = {"principalinvestigators", "investigator", "pi"}
_NAME_PARTS = ("lastname", "pilastname"), ("firstname", "pifirstname"), ("middlename",)

Row = dict[str, str]
# In a row's place, a string says why it cannot be read.
Table = Iterable[Row | str]
IsHeader = Callable[[Collection[str]], object]


def heading(text: str) -> str:
    """As headings are compared: "Co-PI Name(s)" is "copinames"."""
    return _NOT_IN_A_HEADING.sub("", text).casefold()


def members(stream: IO[bytes], name: str, layers: int = 0) -> Iterator[tuple[str, bytes]]:
    """Each file in a package, or the file itself."""
    if layers > MAX_LAYERS:
        raise UsageError(f"it is packed in more than {MAX_LAYERS} layers, which is the limit")
    head, stream = look_into(stream)
    if decompress := decompressor(head):
        yield from members(decompress(stream), name, layers + 1)
    elif is_tar(head):
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=StrictHeader) as package:
            for member in package:
                if member.isfile() and (content := package.extractfile(member)):
                    yield from members(content, member.name, layers + 1)
        stream.read(MAX_TABLE_BYTES)  # as far as a compressed file's checksum
    elif len(data := stream.read(MAX_TABLE_BYTES + 1)) > MAX_TABLE_BYTES:
        raise UsageError(f"{name} has more than {MAX_TABLE_BYTES:,} bytes, which is the limit; split it")
    elif is_zip(data):
        yield from _zip_members(data, name, layers + 1)
    else:
        yield name, data


def tables(data: bytes, is_header: IsHeader) -> list[Table]:
    """The tables that have a known header."""
    if data.startswith((b"PK\x03\x04", _OLD_WORKBOOK)):
        return _sheets(data, is_header)
    try:
        data = to_utf8(data, []).lstrip()
    except Refusal as refusal:
        if refusal.reason is Reason.UNSUPPORTED_FORMAT:  # such as the PDF that describes the columns
            return []
        raise
    if re.match(rb"\{|\[\s*\{", data):
        rows = _json_rows(orjson.loads(data))
    elif data.startswith(b"<"):
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False)
        rows = [_xml_row(award) for award in etree.fromstring(data, parser).iter("Award")]
    else:
        return _separated(data, is_header)
    columns = {column for row in rows for column in row}
    return [[dict.fromkeys(columns, "") | row for row in rows]] if is_header(columns) else []


def _zip_members(data: bytes, name: str, layers: int) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if _WORKBOOK_MARKS.intersection(package.namelist()):
            yield name, data
            return
        for member in package.infolist():
            if not member.is_dir():
                yield from members(package.open(member), member.filename, layers)


def _sheets(data: bytes, is_header: IsHeader) -> list[Table]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    found: list[Table] = []
    for name in workbook.sheet_names:
        lines = ([_text(cell) for cell in cells] for cells in workbook.get_sheet_by_name(name).to_python())
        headers = ([heading(cell) for cell in cells] for cells in islice(lines, _TITLE_LINES))
        if header := next(filter(is_header, headers), None):
            found.append(_rows(header, lines))
    return found


def _separated(data: bytes, is_header: IsHeader) -> list[Table]:
    csv.field_size_limit(MAX_TABLE_BYTES)
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    for line in islice(lines, _TITLE_LINES):
        separator = max(_SEPARATORS, key=line.count)
        header = [heading(cell) for cell in next(csv.reader([line], delimiter=separator), [])]
        if is_header(header):
            return [_rows(header, _csv_lines(lines, separator))]
    return []


def _csv_lines(lines: Iterable[str], separator: str) -> Iterator[list[str] | str]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        before = reader.line_num
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield from ["a stray quotation mark"] * (reader.line_num - before)


def _rows(header: list[str], lines: Iterable[list[str] | str]) -> Table:
    for cells in lines:
        if isinstance(cells, str):
            yield cells
        elif any(cell.strip() for cell in cells[len(header) :]):
            yield "more cells than the header"
        elif any(cell.strip() for cell in cells):
            yield dict(zip_longest(header, cells[: len(header)], fillvalue=""))


def _json_rows(document: Any) -> list[Row]:
    """A reply of RePORTER's API or several, a 360Giving package, or one of NSF's awards."""
    if isinstance(document, list):
        return [row for item in document for row in _json_rows(item)]
    if not isinstance(document, dict):
        return []
    items = document.get("results", document.get("grants"))
    return [_flat(document.items())] if items is None else _json_rows(items)


def _xml_row(award: etree._Element) -> Row:
    def value(element: etree._Element) -> object:
        parts = {str(part.tag): part.text for part in element.iterchildren("*")}
        return [parts] if parts else element.text

    return _flat((str(child.tag), value(child)) for child in award.iterchildren("*"))


def _flat(fields: Iterable[tuple[str, Any]]) -> Row:
    """Of a list of objects, the first gives columns as in 360Giving's sheets. All the people share one cell."""
    row = {NESTED_PEOPLE: ""}
    for key, value in fields:
        column = heading(key)
        if not isinstance(value, list | dict):
            row[column] = _text(value)
            continue
        items = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
        nested = [{heading(name): _text(part) for name, part in item.items()} for item in items]
        if column in _PEOPLE:
            row[NESTED_PEOPLE] += "".join(map(_person, nested))
        elif nested:
            row |= {column + name: part for name, part in nested[0].items()}
    return row


def _person(fields: Row) -> str:
    surname, first, middle = ("".join(fields.get(name, "") for name in names) for names in _NAME_PARTS)
    return f"{surname}, {first} {middle};"


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
