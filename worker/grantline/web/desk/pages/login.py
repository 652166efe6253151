"""Signing in and out, and a person's own password."""

import re
from http import HTTPStatus

from fastapi import APIRouter, Request, Response

from grantline.errors import UsageError
from grantline.ledger.desk import logins
from grantline.ledger.errors import Forbidden
from grantline.web.desk import session
from grantline.web.desk.rendering import page, sections_for, see_other
from grantline.web.desk.session import Form, User
from grantline.web.services import Using

router = APIRouter()

_OWN_PAGE = re.compile(r"/[a-z]+(?:[/?][\w%&=+.*~/-]*)?", re.ASCII)


@router.get("/")
def start(user: User) -> Response:
    path, _ = sections_for(user)[0]
    return see_other(path)


@router.get("/login")
def login_form(request: Request, next: str = "") -> Response:
    if session.account_of(request):
        return _onward(next)
    secret = request.cookies.get(session.COOKIE) or logins.new_secret()
    form = page(request, "login.html", next=next, csrf_token=session.csrf_token(secret))
    return session.set_cookie(request, form, secret)


@router.post("/login")
def log_in(request: Request, services: Using, form: Form) -> Response:
    name, onward = form.get("name", "").strip(), form.get("next", "")
    try:
        secret = logins.log_in(services.ledger.database, name, form.get("password", ""), _address(request))
    except Forbidden as error:
        return page(request, "login.html", _status(error), name=name, next=onward, error=error)
    return session.set_cookie(request, _onward(onward), secret)


@router.post("/logout")
def log_out(request: Request, services: Using, _form: Form) -> Response:
    logins.log_out(services.ledger.database, request.cookies[session.COOKIE])
    response = see_other("/login")
    response.delete_cookie(session.COOKIE)
    response.headers["Clear-Site-Data"] = '"storage"'  # unsaved edits quote articles
    return response


@router.get("/account")
def account(request: Request, _user: User, changed: bool = False) -> Response:
    return page(request, "account.html", changed=changed, shortest=logins.MIN_PASSWORD_CHARACTERS)


@router.post("/account")
def change_password(request: Request, services: Using, user: User, form: Form) -> Response:
    database, password = services.ledger.database, form.get("new", "")
    try:
        if password != form.get("repeated", ""):
            raise UsageError("the two new passwords differ")
        logins.check_password(database, user.name, form.get("current", ""), _address(request))
        logins.set_password(database, user.name, password)
    except (Forbidden, UsageError) as error:
        return page(request, "account.html", _status(error), error=error, shortest=logins.MIN_PASSWORD_CHARACTERS)
    secret = logins.log_in(database, user.name, password, _address(request))
    return session.set_cookie(request, see_other("/account", changed=1), secret)


def _onward(path: str) -> Response:
    """Never to another site, whatever the link to the login said."""
    return see_other(path if _OWN_PAGE.fullmatch(path) else "/")


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _status(error: Exception) -> int:
    if isinstance(error, logins.TooManyAttempts):
        return HTTPStatus.TOO_MANY_REQUESTS
    return HTTPStatus.FORBIDDEN if isinstance(error, Forbidden) else HTTPStatus.BAD_REQUEST
