import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, update

from grantline.errors import Unavailable, UsageError
from grantline.ledger.store.database import Database
from grantline.ledger.store.tables import metadata, status
from grantline.local.ports import free_port


def test_the_migrations_make_the_tables_that_the_code_uses(site):
    with site.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_the_writes_of_two_servers_never_overlap(site, database_url):
    def count(database):
        for _ in range(20):
            with database.writing() as connection:
                seen = connection.scalar(select(status.c.settled_up_to))
                connection.execute(update(status).values(settled_up_to=seen + 1))

    with closing(Database(database_url)) as other, ThreadPoolExecutor() as pool:
        list(pool.map(count, [site.database, other] * 2))
    assert site.rows("status")[0].settled_up_to == 80


def test_a_failed_transaction_leaves_nothing(site):
    with pytest.raises(ZeroDivisionError), site.database.writing() as connection:
        connection.execute(update(status).values(settled_up_to=1))
        connection.execute(update(status).values(settled_up_to=1 / 0))
    assert site.rows("status")[0].settled_up_to == 0


def test_a_newer_database_is_left_alone(site, database_url):
    with site.database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UsageError, match="newer Grantline"):
        Database(database_url)


def test_a_new_file_is_private_and_another_kind_of_file_is_refused(tmp_path):
    Database(f"sqlite:///{tmp_path}/new.db").close()
    assert stat.S_IMODE((tmp_path / "new.db").stat().st_mode) == 0o600
    (tmp_path / "notes.db").write_text("These are somebody's notes.")
    with pytest.raises(UsageError, match="not a database"):
        Database(f"sqlite:///{tmp_path}/notes.db")


@pytest.mark.parametrize(
    "url", ["ledger.db", "sqlite://", "mysql://me:secret@127.0.0.1/x", "postgresql://me:secret@127.0.0.1:{port}/x"]
)
def test_a_wrong_address_is_explained_without_its_password(url):
    with pytest.raises((UsageError, Unavailable), match="database") as raised:
        Database(url.format(port=free_port()))
    assert "secret" not in str(raised.value)
