"""The browser's cookie, and the proof that a request comes from one of our own pages.

The cookie is a random secret. Before a login it stands for nobody, and a login replaces it. The CSRF token is a hash of
it, which pages carry and other sites cannot read. So servers need no key in common.
"""

import hashlib
import secrets
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, Request, Response

from grantline.ledger.accounts import Account
from grantline.ledger.desk.logins import account_in_session
from grantline.ledger.errors import Forbidden
from grantline.web.api.exchange import bounded_body

COOKIE = "grantline_session"
_MAX_FORM_BYTES = 64 << 10


class NotSignedIn(Exception):
    """A page was asked for without a session."""


def set_cookie(request: Request, response: Response, secret: str) -> Response:
    # A proxy may hide the scheme, but the browser names it with every form that it sends.
    is_secure = request.url.scheme == "https" or request.headers.get("Origin", "").startswith("https:")
    response.set_cookie(COOKIE, secret, httponly=True, samesite="lax", secure=is_secure)
    return response


def csrf_token(secret: str) -> str:
    return hashlib.sha256(f"csrf {secret}".encode()).hexdigest()


def account_of(request: Request) -> Account | None:
    secret = request.cookies.get(COOKIE)
    return account_in_session(request.app.state.services.ledger.database, secret) if secret else None


def recognize(request: Request) -> Account | None:
    """For the routes that scripts call. Whatever may change something needs the token in a header."""
    is_ours = request.method in ("GET", "HEAD") or _proves(request, request.headers.get("X-CSRF-Token", ""))
    return account_of(request) if is_ours else None


def _proves(request: Request, token: str) -> bool:
    secret = request.cookies.get(COOKIE)
    return bool(secret and secrets.compare_digest(token.encode(), csrf_token(secret).encode()))


def _user(request: Request) -> Account:
    if (account := account_of(request)) is None:
        raise NotSignedIn
    request.state.user = account
    return account


async def _form(request: Request) -> dict[str, str]:
    body = b"".join([chunk async for chunk in bounded_body(request, _MAX_FORM_BYTES)])
    fields = dict(parse_qsl(body.decode(errors="replace")))
    if not _proves(request, fields.get("csrf_token", "")):
        raise Forbidden("the form is out of date, or came from another site; load its page again")
    return fields


User = Annotated[Account, Depends(_user)]
Form = Annotated[dict[str, str], Depends(_form)]  # the only way to a form's fields, so none goes unchecked
