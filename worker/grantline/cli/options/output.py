"""The options that choose the format in which records are written."""

import functools
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from grantline.cli.display.progress import notice
from grantline.cli.options.variable import option
from grantline.exports import TARGETS, Export, Options


class Output(NamedTuple):
    """A format's name, and its document unless it is `json` or `table`."""

    name: str
    export: Export | None = None

    @property
    def is_deposit(self) -> bool:
        return self.export is not None and self.export.is_deposit


def default_format() -> str:
    return "table" if sys.stdout.isatty() else "json"


def output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options to a command, which receives them as one argument, `output`."""

    @click.option(
        "--to",
        type=click.Choice(["json", "table", *TARGETS], case_sensitive=False),
        help="The output's format. Default: a table on a terminal, else JSON Lines.",
    )
    @option("--depositor-name", "For crossref-deposit: who sends it.")
    @option("--depositor-email", "For crossref-deposit: where Crossref sends its report.")
    @click.option("--batch-id", help="For crossref-deposit: your name for the upload.  [default: a new one]")
    @click.option("--jats-version", default=Options().jats_version, help="For jats: the version that it must fit.")
    @functools.wraps(command)
    def bundled(to: str | None, **others: Any) -> Any:
        name = to or default_format()
        options = Options(*(others.pop(field) for field in Options._fields))
        return command(output=Output(name, Export(name, options, notice) if name in TARGETS else None), **others)

    return bundled
