"""`grantline feedback`"""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack

import click

from grantline.cli.display.progress import notice, progress
from grantline.cli.options.kafka import kafka_options
from grantline.errors import Refusal
from grantline.evaluation.matching import match_grants
from grantline.feedback.files import read_feedback_file
from grantline.feedback.message import Feedback, encode_feedback, parse_feedback
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.topics import Topics
from grantline.stream.tools.submit import Submitter
from grantline.stream.tools.tail import read_topics

Send = Callable[[bytes, bytes], None]


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--dry-run", is_flag=True, help="Send nothing, and print the messages as JSON Lines.")
@click.option("--export", is_flag=True, help="Print all the feedback in the topic, for `grantline learn`.")
@kafka_options
def command(files: tuple[str, ...], dry_run: bool, export: bool, connection: Connection, topics: Topics) -> None:
    """Send indexers' verdicts, from which the workers count precision and recall.

    FILES hold JSON Lines, or a sheet that `grantline tail --to csv` wrote and an indexer corrected, saved as CSV or
    as a workbook. Only articles that are changed, or have a mark under `checked`, are sent. To say that a number is
    false, empty its cell; a deleted row says nothing. A file that is sent again is not counted again. "-" reads JSON
    Lines from standard input.
    """
    if export == bool(files):
        raise click.UsageError("Give either FILES to send, or --export.")
    if export:
        _export(connection, topics.feedback)
        return
    with ExitStack() as stack:
        send = _print if dry_run else stack.enter_context(Submitter(connection, topics.feedback)).send
        tally = _send_files(files, send)
    sent = tally["confirmed"] + tally["corrected"]
    counts = ", ".join(f"{tally[kind]:,} {kind}" for kind in ("confirmed", "corrected", "not checked", "refused"))
    verb = "Would send" if dry_run else "Sent"
    click.echo(f"{verb} feedback on {sent:,} record{'' if sent == 1 else 's'}: {counts}.", err=True)
    if tally["not checked"] and not sent:
        click.echo("To confirm an article as it stands, put any mark under `checked` in one of its rows.", err=True)
    if tally["refused"]:
        raise SystemExit(1)


def _export(connection: Connection, topic: str) -> None:
    for message in progress(read_topics(connection, [topic]), "Reading"):
        try:
            click.echo(encode_feedback(parse_feedback(message.value)))
        except Refusal as refusal:  # the topic keeps it for good, so it must not fail every export from now on
            notice(f"{message.position}: skipped: {refusal.detail}")


def _send_files(files: Iterable[str], send: Send) -> Counter[str]:
    tally = Counter[str]()
    for file in files:
        for place, item in read_feedback_file(file):
            try:
                tally[_send(item, send)] += 1
            except Refusal as refusal:
                tally["refused"] += 1
                notice(f"{place}: {refusal.detail}")
    return tally


def _send(item: Feedback | Refusal | None, send: Send) -> str:
    if item is None:
        return "not checked"
    if isinstance(item, Refusal):
        raise item
    send(item.record["article_id"].encode(), encode_feedback(item))
    matching = match_grants(item.record["grants"], item.truth)
    is_corrected = matching.false or matching.missed or any(pair.funder_agrees is False for pair in matching.pairs)
    return "corrected" if is_corrected else "confirmed"


def _print(_key: bytes, value: bytes) -> None:
    click.echo(value)
