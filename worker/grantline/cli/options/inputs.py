"""The ways to name articles on the command line: as paths, or as a file of events."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import click

from grantline.sources import Labels
from grantline.sources.streams import STANDARD_INPUT


def input_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command receives `paths` with their `labels`, and `events`. Just one of `paths` and `events` is filled."""

    @click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False))
    @click.option(
        "--events",
        type=click.Path(exists=True, dir_okay=False, allow_dash=True),
        help="Read article events from this file of JSON, in place of PATHS.",
    )
    @click.option(
        "--publisher", help="Copied to the records, and part of the id of a file that has no DOI, PMCID or PMID."
    )
    @click.option("--id", "article_id", help="The id of the one article in PATHS. Give it again to replace its record.")
    @click.option("--revision", help="Copied to the records. Of one article's records, the highest revision stands.")
    @functools.wraps(command)
    def checked(
        paths: tuple[str, ...],
        events: str | None,
        publisher: str | None,
        article_id: str | None,
        revision: str | None,
        **others: Any,
    ) -> Any:
        labels = Labels(publisher or None, article_id, revision)
        if events and (paths or labels != Labels()):
            raise click.UsageError("--events takes no PATHS, --publisher, --id or --revision: events name their own.")
        if not events and not paths:
            if sys.stdin.isatty():
                raise click.UsageError("Name the articles to read, or give --events FILE.")
            paths = (STANDARD_INPUT,)
        return command(paths=paths, events=events, labels=labels, **others)

    return checked
