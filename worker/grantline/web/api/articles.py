"""Routes that read answers, as JSON or as an export."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated, TypedDict
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from grantline.answers.answer import Answer, as_record
from grantline.exports import TARGETS, Export, Options
from grantline.exports.sheet import as_cell, csv_lines, opening
from grantline.ledger.articles import (
    MAX_PAGE_SIZE,
    PAGE_SIZE,
    Happening,
    Search,
    get_answer,
    history,
    search,
    search_all,
)
from grantline.ledger.errors import Conflict
from grantline.records import Record
from grantline.web.api.exchange import AnyState, BlankIsAbsent, Label, reply
from grantline.web.api.openapi import replies
from grantline.web.services import Caller, Using

router = APIRouter(tags=["articles"])

_XML = "application/xml"
_MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "datacite": "application/jsonl",
    "datacite-update": "application/jsonl",
}
_Cursor = Annotated[Annotated[int, Field(ge=0, lt=2**63)] | None, BlankIsAbsent]


class AnswerPage(TypedDict):
    """Answers, and the `cursor` of the next page unless this is the last."""

    items: list[Answer]
    next: str | None


class History(TypedDict):
    """All that has happened to an article, oldest first."""

    items: list[Happening]


async def _export(
    to: Annotated[Label, Query(description=f"json, or an export: {', '.join(TARGETS)}.")] = None,
    depositor_name: Label = None,
    depositor_email: Label = None,
    batch_id: Label = None,
    jats_version: str = Options().jats_version,
) -> Export | None:
    options = Options(depositor_name, depositor_email, batch_id, jats_version)
    return None if to is None or to.lower() == "json" else Export(to, options, notify=lambda _left_out: None)


ChosenExport = Annotated[Export | None, Depends(_export)]


@router.get("/api/articles", **replies(200, AnswerPage, 400, exports=True))
def search_articles(
    services: Using,
    account: Caller,
    export: ChosenExport,
    grant: Annotated[Label, Query(description="A number, in any spelling.")] = None,
    funder: Annotated[Label, Query(description="A Crossref or ROR id, or a whole name. Its children count.")] = None,
    publisher: Label = None,
    state: AnyState = None,
    cursor: Annotated[_Cursor, Query(description="The `next` of the page before.")] = None,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE_SIZE)] = PAGE_SIZE,
    left_out: Annotated[bool, Query(description="With `to`: the articles that it leaves out, as CSV.")] = False,
) -> Response:
    """A page of the answers that meet all that is given. With `to`, all of them as one export."""
    wanted = Search(grant, funder, publisher, state)
    if export:
        pages = search_all(services.ledger, account, wanted, cursor or 0)
        first = next(pages)  # while a failure can still set the status
        return streamed(export, chain([first], pages), left_out)
    answers, after = search(services.ledger, account, wanted, cursor or 0, limit)
    return reply(AnswerPage(items=answers, next=None if after is None else str(after)))


@router.get("/api/articles/{id:text}", **replies(200, Answer, 400, 404, 409, exports=True))
def read_article(services: Using, account: Caller, export: ChosenExport, id: str) -> Response:
    """The article's standing record with the indexer's verdict applied. The id is percent-encoded."""
    answer = get_answer(services.ledger, account, id)
    if export is None:
        return reply(answer)
    if (record := as_record(answer)) is None:
        raise Conflict(f"the article is {answer['state']}, so there is nothing to export")
    if obstacle := export.obstacle(record):
        raise Conflict(f"this export leaves the article out for having {obstacle}")
    return Response("".join(_document(export, [[record]])), media_type=_media_type(export.name))


@router.get("/api/history/{id:text}", **replies(200, History, 404))
def read_history(services: Using, account: Caller, id: str) -> Response:
    """The article's records, withdrawals, refusals and verdicts, each with who and when."""
    return reply(History(items=history(services.ledger, account, id)))


def streamed(export: Export, pages: Iterable[list[Answer]], left_out: bool) -> Response:
    """The export, or with `left_out` the list of what it leaves out."""
    records = (list(filter(None, map(as_record, answers))) for answers in pages)
    if left_out:
        return StreamingResponse(_omissions(export, records), media_type=_media_type("csv"))
    return StreamingResponse(_document(export, records), media_type=_media_type(export.name))


def _media_type(to: str) -> str:
    return _MEDIA_TYPES.get(to, _XML)


def _document(export: Export, pages: Iterable[list[Record]]) -> Iterator[str]:
    """A reply has no stderr, so XML names what it leaves out in comments."""

    def piece(record: Record) -> str:
        if _media_type(export.name) == _XML and (obstacle := export.omission(record)):
            name = quote(record["article_id"]).replace("--", "%2D%2D")  # which no comment may hold
            return f"<!-- {name}: left out for having {obstacle} -->\n"
        return export.add(record)

    yield export.start()
    yield from ("".join(map(piece, records)) for records in pages)
    yield export.end()


def _omissions(export: Export, pages: Iterable[list[Record]]) -> Iterator[str]:
    yield opening(("article_id", "left_out_for_having"))
    for records in pages:
        yield csv_lines((as_cell(each["article_id"]), why) for each in records if (why := export.omission(each)))
