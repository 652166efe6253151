"""Verdicts given here. One transaction stores each, changes the answer, and puts both in the outbox."""

import uuid
from typing import Any, NamedTuple

from sqlalchemy import Connection, insert

from grantline.answers.answer import Answer
from grantline.errors import Reason, Refusal
from grantline.evaluation.labels import SAYS_NOTHING, invalid
from grantline.feedback.message import Feedback, encode_feedback, parse_feedback, parse_verdict
from grantline.ledger.accounts import Account, Role
from grantline.ledger.articles import find_article
from grantline.ledger.errors import Conflict, Forbidden, NotFound
from grantline.ledger.ledger import Ledger
from grantline.ledger.settling.facts import load_facts
from grantline.ledger.settling.rows import settle
from grantline.ledger.store import tables
from grantline.ledger.store.columns import now
from grantline.records import TriageMetadata

MAX_FEEDBACK_BYTES = 15 << 20  # within what `grantline topics` lets the feedback topic take


class Given(NamedTuple):
    """A verdict that is safe on disk, and the answer that it led to."""

    feedback_id: str
    answer: Answer


def require_indexer(account: Account) -> None:
    account.require("giving or undoing a verdict", Role.INDEXER, Role.ADMIN)


def give_verdict(
    ledger: Ledger,
    account: Account,
    article_id: str,
    record_id: str,
    fields: dict[str, Any],
    *,
    version: int | None = None,
    metadata: TriageMetadata | None = None,
) -> Given:
    """`fields` are those of a feedback message: `grants`, `funders`, `categories` and so on.

    With `version`, it is a Conflict if the answer has changed since, as when another indexer got there first.
    """
    require_indexer(account)
    with ledger.writing() as connection:
        article = find_article(connection, account, article_id)
        facts = load_facts(connection, [article.id])[article.id]
        records = (entry.body for entry in (facts.standing, facts.triaged) if entry and entry.body)
        record = next((record for record in records if record["record_id"] == record_id), None)
        if record is None:
            raise Conflict("that record no longer stands; read the article again")
        truth = parse_verdict(fields, record)
        if truth == SAYS_NOTHING:
            raise invalid("the verdict says nothing")
        for last in facts.verdicts[-1:]:
            if (last.by, last.record["record_id"], last.truth) == (account.name, record_id, truth):  # a retry
                return Given(last.feedback_id, article.answer)
        if version not in (None, article.version):
            raise Conflict("the answer has changed since that version; read the article again")
        feedback = Feedback(_new_id(), record, truth, by=account.name, at=now(), metadata=metadata)
        return _enter(connection, account, article.id, feedback)


def undo_verdict(ledger: Ledger, account: Account, article_id: str, feedback_id: str) -> Given:
    """The article is then as if the verdict had never been given. Its history keeps both."""
    require_indexer(account)
    with ledger.writing() as connection:
        article = find_article(connection, account, article_id)
        facts = load_facts(connection, [article.id])[article.id]
        verdict = next((each for each in facts.verdicts if each.feedback_id == feedback_id), None)
        if verdict is None:
            raise NotFound("the article has no such verdict in force")
        if account.role is not Role.ADMIN and verdict.by != account.name:
            raise Forbidden("only an admin can undo another's verdict; give one of your own in its place")
        undo = Feedback(_new_id(), verdict.record, SAYS_NOTHING, feedback_id, by=account.name, at=now())
        return _enter(connection, account, article.id, undo)


def _enter(connection: Connection, account: Account, article: int, feedback: Feedback) -> Given:
    message, article_id = encode_feedback(feedback), feedback.record["article_id"]
    parse_feedback(message)  # whatever its readers would refuse is refused now
    if len(message) > MAX_FEEDBACK_BYTES:
        raise Refusal(Reason.OVER_LIMIT, f"with its record, a verdict may have {MAX_FEEDBACK_BYTES:,} bytes")
    feedback_id = feedback.feedback_id
    connection.execute(insert(tables.verdicts).values(article=article, feedback_id=feedback_id, message=message))
    address = {"key": article_id, "article_id": article_id, "feedback_id": feedback_id}
    connection.execute(insert(tables.outbox).values(**address, value=message))
    settle(connection, [article])
    return Given(feedback_id, find_article(connection, account, article_id).answer)


def _new_id() -> str:
    return f"ledger-{uuid.uuid4().hex}"
