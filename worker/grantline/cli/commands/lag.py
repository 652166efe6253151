"""`grantline lag`"""

import time
from contextlib import suppress

import click

from grantline.cli.options.kafka import group_option, kafka_options, metrics_options
from grantline.local.processes import interrupt_on_termination
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.endpoints import serve_endpoints
from grantline.stream.monitoring.logs import configure_logs, log
from grantline.stream.tools.backlog import read_backlog
from grantline.stream.tools.backlog_exporter import LOOK_SECONDS, BacklogExporter


@click.command("lag")
@click.option("--serve", is_flag=True, help="Keep looking, and serve /metrics and /backlog until Ctrl-C.")
@group_option
@metrics_options
@kafka_options
def command(
    serve: bool, group: str, metrics_host: str, metrics_port: int, connection: Connection, topics: Topics
) -> None:
    """Show the events that wait for the workers, whether or not any is running."""
    cluster = KafkaCluster(connection)
    if not serve:
        backlog = read_backlog(cluster, group, topics.input)
        click.echo("partition\tevents\toldest_seconds\twork_seconds")
        for partition, (events, oldest, work) in backlog.items():
            click.echo(f"{partition.number}\t{events}\t{oldest:.0f}\t{work:.1f}")
        return
    configure_logs("info")
    interrupt_on_termination()
    exporter = BacklogExporter(cluster, group, topics.input)
    with suppress(KeyboardInterrupt), serve_endpoints(metrics_host, metrics_port, exporter, exporter.pages) as port:
        log.info("serving metrics", host=metrics_host, port=port)
        while True:
            exporter.look()
            time.sleep(LOOK_SECONDS)
