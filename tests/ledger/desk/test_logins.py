from contextlib import suppress

import pytest

from grantline.errors import UsageError
from grantline.ledger.accounts import disable_account
from grantline.ledger.desk import logins
from grantline.ledger.desk.logins import TooManyAttempts, WrongPassword, account_in_session, log_in, set_password
from grantline.ledger.store.columns import now

PASSWORD = "a long enough password"


@pytest.fixture
def database(site, quick_hashes):
    set_password(site.database, "ida", PASSWORD)
    return site.database


def guess(database, name, address):
    with suppress(WrongPassword):
        log_in(database, name, "a guess", address)


def test_only_the_right_password_of_a_live_account_opens_a_session(site, database):
    for name, password in (("ida", PASSWORD.upper()), ("nobody", PASSWORD), ("ivo", ""), ("ida\0", PASSWORD)):
        with pytest.raises(WrongPassword):
            log_in(database, name, password, "here")
    secret = log_in(database, "ida", PASSWORD, "here")
    assert account_in_session(database, secret) == site.people["ida"]
    stored = repr([site.rows("accounts"), site.rows("sessions")])
    assert "$argon2id$" in stored and PASSWORD not in stored and secret not in stored
    with pytest.raises(UsageError, match="at least 12"):
        set_password(database, "ida", "short")


def test_a_session_ends_with_a_logout_with_time_with_a_new_password_and_with_its_account(database, clock):
    for end in (
        lambda secret: logins.log_out(database, secret),
        lambda _: clock(now() + logins.SESSION),
        lambda _: set_password(database, "ida", PASSWORD),
        lambda _: disable_account(database, "ida"),
    ):
        secret = log_in(database, "ida", PASSWORD, "here")
        assert account_in_session(database, secret)
        end(secret)
        assert account_in_session(database, secret) is None
    with pytest.raises(WrongPassword):
        log_in(database, "ida", PASSWORD, "here")


def test_guessing_is_stopped_for_a_while_and_the_owner_still_gets_in_from_elsewhere(database, clock):
    for _ in range(5):
        guess(database, "ida", "there")
    assert log_in(database, "ida", PASSWORD, "here")
    with pytest.raises(TooManyAttempts):
        log_in(database, "ida", PASSWORD, "there")
    clock(now() + logins.ATTEMPT_WINDOW)
    assert log_in(database, "ida", PASSWORD, "there")


def test_guesses_that_are_spread_over_addresses_or_names_are_stopped_too(database, monkeypatch):
    monkeypatch.setattr(logins, "MOST_FAILURES_OF_NAME", 3)
    monkeypatch.setattr(logins, "MOST_FAILURES_OF_ADDRESS", 3)
    for count in range(3):
        guess(database, "ida", f"address {count}")
        guess(database, f"name {count}", "there")
    for name, address in (("ida", "here"), ("ivo", "there")):
        with pytest.raises(TooManyAttempts):
            log_in(database, name, PASSWORD, address)
    set_password(database, "ida", PASSWORD)
    assert log_in(database, "ida", PASSWORD, "here")
