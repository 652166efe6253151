"""`python -m tests.bench.skipping ARTICLES...` shows that skipping changes no record."""

import sys
from dataclasses import replace
from pathlib import Path

import click
import orjson

from grantline.cli.display.progress import progress
from grantline.events import Event
from grantline.loading import load_pipeline
from grantline.pipeline import Outcome, Pipeline, Settings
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
    return _written(pipeline.process(event)), _written(replace(pipeline, skipping=False).process(event))


def _written(outcome: Outcome) -> bytes:
    return f"refused: {outcome.refusal}".encode() if outcome.refusal else orjson.dumps(outcome.record)


if __name__ == "__main__":
    main()
