"""The two review screens, and the routes that their scripts call."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from msgspec import Meta, Struct

from grantline.databanks.shapes import SHAPES
from grantline.evaluation.json_rows import parse_json
from grantline.evaluation.labels import checked
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.ledger.desk import queues
from grantline.ledger.desk.queues import MOST_COUNTED, Dealt, Filters, Queue
from grantline.web.api.exchange import Label, bounded_body, reply
from grantline.web.desk import cases, wording
from grantline.web.desk.rendering import page
from grantline.web.desk.session import User
from grantline.web.services import Caller, Using

router = APIRouter()

_DATABANKS = sorted({shape.name for shape in SHAPES}, key=str.casefold)
_MAX_ASKING_BYTES = 1 << 20
_MOST_MATCHES = 6


class Asking(Struct):
    """A screen asks for the article that it names, or else for the next that fits its filters."""

    article_id: str | None = None
    skipped: Annotated[list[str], Meta(max_length=500)] = []
    publisher: str | None = None
    funder: str | None = None
    reason: str | None = None


async def _asking(request: Request) -> Asking:
    return checked(parse_json(b"".join([chunk async for chunk in bounded_body(request, _MAX_ASKING_BYTES)])), Asking)


@router.get("/review")
def funding_screen(
    request: Request, services: Using, user: User, publisher: Label = None, funder: Label = None, reason: Label = None
) -> Response:
    choices, entry = queues.choices(services.ledger, user, "funding"), default_knowledge_base().get(funder)
    return page(
        request,
        "review.html",
        queue="funding",
        filters=Filters(publisher, funder, reason),
        publishers={name: name for name in choices.publishers},
        reasons={code: wording.reason(code).label for code in filter(None, (*choices.reasons, reason))},
        funder_name=entry.name if entry else funder,
        databanks=_DATABANKS,
    )


@router.get("/triage")
def triage_screen(
    request: Request, services: Using, user: User, publisher: Label = None, reason: Label = None
) -> Response:
    choices = queues.choices(services.ledger, user, "triage")
    return page(
        request,
        "triage.html",
        queue="triage",
        filters=Filters(publisher, None, reason),
        publishers={name: name for name in choices.publishers},
        reasons={category: category for category in choices.reasons},
    )


@router.post("/desk/queues/{queue}")
def deal(services: Using, account: Caller, queue: Queue, asking: Annotated[Asking, Depends(_asking)]) -> Response:
    ledger, filters = services.ledger, Filters(asking.publisher, asking.funder, asking.reason)
    dealt: Dealt | None
    if asking.article_id:
        dealt = queues.take(ledger, account, queue, asking.article_id)
    else:
        dealt = queues.deal(ledger, account, queue, filters, asking.skipped)
    case = dealt and (
        cases.triage_case(dealt) if queue == "triage" else cases.funding_case(dealt.answer, dealt.reasons)
    )
    count = queues.count_waiting(ledger, queue, filters)
    waiting = f"{count:,}+" if count == MOST_COUNTED else f"{count:,}"
    return reply({"case": case, "waiting": waiting, "held_by": dealt and dealt.held_by})


@router.get("/desk/registry")
def search_registry(_account: Caller, q: Label = None) -> Response:
    return reply([cases.of_entry(entry) for entry in default_knowledge_base().search(q or "", _MOST_MATCHES)])
