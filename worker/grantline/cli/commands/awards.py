"""`grantline awards`: funders' own lists of their awards."""

from collections.abc import Iterator
from pathlib import Path

import click

from grantline.award_lists.listing import Listing
from grantline.award_lists.packing import pack
from grantline.award_lists.reading.cells import DateOrder
from grantline.award_lists.reading.download import Download, Hints, files_in
from grantline.award_lists.reading.tables import heading
from grantline.errors import UsageError
from grantline.model.publish import staged

_FIELDS = ("number", "title", "people", "start", "end", "funder")


@click.group()
def command() -> None:
    """Pack funders' lists of their awards, for --awards."""


@command.command()
@click.argument("lists", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write it. It appears whole or not at all.",
)
@click.option("--funder", metavar="NAME_OR_ID", help="The funder of the rows that do not tell theirs.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADING",
    help=f"A plain sheet's own heading for one of: {', '.join(_FIELDS)}.",
)
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="The order of dates that could be read either way.")
def build(
    lists: tuple[Path, ...], out: Path, funder: str | None, columns: tuple[str, ...], dates: DateOrder | None
) -> None:
    """Pack LISTS, which are files or folders as downloaded, into one file that opens at once."""
    hints = Hints(funder, dict(map(_column, columns)), dates)
    files = [file for path in lists for file in files_in(path) if file.resolve() != out.resolve()]
    if not files:
        raise UsageError("there is no list to read")
    with staged(out) as packed:
        awards = pack((listing for file in files for listing in _reported(Download(file, hints))), packed)
    click.echo(f"Wrote {awards:,} awards to {out}.")


def _column(option: str) -> tuple[str, str]:
    field, _, name = option.partition("=")
    if field not in _FIELDS or not heading(name):
        raise UsageError(f"--column takes FIELD=HEADING, where FIELD is one of {', '.join(_FIELDS)}; not {option!r}")
    return field, heading(name)


def _reported(download: Download) -> Iterator[Listing]:
    yield from download.listings()
    read = ", ".join(f"{count:,} rows of {source}" for source, count in download.rows.items())
    click.echo(f"{download.path}: read {read}; {'; '.join(download.notes()) or 'left out nothing'}")
