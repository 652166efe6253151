from contextlib import closing

from click.testing import CliRunner

from grantline.cli.main import main
from grantline.ledger.accounts import authenticate
from grantline.ledger.store.database import Database


def test_accounts_and_tokens_from_first_to_last(database_url):
    def users(*arguments):
        return CliRunner().invoke(main, ["users", *arguments], env={"GRANTLINE_DATABASE": database_url})

    def publishers(*tokens):
        with closing(Database(database_url)) as database:
            return [(account := authenticate(database, token)) and account.publisher for token in tokens]

    (first,) = users("add", "feed", "--role", "publisher", "--publisher", "Acme Press").stdout.splitlines()
    (second,) = users("token", "feed").stdout.splitlines()
    (third,) = users("add", "quay", "--role", "publisher").stdout.splitlines()
    assert publishers(first, second, third) == ["Acme Press", "Acme Press", "quay"]
    listing = users("list").stdout
    assert listing.startswith("feed\tpublisher\tAcme Press\ttoken 1 of ") and first not in listing

    for wrong in (
        ["add", "feed", "--role=admin"],
        ["add", "ida", "--role=indexer", "--publisher=x"],
        ["revoke", "quay", "--token=1"],
    ):
        result = users(*wrong)
        assert result.exit_code and not result.stdout and "Error" in result.stderr
    users("revoke", "feed", "--token=1")
    users("disable", "quay")
    assert publishers(first, second, third) == [None, "Acme Press", None]
    assert users("token", "quay").exit_code == 1


def test_only_adding_an_account_makes_a_ledger_and_it_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    listing = CliRunner().invoke(main, ["users", "list"])
    assert (listing.exit_code, list(tmp_path.iterdir())) == (2, []) and "there is no ledger" in listing.stderr
    first, second = (CliRunner().invoke(main, ["users", "add", name, "--role=admin"]) for name in ("ada", "bo"))
    assert (first.stderr, second.stderr) == (f"Making a new ledger at {tmp_path}/grantline.db.\n", "")
