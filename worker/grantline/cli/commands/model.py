from pathlib import Path

import click
import orjson

from grantline.cli.display.progress import notice
from grantline.cli.options.pipeline import FILE
from grantline.errors import ModelError
from grantline.grants.model import DEFAULT_MODEL
from grantline.loading import check_model
from grantline.model.file import FORMAT_VERSION, read_model_bytes, read_model_file, unpack
from grantline.model.publish import write_atomically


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
    packed = read_model_bytes(source)
    try:
        model = unpack(packed)
        check_model(model)
    except ModelError as error:
        raise ModelError(f"{source} was not published: {error}") from error
    write_atomically(packed, destination)
    notice(f"Published {model.kind} model {model.version} as {destination}.")
