"""CSV for a spreadsheet: a row a grant. An indexer corrects it, and `grantline feedback` reads it back."""

import base64
import csv
import io
import re
import zlib
from collections.abc import Iterable, Mapping

import orjson

from grantline.exports.target import Target
from grantline.records import Grant, Record

COLUMNS = (
    "article_id",
    "checked",
    "number",
    "funder",
    "status",
    "reason",
    "confidence",
    "sentence",
    "zone",
    "found_in",
    "canonical",
    "funder_as_written",
    "funder_id",
    "ror",
    "country",
    "audit",
    "model",
    "record_id",
    "record",
)

_MAX_CELL_CHARACTERS = 32_000  # Excel cuts a cell at 32,767.
_MAX_RECORD_BYTES = 16 << 20
_PACKED = "r1."

# Where a spreadsheet may see a cell begin: set up for another country, it splits at semicolons, quoted or not.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_NEEDS_GUARD = re.compile(_CELL_START + r"""(?=[ "]{0,20}[=+\-@＝＋－＠]|')|^(?=\s)""")
_GUARD = re.compile(_CELL_START + "'")
_MONTH = r"(?:jan|feb|m[aäe]r|a[pbv]r|ma[yi]|ju[nl]|au?go?|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
# Numbers, dates, times and truth values, which a spreadsheet would rewrite: 00123, 12E4, 2019/03, MAR-12.
_LOOKS_LIKE_A_VALUE = re.compile(rf"(?=.*\d)(?>[\W\d]|{_MONTH}|[ap]m?\b|(?<=\d)[et])*+|true|false|#.*", re.IGNORECASE)


def guard(text: str) -> str:
    """Puts an apostrophe before whatever a spreadsheet would run as a formula or rewrite as a value."""
    guarded = _NEEDS_GUARD.sub("'", text)
    return f"'{guarded}" if not guarded.startswith("'") and _LOOKS_LIKE_A_VALUE.fullmatch(text) else guarded


def unguard(cell: str) -> str:
    """The inverse of `guard`, whether or not the spreadsheet kept the apostrophe."""
    return _GUARD.sub("", cell)


def pack_record(record: Record) -> str:
    """The record as ASCII that fits a cell: whole if it can be, else without evidence, else not at all."""
    grants = [{**grant, "evidence": None} for grant in record["grants"]]
    for candidate in (record, {**record, "grants": grants, "funders": [], "databanks": [], "triage": {}}):
        cell = _PACKED + base64.urlsafe_b64encode(zlib.compress(orjson.dumps(candidate))).decode()
        if len(cell) <= _MAX_CELL_CHARACTERS:
            return cell
    return ""


def unpack_record(cell: str) -> Record:
    """Raises ValueError for a cell that was edited or cut short."""
    cell = cell.strip()
    if not cell.startswith(_PACKED):
        raise ValueError("the `record` cell does not hold a record as Grantline wrote it")
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(cell.removeprefix(_PACKED)), _MAX_RECORD_BYTES)
    except (ValueError, zlib.error) as error:
        raise ValueError("the `record` cell has been changed") from error
    if not inflater.eof:
        raise ValueError("the `record` cell has been changed or cut short")
    record: Record = orjson.loads(text)
    return record


def _render(record: Record) -> str:
    article = {
        "article_id": guard(record["article_id"]),
        "audit": "yes" if record["audit"] else "no",
        "model": guard(record["model"]),
        "record_id": guard(record["record_id"]),
        "record": pack_record(record),
    }
    no_grants = {"status": "no grants" if record["coverage"] == "full" else "no full text"}
    return _lines({**article, **cells} for cells in [*map(_cells, record["grants"])] or [no_grants])


def _cells(grant: Grant) -> dict[str, str]:
    funder, evidence = grant["funder"], grant["evidence"]
    texts = {
        "number": grant["number"],
        "canonical": grant["canonical"],
        "status": grant["status"],
        "reason": grant.get("reason"),
        "found_in": grant["found_in"],
    }
    if funder:
        texts |= {"funder": funder["name"], "funder_as_written": funder["as_written"], "funder_id": funder["fundref"]}
        texts |= {"ror": funder["ror"], "country": funder["country"]}
    if evidence:
        texts |= {"sentence": evidence["sentence"], "zone": evidence["zone"]}
    cells = {column: guard(text)[:_MAX_CELL_CHARACTERS] for column, text in texts.items() if text}
    return {**cells, "confidence": str(grant["confidence"])}


def _lines(rows: Iterable[Mapping[str, str]]) -> str:
    text = io.StringIO()
    csv.DictWriter(text, COLUMNS).writerows(rows)
    return text.getvalue()


# Without the byte order mark, Excel takes the file for Windows-1252.
TARGET = Target("\N{BYTE ORDER MARK}" + ",".join(COLUMNS) + "\r\n", _render, "", is_deposit=False)
