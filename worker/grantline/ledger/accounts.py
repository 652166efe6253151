"""Who may do what: accounts, their roles, and their API tokens."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, insert, select, update

from grantline.errors import UsageError
from grantline.events import MAX_LABEL_CHARACTERS
from grantline.ledger.errors import Conflict, Forbidden, NotFound
from grantline.ledger.store.columns import now
from grantline.ledger.store.database import Database
from grantline.ledger.store.tables import accounts, tokens

MAX_NAME_CHARACTERS = 100
_TOKEN_PREFIX = "grantline_"  # so that a scanner for leaked secrets can know one


class Role(StrEnum):
    """A publisher submits and sees its own articles. An indexer sees all and gives verdicts. An admin does both."""

    PUBLISHER = "publisher"
    INDEXER = "indexer"
    ADMIN = "admin"


@dataclass(frozen=True)
class Account:
    """A person or a program."""

    id: int
    name: str
    role: Role
    publisher: str | None  # set for the role of publisher, and for no other
    is_disabled: bool = False

    def sees(self, publisher: str | None) -> bool:
        return self.role is not Role.PUBLISHER or publisher == self.publisher

    def require(self, doing: str, *roles: Role) -> None:
        if self.role not in roles:
            raise Forbidden(f"{doing} takes the role of {' or '.join(roles)}")


class Token(NamedTuple):
    """What is known of a token. The token itself is shown once, and only its hash is kept."""

    id: int
    account: str
    created_at: datetime
    revoked_at: datetime | None


def add_account(database: Database, name: str, role: Role, publisher: str | None = None) -> Account:
    """A publisher's account submits under its own name unless `publisher` gives another."""
    _check_name("a name", name, MAX_NAME_CHARACTERS)
    if role is Role.PUBLISHER:
        publisher = name if publisher is None else publisher
        _check_name("a publisher", publisher, MAX_LABEL_CHARACTERS)
    elif publisher is not None:
        raise UsageError(f"an {role} sees every publisher's articles, so the account cannot be tied to one")
    with database.writing() as connection:
        if connection.execute(select(accounts.c.id).where(accounts.c.name == name)).first():
            raise Conflict(f"there is an account called {name!r} already")
        values = {"name": name, "role": role, "publisher": publisher, "created_at": now()}
        return account_of(connection.execute(insert(accounts).values(values).returning(accounts)).one())


def list_accounts(database: Database) -> list[Account]:
    with database.reading() as connection:
        return [account_of(row) for row in connection.execute(select(accounts).order_by(accounts.c.id))]


def disable_account(database: Database, name: str) -> None:
    """Revokes its tokens too. The account stays, since verdicts and submissions bear its name."""
    with database.writing() as connection:
        account = find_account(connection, name)
        connection.execute(update(accounts).where(accounts.c.id == account.id).values(disabled_at=now()))
        live = (tokens.c.account == account.id) & tokens.c.revoked_at.is_(None)
        connection.execute(update(tokens).where(live).values(revoked_at=now()))


def issue_token(database: Database, name: str) -> str:
    token = _TOKEN_PREFIX + secrets.token_urlsafe(32)
    with database.writing() as connection:
        account = find_account(connection, name)
        if account.is_disabled:
            raise Conflict(f"the account {name!r} is disabled")
        connection.execute(insert(tokens).values(account=account.id, sha256=_hashed(token), created_at=now()))
    return token


def list_tokens(database: Database) -> list[Token]:
    columns = (tokens.c.id, accounts.c.name, tokens.c.created_at, tokens.c.revoked_at)
    with database.reading() as connection:
        return [Token(*row) for row in connection.execute(select(*columns).join(accounts).order_by(tokens.c.id))]


def revoke_token(database: Database, token_id: int) -> None:
    with database.writing() as connection:
        revocation = update(tokens).where(tokens.c.id == token_id, tokens.c.revoked_at.is_(None))
        if not connection.execute(revocation.values(revoked_at=now())).rowcount:
            raise NotFound(f"there is no live token with the id {token_id}")


def authenticate(database: Database, token: str) -> Account | None:
    """Asks the database every time, so that a revocation holds at once on every server."""
    query = select(accounts).join(tokens).where(tokens.c.sha256 == _hashed(token), tokens.c.revoked_at.is_(None))
    with database.reading() as connection:
        row = connection.execute(query).first()
    return account_of(row) if row else None


def find_account(connection: Connection, name: str) -> Account:
    if row := connection.execute(select(accounts).where(accounts.c.name == name)).first():
        return account_of(row)
    raise NotFound(f"there is no account called {name!r}")


def account_of(row: Row[Any]) -> Account:
    return Account(row.id, row.name, Role(row.role), row.publisher, row.disabled_at is not None)


def _hashed(token: str) -> str:
    """A token has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(token.encode()).hexdigest()


def _check_name(what: str, name: str, most: int) -> None:
    if not name or name != name.strip() or not name.isprintable() or len(name) > most:
        raise UsageError(f"{what} has 1 to {most:,} printable characters, and no space at either end")
