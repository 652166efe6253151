"""Opens the database, brings its tables up to date, and hands out transactions."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import alembic.command
import alembic.config
import alembic.util
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from grantline.errors import Unavailable, UsageError

DEFAULT_URL = "sqlite:///grantline.db"
_LOCK_SECONDS = 30
_WRITE_LOCK = 0x6772616E74  # "grant": the advisory lock of PostgreSQL that every write takes
_MIGRATIONS = Path(__file__).with_name("migrations")


class Database:
    """A SQLite file or a PostgreSQL database. Raises Unavailable while it does not answer."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self._is_sqlite = self.engine.dialect.name == "sqlite"
        # Writers queue here. At SQLite's own lock they would sleep and try again, and the unlucky would starve.
        self._writer = threading.Lock()
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError) as error:
            cause = getattr(error, "orig", error)
            raise Unavailable(f"the database {self.engine.url} does not answer: {cause}") from error

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that no other write overlaps, on any server. It is on disk when the block ends."""
        if not self._writer.acquire(timeout=_LOCK_SECONDS):
            raise Unavailable(f"the database {self.engine.url} is busy")
        try:
            with self.reading() as connection, connection.begin():
                lock = "BEGIN IMMEDIATE" if self._is_sqlite else f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
                connection.exec_driver_sql(lock)
                yield connection
        finally:
            self._writer.release()

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        config = alembic.config.Config()
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        try:
            with self.writing() as connection:
                config.attributes["connection"] = connection
                alembic.command.upgrade(config, "head")
        except alembic.util.CommandError as error:
            raise UsageError(f"{self.engine.url} was made by a newer Grantline or another program: {error}") from error
        except exc.DatabaseError as error:
            raise UsageError(f"cannot use {self.engine.url} as the ledger: {error.orig}") from error


def sqlite_file(address: str) -> Path | None:
    """None for any other database."""
    url = _url(address)
    is_file = url.get_backend_name() == "sqlite" and url.database != ":memory:"
    return Path(url.database) if is_file and url.database else None


def _url(address: str) -> URL:
    try:
        return make_url(address)
    except (exc.ArgumentError, ValueError):
        return URL.create("unknown")  # the text may hold a password, so it is not repeated


def _engine(address: str) -> Engine:
    url = _url(address)
    if file := sqlite_file(address):
        return _sqlite(url, file)
    if url.get_backend_name() in ("postgresql", "postgres"):
        return _postgresql(url.set(drivername="postgresql+psycopg"))
    raise UsageError("--database takes sqlite:///FILE or postgresql://USER@HOST/NAME")


def _sqlite(url: URL, file: Path) -> Engine:
    try:
        if not file.exists():
            file.touch(mode=0o600)  # it holds every publisher's articles
    except OSError as error:
        raise UsageError(f"cannot create the database {file}: {error.strerror}") from error
    engine = create_engine(url, connect_args={"timeout": _LOCK_SECONDS}, max_overflow=-1, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # `writing` begins the transactions
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "cache_size=-32000"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    timeouts = {"connect_timeout": 5, "tcp_user_timeout": _LOCK_SECONDS * 1000}
    engine = create_engine(url, connect_args=timeouts, pool_size=10, pool_pre_ping=True, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"SET lock_timeout = '{_LOCK_SECONDS}s'")
        # A server that freezes while it holds the lock must not stop the others for good.
        connection.execute(f"SET idle_in_transaction_session_timeout = '{2 * _LOCK_SECONDS}s'")
        connection.commit()

    return engine
