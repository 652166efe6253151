"""How the work and the models are doing, over the articles whose standing record arrived in the last days."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Column, ColumnElement, Connection, func, literal_column, select, type_coerce

from grantline.evaluation.intervals import wilson_interval
from grantline.ledger.accounts import Account
from grantline.ledger.desk.queues import require_reviewer
from grantline.ledger.ledger import Ledger
from grantline.ledger.store.columns import now
from grantline.ledger.store.tables import articles

_EPOCH = date(1970, 1, 1)


@dataclass
class Tally:
    """Counts of some articles, and of the accepted grants in those of them that were audited."""

    articles: int = 0
    needed_nobody: int = 0
    audited: int = 0
    audited_right: int = 0

    @property
    def unattended_share(self) -> float | None:
        return self.needed_nobody / self.articles if self.articles else None

    @property
    def precision(self) -> float | None:
        return self.audited_right / self.audited if self.audited else None

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.audited_right, self.audited)


class Day(NamedTuple):
    """One day in UTC: what arrived in it, and how many articles were in doubt at its end."""

    date: date
    arrived: Tally
    in_doubt: int


class Overview(NamedTuple):
    """The same articles counted as a whole, by day, by model and by publisher."""

    total: Tally
    days: list[Day]
    models: dict[str, Tally]
    publishers: dict[str | None, Tally]


def overview(ledger: Ledger, account: Account, days: int) -> Overview:
    require_reviewer(account)
    today = (now().date() - _EPOCH).days
    period = range(today - days + 1, today + 1)
    total = Tally()
    by_day, by_model, by_publisher = (defaultdict[Any, Tally](Tally) for _ in range(3))
    with ledger.reading() as connection:
        for row in connection.execute(_counts(period)):
            for tally in (total, by_day[row.day], by_model[row.model], by_publisher[row.publisher]):
                tally.articles += row.articles
                tally.needed_nobody += row.needed_nobody
            if row.audited:  # the audit may have been of an earlier model's record
                for tally in (total, by_model[row.audited_model], by_publisher[row.publisher]):
                    tally.audited += row.audited
                    tally.audited_right += row.audited_right
        changes = _changes_of_doubt(connection)
    in_doubt = {day: sum(change for then, change in changes.items() if then <= day) for day in period}
    history = [Day(_EPOCH + timedelta(day), by_day[day], in_doubt[day]) for day in period]
    return Overview(total, history, _largest_first(by_model), _largest_first(by_publisher))


def _counts(period: range) -> Any:
    columns, day = articles.c, _day(articles.c.received_at)
    groups = (day.label("day"), columns.model, columns.audited_model, columns.publisher)
    counts = (
        func.count().label("articles"),
        func.count().filter(columns.needed_nobody).label("needed_nobody"),
        func.sum(columns.audited).label("audited"),
        func.sum(columns.audited_right).label("audited_right"),
    )
    return select(*groups, *counts).where(columns.model.is_not(None), day >= period.start).group_by(*groups)


def _changes_of_doubt(connection: Connection) -> Counter[int]:
    """By day, the articles that came into doubt less those that were checked."""
    received, checked = _day(articles.c.received_at), _day(articles.c.checked_at)
    query = select(received, checked, func.count()).where(~articles.c.needed_nobody).group_by(received, checked)
    changes = Counter[int]()
    for received_on, checked_on, count in connection.execute(query):
        changes[received_on] += count
        if checked_on is not None:
            changes[max(checked_on, received_on)] -= count  # a verdict may be older than the record that it holds for
    return changes


def _day(moment: Column[Any]) -> ColumnElement[int]:
    """Days since 1970. The divisor is no parameter, or PostgreSQL would not see that two of these are the same."""
    return type_coerce(moment, BigInteger) // literal_column("86400000", BigInteger)


def _largest_first(tallies: dict[Any, Tally]) -> dict[Any, Tally]:
    return dict(sorted(tallies.items(), key=lambda each: (-each[1].articles, each[0] or "")))
