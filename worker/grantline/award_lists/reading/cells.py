"""People and dates, as lists write them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Literal

from grantline.award_lists.listing import Person

DateOrder = Literal["dmy", "mdy"]

# Remarks such as "(contact)", titles, and any address or telephone number that shares the cell.
_NOT_OF_A_NAME = re.compile(
    r"\(.*?\)|<.*?>|\S*[@\d]\S*|\b(?:Dr|Mr|Mrs|Ms|Miss|Prof|Professor|Sir|Dame|Jr|PhD|Not Applicable)\b\.?"
)
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b")
_TIME = re.compile(r"[T ]\d\d?:\d\d.*")
_DATE_PUNCTUATION = re.compile(r"[-/.,\s]+")
_SPELLINGS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_NUMERIC_SPELLINGS = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y")}
_MONTHS = 12


def people_in(cell: str, commas_part_people: bool) -> Iterator[Person]:
    """For "QUELLIN, MARA (contact); OKORO, B", and "Dr Mara Quellin, Ben Okoro"."""
    for entry in _NOT_OF_A_NAME.sub("", cell).split(";"):
        surname, comma, given = entry.partition(",")
        is_list = (commas_part_people and ";" not in cell) or min(len(surname.split()), len(given.split())) > 1
        if comma and (not is_list or entry.isupper() or (";" in cell and entry.count(",") == 1)):
            names = [(given.replace(",", " "), surname)]
        else:
            names = [name.strip().rpartition(" ")[::2] for name in entry.split(",")]
        yield from ((_cased(given), _cased(surname)) for given, surname in names if surname.strip())


def date_order(dates: Iterable[str], usual: DateOrder | None) -> DateOrder | None:
    """A spreadsheet may have turned them round, so the dates themselves come first. None if it matters and is open."""
    is_open = False
    for found in filter(None, map(_NUMERIC_DATE.match, dates)):
        first, second = int(found[1]), int(found[3])
        if first > _MONTHS or found[2] == ".":
            return "dmy"
        if second > _MONTHS:
            return "mdy"
        is_open = is_open or first != second
    return usual if is_open else "dmy"


@lru_cache(1 << 14)
def iso_date(text: str, order: DateOrder) -> str | None:
    """A year alone stays one."""
    if re.fullmatch(r"(19|20)\d\d", text):
        return text
    words = _DATE_PUNCTUATION.sub(" ", _TIME.sub("", text))
    for spelling in (*_NUMERIC_SPELLINGS[order], *_SPELLINGS):
        with suppress(ValueError):
            return datetime.strptime(words, spelling).date().isoformat()
    return None


def _cased(name: str) -> str:
    name = " ".join(name.split())
    return name.title() if name.isupper() else name
