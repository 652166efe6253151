"""Messages → facts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import orjson
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from grantline.answers.answer import Answer, bare_answer
from grantline.errors import Refusal
from grantline.feedback.message import encode_feedback, parse_feedback
from grantline.ledger.settling.facts import Kind, enrol, stamp_fields
from grantline.ledger.settling.rows import settle
from grantline.ledger.store.columns import moment
from grantline.ledger.store.status import Phase, enter_phase
from grantline.ledger.store.tables import articles, offsets, outbox, outcomes, status, submitted, verdicts
from grantline.records import Record
from grantline.standing import Stamp
from grantline.stream.kafka import headers
from grantline.stream.kafka.messages import Message
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.logs import log
from grantline.stream.tools.dead_letters import DeadLetter
from grantline.stream.tools.publications import publication_of

_MAX_VERSION_DIGITS = 9

Values = dict[str, Any]


def project(connection: Connection, messages: Sequence[Message], topics: Topics, *, is_live: bool) -> Counter[str]:
    """Returns how many of each kind there were. Until the ledger is live, facts are only gathered."""
    batch, kinds = _Batch(topics, is_live), Counter[str]()
    for message in messages:
        try:
            kinds[batch.add(message)] += 1
        except (Refusal, ValueError, TypeError) as error:  # it stays on its topic, so it must not stop the ledger
            log.warning("message skipped", position=message.position, cause=str(error))
            kinds["skipped"] += 1
    touched = batch.store(connection)
    if is_live and touched:
        settle(connection, touched)
    return kinds


def is_foreign_answer(connection: Connection, message: Message) -> bool:
    """Whether another database published it. This one's own answers stay in the outbox until they are seen."""
    if not (message.key_text and message.header(headers.VERSION)):
        return False
    own = select(outbox.c.value).where(outbox.c.key == message.key_text, outbox.c.version.is_not(None))
    return message.value not in connection.scalars(own).all()


def forget(connection: Connection) -> None:
    """Drops what the topics said, so that they are read anew. An article of which they now say nothing stays hidden."""
    enter_phase(connection, Phase.READING)
    for table in (outcomes, offsets):
        connection.execute(delete(table))
    connection.execute(delete(verdicts).where(verdicts.c.sent_at.is_not(None)))
    connection.execute(update(articles).where(articles.c.state != "waiting").values(state=None))
    connection.execute(update(submitted).values(after_outcome=0))
    connection.execute(update(status).values(leader=None))  # whose session would go on from where it is


@dataclass
class _Batch:
    """The rows that some messages make, each with its article's id."""

    topics: Topics
    is_live: bool
    outcomes: list[tuple[str, Values]] = field(default_factory=list)
    verdicts: list[tuple[str, Values]] = field(default_factory=list)
    arrived: dict[str, int] = field(default_factory=dict)  # the version of each answer that was seen on its topic
    recalled: dict[str, Answer] = field(default_factory=dict)

    def add(self, message: Message) -> str:
        match message.partition.topic:
            case self.topics.feedback:
                return self._feedback(message)
            case self.topics.funding:
                return self._answer(message)
            case self.topics.dead_letters:
                return self._dead_letter(message)
            case _:
                return self._publication(message)

    def store(self, connection: Connection) -> list[int]:
        """Returns the articles that have new facts."""
        article_ids = [*(article_id for article_id, _ in (*self.outcomes, *self.verdicts)), *self.recalled]
        rows = enrol(connection, dict.fromkeys(article_ids)) if article_ids else {}
        self._clear_outbox(connection, rows)
        for table, new in ((outcomes, self.outcomes), (verdicts, self.verdicts)):
            if new:
                connection.execute(
                    insert(table), [{"article": rows[article_id], **values} for article_id, values in new]
                )
        if self.recalled:
            # Versions go on from what an earlier ledger published, and an answer that is the same is not sent again.
            recall = update(articles).where(articles.c.id == bindparam("row"), articles.c.version <= bindparam("seen"))
            answers = [
                {"row": rows[article_id], "seen": answer["version"], "version": answer["version"], "answer": answer}
                for article_id, answer in self.recalled.items()
            ]
            connection.execute(recall, answers)
        return list(rows.values())

    def _clear_outbox(self, connection: Connection, rows: dict[str, int]) -> None:
        of_article = outbox.c.key == bindparam("article_key")
        if self.arrived:
            seen = [{"article_key": article_id, "seen": version} for article_id, version in self.arrived.items()]
            connection.execute(delete(outbox).where(of_article, outbox.c.version <= bindparam("seen")), seen)
        if self.verdicts:
            seen = [
                {"article_key": article_id, "row": rows[article_id], "seen": values["feedback_id"]}
                for article_id, values in self.verdicts
            ]
            connection.execute(delete(outbox).where(of_article, outbox.c.feedback_id == bindparam("seen")), seen)
            # A verdict that was given here is stored again, to take the place that it has in the topic.
            waiting = delete(verdicts).where(verdicts.c.article == bindparam("row"), verdicts.c.sent_at.is_(None))
            connection.execute(waiting.where(verdicts.c.feedback_id == bindparam("seen")), seen)

    def _publication(self, message: Message) -> str:
        found = publication_of(message)
        if found is None or not found.article_id:
            raise ValueError("it is neither a grant record nor a withdrawal")
        kind: Kind = "withdrawal"
        if found.record is not None:
            msgspec.convert(found.record, Record)
            orjson.dumps([found.record])  # JSON can be read to a greater depth than it can be written
            kind = "record" if found.record["coverage"] == "full" else "triage"
        return self._outcome(message, found.article_id, kind, found.stamp.publisher, found.stamp, found.record)

    def _dead_letter(self, message: Message) -> str:
        letter = DeadLetter.of(message)
        if not letter.article_id:
            return "skipped"  # nobody could ask about it; `grantline dead-letters` lists it
        stamp = headers.stamp_of(message, message.header(headers.REVISION))
        body = {"reason": letter.reason, "detail": letter.detail}
        return self._outcome(message, letter.article_id, "refusal", letter.publisher, stamp, body)

    def _outcome(
        self, message: Message, article_id: str, kind: Kind, publisher: str | None, stamp: Stamp, body: Any
    ) -> str:
        fields = stamp_fields(stamp)
        orjson.dumps(fields)  # a header may hold a number that is too large to store
        values = {
            "kind": kind,
            "publisher": publisher,
            "stamp": fields,
            "at": moment(message.timestamp_ms),
            "body": body,
        }
        self.outcomes.append((article_id, values))
        return kind

    def _feedback(self, message: Message) -> str:
        feedback, sent_at = parse_feedback(message.value), moment(message.timestamp_ms)
        values = {
            "feedback_id": feedback.feedback_id,
            "message": encode_feedback(replace(feedback, at=feedback.at or sent_at)),
            "partition": message.partition.number,
            "sent_at": sent_at,
        }
        self.verdicts.append((feedback.record["article_id"], values))
        return "verdict"

    def _answer(self, message: Message) -> str:
        article_id, digits = message.key_text, message.header(headers.VERSION) or ""
        if not article_id or not digits.isdecimal() or len(digits) > _MAX_VERSION_DIGITS:
            raise ValueError("no ledger wrote it")
        self.arrived[article_id] = int(digits)
        if not self.is_live:
            answer = bare_answer(article_id, "withdrawn", message.header(headers.PUBLISHER))
            if message.value is not None:
                answer = orjson.loads(message.value)
                orjson.dumps(answer)
            self.recalled[article_id] = {**answer, "version": int(digits)}
        return "answer"
