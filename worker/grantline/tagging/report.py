"""The findings of a check as JSON Lines, as a spreadsheet, or as a page."""

from collections.abc import Callable
from html import escape
from typing import NamedTuple

import orjson

from grantline.exports import page, sheet
from grantline.tagging.check import Finding
from grantline.tagging.tagger import Report

_COLUMNS = ("article_id", "file", "kind", "number", "funder", "detail", "sentence")


class ReportFormat(NamedTuple):
    """An opening, the text of one article's report given the name of its file, and a closing."""

    start: str
    render: Callable[[Report, str], str]
    end: str
    media_type: str


def _line(report: Report, file: str) -> str:
    fields = {"article_id": report.article_id, "file": file, "findings": [each._asdict() for each in report.findings]}
    return orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE).decode()


def _rows(report: Report, file: str) -> str:
    rows = (
        (report.article_id, file, kind, number, funder, detail, evidence["sentence"] if evidence else None)
        for kind, number, funder, detail, evidence in report.findings
    )
    return sheet.csv_lines(map(sheet.as_cell, row) for row in rows)


def _section(report: Report, file: str) -> str:
    table = page.table(("Finding", "Funder", "Number", "Detail"), map(_table_row, report.findings))
    body = table if report.findings else "<p>The tags agree with the text.</p>\n"
    return f"<section>\n<h2>{page.noted(report.article_id, file)}</h2>\n{body}</section>\n"


def _table_row(finding: Finding) -> str:
    sentence = f"<p>{page.highlighted(finding.evidence)}</p>" if finding.evidence else ""
    cells = (escape(text or "") for text in (finding.kind, finding.funder, finding.number))
    return page.row("review", *cells, escape(finding.detail) + sentence)


REPORT_FORMATS = {
    "json": ReportFormat("", _line, "", "application/x-ndjson"),
    "csv": ReportFormat(sheet.opening(_COLUMNS), _rows, "", "text/csv"),
    "html": ReportFormat(page.opening("Funding tags against the text"), _section, page.CLOSING, "text/html"),
}
