"""All that is known of an article, and the answer that follows from it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, case, insert, select

from grantline.answers.answer import Answer, answer_of, apply_verdicts, bare_answer, in_force
from grantline.answers.carry_over import same_funding
from grantline.feedback.message import Feedback, parse_feedback
from grantline.ledger.cures import refusal_note
from grantline.ledger.store import tables
from grantline.records import TriageDecision
from grantline.standing import Source, Stamp, admitted, standing

Kind = Literal["record", "triage", "withdrawal", "refusal"]


class Entry(NamedTuple):
    """One thing that a worker published about an article."""

    id: int
    kind: Kind
    publisher: str | None
    stamp: Stamp
    at: datetime
    body: Any  # the record, or the refusal's reason and detail


@dataclass
class Facts:
    """One article's outcomes and feedback, each in the order of its topic."""

    entries: list[Entry] = field(default_factory=list)
    messages: list[bytes] = field(default_factory=list)

    @cached_property
    def feedback(self) -> list[Feedback]:
        return [parse_feedback(message) for message in self.messages]

    @cached_property
    def verdicts(self) -> list[Feedback]:
        return in_force(self.feedback)

    @cached_property
    def standing(self) -> Entry | None:
        """A record or a withdrawal."""
        return _standing(self._publications)

    @cached_property
    def triaged(self) -> Entry | None:
        """The later of the standing record and the standing record of metadata, of those that triage has read."""
        metadata = [entry for entry in self.entries if entry.kind == "triage"]
        if self.standing:
            metadata = [each for each in metadata if not each.stamp.is_confined or each.publisher == self._owner()]
        withdrawals = [entry for entry in self._publications if entry.kind == "withdrawal"]
        entries = (self.standing, _standing(metadata + withdrawals))
        decided = [entry for entry in entries if entry and entry.body and entry.body["triage"]]
        return max(decided, key=lambda entry: entry.stamp.written_ms, default=None)

    @property
    def categories(self) -> tuple[str, ...] | None:
        """Those that a curator last chose."""
        chosen = (verdict.truth.categories for verdict in reversed(self.verdicts))
        return next((categories for categories in chosen if categories is not None), None)

    def answer(self, article_id: str, claimant: str | None) -> Answer | None:
        """None if no worker has spoken of the article. `claimant` is who it belonged to so far."""
        if not self.entries:
            return None
        entry = self.standing
        if entry and entry.kind == "record":
            owner = self._owner()
            # One that is shown beside a changed article must not tell a new owner what the last one had sent.
            verdicts = [
                each
                for each in self.verdicts
                if each.record.get("publisher") in (owner, None) or same_funding(each.record, entry.body)
            ]
            answer = answer_of(entry.body, apply_verdicts(entry.body, verdicts), owner)
        elif entry:
            answer = bare_answer(article_id, "withdrawn", self._owner() or claimant)
        else:
            publishers = (each.publisher for each in self.entries)
            answer = self._unread(article_id, claimant or next(filter(None, publishers), None))
        answer["triage"] = self._decisions()
        return answer

    @cached_property
    def _admitted(self) -> tuple[list[Entry], str | None]:
        return admitted([entry for entry in self.entries if entry.kind in ("record", "withdrawal")], _stamp)

    @property
    def _publications(self) -> list[Entry]:
        return self._admitted[0]

    def _owner(self) -> str | None:
        return self._admitted[1]

    def _unread(self, article_id: str, publisher: str | None) -> Answer:
        refusals = [each for each in self.entries if each.kind == "refusal" and each.publisher in (publisher, None)]
        answer = bare_answer(article_id, "refused" if refusals else "waiting", publisher)
        if refusals:
            answer["refusal"] = refusal_note(**max(reversed(refusals), key=lambda each: each.at).body)
        return answer

    def _decisions(self) -> dict[str, TriageDecision]:
        decisions: dict[str, TriageDecision] = self.triaged.body["triage"] if self.triaged else {}
        if (chosen := self.categories) is None:
            return decisions
        return {category: {**decision, "selected": category in chosen} for category, decision in decisions.items()}


def load_facts(connection: Connection, articles: Collection[int]) -> dict[int, Facts]:
    facts, verdicts = load_outcomes(connection, articles), tables.verdicts
    rows: dict[int, list[Any]] = {}
    for row in connection.execute(select(verdicts).where(verdicts.c.article.in_(articles)).order_by(verdicts.c.id)):
        rows.setdefault(row.article, []).append(row)
    for article, its_rows in rows.items():
        sent = [row for row in its_rows if row.sent_at]
        if len({row.partition for row in sent}) > 1:  # a producer that partitions otherwise; only time orders them
            sent.sort(key=lambda row: (row.sent_at, row.partition))
        waiting = [row for row in its_rows if not row.sent_at]
        facts[article].messages = [row.message for row in (*sent, *waiting)]
    return facts


def load_outcomes(connection: Connection, articles: Collection[int], *, records: bool = True) -> dict[int, Facts]:
    """Without `records`, only refusals have their body."""
    facts, outcomes = {article: Facts() for article in articles}, tables.outcomes.c
    body = outcomes.body if records else case((outcomes.kind == "refusal", outcomes.body))
    query = select(outcomes.article, outcomes.id, outcomes.kind, outcomes.publisher, outcomes.stamp, outcomes.at, body)
    rows = connection.execute(query.where(outcomes.article.in_(articles)).order_by(outcomes.id))
    for article, number, kind, publisher, (revision, source, *rest), at, fields in rows:
        facts[article].entries.append(
            Entry(number, kind, publisher, Stamp(revision, Source(*source), *rest), at, fields)
        )
    return facts


def stamp_fields(stamp: Stamp) -> list[Any]:
    """What `load_outcomes` reads back."""
    revision, source, *rest = stamp
    return [revision, list(source), *rest]


def enrol(connection: Connection, claims: Mapping[str, str | None]) -> dict[str, int]:
    """The row of each article id. One that is new is made, and belongs to the publisher given for it."""
    articles = tables.articles
    known = select(articles.c.article_id, articles.c.id).where(articles.c.key.in_(claims))
    rows = dict(connection.execute(known).all())
    new = [
        {"key": article_id, "article_id": article_id, "publisher": publisher, "publisher_key": publisher, "version": 0}
        for article_id, publisher in claims.items()
        if article_id not in rows
    ]
    if new:
        rows.update(connection.execute(insert(articles).returning(articles.c.article_id, articles.c.id), new).all())
    return rows


def _standing(entries: list[Entry]) -> Entry | None:
    return standing(entries, _stamp) if entries else None


def _stamp(entry: Entry) -> Stamp:
    return entry.stamp
