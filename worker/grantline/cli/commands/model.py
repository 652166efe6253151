from pathlib import Path

import click
import orjson

from grantline.cli.display.progress import notice
from grantline.cli.options.kafka import kafka_options
from grantline.cli.options.pipeline import FILE
from grantline.cli.options.variable import option
from grantline.errors import ModelError
from grantline.grants.model import DEFAULT_MODEL
from grantline.loading import check_model
from grantline.local.processes import interrupt_on_termination
from grantline.model.file import FORMAT_VERSION, ModelFile, read_model_bytes, read_model_file, unpack
from grantline.model.publish import write_atomically
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.logs import configure_logs
from grantline.stream.tools.model_topic import MODEL_TOPIC, follow_models, latest_models, push_model


@click.group()
def command() -> None:
    """Inspect a model file, or put one in place for running workers."""


@command.command()
@click.argument("file", type=FILE, required=False)
def info(file: Path | None) -> None:
    """Check FILE, and print how it was trained and what it scored. The default is the model that ships."""
    model = read_model_file(file or DEFAULT_MODEL)
    check_model(model)
    description = {
        "version": model.version,
        "kind": model.kind,
        "format_version": FORMAT_VERSION,
        "feature_version": model.feature_version,
        "checksum": model.checksum,
        "training": model.training,
        "scores": model.scores,
    }
    click.echo(orjson.dumps(description, option=orjson.OPT_INDENT_2))


@command.command()
@click.argument("source", type=FILE)
@click.argument("destination", type=FILE)
def publish(source: Path, destination: Path) -> None:
    """Check SOURCE, then make it DESTINATION in one step. Workers that watch DESTINATION load it."""
    packed, model = _checked(source)
    write_atomically(packed, destination)
    notice(f"Published {model.kind} model {model.version} as {destination}.")


topic_option = option("--model-topic", "The topic that carries models.", default=MODEL_TOPIC)


@command.command()
@click.argument("source", type=FILE)
@click.option("--name", help="Its file name at the workers. By default grants.model or triage.model, by its kind.")
@topic_option
@kafka_options
def push(source: Path, name: str | None, model_topic: str, connection: Connection, topics: Topics) -> None:
    """Check SOURCE, then send it through Kafka to every `model pull`."""
    packed, model = _checked(source)
    name = name or f"{model.kind}.model"
    push_model(connection, model_topic, name, packed)
    notice(f"Pushed {model.kind} model {model.version} as {name}.")


@command.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--follow", "-f", is_flag=True, help="Go on with each model that is pushed, until Ctrl-C.")
@topic_option
@kafka_options
def pull(folder: Path, follow: bool, model_topic: str, connection: Connection, topics: Topics) -> None:
    """Put the latest pushed model of each name in FOLDER, where workers that watch it load it."""
    configure_logs("info")
    interrupt_on_termination()
    try:
        for name, packed in (follow_models if follow else latest_models)(connection, model_topic):
            if not (folder / name).is_file() or (folder / name).read_bytes() != packed:
                write_atomically(packed, folder / name)
                notice(f"Pulled {folder / name}.")
    except KeyboardInterrupt:
        if not follow:
            raise


def _checked(source: Path) -> tuple[bytes, ModelFile]:
    packed = read_model_bytes(source)
    try:
        model = unpack(packed)
        check_model(model)
    except ModelError as error:
        raise ModelError(f"{source} was not published: {error}") from error
    return packed, model
