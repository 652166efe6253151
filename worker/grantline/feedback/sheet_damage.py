"""What a spreadsheet does to cells that nobody edited, told apart from an indexer's corrections."""

import datetime
import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal

from grantline.evaluation.labels import invalid
from grantline.feedback.sheet_rows import SheetRow
from grantline.grants.text.spelling import letters_and_digits

_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])\.?"
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_REWRITTEN = {
    "a rounded number": re.compile(r"\d(?:[.,]\d+)?E[+-]\d+|\d{15}0+", re.IGNORECASE),
    "a date": re.compile(
        rf"{_MONTH}[- ]\d\d|{_DAY}\.?[- ]{_MONTH}(?:[- ]\d\d)?|{_DAY}([/.]){_DAY}\1\d{{4}}|\d{{4}}-[01]\d-{_DAY}",
        re.IGNORECASE,
    ),
    "an error": re.compile(r"#+|#[A-Z/0]+[?!]|#N/A"),
}
_FIRST_ROUNDED = 10**15  # spreadsheets keep 15 digits
_DECIMAL = re.compile(r"\d+(?:[.,]\d+)?")
_RETYPE = "format the cell as text, type the number again and save as .xlsx"


def restore(cell: str, originals: Iterable[str]) -> str:
    """The original, if the cell differs from it only in characters that a Windows code page lacks."""
    saved, alike = unicodedata.normalize("NFC", cell), set()
    for original in originals:
        composed = unicodedata.normalize("NFC", original)
        if len(composed) == len(saved) and all(map(_may_be_saved_as, composed, saved)):
            alike.add(original)
    return alike.pop() if len(alike) == 1 else cell


def read_number(row: SheetRow, published: Collection[str], passages: Iterable[str]) -> str:
    """Raises a Refusal for a number that was rewritten: it would count as one false grant and one missed."""
    number = restore(row.text("number"), published)
    if not number or number in published:
        return number
    value = row.cells["number"]
    is_rounded = isinstance(value, float | int) and abs(value) >= _FIRST_ROUNDED
    if is_rounded or isinstance(value, datetime.date | datetime.time | datetime.timedelta | bool):
        raise invalid(f"the spreadsheet has turned the number into {value}; {_RETYPE}")
    is_text = isinstance(value, str) and value.startswith("'")
    for what, pattern in _REWRITTEN.items():
        if pattern.fullmatch(number) and not is_text and not _was_typed_as_text(row, what):
            raise invalid(f"the number {number!r} looks like {what} that the spreadsheet wrote; {_RETYPE}")
    printed = [each for passage in passages for each in _DECIMAL.findall(passage)]
    for original in [*published, *([] if number in printed else printed)]:
        if not is_text and _has_lost_zeros(number, original):
            raise invalid(f"the spreadsheet has turned {original!r} into {number!r}; {_RETYPE}")
    if "?" in number:
        raise invalid(f"the number {number!r} lost characters when it was saved; save as CSV UTF-8 or .xlsx")
    if not letters_and_digits(number):
        raise invalid(f"the number {number!r} has no letter or digit; leave the cell empty to say that it is false")
    return number


def read_funder(row: SheetRow, published: Collection[str]) -> str:
    name = restore(row.text("funder"), published)
    if "?" in name and name not in published:
        raise invalid(f"the funder {name!r} lost characters when it was saved; save as CSV UTF-8 or .xlsx")
    return name


def _was_typed_as_text(row: SheetRow, what: str) -> bool:
    """A workbook keeps dates as dates, so text that looks like one is meant. No one types an error."""
    return row.is_typed and isinstance(row.cells["number"], str) and what != "an error"


def _has_lost_zeros(number: str, original: str) -> bool:
    if not (_DECIMAL.fullmatch(number) and _DECIMAL.fullmatch(original)) or len(number) >= len(original):
        return False
    return Decimal(number.replace(",", ".")) == Decimal(original.replace(",", "."))


def _may_be_saved_as(original: str, saved: str) -> bool:
    """Windows writes a question mark, or for Latin letters and punctuation the nearest that it has."""
    if original == saved or original.isascii():
        return original == saved
    return saved == "?" or not original.isalpha() or "LATIN" in unicodedata.name(original, "")
