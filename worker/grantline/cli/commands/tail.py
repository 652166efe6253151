"""`grantline tail`"""

import sys
from collections.abc import Iterable
from itertools import chain

import click

from grantline.cli.display.output import RecordWriter
from grantline.cli.display.progress import notice, progress
from grantline.cli.options.kafka import kafka_options
from grantline.cli.options.output import Output, output_options
from grantline.local.processes import interrupt_on_termination
from grantline.records import SCHEMA_VERSION
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message
from grantline.stream.kafka.topics import Topics
from grantline.stream.tools.corrections import Corrections
from grantline.stream.tools.publications import Standings, publication_of
from grantline.stream.tools.tail import end_offsets, read_topics


def show(message: Message, writer: RecordWriter, corrections: Corrections | None = None) -> bool:
    """Writes a record, or notes a tombstone. False for a message that is neither."""
    found = publication_of(message)
    if found is None:
        notice(f"{message.position}: skipped: not a grant record of schema version {SCHEMA_VERSION}")
    elif found.record is None:
        notice(f"{found.article_id}: withdrawn")
    else:
        writer.write(corrections.apply(found.record) if corrections else found.record)
    return found is not None


@click.command("tail")
@click.option("--follow", "-f", is_flag=True, help="Wait for more records at the end, until Ctrl-C.")
@click.option("--new", is_flag=True, help="Follow, and leave out the records that are already there.")
@click.option("--latest", is_flag=True, help="Leave out superseded records and withdrawn articles.")
@click.option("--triage", is_flag=True, help="Read the triage topic, in place of the grant records.")
@output_options
@kafka_options
def command(
    follow: bool, new: bool, latest: bool, triage: bool, output: Output, connection: Connection, topics: Topics
) -> None:
    """Print the committed records, from the first to the last.

    A deposit has only the records that stand, as with --latest, and every export has indexers' verdicts applied.
    It joins no consumer group, so it takes nothing away from other readers.
    """
    follow = follow or new
    if latest and follow:
        raise click.UsageError("--latest needs an end, so it goes with neither --follow nor --new.")
    topic = topics.triage if triage else topics.output
    messages: Iterable[Message]
    if latest or output.is_deposit:
        standings = Standings(connection, topics, topic)
        messages = chain(() if new else standings.records(), standings.changes() if follow else ())
    else:
        starts = end_offsets(connection, [topic]) if new else None
        messages = read_topics(connection, [topic], follow=follow, starts=starts)
    corrections = Corrections(connection, topics.feedback, follow=follow) if output.export and not triage else None
    if follow:
        notice(f"Following {topic}; Ctrl-C stops.")
    elif not sys.stdout.isatty():  # on a terminal, the rows themselves show the progress
        messages = progress(messages, "Reading")
    skipped = 0
    interrupt_on_termination()  # so that an export gets its closing lines
    try:
        with RecordWriter(output.name, output.export) as writer:
            for message in messages:
                skipped += not show(message, writer, corrections)
    except KeyboardInterrupt:
        if not follow:
            raise
    if skipped:
        sys.exit(1)
