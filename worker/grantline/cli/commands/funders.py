from pathlib import Path

import click
import orjson

from grantline.cli.display.progress import notice
from grantline.cli.options.pipeline import FILE
from grantline.grants.funders.registry.entry import identifier_of
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.loading import load_funders
from grantline.model.file import unpack
from grantline.model.publish import write_atomically
from grantline.training.funders.registry import build_registry


@click.group()
def command() -> None:
    """Look a funder up, or rebuild the knowledge base of funders."""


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
