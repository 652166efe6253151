"""Passwords, the sessions that they open, and the limit on guessing."""

import secrets
import threading
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection, delete, func, insert, select, update

from grantline.errors import UsageError
from grantline.ledger.accounts import Account, account_of, find_account
from grantline.ledger.errors import Forbidden
from grantline.ledger.store.columns import now
from grantline.ledger.store.database import Database
from grantline.ledger.store.tables import accounts, leases, login_attempts, sessions

SESSION = timedelta(hours=12)
MIN_PASSWORD_CHARACTERS = 12
ATTEMPT_WINDOW = timedelta(minutes=15)
# The first is the lowest, so that someone who guesses from one address does not lock the account's owner out.
MOST_FAILURES_OF_BOTH, MOST_FAILURES_OF_NAME, MOST_FAILURES_OF_ADDRESS = 5, 25, 100

_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # each hash takes 64 MiB


class WrongPassword(Forbidden):
    """The name or the password is wrong, and which of them is not told."""


class TooManyAttempts(Forbidden):
    """No password is even looked at until earlier failures have aged."""


def new_password() -> str:
    """About 79 bits, in letters and digits that cannot be taken for one another."""
    return "-".join("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(4)) for _ in range(4))


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def set_password(database: Database, name: str, password: str) -> None:
    """Ends the account's sessions, and forgives its failed attempts."""
    if len(password) < MIN_PASSWORD_CHARACTERS:
        raise UsageError(f"a password has at least {MIN_PASSWORD_CHARACTERS} characters")
    with _hashing:
        hashed = _hasher.hash(password)
    with database.writing() as connection:
        account = find_account(connection, name)
        connection.execute(update(accounts).where(accounts.c.id == account.id).values(password_hash=hashed))
        connection.execute(delete(sessions).where(sessions.c.account == account.id))
        connection.execute(delete(login_attempts).where(login_attempts.c.name == name))


def check_password(database: Database, name: str, password: str, address: str) -> str:
    """Returns the hash that it fits. The attempt is counted first, so that many at once cannot pass the limit."""
    usable = (accounts.c.name == name) & accounts.c.disabled_at.is_(None)
    with database.writing() as connection:
        _count_attempt(connection, name, address)
        hashed: str | None = connection.scalar(select(accounts.c.password_hash).where(usable))
    try:
        with _hashing:
            _hasher.verify(hashed or _decoy(), password)
    except VerificationError:
        raise WrongPassword("the name or the password is wrong") from None
    with database.writing() as connection:
        connection.execute(delete(login_attempts).filter_by(name=name, address=address))
    return hashed or ""


def log_in(database: Database, name: str, password: str, address: str) -> str:
    """Returns the new session's secret, of which only a hash is kept."""
    hashed, secret = check_password(database, name, password, address), new_secret()
    with database.writing() as connection:
        account = connection.scalar(select(accounts.c.id).filter_by(name=name, password_hash=hashed))
        if account is None:
            raise WrongPassword("the password has just been changed")
        connection.execute(delete(sessions).where(sessions.c.ends < now()))
        connection.execute(insert(sessions).values(secret=secret, account=account, ends=now() + SESSION))
    return secret


def log_out(database: Database, secret: str) -> None:
    """Gives up the account's leases too."""
    with database.writing() as connection:
        ended = connection.scalar(delete(sessions).filter_by(secret=secret).returning(sessions.c.account))
        connection.execute(delete(leases).filter_by(account=ended))


def account_in_session(database: Database, secret: str) -> Account | None:
    """Asks the database every time, so that a logout or a disabled account holds at once on every server."""
    live = (sessions.c.secret == secret) & (sessions.c.ends > now()) & accounts.c.disabled_at.is_(None)
    with database.reading() as connection:
        row = connection.execute(select(accounts).join(sessions).where(live)).first()
    return account_of(row) if row else None


def _count_attempt(connection: Connection, name: str, address: str) -> None:
    connection.execute(delete(login_attempts).where(login_attempts.c.at < now() - ATTEMPT_WINDOW))
    of_name, of_address = login_attempts.c.name == name, login_attempts.c.address == address
    for failures, most in (
        (of_name & of_address, MOST_FAILURES_OF_BOTH),
        (of_name, MOST_FAILURES_OF_NAME),
        (of_address, MOST_FAILURES_OF_ADDRESS),
    ):
        if connection.execute(select(func.count()).where(failures)).scalar_one() >= most:
            raise TooManyAttempts(f"too many attempts have failed; wait {ATTEMPT_WINDOW.seconds // 60} minutes")
    connection.execute(insert(login_attempts).values(name=name, address=address, at=now()))


@cache
def _decoy() -> str:
    """Checked where there is no account, so that the time taken does not tell which names exist."""
    return _hasher.hash(new_secret())
