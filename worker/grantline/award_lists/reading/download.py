"""A file or folder as it was downloaded → listings, and a count of what was read and left out."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path, PurePath

from lxml import etree
from python_calamine import CalamineError

from grantline.award_lists.file import MAGIC
from grantline.award_lists.listing import Listing, number_key
from grantline.award_lists.reading.cells import DateOrder, date_order, iso_date, people_in
from grantline.award_lists.reading.layouts import NSF, UKRI, UKRI_COUNCILS, Layout, layout_of
from grantline.award_lists.reading.tables import Row, Table, members, tables
from grantline.errors import GrantlineError, UsageError
from grantline.grants.funders.registry.entry import identifier_of, ordered_key
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.grants.numbers.formats import formats_of
from grantline.grants.numbers.institutes import HHS, INSTITUTES, NIH
from grantline.grants.numbers.nih import canonical_nih, is_unmistakable, parse_nih
from grantline.grants.text.spelling import has_digit, tidy
from grantline.records import NihParts
from grantline.sources.streams import READ_ERRORS, printable

# ValueError is JSON's, and RuntimeError that of a zip with a password.
_FAULTS = (*READ_ERRORS, GrantlineError, CalamineError, etree.XMLSyntaxError, ValueError, RuntimeError)
_PREFIX_OF_360GIVING = re.compile(r"360G-[^-]+-", re.IGNORECASE)
_SUBPROJECT_SUFFIX = re.compile(r"(?<=\d{6})-.*")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_NSF_DIGITS = 7
_UNKNOWN_LAYOUT = (
    "no header of a known list, and no column such as `award_id` or `Grant number`; "
    "name yours with `grantline awards build --column number=HEADING`"
)


@dataclass(frozen=True)
class Hints:
    """What a user says of lists that do not say it themselves."""

    funder: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    dates: DateOrder | None = None


class Download:
    """A download is read once. Any fault that would lose a whole list is a UsageError."""

    def __init__(self, path: Path, hints: Hints) -> None:
        self.path, self._hints = path, hints
        self.rows = Counter[str]()  # that were read, by the list's name
        self._left_out, self._remarks = Counter[str](), Counter[str]()
        self._passed_over: list[str] = []

    def listings(self) -> Iterator[Listing]:
        for path in files_in(self.path):
            name = path.name
            try:
                with path.open("rb") as stream:
                    for name, data in members(stream, path.name):
                        yield from self._of_member(printable(name), data)
            except _FAULTS as error:
                place = path if name == path.name else f"{path}, at {printable(name)}"
                cause = error if isinstance(error, GrantlineError) else f"it cannot be read ({error})"
                raise UsageError(f"{place}: {cause}") from error
        if not self.rows:
            cause = f"no row can be used: {'; '.join(self.notes())}" if self._left_out else "it lists no award"
            raise UsageError(f"{self.path}: {_UNKNOWN_LAYOUT if self._passed_over and not self._left_out else cause}")

    def notes(self) -> Iterator[str]:
        yield from (f"left out {count:,} with {cause}" for cause, count in self._left_out.items())
        yield from (f"kept {count:,} with {remark}" for remark, count in self._remarks.items())
        yield from (f"passed over {name}, which is no known list" for name in self._passed_over)

    def _of_member(self, name: str, data: bytes) -> Iterator[Listing]:
        if data.startswith(MAGIC):
            raise UsageError("it is packed already; give it to --awards by itself, uncompressed")
        found = tables(data, partial(layout_of, columns=self._hints.columns))
        if not found and not PurePath(name).name.startswith("."):
            self._passed_over.append(name)
        for table in found:
            yield from self._of_table(table, PurePath(name).name.partition(".")[0])

    def _of_table(self, table: Table, name: str) -> Iterator[Listing]:
        layout, listings = None, []
        for row in table:
            if isinstance(row, str):
                self._left_out[row] += 1
            elif (layout := layout or layout_of(row, self._hints.columns)) and (
                listing := self._of_row(row, layout, layout.name or name)
            ):
                listings.append(listing)
        if layout and listings:
            self.rows[listings[0].source] += len(listings)
            yield from self._dated(listings, self._hints.dates or layout.dates)

    def _of_row(self, row: Row, layout: Layout, source: str) -> Listing | None:
        """Its dates are still as they were written."""
        number = _cell(row, layout.number)
        if prefix := _PREFIX_OF_360GIVING.match(number):  # such identifiers have "_" for a number's "/"
            number = number[prefix.end() :].replace("_", "/")
        if not has_digit(number) or _ROUNDED.fullmatch(number):
            self._left_out["a number that a spreadsheet rounded" if has_digit(number) else "no award number"] += 1
            return None
        funder, canonical, nih = _canonical(number, self._funder(row, layout))
        cells = [row[name] for name in layout.people.split() if name in row]
        cells.append(f"{_cell(row, layout.surname)}, {_cell(row, layout.given_names)};")
        people = [person for cell in cells for person in people_in(cell, layout.commas_part_people)]
        is_subproject = bool(_cell(row, "subprojectid subprojectnumber"))
        return Listing(
            funder,
            canonical,
            *number_key(canonical, nih),
            source,
            title=None if is_subproject else _cell(row, layout.title) or None,
            people=tuple(dict.fromkeys(people)),
            start=_cell(row, layout.start),
            end=_cell(row, layout.end),
            first_year=_first_year_of_support(row),
            is_part=is_subproject or (nih is not None and _cell(row, "applicationtype type awardtype") == "3"),
        )

    def _funder(self, row: Row, layout: Layout) -> str:
        if layout.issuer:
            return (
                UKRI_COUNCILS.get(_cell(row, layout.funder).upper(), UKRI) if layout.issuer == UKRI else layout.issuer
            )
        hinted = [self._hints.funder] if self._hints.funder else []
        names = [name for column in layout.funder.split() if (name := _cell(row, column))] or hinted
        if not names:
            raise UsageError(
                "a row does not say whose award it is; add a column `funder`, or use "
                "`grantline awards build --funder NAME_OR_ID`"
            )
        namesakes = next(filter(None, map(_registered, names)), [])
        if not namesakes:
            self._remarks[f"the funder {names[-1]!r}, which is in no registry and is matched by name"] += 1
            return names[-1]
        chosen = [each for name in hinted for each in _registered(name) if each in namesakes] or namesakes
        if len(chosen) > 1:
            raise UsageError(
                f"its funder's name may mean {' or '.join(chosen)}; choose with `grantline awards build --funder ID`"
            )
        return chosen[0]

    def _dated(self, listings: list[Listing], usual: DateOrder | None) -> Iterator[Listing]:
        order = date_order((date for each in listings for date in (each.start, each.end) if date), usual)
        if order is None:
            raise UsageError("its dates may have the day or the month first; say which with `awards build --dates`")
        for listing in listings:
            start, end = (iso_date(date, order) if date else None for date in (listing.start, listing.end))
            if (listing.start and not start) or (listing.end and not end):
                self._remarks["a date that cannot be read"] += 1
            years = [year for year in (listing.first_year, int(start[:4]) if start else None) if year]
            yield listing._replace(start=start, end=end, first_year=min(years) if start else None)


def files_in(path: Path) -> list[Path]:
    """Without what is hidden, such as the older versions in a Kubernetes volume."""
    if not path.is_dir():
        return [path]
    return [file for entry in sorted(path.iterdir()) if not entry.name.startswith(".") for file in files_in(entry)]


def _cell(row: Row, headings: str) -> str:
    for name in headings.split():
        if words := row.get(name, "").split():
            return " ".join(words)
    return ""


def _first_year_of_support(row: Row) -> int | None:
    """NIH may give a renewal's start, but its support years count from the first. A fiscal year opens in October."""
    fiscal, support = _cell(row, "fy fiscalyear"), _cell(row, "supportyear projectnumsplitsupportyear")
    return int(fiscal) - int(support) if fiscal.isdecimal() and support.isdecimal() else None


@cache
def _registered(name: str) -> list[str]:
    """The ids of the funders that an id or a name may mean. A funder's own name outranks another's alias."""
    known, key = default_knowledge_base(), ordered_key(name)
    entries = [entry] if (entry := known.get(name)) else list(known.named(key))
    entries = [each for each in entries if not each.retired] or entries
    entries = [each for each in entries if ordered_key(each.name) == key] or entries
    return [identifier_of(each) for each in entries]


def _canonical(number: str, funder: str) -> tuple[str, str, NihParts | None]:
    """The funder and the spelling that a record would give this number."""
    known = default_knowledge_base()
    nih = parse_nih(_SUBPROJECT_SUFFIX.sub("", number))
    if nih and (is_unmistakable(nih) or HHS in known.lineage(funder)):
        return INSTITUTES[nih["institute"]].fundref or NIH, canonical_nih(nih), nih
    if funder == NSF and number.isdecimal():
        return funder, number.zfill(_NSF_DIGITS), None  # a spreadsheet drops its zeros
    for match in formats_of(number):
        if match.unmistakable or known.related(funder, match.fundref):
            return match.fundref if match.unmistakable else funder, match.canonical, None
    return funder, tidy(number), None
