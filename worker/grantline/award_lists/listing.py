"""An award as a list has it, and the keys by which its number and its people are found."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from grantline.grants.numbers.nih import nih_project
from grantline.grants.text.spelling import letters_and_digits
from grantline.records import ListedAward, NihParts

# Wellcome's 105177/Z/14/Z and the UK councils' EP/V002910/2, of which articles often leave out the end.
_WITH_DETAIL = re.compile(r"(\d{6})([A-Z]\d\d[A-Z])|([A-Z]{3}\d{5}[\dX])(\d)")
_NAME_PART = re.compile(r"[^\W\d_]+")
_MARKS = re.compile(r"[\u0300-\u036f'’]")

Person = tuple[str, str]  # given names, surname


class NumberKey(NamedTuple):
    """A number in two parts: what every citation has, and what it may lack, such as NIH's activity code."""

    stem: str
    detail: str

    def fits(self, listed_detail: str) -> bool:
        return not self.detail or not listed_detail or self.detail == listed_detail


class Listing(NamedTuple):
    """One award, or before they are merged one of the rows that give it."""

    funder: str  # its id in the knowledge base, or else its name
    number: str  # canonical
    stem: str
    detail: str
    source: str  # the list's name
    title: str | None = None
    people: tuple[Person, ...] = ()
    start: str | None = None
    end: str | None = None
    first_year: int | None = None  # before the start, where that is a renewal's
    is_part: bool = False  # a supplement or a subproject, which does not speak for the whole

    def for_record(self) -> ListedAward:
        investigators = [" ".join(person).strip() for person in self.people]
        return ListedAward(
            list=self.source,
            number=self.number,
            title=self.title,
            investigators=investigators,
            start=self.start,
            end=self.end,
        )


def number_key(canonical: str, nih: NihParts | None) -> NumberKey:
    if nih:
        return NumberKey(nih_project(nih), nih["activity"] or "")
    text = letters_and_digits(canonical)
    parts = _WITH_DETAIL.fullmatch(text)
    return NumberKey(parts[1] or parts[3], parts[2] or parts[4]) if parts else NumberKey(text, "")


def person_key(given_names: str, surname: str) -> str:
    """The surname's last word and the first given name that is spelt out, or else the initial: "armbrust virginia"."""
    given, family = _name_parts(given_names), _name_parts(surname)
    called = next((part for part in given if len(part) > 1), given[0] if given else "")
    return f"{family[-1]} {called}" if family else ""


def may_be_one_person(key: str, other: str) -> bool:
    """Of two `person_key`s. An initial stands for any name that it opens, and a surname alone for nobody."""
    shorter, longer = sorted((key, other), key=len)
    return bool(shorter.partition(" ")[2]) and longer.startswith(shorter)


def merged(rows: Iterable[Listing]) -> list[Listing]:
    """Of rows with one stem, a listing for each award: its support years, subprojects and lists become one."""
    awards: dict[tuple[str, str], list[Listing]] = {}
    for row in rows:
        awards.setdefault((row.funder, row.detail), []).append(row)
    return [group[0] if len(group) == 1 else _as_one(group) for group in awards.values()]


def _as_one(rows: list[Listing]) -> Listing:
    rows = sorted(rows, key=lambda row: (row.is_part, not row.title))
    people: dict[str, Person] = {}
    for person in dict.fromkeys(person for row in rows for person in row.people):
        people.setdefault(person_key(*person), person)
    return rows[0]._replace(
        title=next((row.title for row in rows if row.title), None),
        people=tuple(people.values()),
        start=min((row.start for row in rows if row.start), default=None),
        end=max((row.end for row in rows if row.end), default=None),
        first_year=min((row.first_year for row in rows if row.first_year), default=None),
    )


def _name_parts(name: str) -> list[str]:
    return _NAME_PART.findall(_MARKS.sub("", unicodedata.normalize("NFKD", name)).casefold())
