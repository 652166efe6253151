"""Routes by which indexers correct answers."""

from typing import TypedDict

from anyio import to_thread
from fastapi import APIRouter, Request, Response
from msgspec import Struct

from grantline.answers.answer import Answer
from grantline.evaluation.json_rows import parse_json
from grantline.evaluation.labels import Truth, checked
from grantline.ledger.accounts import Account
from grantline.ledger.verdicts import Given, give_verdict, require_indexer, undo_verdict
from grantline.records import TriageMetadata
from grantline.web.api.exchange import bounded_body, reply
from grantline.web.api.openapi import body, replies, schema
from grantline.web.services import Caller, Services, Using

router = APIRouter(tags=["verdicts"])

MAX_VERDICT_BYTES = 4 << 20


class Subject(Struct):
    """What a verdict is on."""

    article_id: str
    record_id: str
    version: int | None = None  # of the answer that the indexer saw
    metadata: TriageMetadata | None = None


class Receipt(TypedDict):
    """A verdict that is safely stored, and the answer that it led to."""

    feedback_id: str
    answer: Answer


@router.post(
    "/api/verdicts",
    openapi_extra=body("application/json", {"allOf": [schema(Subject), schema(Truth)]}),
    **replies(201, Receipt, 403, 404, 409, 413),
)
async def create_verdict(request: Request, services: Using, account: Caller) -> Response:
    """`grants` is the whole right list. It is a 409 if that record no longer stands."""
    require_indexer(account)
    value = b"".join([chunk async for chunk in bounded_body(request, MAX_VERDICT_BYTES)])
    return _receipt(await to_thread.run_sync(_give, services, account, value), 201)


@router.delete("/api/verdicts/{feedback_id:text}", **replies(200, Receipt, 403, 404))
def take_back_verdict(services: Using, account: Caller, feedback_id: str, article_id: str) -> Response:
    """Undoes a verdict: one's own, or for an admin anybody's."""
    return _receipt(undo_verdict(services.ledger, account, article_id, feedback_id), 200)


def _give(services: Services, account: Account, value: bytes) -> Given:
    fields = parse_json(value)
    on = checked(fields, Subject)
    return give_verdict(
        services.ledger, account, on.article_id, on.record_id, fields, version=on.version, metadata=on.metadata
    )


def _receipt(given: Given, status: int) -> Response:
    return reply(Receipt(feedback_id=given.feedback_id, answer=given.answer), status)
