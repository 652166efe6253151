"""Takes an upload's events to Kafka.

An article's id is claimed for its publisher before its event is sent, so of two publishers only one can have it. A
submission holds a lease while it is being sent. A retry waits for that, and takes over if the first request died.
"""

import time
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

import orjson
from sqlalchemy import Connection, Row, delete, exists, func, insert, select, update

from grantline.errors import Reason, Refusal, Unavailable
from grantline.events import Event
from grantline.ledger.accounts import Account, Role
from grantline.ledger.cures import NOT_YOURS, refusal_note
from grantline.ledger.errors import Forbidden
from grantline.ledger.ledger import Ledger
from grantline.ledger.settling.facts import enrol
from grantline.ledger.settling.rows import settle
from grantline.ledger.store.columns import now
from grantline.ledger.store.tables import articles, outcomes, submissions, submitted
from grantline.ledger.submissions import RefusedFile, is_last_word
from grantline.ledger.sync.sender import DELIVERY_SECONDS, Sender
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.kafka.settings import MIB

MAX_NOTES = 10_000  # of refused files, and as many notices
_LEASE = timedelta(seconds=2 * DELIVERY_SECONDS)
_CHUNK_BYTES = 4 * MIB
_CHUNK_EVENTS = 200
_CHUNK_SECONDS = 2.0

Note = TypeVar("Note")
Entries = Iterable[tuple[str, Event | Refusal]]


class Upload(NamedTuple):
    """What somebody sent."""

    name: str
    publisher: str | None
    identity: tuple[str | None, ...]  # whatever else must be equal for it to be a retry, such as a checksum
    read: Callable[[Callable[[str], None]], Entries]  # is told where to report what it passes over
    idempotency_key: str | None = None


class _Parcel(NamedTuple):
    """An event that is ready to go."""

    origin: str
    article_id: str
    publisher: str | None
    message: Outgoing


def publisher_for(account: Account, named: str | None) -> str | None:
    """Under which name the account submits."""
    account.require("submitting", Role.PUBLISHER, Role.ADMIN)
    if named is not None and not account.sees(named):
        raise Forbidden("a publisher submits under its own name alone")
    return account.publisher or named


def submit(ledger: Ledger, sender: Sender, account: Account, upload: Upload) -> str:
    """Returns the submission's id once Kafka has all its events."""
    upload = upload._replace(publisher=publisher_for(account, upload.publisher))
    request = uuid.uuid4().hex
    while (row := _begin(ledger, account, upload, request)).sender not in (None, request):
        time.sleep(0.2)
    if not row.is_sent:
        _Sending(ledger, sender, account, row.id, request).run(upload)
    submission_id: str = row.submission_id
    return submission_id


def _begin(ledger: Ledger, account: Account, upload: Upload, request: str) -> Row[Any]:
    """The same upload again is a retry, unless sending it could now change something."""
    facts = (upload.publisher, upload.name, upload.identity, upload.idempotency_key)
    fingerprint = orjson.dumps([account.publisher, *facts]).decode()
    same = select(submissions).where(submissions.c.fingerprint == fingerprint).order_by(submissions.c.id.desc())
    lease = {"sender": request, "lease_ends": now() + _LEASE}
    with ledger.writing() as connection:
        row = connection.execute(same.limit(1)).first()
        if row and not row.is_sent:
            if row.sender and row.lease_ends > now():
                return row
            connection.execute(delete(submitted).where(submitted.c.submission == row.id))
            takeover = update(submissions).where(submissions.c.id == row.id).values(lease)
            return connection.execute(takeover.returning(submissions)).one()
        if row and (upload.idempotency_key or is_last_word(connection, row)):
            return row
        values = {
            "submission_id": uuid.uuid4().hex,
            "fingerprint": fingerprint,
            "account": account.id,
            "publisher": upload.publisher,
            "publisher_key": upload.publisher,
            "name": upload.name,
            "at": now(),
            "is_sent": False,
            "refused": [],
            "notices": [],
        }
        return connection.execute(insert(submissions).values(**values, **lease).returning(submissions)).one()


