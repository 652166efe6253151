"""Fills a ledger by bulk insertion. The ledger makes the rows of some articles, and the rest are copies of those."""

import random

import orjson
from sqlalchemy import delete, select

from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.ledger.store import tables
from grantline.ledger.store.columns import Digest
from grantline.ledger.store.status import Phase, enter_phase
from grantline.ledger.sync.projection import project
from grantline.ledger.terms import terms_of
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.kafka.topics import Topics
from tests.answers.examples import NIGMS, NIH, NSF, evidence, grant, record

PATTERNS = 1000
PUBLISHERS = [f"press-{number}" for number in range(200)]
_BLANK = "999999"  # where a copy has its own number
_FILLED = (tables.articles, tables.outcomes, tables.terms, tables.tasks)


def article_id(number):
    return f"10.5555/bench.{number:06}"


def grant_number(serial, index):
    return f"R01 GM{serial}" if index == 0 else f"AB{index}-{serial}"


def funders():
    """A few fund most articles."""
    registry = default_knowledge_base()
    others = [entry.fundref for word in ("foundation", "council", "society") for entry in registry.search(word, 100)]
    return [NIH, NSF, *filter(None, others)]


def patterns():
    """Records of about 2 KB, with 1.6 grants on average. A fifth need a person."""
    chance, ids = random.Random(1), funders()

    def skewed(choices):
        return chance.choices(choices, [1 / rank for rank in range(1, len(choices) + 1)])[0]

    for number in range(PATTERNS):
        grants = []
        for index in range(chance.choice((0, 1, 1, 2, 4))):
            text, status = grant_number(_BLANK, index), "review" if chance.random() < 0.14 else "accepted"
            sentence = f"The work that is reported here was paid for in part, and over some years, by the award {text}."
            grants.append(grant(text, skewed(ids) if index else NIGMS, status, evidence=evidence(text, sentence)))
        yield record(*grants, article_id=f"{number}/{_BLANK}", publisher=skewed(PUBLISHERS), title="A study " * 12)


def copy_of(pattern, number):
    text = orjson.dumps({**pattern, "article_id": article_id(number)}).decode()
    return text.replace(_BLANK, f"{number % 400_000 + 100_000}")


def fill(database, count):
    with database.writing() as connection:
        topic = Partition(Topics.output, 0)
        messages = [Message(topic, 0, 0, b"k", orjson.dumps(each)) for each in patterns()]
        project(connection, messages, Topics(), is_live=True)
        answers = connection.scalars(select(tables.articles.c.answer).order_by(tables.articles.c.id)).all()
        stored = {table: _by_article(connection, table) for table in _FILLED}
        for table in (*_FILLED, tables.outbox):
            connection.execute(delete(table))
        if database.engine.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA cache_size=-2000000")
        for table in _FILLED:
            for index in table.indexes:
                index.drop(connection)
            _insert(connection, table, _copies(table, stored[table], answers, count))
            for index in table.indexes:
                index.create(connection)
        enter_phase(connection, Phase.LIVE)
        if database.engine.dialect.name == "postgresql":
            for name in ("articles", "outcomes"):
                connection.exec_driver_sql(f"SELECT setval('{name}_id_seq', {count})")
            connection.exec_driver_sql("ANALYZE")  # as autovacuum would have done along the way
    database.close()


def _by_article(connection, table):
    rows = [[] for _ in range(PATTERNS)]
    for row in connection.exec_driver_sql(f"SELECT * FROM {table.name}").mappings():
        rows[row.get("article", row.get("id")) - 1].append({name: row[name] for name in table.c.keys()})  # noqa: SIM118
    return rows


def _copies(table, stored, answers, count):
    digest = Digest().process_bind_param
    numbered = [{digest(term, None): term for term in terms_of(answer) if _BLANK in term} for answer in answers]
    for number in range(count):
        pattern, serial = number % PATTERNS, f"{number % 400_000 + 100_000}"
        for row in stored[pattern]:
            row = row | {name: number + 1 for name in ("id", "article") if name in row}
            for name in row.keys() & ("article_id", "answer", "body"):
                row[name] = row[name].replace(_BLANK, serial).replace(f"{pattern}/{serial}", article_id(number))
            if table is tables.articles:
                row["key"] = digest(row["article_id"], None)
            elif term := numbered[pattern].get(row.get("term")):
                row["term"] = digest(term.replace(_BLANK, serial), None)
            yield tuple(row.values())


def _insert(connection, table, rows):
    cursor, names = connection.connection.cursor(), ", ".join(f'"{column.name}"' for column in table.c)
    if connection.dialect.name == "sqlite":
        cursor.executemany(f"INSERT INTO {table.name} ({names}) VALUES ({', '.join('?' * len(table.c))})", rows)
    else:
        with cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
