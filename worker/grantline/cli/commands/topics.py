"""`grantline topics`"""

import click

from grantline.cli.options.kafka import kafka_options
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.topics import PARTITIONS, Topics, create_topics


@click.command("topics")
@click.option(
    "--partitions",
    type=click.IntRange(1, 10_000),
    default=PARTITIONS,
    help="For each topic. No more replicas than this can share the work.",
)
@click.option("--replication-factor", type=click.IntRange(1, 100), help="By default, the broker's own.")
@kafka_options
def command(partitions: int, replication_factor: int | None, connection: Connection, topics: Topics) -> None:
    """Create the topics. Those that exist are left as they are, except that the records' is no longer compacted."""
    for name, done in create_topics(connection, topics, partitions, replication_factor).items():
        click.echo(f"{name}\t{done}")
