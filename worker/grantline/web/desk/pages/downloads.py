"""Exports as files to save: of one article, of an upload, or of all that a search finds."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from fastapi import APIRouter, Response

from grantline.answers.answer import Answer
from grantline.errors import UsageError
from grantline.exports import Export, Options
from grantline.ledger.articles import Search, get_answer, search_all
from grantline.ledger.submissions import get_submission
from grantline.records import Record
from grantline.web.api.articles import ChosenExport, streamed
from grantline.web.api.exchange import AnyState, Label
from grantline.web.desk.session import User
from grantline.web.services import Using

router = APIRouter()

_FORMATS = {
    "medline": ("MEDLINE grant lists", "xml"),
    "jats": ("JATS funding groups", "xml"),
    "crossref": ("Crossref funding fragments", "xml"),
    "crossref-deposit": ("Crossref deposit, to upload", "xml"),
    "datacite": ("DataCite funding references", "jsonl"),
    "datacite-update": ("DataCite updates, to send", "jsonl"),
    "csv": ("Spreadsheet", "csv"),
    "html": ("Page to read", "html"),
}
_ANY_DEPOSITOR = Options("Depositor", "depositor@example.org")


class Offer(NamedTuple):
    """An export, and what keeps the article out of it."""

    to: str
    label: str
    obstacle: str | None


def offers(record: Record | None = None) -> list[Offer]:
    return [
        Offer(to, label, record and Export(to, _ANY_DEPOSITOR).obstacle(record)) for to, (label, _) in _FORMATS.items()
    ]


@router.get("/download")
def download(
    services: Using,
    user: User,
    export: ChosenExport,
    article: Label = None,
    upload: Label = None,
    grant: Label = None,
    funder: Label = None,
    publisher: Label = None,
    state: AnyState = None,
    left_out: bool = False,
) -> Response:
    if export is None:
        raise UsageError("choose a format")
    ledger = services.ledger
    pages: Iterable[list[Answer]]
    if article:
        pages = [[get_answer(ledger, user, article)]]
    elif upload:
        articles = get_submission(ledger, user, upload)["articles"]
        read = [each["article_id"] for each in articles if each["state"] not in ("waiting", "refused")]
        pages = ([get_answer(ledger, user, article_id)] for article_id in read)
    else:
        found = search_all(ledger, user, Search(grant, funder, publisher, state))
        pages = chain([next(found)], found)  # while a failure can still set the status
    to = export.name
    name = f"left-out-of-{to}.csv" if left_out else f"grants-{to}.{_FORMATS[to][1]}"
    response = streamed(export, pages, left_out)
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
