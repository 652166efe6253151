"""Where publishers hand in files and watch what becomes of them, and where tags are checked."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from grantline.ledger.submissions import get_submission, list_submissions
from grantline.ledger.submitting import publisher_for
from grantline.web.desk.pages.downloads import offers
from grantline.web.desk.rendering import page
from grantline.web.desk.session import User
from grantline.web.services import Using

router = APIRouter()

_UPLOADS_A_PAGE = 25
_ARTICLES_A_PAGE = 100


@router.get("/uploads")
def uploads_page(
    request: Request, services: Using, user: User, before: Annotated[int | None, Query(ge=0, lt=2**63)] = None
) -> Response:
    publisher_for(user, None)
    uploads = list_submissions(services.ledger, user, before, _UPLOADS_A_PAGE + 1)
    shown = uploads[:_UPLOADS_A_PAGE]
    older = shown[-1].cursor if len(uploads) > len(shown) else None
    return page(
        request, "uploads.html", uploads=shown, older=older, before=before, most_bytes=services.max_upload_bytes
    )


@router.get("/uploads/{submission_id}")
def upload_page(
    request: Request, services: Using, user: User, submission_id: str, start: Annotated[int, Query(ge=0)] = 0
) -> Response:
    upload = get_submission(services.ledger, user, submission_id)
    refused = [{"origin": each["article_id"], **each["refusal"]} for each in upload["articles"] if "refusal" in each]
    end = start + _ARTICLES_A_PAGE
    return page(
        request,
        "upload.html",
        section="/uploads",
        upload=upload,
        states=Counter(each["state"] for each in upload["articles"]) + Counter(refused=len(upload["refused"])),
        refusals=[*upload["refused"], *refused],
        articles=upload["articles"][start:end],
        start=start,
        later=end if end < len(upload["articles"]) else None,
        offers=offers(),
    )


@router.get("/check")
def check_page(request: Request, services: Using, _user: User) -> Response:
    return page(request, "check.html", most_bytes=services.max_upload_bytes)
