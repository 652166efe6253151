"""Routes that send events: uploads and withdrawals."""

import hashlib
from collections.abc import Callable
from io import BufferedReader
from typing import Annotated, cast

from anyio import to_thread
from fastapi import APIRouter, Depends, Header, Query, Response

from grantline.errors import Reason
from grantline.events import Event
from grantline.ledger.accounts import Account
from grantline.ledger.articles import get_answer
from grantline.ledger.cures import NOT_YOURS
from grantline.ledger.submissions import Submission, get_submission
from grantline.ledger.submitting import Entries, Upload, publisher_for, submit
from grantline.sources import read_upload
from grantline.web.api.exchange import Label, UploadedFile, reply
from grantline.web.api.openapi import FILE_BODY, replies
from grantline.web.problems import problem
from grantline.web.services import Caller, Services, Using

router = APIRouter(tags=["submissions"])

_STATUSES = {NOT_YOURS: 404, Reason.OVER_LIMIT: 413}


async def _publisher(
    account: Caller, publisher: Annotated[Label, Query(description="For an admin.")] = None
) -> str | None:
    return publisher_for(account, publisher)


@router.post(
    "/api/submissions",
    openapi_extra=FILE_BODY,
    **replies(202, Submission, 400, 403, 404, 413, 415),
)
async def create_submission(
    services: Using,
    account: Caller,
    publisher: Annotated[str | None, Depends(_publisher)],  # first, so that a forbidden upload is not read
    file: UploadedFile,
    article_id: Annotated[Label, Query(alias="id", description="For a body of one article.")] = None,
    revision: Label = None,
    name: Annotated[Label, Query(description="The file's name: the id of an article that states none.")] = None,
    idempotency_key: Annotated[Label, Header()] = None,
) -> Response:
    """The body is an article, a package of articles, or events in JSON. It answers once Kafka has them all."""
    checksum = await to_thread.run_sync(hashlib.file_digest, cast(BufferedReader, file), "sha256")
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
    event = Event(answer["article_id"], publisher=answer["publisher"], deleted=True)
    upload = Upload("withdrawal", event.publisher, (event.article_id,), lambda _notify: [(id, event)])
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
