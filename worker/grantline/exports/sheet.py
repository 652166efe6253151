"""CSV for a spreadsheet: a row a grant. An indexer corrects it, and `grantline feedback` reads it back."""

import base64
import csv
import io
import re
import zlib
from collections.abc import Iterable

import orjson

from grantline.exports import wording
from grantline.exports.target import Options, Purpose, Target, status_of
from grantline.records import Grant, Record, as_published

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
    "part_of",
    "co_funders",
    "programme",
    "grant_doi",
    "recipients",
    "funders_without_number",
    "accessions",
    "title",
    "audit",
    "model",
    "record_id",
    "record",
)

_Texts = dict[str, str | None]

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
    published = as_published(record)
    for form, published_form in zip(_forms(record), _forms(published), strict=True):
        candidate = form if published is record else {**form, "published": published_form}
        cell = _PACKED + base64.urlsafe_b64encode(zlib.compress(orjson.dumps(candidate))).decode()
        if len(cell) <= _MAX_CELL_CHARACTERS:
            return cell
    return ""


def _forms(record: Record) -> list[dict[str, object]]:
    grants = [{**grant, "evidence": None} for grant in record["grants"]]
    without_statements = {name: value for name, value in record.items() if name != "statements"}
    bare = {**without_statements, "grants": grants, "funders": [], "databanks": [], "triage": {}}
    return [dict(record), without_statements, bare]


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


def sheet(_: Options) -> Target:
    return Target(opening(COLUMNS), _render, "", Purpose.READ)


def opening(columns: Iterable[str]) -> str:
    """Without the byte order mark, Excel takes the file for Windows-1252."""
    return "\N{BYTE ORDER MARK}" + csv_lines([columns])


def csv_lines(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def as_cell(text: str | None) -> str:
    return guard(text or "")[:_MAX_CELL_CHARACTERS]


def _render(record: Record) -> str:
    article = _guarded(_article_texts(record)) | {"record": pack_record(record)}
    rows = [_guarded(_grant_texts(grant)) | {"confidence": str(grant["confidence"])} for grant in record["grants"]]
    rows = rows or [_guarded(_no_grant_texts(record))]
    return csv_lines([(article | row).get(column, "") for column in COLUMNS] for row in rows)


def _guarded(texts: _Texts) -> dict[str, str]:
    return {column: as_cell(text) for column, text in texts.items()}


def _article_texts(record: Record) -> _Texts:
    return {
        "article_id": record["article_id"],
        "funders_without_number": "; ".join(f"{each['name']} ({status_of(each)})" for each in record["funders"]),
        "accessions": "; ".join(
            f"{each['name']} {each['accession']} ({status_of(each)})" for each in record["databanks"]
        ),
        "title": record.get("title"),
        "audit": "yes" if record["audit"] else "no",
        "model": record["model"],
        "record_id": record["record_id"],
    }


def _grant_texts(grant: Grant) -> _Texts:
    texts: _Texts = {
        "number": grant["number"],
        "canonical": grant["canonical"],
        "status": grant["status"],
        "reason": grant.get("reason"),
        "found_in": grant["found_in"],
        "co_funders": wording.names(grant.get("co_funders", [])),
        "programme": grant.get("programme"),
        "grant_doi": grant.get("doi"),
        "recipients": wording.people(grant.get("recipients", [])),
    }
    if funder := grant["funder"]:
        texts |= {"funder": funder["name"], "funder_as_written": funder["as_written"], "funder_id": funder["fundref"]}
        texts |= {"ror": funder["ror"], "country": funder["country"]}
        texts["part_of"] = wording.names(funder.get("parents", []))
    if evidence := grant["evidence"]:
        texts |= {"sentence": evidence["sentence"], "zone": evidence["zone"]}
    return texts


def _no_grant_texts(record: Record) -> _Texts:
    texts: _Texts = {"status": "no grants" if record["coverage"] == "full" else "no full text"}
    if denial := record.get("no_funding"):
        texts |= {"reason": "says that it had no funding", "sentence": denial["sentence"], "zone": denial["zone"]}
    return texts
