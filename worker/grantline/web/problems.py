"""Errors → problem documents (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import NotRequired, TypedDict

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from grantline.errors import GrantlineError, Reason, Refusal, Unavailable
from grantline.ledger.errors import Conflict, Forbidden, NotFound
from grantline.ledger.submissions import RefusedFile
from grantline.stream.monitoring.logs import log

MEDIA_TYPE = "application/problem+json"
_STATUSES = {Forbidden: 403, NotFound: 404, Conflict: 409}


class Problem(TypedDict):
    """Why a request failed."""

    type: str
    title: str
    status: int
    detail: str
    reason: NotRequired[str]  # of a refusal, as a dead letter and the command line name it
    # Of an upload of which nothing could be sent: the cure for its first refusal, and all of them.
    cure: NotRequired[str]
    refused: NotRequired[list[RefusedFile]]


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, **more: object) -> Response:
    document = Problem(type="about:blank", title=HTTPStatus(status).phrase, status=status, detail=detail)
    return Response(orjson.dumps({**document, **more}), status, headers, MEDIA_TYPE)


def install(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, ClientDisconnect, GrantlineError, Exception):
        app.add_exception_handler(kind, _respond)


async def _respond(_request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return problem(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return problem(422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()))
        case ClientDisconnect():
            return problem(400, "the request was cut short")
        case Refusal():
            return problem(413 if error.reason is Reason.OVER_LIMIT else 422, error.detail, reason=error.reason)
        case Unavailable():
            log.warning("a request was turned away", cause=str(error))  # which names hosts, so the caller is not told
            detail = "Kafka or the database does not answer, or the ledger is being built; send the request again"
            return problem(503, detail, {"Retry-After": "5"})
        case GrantlineError():
            return problem(_STATUSES.get(type(error), 400), str(error))
        case _:
            return problem(500, "this is a fault in Grantline; the server's log has it")
