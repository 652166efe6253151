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
from grantline.stream.kafka.topics import Topics
from grantline.stream.tools.feed import Feed, News, Stray, Withdrawn


def show(news: News, writer: RecordWriter) -> None:
    if isinstance(news, Stray):
        notice(f"{news.position}: skipped: not a grant record of schema version {SCHEMA_VERSION}")
    elif isinstance(news, Withdrawn):
        notice(f"{news.article_id}: withdrawn")
    else:
        writer.write(news)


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
    With --follow, a deposit has an article again whenever a revision or a verdict changes it. It joins no consumer
    group, so it takes nothing away from other readers.
    """
    follow = follow or new
    if latest and follow:
        raise click.UsageError("--latest needs an end, so it goes with neither --follow nor --new.")
    topic = topics.triage if triage else topics.output
    with_verdicts = output.export is not None and not triage
    feed = Feed(connection, topics, topic, only_standing=latest or output.is_deposit, with_verdicts=with_verdicts)
    arrivals: Iterable[News] = chain(() if new else feed.past(), feed.future() if follow else ())
    if follow:
        notice(f"Following {topic}; Ctrl-C stops.")
    elif not sys.stdout.isatty():  # on a terminal, the rows themselves show the progress
        arrivals = progress(arrivals, "Reading")
    skipped = 0
    interrupt_on_termination()  # so that an export gets its closing lines
    try:
        with RecordWriter(output.name, output.export) as writer:
            for news in arrivals:
                show(news, writer)
                skipped += isinstance(news, Stray)
    except KeyboardInterrupt:
        if not follow:
            raise
    if skipped:
        sys.exit(1)
