"""A web page that shows each grant highlighted in its sentence. It loads nothing and runs no script."""

from html import escape

from grantline.exports.target import Target
from grantline.records import Databank, Evidence, Funder, Grant, Record

_START = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Grants</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem; }
h2 { font-size: 1.1rem; margin: 2rem 0 .4rem; }
h2, td { overflow-wrap: anywhere; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { text-align: left; vertical-align: top; padding: .35rem .8rem .35rem 0; border-top: 1px solid #8884; }
th:last-child { width: 50%; }
mark { background: #b9f0c4; color: #000; padding: 0 .15em; border-radius: .2em; }
.review mark { background: #ffdf8a; }
small { display: block; opacity: .7; }
</style>
</head>
<body>
<h1>Grants</h1>
"""
_HEADINGS = "<tr><th>Number</th><th>Funder or databank</th><th>Status</th><th>Sentence</th></tr>\n"


def _render(record: Record) -> str:
    parts = [f"<section>\n<h2>{escape(record['article_id'])}</h2>\n"]
    if not record["grants"]:
        parts.append("<p>No grants.</p>\n" if record["coverage"] == "full" else "<p>No full text.</p>\n")
    if rows := [*map(_grant_row, record["grants"]), *map(_databank_row, record["databanks"])]:
        parts += ["<table>\n", _HEADINGS, *rows, "</table>\n"]
    if names := [funder["name"] for funder in record["funders"]]:
        parts.append(f"<p>Credited without a number: {escape('; '.join(names))}</p>\n")
    parts += (f"<p>Warning: {escape(warning)}</p>\n" for warning in record["warnings"])
    return "".join(parts) + "</section>\n"


def _grant_row(grant: Grant) -> str:
    status = _noted(grant["status"], grant.get("reason") or f"confidence {grant['confidence']}")
    sentence = highlighted(grant["evidence"]) if grant["evidence"] else _noted("", "in the publisher's tags only")
    return _row(grant["status"], escape(grant["number"]), _funder(grant["funder"]), status, sentence)


def _databank_row(databank: Databank) -> str:
    accession, name = escape(databank["accession"]), escape(databank["name"])
    return _row("databank", accession, name, "databank", highlighted(databank["evidence"]))


def _row(kind: str, *cells: str) -> str:
    return f'<tr class="{escape(kind)}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>\n'


def _funder(funder: Funder | None) -> str:
    return _noted(funder["name"], funder["fundref"] or funder["ror"]) if funder else _noted("", "unknown")


def _noted(text: str, note: str | None) -> str:
    return escape(text) + (f"<small>{escape(note)}</small>" if note else "")


def highlighted(evidence: Evidence) -> str:
    sentence, start, end = evidence["sentence"], evidence["start"], evidence["end"]
    before, number, after = sentence[:start], sentence[start:end], sentence[end:]
    return f"{escape(before)}<mark>{escape(number)}</mark>{_noted(after, evidence['zone'])}"


TARGET = Target(_START, _render, "</body>\n</html>\n", is_deposit=False)
