"""`grantline serve`: the ledger, the API and the desk."""

import click

from grantline.cli.options.database import database_option
from grantline.cli.options.kafka import kafka_options
from grantline.cli.options.variable import option
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.logs import LEVELS, configure_logs
from grantline.web.server import listen, open_services, run_server
from grantline.web.services import MAX_UPLOAD_MIB


@click.command("serve")
@database_option
@option("--host", "The address to listen on. Put a proxy with TLS before any but loopback.", default="127.0.0.1")
@option("--port", "0 takes any free one.", type=click.IntRange(0, 65535), default=8080)
@option("--max-upload-mib", "The largest submission.", type=click.IntRange(1), default=MAX_UPLOAD_MIB)
@click.option("--rebuild", is_flag=True, help="First read the topics anew. Accounts and submissions are kept.")
@kafka_options
@option("--log-level", "debug adds the Kafka client's log.", type=click.Choice(LEVELS, False), default="info")
def command(
    database: str,
    host: str,
    port: int,
    max_upload_mib: int,
    rebuild: bool,
    connection: Connection,
    topics: Topics,
    log_level: str,
) -> None:
    """Keep a ledger of the topics, and serve the HTTP API and the review desk.

    Several servers can share one PostgreSQL database. `grantline users add` makes the first account.
    """
    configure_logs(log_level)
    with (
        listen(host, port) as listener,
        open_services(database, KafkaCluster(connection), topics, rebuild=rebuild) as services,
    ):
        services.max_upload_bytes = max_upload_mib << 20
        run_server(services, listener)
