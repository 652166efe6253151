"""Where admins manage accounts, passwords and tokens."""

from http import HTTPStatus
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from grantline.errors import UsageError
from grantline.ledger import accounts
from grantline.ledger.accounts import Account, Role
from grantline.ledger.desk.logins import new_password, set_password
from grantline.ledger.errors import Conflict, NotFound
from grantline.ledger.store.database import Database
from grantline.web.desk.rendering import page
from grantline.web.desk.session import Form, User
from grantline.web.services import Using

router = APIRouter()


class Done(NamedTuple):
    """What to tell the admin. A secret is shown in this reply alone, and never put in an address."""

    message: str
    secret: str | None = None


@router.get("/people")
def people(request: Request, services: Using, user: User) -> Response:
    user.require("managing people", Role.ADMIN)
    return _page(request, services.ledger.database, HTTPStatus.OK)


@router.post("/people")
def manage(request: Request, services: Using, user: User, form: Form) -> Response:
    user.require("managing people", Role.ADMIN)
    database = services.ledger.database
    try:
        return _page(request, database, HTTPStatus.OK, done=_act(database, user, form))
    except (UsageError, Conflict, NotFound) as error:
        return _page(request, database, HTTPStatus.BAD_REQUEST, error=error, typed=form)


def _act(database: Database, admin: Account, form: dict[str, str]) -> Done:
    name = form.get("name", "").strip()
    match form:
        case {"action": "add", "role": role} if role in list(Role):
            publisher = form.get("publisher", "").strip() if role == Role.PUBLISHER else None
            accounts.add_account(database, name, Role(role), publisher or None)
            return _give_password(database, name)
        case {"action": "password" | "disable"} if name == admin.name:
            raise UsageError("that would shut you out; another admin can do it")
        case {"action": "password"}:
            return _give_password(database, name)
        case {"action": "disable"}:
            accounts.disable_account(database, name)
            return Done(f"{name} is shut out, from the desk and from the API.")
        case {"action": "token"}:
            return Done(f"A new API token for {name}. It is shown only now.", accounts.issue_token(database, name))
        case {"action": "revoke", "token": token} if token.isdecimal() and len(token) < 19:
            accounts.revoke_token(database, int(token))
            return Done(f"Token {token} is revoked.")
    raise UsageError("the form is incomplete")


def _give_password(database: Database, name: str) -> Done:
    password = new_password()
    set_password(database, name, password)
    return Done(f"The password for {name}. It is shown only now, and they can change it.", password)


def _page(request: Request, database: Database, status: int, **values: object) -> Response:
    tokens = [token for token in accounts.list_tokens(database) if token.revoked_at is None]
    everyone = sorted(accounts.list_accounts(database), key=lambda each: (each.is_disabled, each.name.casefold()))
    return page(request, "people.html", status, accounts=everyone, tokens=tokens, **values)
