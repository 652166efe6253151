"""Tables on a terminal. Columns have fixed shares of the width, so rows can be shown as they come."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from grantline.exports import wording
from grantline.exports.target import is_accepted
from grantline.records import Credit, Databank, Grant, Record
from grantline.sources.streams import printable

_WIDEST = 150


class Row(NamedTuple):
    """The cells that follow an article's name, and the style to show them in."""

    cells: tuple[str, ...]
    style: str = ""


class ArticleTable:
    """Prints each article's rows under one header. `columns` gives each heading its share of the width."""

    def __init__(self, columns: dict[str, int]) -> None:
        self._columns = columns
        self._console = Console(highlight=False)
        self._console.width = min(self._console.width, _WIDEST) if self._console.is_terminal else _WIDEST
        self._is_started = False

    def add(self, article: str, rows: Iterable[Row]) -> None:
        columns = (Column(name, ratio=share, overflow="fold") for name, share in self._columns.items())
        table = Table(*columns, box=None, expand=True, pad_edge=False, show_header=not self._is_started)
        for cells, style in rows:
            table.add_row(Text(printable(article)), *(Text(printable(" ".join(cell.split())), style) for cell in cells))
            article = ""
        if table.rows:
            self._console.print(table)
            self._is_started = True


class RecordTable(ArticleTable):
    """Shows records, with a row for each grant, funder and accession."""

    def __init__(self) -> None:
        super().__init__({"Article": 5, "Grant": 4, "Funder": 7, "Status": 3})

    def add_record(self, record: Record) -> None:
        self.add(record["article_id"], _rows(record))


def _rows(record: Record) -> Iterator[Row]:
    for grant in record["grants"]:
        yield _judged(grant["number"], grant["funder"]["name"] if grant["funder"] else "?", grant, grant.get("reason"))
        yield from _details(wording.grant_details(grant))
    if not record["grants"]:
        said = "says that it had no funding" if record.get("no_funding") else ""
        yield Row(("no grants" if record["coverage"] == "full" else "no full text", said, ""), "dim")
    for credit in record["funders"]:
        yield _judged("no number", credit["name"], credit, credit.get("reason"))
        yield from _details(wording.credit_details(credit))
    for databank in record["databanks"]:
        yield _judged(databank["accession"], f"{databank['name']} (databank)", databank, None)
    if selected := [category for category, decision in record["triage"].items() if decision["selected"]]:
        yield Row(("", ", ".join(selected), "triage"), "cyan")
    for warning in record["warnings"]:
        yield Row(("", warning, "warning"), "yellow")


def _judged(number: str, name: str, finding: Grant | Credit | Databank, reason: str | None) -> Row:
    if is_accepted(finding):
        return Row((number, name, "accepted"))
    return Row((number, name, f"review: {reason}" if reason else "review"), "yellow")


def _details(lines: Iterable[str]) -> Iterator[Row]:
    return (Row(("", line, ""), "dim") for line in lines)
