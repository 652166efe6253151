"""Records as a table on a terminal. Columns have fixed shares of the width, so rows can be shown as they come."""

from collections.abc import Iterator

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from grantline.records import Record
from grantline.sources.streams import printable

_COLUMNS = {"Article": 5, "Grant": 4, "Funder": 7, "Status": 3}
_WIDEST = 150
# A number, a name, a status, and the style to show them in.
_Row = tuple[str, str, str, str]


class GrantTable:
    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._console.width = min(self._console.width, _WIDEST) if self._console.is_terminal else _WIDEST
        self._is_started = False

    def add(self, record: Record) -> None:
        columns = (Column(name, ratio=share, overflow="fold") for name, share in _COLUMNS.items())
        table = Table(*columns, box=None, expand=True, pad_edge=False, show_header=not self._is_started)
        article = record["article_id"]
        for *cells, style in _rows(record):
            table.add_row(Text(printable(article)), *(Text(printable(cell), style) for cell in cells))
            article = ""
        self._console.print(table)
        self._is_started = True


def _rows(record: Record) -> Iterator[_Row]:
    for grant in record["grants"]:
        funder = grant["funder"]["name"] if grant["funder"] else "?"
        if grant["status"] == "accepted":
            yield grant["number"], funder, "accepted", ""
        else:
            yield grant["number"], funder, f"review: {grant.get('reason', '')}", "yellow"
    if not record["grants"]:
        yield "no grants" if record["coverage"] == "full" else "no full text", "", "", "dim"
    for credited in record["funders"]:
        yield "no number", credited["name"], "", "dim"
    for databank in record["databanks"]:
        yield databank["accession"], databank["name"], "databank", "cyan"
    if selected := [category for category, decision in record["triage"].items() if decision["selected"]]:
        yield "", ", ".join(selected), "triage", "cyan"
    for warning in record["warnings"]:
        yield "", warning, "warning", "yellow"
