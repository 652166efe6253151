"""What every part of the ledger works with."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection

from grantline.errors import Unavailable
from grantline.ledger.store.database import Database
from grantline.ledger.store.status import Phase, phase_of

_USABLE = (Phase.EMPTY, Phase.LIVE)


@dataclass(frozen=True)
class Ledger:
    """The database as people use it: a transaction waits a little for a ledger that is being built, and then fails."""

    database: Database
    patience_seconds: float = 10.0

    def is_usable(self) -> bool:
        with self.database.reading() as connection:
            return phase_of(connection) in _USABLE

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        for _ in self._attempts():
            with self.database.reading() as connection:
                if phase_of(connection) in _USABLE:
                    yield connection
                    return

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        for _ in self._attempts():
            with self.database.writing() as connection:
                if phase_of(connection) in _USABLE:
                    yield connection
                    return

    def _attempts(self) -> Iterator[None]:
        deadline = time.monotonic() + self.patience_seconds
        yield
        while time.monotonic() < deadline:
            time.sleep(0.1)
            yield
        raise Unavailable("the ledger is being built from the topics")
