"""`grantline users`: accounts, their passwords and their API tokens."""

import functools
import sys
from collections.abc import Callable
from contextlib import closing
from typing import Any

import click

from grantline.cli.display.progress import notice
from grantline.cli.options.database import database_option
from grantline.errors import UsageError
from grantline.ledger import accounts
from grantline.ledger.accounts import Role
from grantline.ledger.desk.logins import set_password
from grantline.ledger.store.database import Database, sqlite_file


def _with_database(command: Callable[..., None]) -> Callable[..., None]:
    @database_option
    @functools.wraps(command)
    def opened(database: str, **given: Any) -> None:
        # The default is in the current folder, and in the wrong one a new ledger would take the change unnoticed.
        if (file := sqlite_file(database)) and not file.exists():
            if command.__name__ != "add":
                raise UsageError(f"there is no ledger at {file.absolute()}; give the --database that `serve` has")
            notice(f"Making a new ledger at {file.absolute()}.")
        with closing(Database(database)) as ledger_database:
            command(ledger_database, **given)

    return opened


@click.group("users")
def command() -> None:
    """Manage who may use `grantline serve`."""


@command.command("add")
@click.argument("name")
@click.option("--role", type=click.Choice([role.value for role in Role], case_sensitive=False), required=True)
@click.option("--publisher", help="Whose articles a publisher's account has. By default NAME.")
@_with_database
def add(database: Database, name: str, role: str, publisher: str | None) -> None:
    """Make an account, and print its API token. The token cannot be shown again."""
    accounts.add_account(database, name, Role(role), publisher)
    click.echo(accounts.issue_token(database, name))


@command.command("list")
@_with_database
def list_(database: Database) -> None:
    """Print each account's name, role and publisher, and the ids of its live tokens."""
    live = [token for token in accounts.list_tokens(database) if token.revoked_at is None]
    for account in accounts.list_accounts(database):
        tokens = [f"token {each.id} of {each.created_at:%Y-%m-%d}" for each in live if each.account == account.name]
        state = "disabled" if account.is_disabled else ", ".join(tokens) or "no token"
        click.echo("\t".join((account.name, account.role, account.publisher or "-", state)))


@command.command("password")
@click.argument("name")
@_with_database
def password(database: Database, name: str) -> None:
    """Set an account's password for the desk. Without a terminal, it is the first line of stdin."""
    if sys.stdin.isatty():
        typed = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        typed = sys.stdin.readline().rstrip("\r\n")
    set_password(database, name, typed)


@command.command("token")
@click.argument("name")
@_with_database
def token(database: Database, name: str) -> None:
    """Print a further token for an account."""
    click.echo(accounts.issue_token(database, name))


@command.command("revoke")
@click.argument("name")
@click.option("--token", "token_id", type=int, metavar="ID", help="Only this one, by the id that `list` shows.")
@_with_database
def revoke(database: Database, name: str, token_id: int | None) -> None:
    """Revoke an account's tokens, at once and on every server."""
    live = [each.id for each in accounts.list_tokens(database) if each.account == name and each.revoked_at is None]
    chosen = [each for each in live if token_id in (None, each)]
    if not chosen:
        raise click.ClickException(f"{name!r} has no such live token; see `grantline users list`")
    for each in chosen:
        accounts.revoke_token(database, each)
        notice(f"Revoked token {each}.")


@command.command("disable")
@click.argument("name")
@_with_database
def disable(database: Database, name: str) -> None:
    """Shut an account out for good. Its verdicts keep its name."""
    accounts.disable_account(database, name)