@dataclass
class _Sending:
    """One request's attempt at a submission."""

    ledger: Ledger
    sender: Sender
    account: Account
    submission: int
    request: str
    refused: list[RefusedFile] = field(default_factory=list)
    unlisted: int = 0

    def run(self, upload: Upload) -> None:
        notices: list[str] = []
        try:
            for chunk in self._chunks(upload.read(lambda notice: self._note(notices, notice))):
                self._send(chunk)
            if self.unlisted:
                notices.append(f"{self.unlisted:,} more were refused or passed over; only {MAX_NOTES:,} are listed")
            with self.ledger.writing() as connection:
                self._update(connection, sender=None, is_sent=True, refused=self.refused, notices=notices)
        except BaseException:
            with suppress(Unavailable), self.ledger.writing() as connection:
                self._update(connection, sender=None)
            raise

    def _chunks(self, entries: Entries) -> Iterator[list[_Parcel]]:
        """An empty one too if reading is slow, since each renews the lease."""
        chunk: list[_Parcel] = []
        size, started = 0, time.monotonic()
        for origin, event in entries:
            try:
                chunk.append(self._parcel(origin, event))
                size += chunk[-1].message.size
            except Refusal as refusal:
                self._refuse(origin, refusal.reason, refusal.detail)
            if len(chunk) >= _CHUNK_EVENTS or size >= _CHUNK_BYTES or time.monotonic() - started > _CHUNK_SECONDS:
                yield chunk
                chunk, size, started = [], 0, time.monotonic()
        yield chunk

    def _parcel(self, origin: str, event: Event | Refusal) -> _Parcel:
        if isinstance(event, Refusal):
            raise event
        if not self.account.sees(event.publisher):
            raise Refusal(Reason.INVALID_EVENT, "a publisher submits under its own name alone")
        message = self.sender.message(event, is_confined=self.account.role is Role.PUBLISHER)
        return _Parcel(origin, event.article_id, event.publisher, message)

    def _send(self, chunk: list[_Parcel]) -> None:
        with self.ledger.writing() as connection:
            self._update(connection, lease_ends=now() + _LEASE)
            rows = enrol(connection, {parcel.article_id: parcel.publisher for parcel in chunk})
            allowed = self._claim(connection, rows.values())
            common = {
                "submission": self.submission,
                "after_outcome": connection.scalar(func.max(outcomes.c.id).select()) or 0,
            }
        for parcel in chunk:
            if rows[parcel.article_id] not in allowed:
                self._refuse(parcel.origin, NOT_YOURS, f"the id {parcel.article_id!r} is not yours to use")
        if not (chunk := [parcel for parcel in chunk if rows[parcel.article_id] in allowed]):
            return
        places = self.sender.deliver([parcel.message for parcel in chunk])
        values = [
            {**common, "article": rows[parcel.article_id], "partition": number, "offset": offset}
            for parcel, ((_, number), offset) in zip(chunk, places, strict=True)
        ]
        with self.ledger.writing() as connection:
            self._update(connection, lease_ends=now() + _LEASE)
            connection.execute(insert(submitted), values)
            unheard_of = update(articles).where(articles.c.id.in_(allowed), articles.c.state.is_(None))
            if new := connection.scalars(unheard_of.values(state="waiting").returning(articles.c.id)).all():
                settle(connection, new)

    def _claim(self, connection: Connection, rows: Collection[int]) -> set[int]:
        """Those that the account may send events for. One of which only metadata has come, from nobody, is free."""
        chosen = articles.c.id.in_(rows)
        if publisher := self.account.publisher:
            is_unread = articles.c.state.is_(None) | (articles.c.state == "waiting")
            is_free = articles.c.publisher.is_(None) & ~exists().where(submitted.c.article == articles.c.id)
            claim = (
                update(articles).where(chosen, is_unread, is_free).values(publisher=publisher, publisher_key=publisher)
            )
            if claimed := connection.scalars(claim.returning(articles.c.id)).all():
                settle(connection, claimed)
        owners = connection.execute(select(articles.c.id, articles.c.publisher).where(chosen))
        return {row for row, owner in owners if self.account.sees(owner)}

    def _refuse(self, origin: str, reason: str, detail: str) -> None:
        self._note(self.refused, RefusedFile(origin=origin, **refusal_note(reason, detail)))

    def _note(self, notes: list[Note], note: Note) -> None:
        if len(notes) < MAX_NOTES:
            notes.append(note)
        else:
            self.unlisted += 1

    def _update(self, connection: Connection, **values: object) -> None:
        ours = update(submissions).where(submissions.c.id == self.submission, submissions.c.sender == self.request)
        if not connection.execute(ours.values(values)).rowcount:
            raise Unavailable("a retry of this submission has taken it over")
