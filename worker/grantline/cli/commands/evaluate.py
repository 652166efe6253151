import sys
from pathlib import Path

import click
import orjson
from rich.console import Console
from rich.table import Table

from grantline.cli.display.progress import notice, progress
from grantline.cli.options.pipeline import FILE, PipelineOptions, pipeline_options
from grantline.errors import UsageError
from grantline.evaluation.labelled_set import read_labelled_set
from grantline.training.extra import needs_train_extra
from grantline.training.grants.report.figures import figures_of
from grantline.training.grants.report.results import evaluate_article
from grantline.training.grants.report.sentence_table import PAPER, SentenceTable, sentence_table


@click.command()
@click.argument("labelled_set", metavar="SET", type=FILE)
@pipeline_options
@click.option("--report", type=FILE, help="Also write an HTML page with curves, figures by publisher and each error.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(labelled_set: Path, pipeline_options: PipelineOptions, report: Path | None, as_json: bool) -> None:
    """Measure a grant model on SET: article events with their right `grants` added."""
    if report:
        with needs_train_extra():
            from grantline.training.grants.report.page import render_report
    pipeline = pipeline_options.load()
    results = [
        evaluate_article(pipeline, article) for article in progress(read_labelled_set(labelled_set), "Evaluating")
    ]
    figures = figures_of([result.matching for result in results], pipeline.finder.knowledge_base)
    sentences = sentence_table([sentence for result in results for sentence in result.sentences])
    if as_json:
        rows = [row._asdict() for row in sentences.rows]
        click.echo(orjson.dumps({"model": pipeline.model.version, "grants": figures, "sentences": rows}))
    else:
        _print(sentences, figures)
    if report:
        try:
            report.write_text(render_report(results, pipeline), encoding="utf-8")
        except OSError as error:
            raise UsageError(f"cannot write the report to {report}: {error.strerror}") from error
    refused = [result for result in results if result.refusal]
    for result in refused:
        notice(f"{result.event.article_id}: {result.refusal}")
    sys.exit(1 if refused else 0)


def _print(sentences: SentenceTable, figures: dict[str, float]) -> None:
    title = f"Sentences, in percent: {sentences.relevant:,} with a grant number, {sentences.others:,} without"
    by_sentence = Table("Mix of classes", "Classifier", "Precision", "Recall", "F", title=title, title_justify="left")
    for row in (*PAPER, *sentences.rows):
        by_sentence.add_row(row.mix, row.classifier, *(f"{100 * value:.2f}" for value in row[2:]))
    by_grant = Table("Grants", "Value")
    for name, value in figures.items():
        by_grant.add_row(name, f"{value:.4f}")
    Console(width=None if sys.stdout.isatty() else 120).print(by_sentence, by_grant)
