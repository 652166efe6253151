"""The triage commands' tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import click
import orjson
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from grantline.sources.streams import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print a JSON object a row, with the counts.")

EVALUATION = {
    "category": "Category",
    "relative_utility": "u",
    "method": "Method",
    "precision": "Pr.",
    "recall": "Rec.",
    "f_score": "F-score",
    "utility": "Utility",
    "utility_interval": "95% interval",
    "work_saved": "WSS@95",
}
DRIFT = {
    "category": "Category",
    "earlier": "Earlier",
    "later": "Later",
    "dice": "Dice",
    "jaccard": "Jaccard",
    "cosine": "Cosine",
}
_UNWRAPPED_WIDTH = 200


def print_rows(rows: Sequence[Mapping[str, Any]], headings: Mapping[str, str], as_json: bool) -> None:
    if as_json:
        for row in rows:
            click.echo(orjson.dumps(row))
        return
    columns = (
        Column(heading, justify="left" if isinstance(rows[0][key], str) else "right", overflow="fold")
        for key, heading in headings.items()
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(_cell(row[key])) for key in headings))
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _UNWRAPPED_WIDTH
    console.print(table)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return " to ".join(f"{bound:.2f}" for bound in value)
    return f"{value:.3f}" if isinstance(value, float) else printable(str(value))
