"""What became of each article of a submission."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple, NotRequired, TypedDict

from sqlalchemy import Connection, Row, exists, select

from grantline.answers.answer import RefusalNote, State
from grantline.ledger.accounts import Account
from grantline.ledger.cures import LIFTABLE, NOT_YOURS, refusal_note
from grantline.ledger.errors import NotFound
from grantline.ledger.ledger import Ledger
from grantline.ledger.settling.facts import Entry, Facts, load_outcomes
from grantline.ledger.store.tables import articles, submissions, submitted

_ARTICLES_AT_ONCE = 500


class RefusedFile(RefusalNote):
    """A file of an upload that was never sent."""

    origin: str


class Progress(TypedDict):
    """An article of a submission. It is `waiting` until a worker has reached this very event."""

    article_id: str
    state: State
    refusal: NotRequired[RefusalNote]
    superseded: NotRequired[bool]  # true where a higher revision or a later event stands, whose state this is


class Submission(TypedDict):
    """One upload."""

    submission_id: str
    name: str
    publisher: str | None
    at: datetime
    article_ids: list[str]
    articles: list[Progress]
    refused: list[RefusedFile]
    notices: list[str]


class Heading(NamedTuple):
    """A submission without its articles."""

    cursor: int
    submission_id: str
    name: str
    publisher: str | None
    at: datetime


def get_submission(ledger: Ledger, account: Account, submission_id: str) -> Submission:
    with ledger.reading() as connection:
        query = select(submissions).where(submissions.c.submission_id == submission_id, submissions.c.is_sent)
        row = connection.execute(query).first()
        if row is None or not account.sees(row.publisher):
            raise NotFound("there is no such submission")
        # Of two events for one article, the later speaks.
        progress = {each.article_id: _progress(each, facts, account) for each, facts in _events(connection, row.id)}
    return Submission(
        submission_id=row.submission_id,
        name=row.name,
        publisher=row.publisher,
        at=row.at,
        article_ids=list(progress),
        articles=list(progress.values()),
        refused=row.refused,
        notices=row.notices,
    )


def list_submissions(ledger: Ledger, account: Account, before: int | None = None, limit: int = 50) -> list[Heading]:
    """The newest first."""
    columns = submissions.c
    query = select(columns.id, columns.submission_id, columns.name, columns.publisher, columns.at).where(
        columns.is_sent
    )
    if account.publisher is not None:
        query = query.where(columns.publisher_key == account.publisher)
    if before is not None:
        query = query.where(columns.id < before)
    with ledger.reading() as connection:
        return [Heading(*row) for row in connection.execute(query.order_by(columns.id.desc()).limit(limit))]


def is_last_word(connection: Connection, row: Row[Any]) -> bool:
    """Whether the same upload again could change nothing.

    So it sent something, no refusal of it can be lifted, and nothing has been sent for its articles since, by any way.
    """
    if any(file["reason"] in LIFTABLE for file in row.refused):
        return False
    submission, later = row.id, submitted.alias()
    overtaken = exists().where(
        later.c.article == submitted.c.article, later.c.id > submitted.c.id, later.c.submission != submission
    )
    if connection.scalar(select(exists().where(submitted.c.submission == submission, overtaken))):
        return False
    is_last = {event.article: _is_last(event, facts) for event, facts in _events(connection, submission)}
    return bool(is_last) and all(is_last.values())


def _is_last(event: Row[Any], facts: Facts) -> bool:
    since = _since(event, facts)
    if any(entry.stamp.source.offset != event.offset for entry in since):
        return False
    if since and all(entry.kind == "refusal" and entry.body["reason"] in LIFTABLE for entry in since):
        return False
    # Another producer's event may lie in any partition, and one in an input made anew at any offset.
    heard = min((entry.id for entry in since), default=None)
    return heard is None or facts.standing is None or facts.standing in since or facts.standing.id < heard


def _events(connection: Connection, submission: int) -> Iterator[tuple[Row[Any], Facts]]:
    query = (
        select(submitted, articles.c.article_id, articles.c.state, articles.c.publisher)
        .join(articles, articles.c.id == submitted.c.article)
        .where(submitted.c.submission == submission)
        .order_by(submitted.c.id)
    )
    for events in list(connection.execute(query).partitions(_ARTICLES_AT_ONCE)):
        facts = load_outcomes(connection, {event.article for event in events}, records=False)
        yield from ((event, facts[event.article]) for event in events)


def _since(event: Row[Any], facts: Facts) -> list[Entry]:
    """What came of the event, and of later ones for its article."""
    sources = ((entry, entry.stamp.source) for entry in facts.entries if entry.id > event.after_outcome)
    return [entry for entry, source in sources if source.partition == event.partition and source.offset >= event.offset]


def _progress(event: Row[Any], facts: Facts, account: Account) -> Progress:
    if not account.sees(event.publisher):
        refusal = refusal_note(NOT_YOURS, "the article is another publisher's")
        return Progress(article_id=event.article_id, state="refused", refusal=refusal)
    since = _since(event, facts)
    own = [entry for entry in since if entry.stamp.source.offset == event.offset]
    if own and all(entry.kind == "refusal" for entry in own):  # a replay keeps its event's place, and may have passed
        return Progress(article_id=event.article_id, state="refused", refusal=refusal_note(**own[-1].body))
    # A later event may be heard of first, from another topic. Of this one, compaction may have left nothing.
    if not own and facts.standing not in since:
        return Progress(article_id=event.article_id, state="waiting")
    if any(entry.kind == "triage" for entry in own):  # the article may still wait for its text, but this event is done
        return Progress(article_id=event.article_id, state="accepted")
    return Progress(article_id=event.article_id, state=event.state, superseded=facts.standing not in own)
