from itertools import chain
from pathlib import Path

import click
import orjson

from grantline.cli.display.progress import notice, progress
from grantline.cli.options.pipeline import FILE
from grantline.grants.funders.registry.entry import identifier_of
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.loading import load_funders
from grantline.model.file import unpack
from grantline.model.publish import write_atomically
from grantline.training.extra import needs_train_extra
from grantline.training.funders.registry import build_registry


@click.group()
def command() -> None:
    """Look a funder up, or rebuild the knowledge base of funders and the linker that uses it."""


@command.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--funders", type=FILE, help="Further funders, as for `extract`.")
@click.option("--limit", type=click.IntRange(1), default=10, help="The most funders to print.")
def search(words: tuple[str, ...], funders: Path | None, limit: int) -> None:
    """Print the funders that fit a name, its beginning or an id, one JSON object a line."""
    known = default_knowledge_base().extended(load_funders(funders) if funders else [])
    for entry in known.search(" ".join(words), limit):
        successor = known.successor(entry)
        described = {**known.funder(entry, None), "retired": entry.retired}
        described["successor"] = identifier_of(successor) if successor else None
        del described["as_written"]
        click.echo(orjson.dumps(described))


@command.command()
@click.argument("dumps", nargs=-1, required=True, type=FILE)
@click.option("--out", required=True, type=FILE, help="Where to write it. It appears whole or not at all.")
@click.option("--afresh", is_flag=True, help="Take no counts of works from the knowledge base that ships.")
def build(dumps: tuple[Path, ...], out: Path, afresh: bool) -> None:
    """Merge the registries' DUMPS into one file for --funders.

    They are Crossref's Funder Registry (RDF) and ROR's dump, as downloaded. Where two disagree, the earlier stands.
    """
    packed = build_registry(dumps, None if afresh else default_knowledge_base())
    write_atomically(packed, out)
    notice("Wrote {funders:,} funders with {names:,} names to {out}.".format(**unpack(packed).training, out=out))


@command.command()
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--labels", multiple=True, required=True, type=FILE, help="Labels with `fundrefs`, by article_id.")
@click.option("--names", multiple=True, type=FILE, help="Rows of `name` and `fundref`, which have no article.")
@click.option("--out", required=True, type=FILE, help="Where to write it. It appears whole or not at all.")
def train(corpora: tuple[Path, ...], labels: tuple[Path, ...], names: tuple[Path, ...], out: Path) -> None:
    """Fit the linker of names to ids that ships with the code. CORPORA are as for `grantline train`."""
    with needs_train_extra():
        from grantline.training.funders.examples import read_names
        from grantline.training.funders.fit import train_linker
        from grantline.training.grants.corpus.reading import read_corpus, read_labels

    truths = {article_id: truth for path in labels for article_id, truth in read_labels(path).items()}
    alone = [example for path in names for example in read_names(path)]
    documents = list(progress(chain.from_iterable(read_corpus(path, truths, notice) for path in corpora), "Reading"))
    packed = train_linker(documents, alone, [path.name for path in (*corpora, *labels, *names)], progress)
    write_atomically(packed, out)
    notice(f"Wrote the linker to {out}. On held-out articles: {orjson.dumps(unpack(packed).scores).decode()}")
