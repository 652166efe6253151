"""Brings articles' answers up to date with their facts, along with all that depends on an answer."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

import orjson
from sqlalchemy import Connection, Row, Table, bindparam, delete, insert, select, update

from grantline.answers.answer import Answer, bare_answer, doubts
from grantline.errors import Reason
from grantline.evaluation.matching import match_grants
from grantline.ledger.cures import refusal_note
from grantline.ledger.settling.facts import Facts, load_facts
from grantline.ledger.settling.tasks import tasks_of
from grantline.ledger.settling.terms import terms_of
from grantline.ledger.store.tables import articles, outbox, tasks, terms
from grantline.stream.monitoring.logs import log

Values = dict[str, Any]


def settle(connection: Connection, ids: Collection[int]) -> None:
    """An answer that has changed gets the next version, and a message in the outbox."""
    facts = load_facts(connection, ids)
    rows: dict[Table, list[Values]] = defaultdict(list)
    for article in connection.execute(select(articles).where(articles.c.id.in_(ids)).order_by(articles.c.id)).all():
        for table, values in _rows(article, facts[article.id]):
            rows[table].append(values)
    for table in (terms, tasks):
        connection.execute(delete(table).where(table.c.article.in_(ids)))
    for table, values_list in rows.items():
        statement = update(table).where(table.c.id == bindparam("row")) if table is articles else insert(table)
        connection.execute(statement, values_list)


def _rows(article: Row[Any], facts: Facts) -> list[tuple[Table, Values]]:
    try:
        answer = facts.answer(article.article_id, article.publisher)
        if answer is None and article.state == "waiting":
            answer = bare_answer(article.article_id, "waiting", article.publisher)
        return list(_rows_of(answer, article, facts)) if answer else []
    except Exception as error:  # our fault on one article must neither stop the others nor leave a stale answer
        log.exception("an answer could not be made", article_id=article.article_id)
        answer = bare_answer(article.article_id, "refused", article.publisher)
        answer["refusal"] = refusal_note(Reason.INTERNAL_ERROR, f"the ledger failed with {type(error).__name__}")
        return list(_rows_of(answer, article, Facts()))


def _rows_of(answer: Answer, article: Row[Any], facts: Facts) -> Iterator[tuple[Table, Values]]:
    answer["version"] = article.version
    # "waiting" is no news of the funding, and a reader of the topic might take its empty list for some.
    if answer["state"] != "waiting" and _encoded(answer) != _encoded(article.answer):
        answer["version"] += 1
        value = None if answer["state"] == "withdrawn" else orjson.dumps(answer)
        address = {"key": article.article_id, "article_id": article.article_id, "publisher": answer["publisher"]}
        yield outbox, {**address, "version": answer["version"], "value": value}
    record, found_by = answer["record"], {"publisher_key": answer["publisher"], "state": answer["state"]}
    checked_at = answer["state"] == "checked" and answer["verdict"] and answer["verdict"]["at"]
    columns = {
        "row": article.id,
        "publisher": answer["publisher"],
        "version": answer["version"],
        "received_at": facts.standing and facts.standing.at,
        "checked_at": datetime.fromisoformat(checked_at) if checked_at else None,
        "model": record and record["model"],
        "needed_nobody": record and not doubts(record),
        "answer": answer,
    }
    yield articles, {**columns, **found_by, **_audit(facts)}
    for term in terms_of(answer):
        yield terms, {"term": term, "article": article.id, **found_by}
    for queue, reason, rank in tasks_of(answer, facts):
        yield tasks, {"article": article.id, "queue": queue, "reason_key": reason, "reason": reason, "rank": rank}


def _encoded(answer: Answer | None) -> bytes:
    return orjson.dumps(answer, option=orjson.OPT_SORT_KEYS)


def _audit(facts: Facts) -> Values:
    audits = [each for each in facts.verdicts if each.record["audit"] and not each.truth.partial]
    if not audits:
        return {"audited_model": None, "audited": None, "audited_right": None}
    record, matching = audits[-1].record, match_grants(audits[-1].record["grants"], audits[-1].truth)
    pairs = [pair for pair in matching.pairs if pair.found["status"] == "accepted"]
    return {
        "audited_model": record["model"],
        "audited": len(pairs) + sum(grant["status"] == "accepted" for grant in matching.false),
        "audited_right": sum(pair.funder_agrees is not False for pair in pairs),
    }
