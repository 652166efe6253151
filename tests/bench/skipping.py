"""`python -m tests.bench.skipping ARTICLES...` shows that skipping changes no record."""

import sys
from collections.abc import Callable
from pathlib import Path

import click
import orjson

from grantline.cli.display.progress import progress
from grantline.errors import Refusal
from grantline.events import Event
from grantline.loading import load_pipeline
from grantline.pipeline import Pipeline, Settings
from grantline.readers import read_article
from grantline.records import Record
from tests.bench.sample import articles_in


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(paths: tuple[Path, ...]) -> None:
    """Make each record twice, with skipping and from the whole article. Exits with 1 if any two differ."""
    pipeline = load_pipeline(None, None, Settings())
    all_same = True
    for path in paths:
        compared = different = 0
        for event in progress(articles_in(path), path.name):
            compared += 1
            skipped, whole = both_ways(pipeline, event)
            if skipped != whole:
                different += 1
                click.echo(f"{event.article_id}\n  skipping: {skipped.decode()}\n  whole:    {whole.decode()}")
        click.echo(f"{path}: {different:,} of {compared:,} records differ")
        all_same &= compared > 0 and not different
    sys.exit(0 if all_same else 1)


def both_ways(pipeline: Pipeline, event: Event) -> tuple[bytes, bytes]:
    def whole() -> Record:
        return pipeline.analyze_article(event, read_article(event.content or "", event.format)).record

    return _outcome(lambda: pipeline.process(event)), _outcome(whole)


def _outcome(make: Callable[[], Record]) -> bytes:
    try:
        return orjson.dumps(make())
    except Refusal as refusal:
        return f"refused: {refusal}".encode()


if __name__ == "__main__":
    main()
