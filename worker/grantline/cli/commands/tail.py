"""`grantline tail`"""

import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import cast

import click
import orjson

from grantline.cli.display.output import RecordWriter, to_option
from grantline.cli.display.progress import notice, progress
from grantline.cli.options.kafka import kafka_options
from grantline.local.processes import interrupt_on_termination
from grantline.records import SCHEMA_VERSION, Record
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message
from grantline.stream.kafka.topics import Topics
from grantline.stream.tools.tail import end_offsets, read_topics


def show(message: Message, writer: RecordWriter) -> bool:
    """Writes a record, or notes a tombstone. False for a message that is neither."""
    if message.value is None:
        notice(f"{(message.key or b'').decode(errors='replace')}: withdrawn")
        return True
    with suppress(orjson.JSONDecodeError):
        fields = orjson.loads(message.value)
        is_whole = isinstance(fields, dict) and Record.__required_keys__ <= fields.keys()
        if is_whole and fields["schema_version"] == SCHEMA_VERSION:
            writer.write(cast(Record, fields))
            return True
    notice(f"{message.position}: skipped: not a grant record of schema version {SCHEMA_VERSION}")
    return False


def _standing(messages: Iterable[Message]) -> list[Message]:
    """What compaction would leave: each article's last record, unless the article was withdrawn."""
    last = {message.key: message for message in messages}
    return [message for message in last.values() if message.value is not None]


@click.command("tail")
@click.option("--follow", "-f", is_flag=True, help="Wait for more records at the end, until Ctrl-C.")
@click.option("--new", is_flag=True, help="Follow, and leave out the records that are already there.")
@click.option("--latest", is_flag=True, help="Leave out superseded records and withdrawn articles. Works in memory.")
@click.option("--triage", is_flag=True, help="Read the triage topic, in place of the grant records.")
@to_option
@kafka_options
def command(
    follow: bool, new: bool, latest: bool, triage: bool, to: str | None, connection: Connection, topics: Topics
) -> None:
    """Print the committed records, from the first to the last.

    It joins no consumer group, so it takes nothing away from other readers.
    """
    follow = follow or new
    if latest and follow:
        raise click.UsageError("--latest needs an end, so it goes with neither --follow nor --new.")
    source = [topics.triage if triage else topics.output]
    starts = end_offsets(connection, source) if new else None
    messages: Iterable[Message] = read_topics(connection, source, follow=follow, starts=starts)
    if follow:
        notice(f"Following {source[0]}; Ctrl-C stops.")
    elif latest or not sys.stdout.isatty():  # on a terminal, the rows themselves show the progress
        messages = progress(messages, "Reading")
    skipped = 0
    interrupt_on_termination()  # so that an export gets its closing lines
    try:
        with RecordWriter(to) as writer:
            for message in _standing(messages) if latest else messages:
                skipped += not show(message, writer)
    except KeyboardInterrupt:
        if not follow:
            raise
    if skipped:
        sys.exit(1)
