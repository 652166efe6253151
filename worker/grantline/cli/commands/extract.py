"""`grantline extract`: articles in, records out, without Kafka."""

import os
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from grantline.cli.display.output import RecordWriter
from grantline.cli.display.progress import notice, progress
from grantline.cli.options.inputs import input_options
from grantline.cli.options.output import Output, output_options
from grantline.cli.options.pipeline import PipelineOptions, pipeline_options
from grantline.collector import spare_the_collector
from grantline.errors import Refusal
from grantline.extraction import Job, extract_all, standing_only
from grantline.sources import Labels, article_entries
from grantline.sources.content_root import read_content
from grantline.sources.entries import Notice
from grantline.sources.event_files import event_sources
from grantline.sources.streams import STANDARD_INPUT


@click.command("extract")
@input_options
@click.option(
    "--content-root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="GRANTLINE_CONTENT_ROOT",
    help="The folder under which the events' content_path is read.",
)
@click.option("--jobs", "-j", type=click.IntRange(1, 256), default=1, help="Processes to use. The order is kept.")
@output_options
@pipeline_options
def command(
    paths: tuple[str, ...],
    events: str | None,
    labels: Labels,
    content_root: Path | None,
    jobs: int,
    output: Output,
    pipeline_options: PipelineOptions,
) -> None:
    """Find the grants in files, without Kafka.

    PATHS are articles, folders, or zip and tar packages, compressed or not; "-" is standard input.
    A deposit has only the records that stand at the end of the input.
    Exits with 1 if any input was refused; the rest is still done.
    """
    sources = (
        event_sources(events, by_reference=jobs > 1) if events else article_entries(paths, labels, keep_named=True)
    )
    is_live = any(map(_is_pipe, [events] if events else paths))
    job = Job(pipeline_options.load(), partial(read_content, content_root))
    results = extract_all(job, sources, jobs, is_live=is_live)
    spare_the_collector()
    made = refused = passed_over = 0
    with RecordWriter(output.name, output.export) as writer, closing(results):
        # On a terminal, the rows themselves show the progress.
        entries = results if sys.stdout.isatty() else progress(results, "Extracting")
        for entry in standing_only(entries) if output.is_deposit else entries:
            origin, outcome = entry.origin, entry.value
            if isinstance(outcome, Notice):
                notice(f"{origin}: {outcome.text}")
                passed_over += 1
            elif isinstance(outcome, Refusal):
                notice(f"{origin}: refused: {outcome}")
                refused += 1
            else:
                writer.write(outcome)
                made += 1
    if refused:
        if made + refused > 1:
            notice(f"{made:,} read, {refused:,} refused.")
        sys.exit(1)
    if not made and not passed_over:
        notice("No article was found.")


def _is_pipe(path: str) -> bool:
    """Or anything else that is not at rest on a disk."""
    return path == STANDARD_INPUT or not (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH112, PTH113 (these never raise)
