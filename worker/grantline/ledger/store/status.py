"""The ledger's one row about itself: how far it is built, and which server follows the topics."""

from datetime import timedelta
from enum import StrEnum

from sqlalchemy import Connection, or_, select, update

from grantline.ledger.store.columns import now
from grantline.ledger.store.tables import status

LEASE = timedelta(seconds=8)


class Phase(StrEnum):
    """A ledger answers nothing while it is half built, when it may have a record and not yet its verdict."""

    EMPTY = "empty"  # it has never reached Kafka
    READING = "reading"
    SETTLING = "settling"
    LIVE = "live"


def phase_of(connection: Connection) -> Phase:
    return Phase(connection.execute(select(status.c.phase)).scalar_one())


def enter_phase(connection: Connection, phase: Phase, settled_up_to: int = 0) -> None:
    connection.execute(update(status).values(phase=phase, settled_up_to=settled_up_to))


def take_lease(connection: Connection, server: str) -> bool:
    is_free = or_(status.c.leader.is_(None), status.c.leader == server, status.c.lease_ends < now())
    return bool(
        connection.execute(update(status).where(is_free).values(leader=server, lease_ends=now() + LEASE)).rowcount
    )


def renew_lease(connection: Connection, server: str) -> bool:
    """False if another server has taken it. Clocks decide only when that may happen, and never who writes."""
    renewal = update(status).where(status.c.leader == server).values(lease_ends=now() + LEASE)
    return bool(connection.execute(renewal).rowcount)


def give_up_lease(connection: Connection, server: str) -> None:
    connection.execute(update(status).where(status.c.leader == server).values(leader=None))
