"""Deals the articles that have tasks. A lease keeps each from other people while one person has it open."""

from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, func, insert, select

from grantline.answers.answer import Answer
from grantline.ledger.accounts import Account, Role
from grantline.ledger.articles import find_article
from grantline.ledger.ledger import Ledger
from grantline.ledger.settling.facts import load_facts
from grantline.ledger.settling.terms import funder_query
from grantline.ledger.store.columns import now
from grantline.ledger.store.tables import accounts, articles, leases, tasks, terms
from grantline.records import Record

Queue = Literal["funding", "triage"]

LEASE = timedelta(minutes=10)
MOST_COUNTED = 10_000  # a longer queue is not counted to its end for every article that is dealt


class Filters(NamedTuple):
    """The part of a queue that someone has chosen to work on."""

    publisher: str | None = None
    funder: str | None = None  # an id or a whole name; its children count too
    reason: str | None = None  # in the triage queue, a category


class Dealt(NamedTuple):
    """An article as it is put before a person."""

    answer: Answer
    triaged: Record | None  # the record whose triage decisions stand
    reasons: list[str]
    held_by: str | None  # someone else who has it open


class Choices(NamedTuple):
    """What a queue can be filtered by just now, with the articles that wait for each reason."""

    publishers: list[str]
    reasons: dict[str, int]


def require_reviewer(account: Account) -> None:
    account.require("reviewing", Role.INDEXER, Role.ADMIN)


def deal(ledger: Ledger, account: Account, queue: Queue, filters: Filters, skipped: Collection[str]) -> Dealt | None:
    """The first article that fits and that nobody else has open. The account gives up the one that it had."""
    require_reviewer(account)
    is_leased = exists().where(leases.c.article == tasks.c.article, leases.c.queue == queue)
    is_skipped = tasks.c.article.in_(select(articles.c.id).where(articles.c.key.in_(skipped)))
    first = select(tasks.c.article).where(*_fitting(queue, filters), ~is_leased, ~is_skipped)
    with ledger.writing() as connection:
        _release(connection, account, queue)
        article = connection.scalar(first.order_by(tasks.c.rank, tasks.c.article).limit(1))
        row = connection.execute(select(articles).filter_by(id=article)).first()
        return _lease(connection, account, queue, row) if row else None


def take(ledger: Ledger, account: Account, queue: Queue, article_id: str) -> Dealt:
    """A named article, in the queue or not. Taking it again renews the lease."""
    require_reviewer(account)
    with ledger.writing() as connection:
        row = find_article(connection, account, article_id)
        _release(connection, account, queue)
        return _lease(connection, account, queue, row)


def count_waiting(ledger: Ledger, queue: Queue, filters: Filters, most: int | None = MOST_COUNTED) -> int:
    waiting = select(tasks.c.article).where(*_fitting(queue, filters)).distinct().limit(most)
    with ledger.reading() as connection:
        return connection.execute(select(func.count()).select_from(waiting.subquery())).scalar_one()


def choices(ledger: Ledger, account: Account, queue: Queue) -> Choices:
    require_reviewer(account)
    in_queue = tasks.c.queue == queue
    publishers = select(articles.c.publisher).join(tasks, tasks.c.article == articles.c.id).where(in_queue).distinct()
    reasons = select(tasks.c.reason, func.count()).where(in_queue).group_by(tasks.c.reason)
    with ledger.reading() as connection:
        names = sorted(filter(None, connection.scalars(publishers)), key=str.casefold)
        counts = connection.execute(reasons.order_by(func.count().desc(), tasks.c.reason))
        return Choices(names, dict(counts.all()))


def _fitting(queue: Queue, filters: Filters) -> Iterator[ColumnElement[bool]]:
    yield tasks.c.queue == queue
    if filters.reason:
        yield tasks.c.reason_key == filters.reason
    if filters.publisher:
        yield exists().where(articles.c.id == tasks.c.article, articles.c.publisher_key == filters.publisher)
    if filters.funder:
        yield exists().where(terms.c.article == tasks.c.article, terms.c.term.in_(funder_query(filters.funder)))


def _release(connection: Connection, account: Account, queue: Queue) -> None:
    """The account's lease, and any that has run out."""
    own = (leases.c.account == account.id) & (leases.c.queue == queue)
    connection.execute(delete(leases).where(own | (leases.c.ends <= now())))


def _lease(connection: Connection, account: Account, queue: Queue, article: Row[Any]) -> Dealt:
    place = {"article": article.id, "queue": queue}
    holder = connection.scalar(select(accounts.c.name).join(leases).filter_by(**place))
    if holder is None:
        connection.execute(insert(leases).values(**place, account=account.id, ends=now() + LEASE))
    triaged = load_facts(connection, [article.id])[article.id].triaged if queue == "triage" else None
    reasons = list(connection.scalars(select(tasks.c.reason).filter_by(**place)))
    return Dealt(article.answer, triaged.body if triaged else None, reasons, holder)
