"""A web page that shows each finding highlighted in its sentence. It loads nothing and runs no script."""

from collections.abc import Iterable
from html import escape

from grantline.exports import wording
from grantline.exports.target import Options, Purpose, Target, status_of
from grantline.records import Credit, Databank, Evidence, Funder, Grant, Record

CLOSING = "</main>\n</body>\n</html>\n"
_STYLE = """
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem; }
h2 { font-size: 1.1rem; margin: 2rem 0 .4rem; }
h2, td, p { overflow-wrap: anywhere; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { text-align: left; vertical-align: top; padding: .35rem .8rem .35rem 0; border-top: 1px solid #8884; }
th:nth-child(2) { width: 26%; }
th:last-child { width: 44%; }
mark { background: #b9f0c4; color: #000; padding: 0 .15em; border-radius: .2em; }
.review mark { background: #ffdf8a; }
small { display: block; opacity: .75; font-weight: normal; }
summary { cursor: pointer; opacity: .75; }
"""


def page(_: Options) -> Target:
    return Target(opening("Grants"), _render, CLOSING, Purpose.READ)


def opening(title: str) -> str:
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
</head>
<body>
<main>
<h1>{escape(title)}</h1>
"""


def table(headings: Iterable[str], rows: Iterable[str]) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    return f"<table>\n<tr>{head}</tr>\n{''.join(rows)}</table>\n"


def row(kind: str, *cells: str) -> str:
    """The cells are markup."""
    return f'<tr class="{escape(kind)}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>\n'


def noted(text: str, *notes: str | None) -> str:
    return escape(text) + "".join(f"<small>{escape(note)}</small>" for note in notes if note)


def highlighted(evidence: Evidence) -> str:
    sentence, start, end = evidence["sentence"], evidence["start"], evidence["end"]
    before, number, after = sentence[:start], sentence[start:end], sentence[end:]
    return f"{escape(before)}<mark>{escape(number)}</mark>{noted(after, evidence['zone'])}"


def _render(record: Record) -> str:
    parts = [f"<section>\n<h2>{noted(record['article_id'], record.get('title'))}</h2>\n"]
    if denial := record.get("no_funding"):
        parts.append(f"<p>Says that it had no funding: {highlighted(denial)}</p>\n")
    elif not record["grants"]:
        parts.append("<p>No grants.</p>\n" if record["coverage"] == "full" else "<p>No full text.</p>\n")
    rows = [*map(_grant_row, record["grants"]), *map(_credit_row, record["funders"])]
    rows += map(_databank_row, record["databanks"])
    if rows:
        parts.append(table(("Number", "Funder or databank", "Status", "Sentence"), rows))
    if passages := [f"<p>{noted(each['text'], each['zone'])}</p>" for each in record.get("statements", [])]:
        parts.append(f"<details><summary>Funding statements</summary>{''.join(passages)}</details>\n")
    parts += (f"<p>Warning: {escape(warning)}</p>\n" for warning in record["warnings"])
    return "".join(parts) + "</section>\n"


def _grant_row(grant: Grant) -> str:
    sentence = highlighted(grant["evidence"]) if grant["evidence"] else noted("", "in the publisher's tags only")
    funder = _funder(grant["funder"], wording.grant_details(grant))
    return row(grant["status"], escape(grant["number"]), funder, _status(grant, grant.get("reason")), sentence)


def _credit_row(credit: Credit) -> str:
    evidence = credit.get("evidence")
    cells = _funder(credit, wording.credit_details(credit)), _status(credit, credit.get("reason"))
    return row(status_of(credit), noted("", "no number"), *cells, highlighted(evidence) if evidence else "")


def _databank_row(databank: Databank) -> str:
    cells = escape(databank["accession"]), noted(databank["name"], "databank"), _status(databank, None)
    return row(status_of(databank), *cells, highlighted(databank["evidence"]) if databank["evidence"] else "")


def _status(finding: Grant | Credit | Databank, reason: str | None) -> str:
    confidence = f"confidence {finding['confidence']}" if "confidence" in finding else None
    return noted(status_of(finding), reason or confidence)


def _funder(funder: Funder | None, details: Iterable[str]) -> str:
    if funder is None:
        return noted("", "unknown", *details)
    parents = wording.names(funder.get("parents", []))
    return noted(funder["name"], funder["fundref"] or funder["ror"], parents and f"part of: {parents}", *details)
