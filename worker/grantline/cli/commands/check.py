"""`grantline check`: where the funding tags of JATS files and their text disagree."""

import sys
from collections import Counter

import click

from grantline.cli.display.output import send
from grantline.cli.display.progress import notice
from grantline.cli.display.table import ArticleTable, Row
from grantline.cli.options.jats import JatsInput, jats_options
from grantline.cli.options.output import default_format
from grantline.tagging.check import Kind
from grantline.tagging.report import REPORT_FORMATS
from grantline.tagging.tagger import Checker, Report, Tagger

_COLUMNS = {"Article": 4, "Finding": 3, "Number": 3, "Funder": 5, "Detail": 7}


@click.command("check")
@click.option(
    "--to",
    type=click.Choice(["table", *REPORT_FORMATS], case_sensitive=False),
    help="The report's format. Default: a table on a terminal, else JSON Lines.",
)
@click.option(
    "--ignore", multiple=True, type=click.Choice([kind.value for kind in Kind]), help="Leave out a kind of finding."
)
@jats_options
def command(jats: JatsInput, tagger: Tagger, to: str | None, ignore: tuple[str, ...]) -> None:
    """Report where the funding tags of JATS files and their text disagree.

    PATHS are files, folders, or zip and tar packages; "-" is standard input.
    Exits with 0 if all agree, 1 if there are findings, and 2 if anything could not be checked.
    """
    document, table = REPORT_FORMATS.get(to or default_format()), ArticleTable(_COLUMNS)
    tally: Counter[str] = Counter()

    def show(report: Report, origin: str) -> None:
        findings = report.findings
        tally.update(articles=1, amiss=int(bool(findings)), findings=len(findings))
        if document:
            send(document.render(report, origin).encode())
        else:
            rows = (Row((each.kind, each.number or "", each.funder or "", each.detail)) for each in findings)
            table.add(report.article_id, rows)

    if document:
        send(document.start.encode())
    for file in jats.files:
        jats.visit(file, checker := Checker(tagger))
        for report, origin in checker.reports:
            show(report.without(ignore), origin)
    if document:
        send(document.end.encode())
    notice(
        f"Articles checked: {tally['articles']:,}; with findings: {tally['amiss']:,}. "
        f"Findings: {tally['findings']:,}. Refused: {jats.refused:,}."
    )
    sys.exit(2 if jats.has_failed else 1 if tally["findings"] else 0)
