"""The ways to name articles on the command line: as paths, or as a file of events."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import click

from grantline.sources.streams import STANDARD_INPUT


def input_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command receives `paths`, `events` and `publisher`, and just one of the first two is filled."""

    @click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False))
    @click.option(
        "--events",
        type=click.Path(exists=True, dir_okay=False, allow_dash=True),
        help="Read article events from this file of JSON, in place of PATHS.",
    )
    @click.option(
        "--publisher", help="Copied to the records, and part of the id of a file that has no DOI, PMCID or PMID."
    )
    @functools.wraps(command)
    def checked(paths: tuple[str, ...], events: str | None, publisher: str | None, **others: Any) -> Any:
        if events and (paths or publisher):
            raise click.UsageError("--events goes with neither PATHS nor --publisher: events name their own.")
        if not events and not paths:
            if sys.stdin.isatty():
                raise click.UsageError("Name the articles to read, or give --events FILE.")
            paths = (STANDARD_INPUT,)
        return command(paths=paths, events=events, publisher=publisher, **others)

    return checked
