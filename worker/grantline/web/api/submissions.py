"""Routes that send events: uploads and withdrawals."""

import hashlib
import tempfile
from collections.abc import Callable
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Header, HTTPException, Query, Request, Response

from grantline.errors import Reason
from grantline.events import Event
from grantline.ledger.accounts import Account
from grantline.ledger.articles import get_answer
from grantline.ledger.cures import NOT_YOURS
from grantline.ledger.submissions import Submission, get_submission
from grantline.ledger.submitting import Entries, Upload, publisher_for, submit
from grantline.sources import read_upload
from grantline.web.api.exchange import Label, bounded_body, reply
from grantline.web.api.openapi import body, replies
from grantline.web.problems import problem
from grantline.web.services import Caller, Services, Using

router = APIRouter(tags=["submissions"])

_STATUSES = {NOT_YOURS: 404, Reason.OVER_LIMIT: 413}


@router.post(
    "/api/submissions",
    openapi_extra=body("application/octet-stream", {"type": "string", "format": "binary"}),
    **replies(202, Submission, 400, 403, 404, 413, 415),
)
async def create_submission(
    request: Request,
    services: Using,
    account: Caller,
    article_id: Annotated[Label, Query(alias="id", description="For a body of one article.")] = None,
    revision: Label = None,
    name: Annotated[Label, Query(description="The file's name: the id of an article that states none.")] = None,
    publisher: Annotated[Label, Query(description="For an admin.")] = None,
    idempotency_key: Annotated[Label, Header()] = None,
) -> Response:
    """The body is an article, a package of articles, or events in JSON. It answers once Kafka has them all."""
    publisher = publisher_for(account, publisher)
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise HTTPException(415, "send the file itself as the body, as `curl --data-binary @FILE` does, and no form")
    with tempfile.TemporaryFile() as file:
        checksum = hashlib.sha256()
        async for chunk in bounded_body(request, services.max_upload_bytes):
            checksum.update(chunk)
            await to_thread.run_sync(file.write, chunk)
        file.seek(0)

        def read(notify: Callable[[str], None]) -> Entries:
            return read_upload(
                file, name or "", publisher=publisher, article_id=article_id, revision=revision, notify=notify
            )

        upload = Upload(name or "", publisher, (checksum.hexdigest(), article_id, revision), read, idempotency_key)
        return await to_thread.run_sync(_submit, services, account, upload, limiter=services.upload_threads)


@router.get("/api/submissions/{id}", **replies(200, Submission, 404))
def read_submission(services: Using, account: Caller, id: str) -> Response:
    """The state of each of its articles."""
    return reply(get_submission(services.ledger, account, id))


@router.delete("/api/articles/{id:text}", **replies(202, Submission, 403, 404))
async def withdraw_article(services: Using, account: Caller, id: str) -> Response:
    """Submits a withdrawal."""
    publisher_for(account, None)
    answer = await to_thread.run_sync(get_answer, services.ledger, account, id)
    event = Event(id, publisher=answer["publisher"], deleted=True)
    upload = Upload("withdrawal", event.publisher, (id,), lambda _notify: [(id, event)])
    return await to_thread.run_sync(_submit, services, account, upload, limiter=services.upload_threads)


def _submit(services: Services, account: Account, upload: Upload) -> Response:
    submission = get_submission(services.ledger, account, submit(services.ledger, services.sender, account, upload))
    if submission["article_ids"]:
        return reply(submission, 202, Location=f"/api/submissions/{submission['submission_id']}")
    if not (refused := submission["refused"]):
        return problem(422, "; ".join(["the body holds no article", *submission["notices"][:3]]))
    first = refused[0]
    status = _STATUSES.get(first["reason"], 422)
    return problem(status, first["detail"], reason=first["reason"], cure=first["cure"], refused=refused)
