"""`grantline broker`"""

import time
from contextlib import suppress
from pathlib import Path

import click

from grantline.local import jars, versions
from grantline.local.cluster import local_cluster
from grantline.local.ports import USUAL_PORT
from grantline.local.processes import interrupt_on_termination


def _parse_properties(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


@click.command("broker")
@click.option("--port", type=click.IntRange(1, 65535), default=USUAL_PORT, help="The port to listen on, on 127.0.0.1.")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=".grantline/broker",
    help="The folder for topics and logs. It is kept from one start to the next.",
)
@click.option(
    "--property",
    "properties",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_parse_properties,
    help="A further Kafka broker setting. May be repeated.",
)
def command(port: int, data: Path, properties: dict[str, str]) -> None:
    """Run a local Apache Kafka in the foreground, for trying things out.

    Needs Java 17 or later, and Maven on the first run.
    """
    interrupt_on_termination()
    click.echo(jars.starting_notice(versions.version_of(data)), err=True)
    with suppress(KeyboardInterrupt), local_cluster(data, port=port, properties=properties, keep_data=True) as cluster:
        click.echo(f"Kafka is ready at {cluster.bootstrap}, with its data in {data}. Ctrl-C stops it.", err=True)
        while True:
            cluster.nodes[0].require_running()
            time.sleep(0.5)
