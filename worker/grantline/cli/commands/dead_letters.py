"""`grantline dead-letters`: see and resend what the workers refused."""

import functools
import sys
from collections import Counter
from typing import Any

import click
import orjson
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grantline.cli.display.progress import notice, progress
from grantline.cli.options.kafka import kafka_options
from grantline.cli.options.variable import Command
from grantline.errors import Reason
from grantline.sources.streams import printable
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.topics import Topics
from grantline.stream.tools.dead_letters import DeadLetter, Group, Selection, group_by_reason, read_dead_letters
from grantline.stream.tools.replay import Fate, replay


def _selection_options(command: Command) -> Command:
    @click.option(
        "--reason", multiple=True, type=click.Choice([*map(str, Reason)]), help="Only these; may be repeated."
    )
    @click.option("--publisher", multiple=True, help="Only this publisher's; may be repeated.")
    @functools.wraps(command)
    def bundled(reason: tuple[str, ...], publisher: tuple[str, ...], **others: Any) -> Any:
        return command(selection=Selection(reason, publisher), **others)

    return bundled


@click.group("dead-letters")
def command() -> None:
    """Show and resend the events that were refused."""


@command.command("list")
@_selection_options
@click.option("--each", is_flag=True, help="A line of JSON for each dead letter, in place of the groups.")
@kafka_options
def list_letters(connection: Connection, topics: Topics, selection: Selection, each: bool) -> None:
    """Group the dead letters by reason: a table on a terminal, else JSON Lines."""
    letters = read_dead_letters(connection, topics.dead_letters, selection)
    if each:
        for letter in letters:
            _write(_fields(letter))
        return
    groups = group_by_reason(progress(letters, "Reading dead letters"))
    if not groups:
        notice("No dead letters.")
    elif sys.stdout.isatty():
        Console().print(_table(groups))
    else:
        for reason, group in groups.items():
            example = _fields(group.example)
            _write({"reason": reason, "count": group.count, "publishers": group.publishers, "example": example})


@command.command("replay")
@_selection_options
@click.option("--dry-run", is_flag=True, help="Say what would be done, and send nothing.")
@kafka_options
def replay_letters(connection: Connection, topics: Topics, selection: Selection, dry_run: bool) -> None:
    """Send dead letters back to the input topic, and write a line of JSON with the fate of each.

    Skips those already resent, and those whose record would not stand: a higher revision or a later event has come.
    """
    fates = Counter[Fate]()
    for letter, fate in replay(connection, topics, selection, dry_run=dry_run):
        fates[fate] += 1
        _write({"fate": fate, **_fields(letter)})
    summary = ", ".join(f"{fates[fate]:,} {fate.replace('_', ' ')}" for fate in Fate if fates[fate])
    notice(f"{'Dry run: ' if dry_run else ''}{summary or 'No dead letters'}.")
    if fates[Fate.EXPIRED] or fates[Fate.TOO_LARGE]:
        notice("Those that are expired or too large must be sent again by their publishers.")
        sys.exit(1)


def _fields(letter: DeadLetter) -> dict[str, Any]:
    return {**letter._asdict(), "source": letter.source and str(letter.source)}


def _write(fields: dict[str, Any]) -> None:
    click.echo(orjson.dumps(fields))


def _table(groups: dict[str, Group]) -> Table:
    table = Table("Reason", "Count", "Publishers", "Example", box=None, pad_edge=False)
    for reason, group in groups.items():
        publishers = ", ".join(f"{name} ({count:,})" for name, count in group.publishers.most_common(3))
        example = f"{group.example.article_id or group.example.position}: {group.example.detail}"
        table.add_row(*(Text(printable(cell)) for cell in (reason, f"{group.count:,}", publishers, example)))
    return table
