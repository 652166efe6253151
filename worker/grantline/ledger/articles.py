"""Questions about articles. Each takes the account that asks, and a publisher is told only of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from sqlalchemy import ColumnElement, Connection, FromClause, Row, Select, exists, func, select

from grantline.answers.answer import Answer, RefusalNote, State
from grantline.evaluation.labels import SAYS_NOTHING, truth_fields
from grantline.exports.target import is_doi
from grantline.ledger.accounts import Account
from grantline.ledger.cures import refusal_note
from grantline.ledger.errors import NotFound
from grantline.ledger.ledger import Ledger
from grantline.ledger.settling.facts import Entry, Facts, load_facts
from grantline.ledger.settling.terms import funder_query, grant_query
from grantline.ledger.store.tables import articles, terms

PAGE_SIZE = 50
MAX_PAGE_SIZE = 500
_LONG = 10_000  # rows, past which a side of a search is not counted


@dataclass(frozen=True)
class Search:
    """An article must meet all that is given."""

    grant: str | None = None
    funder: str | None = None  # an id or a whole name; the funder's children count too
    publisher: str | None = None
    state: State | None = None


class Page(NamedTuple):
    """Answers, in the order in which the ledger first heard of their articles."""

    answers: list[Answer]
    next: int | None  # the `after` of the next page


class Happening(TypedDict):
    """One line of an article's history."""

    kind: Literal["record", "triage", "withdrawal", "refusal", "verdict", "undo"]
    at: datetime | None
    by: str | None  # the publisher, or who gave the verdict
    stands: bool
    revision: NotRequired[str | int | None]
    record_id: NotRequired[str]
    model: NotRequired[str]
    refusal: NotRequired[RefusalNote]
    feedback_id: NotRequired[str]
    supersedes: NotRequired[str | None]
    verdict: NotRequired[dict[str, Any]]


def get_answer(ledger: Ledger, account: Account, article_id: str) -> Answer:
    with ledger.reading() as connection:
        answer: Answer = find_article(connection, account, article_id).answer
    return answer


def find_article(connection: Connection, account: Account, article_id: str) -> Row[Any]:
    """A DOI that was read from the article is kept in lower case, and may be asked for as it is printed."""
    for spelling in dict.fromkeys([article_id, article_id.lower()] if is_doi(article_id) else [article_id]):
        row = connection.execute(select(articles).where(articles.c.key == spelling)).first()
        if row and row.state and account.sees(row.publisher):
            return row
    raise NotFound("there is no such article")


def search(ledger: Ledger, account: Account, wanted: Search, after: int = 0, limit: int = PAGE_SIZE) -> Page:
    with ledger.reading() as connection:
        ids = _matching(connection, account, wanted, after, limit + 1)
        # An article may have changed hands since the first query.
        query = select(articles.c.answer).where(articles.c.id.in_(ids[:limit])).order_by(articles.c.id)
        answers = [answer for answer in connection.scalars(query) if account.sees(answer["publisher"])]
    return Page(answers, ids[limit - 1] if len(ids) > limit else None)


def search_all(ledger: Ledger, account: Account, wanted: Search, after: int = 0) -> Iterator[list[Answer]]:
    """Page after page. It holds no transaction between them, so a slow reader holds up nobody."""
    cursor: int | None = after
    while cursor is not None:
        answers, cursor = search(ledger, account, wanted, cursor, MAX_PAGE_SIZE)
        yield answers


def _matching(connection: Connection, account: Account, wanted: Search, after: int, limit: int) -> list[int]:
    """The first rows of `articles` past `after` that fit."""
    groups, filters = _term_groups(wanted), list(_filters(articles, account, wanted))
    by_article = select(articles.c.id).where(articles.c.id > after, *filters).order_by(articles.c.id)
    if not groups:
        return list(connection.scalars(by_article.where(articles.c.state.is_not(None)).limit(limit)))
    by_term = select(terms.c.article).where(terms.c.article > after)
    # From the shorter side: a small publisher's articles are few, and the NIH's are most of the ledger.
    if filters and _length(connection, by_article) < _length(connection, by_term.where(terms.c.term.in_(groups[0]))):
        return list(connection.scalars(by_article.where(*_having(articles.c.id, groups)).limit(limit)))
    by_term = by_term.where(*_filters(terms, account, wanted), *_having(terms.c.article, groups[1:]))
    # Term by term, since the index gives each in order and a query for several would sort all that they find.
    pages = (by_term.where(terms.c.term == term).order_by(terms.c.article).limit(limit) for term in groups[0])
    return sorted({article for page in pages for article in connection.scalars(page)})[:limit]


def _length(connection: Connection, query: Select[Any]) -> int:
    return connection.execute(select(func.count()).select_from(query.limit(_LONG).subquery())).scalar_one()


def _having(article: ColumnElement[int], groups: list[list[str]]) -> Iterator[ColumnElement[bool]]:
    for group in groups:
        other = terms.alias()
        yield exists().where(other.c.term.in_(group), other.c.article == article)


def history(ledger: Ledger, account: Account, article_id: str) -> list[Happening]:
    """Oldest first."""
    with ledger.reading() as connection:
        article = find_article(connection, account, article_id).id
        facts = load_facts(connection, [article])[article]
    entries = [entry for entry in facts.entries if entry.publisher is None or account.sees(entry.publisher)]
    happenings = [_of_entry(entry, facts) for entry in entries]
    happenings += [each for each, publisher in _of_feedback(facts) if publisher is None or account.sees(publisher)]
    return sorted(happenings, key=lambda each: each["at"].timestamp() if each["at"] else 0)


def _term_groups(wanted: Search) -> list[list[str]]:
    """The rarest first, as far as that can be guessed."""
    groups = []
    if wanted.grant is not None:
        groups.append(grant_query(wanted.grant))
    if wanted.funder is not None:
        groups.append(funder_query(wanted.funder))
    return groups


def _filters(table: FromClause, account: Account, wanted: Search) -> Iterator[ColumnElement[bool]]:
    for publisher in {account.publisher, wanted.publisher} - {None}:
        yield table.c.publisher_key == publisher
    if wanted.state is not None:
        yield table.c.state == wanted.state


def _of_entry(entry: Entry, facts: Facts) -> Happening:
    stands = entry is facts.standing or entry is facts.triaged
    happening = Happening(
        kind=entry.kind, at=entry.at, by=entry.publisher, stands=stands, revision=entry.stamp.revision
    )
    if entry.kind == "refusal":
        happening["refusal"] = refusal_note(**entry.body)
    elif entry.body:
        happening.update({"record_id": entry.body["record_id"], "model": entry.body["model"]})
    return happening


def _of_feedback(facts: Facts) -> Iterator[tuple[Happening, str | None]]:
    """Each with the publisher of the record that it judged."""
    in_force = {verdict.feedback_id for verdict in facts.verdicts}
    for feedback in {each.feedback_id: each for each in reversed(facts.feedback)}.values():
        happening = Happening(
            kind="undo" if feedback.truth == SAYS_NOTHING else "verdict",
            at=feedback.at,
            by=feedback.by,
            stands=feedback.feedback_id in in_force,
            record_id=feedback.record["record_id"],
            feedback_id=feedback.feedback_id,
            supersedes=feedback.supersedes,
            verdict=truth_fields(feedback.truth),
        )
        yield happening, feedback.record.get("publisher")
