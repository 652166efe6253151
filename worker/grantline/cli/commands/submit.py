"""`grantline submit`"""

import select
import sys
from collections.abc import Iterable
from typing import NamedTuple

import click

from grantline.cli.display.progress import notice, progress
from grantline.cli.options.inputs import input_options
from grantline.cli.options.kafka import kafka_options
from grantline.errors import Refusal
from grantline.events import Event
from grantline.sources import Labels, read_events, read_paths
from grantline.sources.streams import STANDARD_INPUT
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.topics import Topics
from grantline.stream.tools.submit import Submitter


class Submitted(NamedTuple):
    """Counts the articles that went to Kafka, and those that did not."""

    sent: int
    refused: int


def submit_all(
    items: Iterable[tuple[str, Event | Refusal]], connection: Connection, topic: str, *, from_stdin: bool = False
) -> Submitted:
    """Sends what can be sent, and names on stderr what cannot."""
    sent = refused = 0
    with Submitter(connection, topic) as submitter:
        for origin, event in progress(items, "Submitting"):
            try:
                if isinstance(event, Refusal):
                    raise event
                submitter.send_event(event)
                sent += 1
            except Refusal as refusal:
                notice(f"{origin}: refused: {refusal}")
                refused += 1
            if from_stdin and not select.select([sys.stdin], [], [], 0)[0]:
                submitter.flush()  # the next event of a pipe may be hours away
    notice(f"{sent:,} sent to {topic}" + (f", {refused:,} refused." if refused else "."))
    return Submitted(sent, refused)


@click.command("submit")
@input_options
@kafka_options
def command(paths: tuple[str, ...], events: str | None, labels: Labels, connection: Connection, topics: Topics) -> None:
    """Send articles to the workers.

    PATHS are articles, folders, or zip and tar packages, compressed or not; "-" is standard input.
    Exits with 1 if any input was refused; the rest is still sent.
    """
    items = read_events(events, notice) if events else read_paths(paths, labels, notice)
    if submit_all(items, connection, topics.input, from_stdin=events == STANDARD_INPUT).refused:
        sys.exit(1)
