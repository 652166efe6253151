from itertools import chain
from pathlib import Path

import click

from grantline.cli.display.progress import notice, progress
from grantline.cli.options.pipeline import FILE
from grantline.feedback.history import read_standing_feedback
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.loading import load_funders
from grantline.model.file import unpack
from grantline.model.publish import write_atomically
from grantline.training.extra import needs_train_extra
from grantline.training.grants.corpus.reading import from_feedback, read_corpus, read_labels
from grantline.training.grants.fitting.bayes import DEFAULT_T


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=FILE, help="Where to write the model. It appears whole or not at all.")
@click.option("--labels", multiple=True, type=FILE, help="Labels by article_id, which replace those in the corpora.")
@click.option("--feedback", multiple=True, type=FILE, help="Indexers' verdicts, from `grantline feedback --export`.")
@click.option("--funders", type=FILE, help="Funders for the model to know, beside those of the registry that ships.")
@click.option(
    "-t", "--t", "t", type=click.FloatRange(0), default=DEFAULT_T, help="The least weight of a Naive Bayes feature."
)
def command(
    corpora: tuple[Path, ...],
    out: Path,
    labels: tuple[Path, ...],
    feedback: tuple[Path, ...],
    funders: Path | None,
    t: float,
) -> None:
    """Fit a grant model.

    CORPORA are labelled JSON Lines, tagged JATS, GROBID's annotated *.tei.xml, or folders of these.
    """
    with needs_train_extra():
        from grantline.training.grants.fit import train_model

    if not out.parent.is_dir():
        raise click.BadParameter(f"the folder {out.parent} does not exist", param_hint="--out")
    registry = default_knowledge_base().extended(load_funders(funders) if funders else [])
    truths = {article_id: truth for path in labels for article_id, truth in read_labels(path).items()}
    verdicts = [from_feedback(verdict) for verdict in read_standing_feedback(*feedback) if verdict.truth.judges_funding]
    documents = list(progress(chain.from_iterable(read_corpus(path, truths, notice) for path in corpora), "Reading"))
    sources = [path.resolve().name for path in (*corpora, *labels, *feedback, *filter(None, [funders]))]
    packed = train_model(documents + verdicts, registry, t, sources, progress)
    write_atomically(packed, out)

    model = unpack(packed)
    notice(f"Wrote model {model.version} to {out}, from {model.training['documents']:,} documents.")
    if not model.training["calibrated"]:
        notice(
            "Too few articles have complete labels with funders to calibrate on, so this model marks every grant "
            "`review` unless you set --accept-threshold."
        )
