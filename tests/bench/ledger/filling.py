"""Fills a ledger by bulk insertion. The ledger makes the rows of some articles, and the rest are copies of those."""

import random

import orjson
from sqlalchemy import select

from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.ledger.settling.terms import terms_of
from grantline.ledger.store import tables
from grantline.ledger.store.columns import Digest
from grantline.ledger.store.status import Phase, enter_phase
from grantline.ledger.sync.projection import project
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.kafka.topics import Topics
from tests.answers.examples import NIGMS, NIH, NSF, evidence, grant, record

PATTERNS = 1000
PUBLISHERS = [f"press-{number}" for number in range(200)]
_BLANK = "777777"  # where a copy has its own number
_FILLED = (tables.articles, tables.outcomes, tables.terms, tables.tasks)
_FOR_SQLITE = ("PRAGMA journal_mode=OFF", "PRAGMA cache_size=-1000000", "BEGIN")
_FOR_POSTGRESQL = ("SET idle_in_transaction_session_timeout = 0", "SET maintenance_work_mem = '1GB'")
_digest = Digest().process_bind_param


def article_id(number):
    return f"10.5555/bench.{number:_}"


def serial(number):
    """A grant has two or three articles."""
    return str(number % 400_000 + 100_000)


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
            text = f"AB{index}-{_BLANK}" if index else f"R01 GM{_BLANK}"
            status = "review" if chance.random() < 0.14 else "accepted"
            sentence = f"The work that is reported here was paid for in part, and over some years, by the award {text}."
            grants.append(grant(text, skewed(ids) if index else NIGMS, status, evidence=evidence(text, sentence)))
        yield record(*grants, article_id=f"{number}/{_BLANK}", publisher=skewed(PUBLISHERS), title="A study " * 12)


def copy_of(pattern, number):
    text = orjson.dumps({**pattern, "article_id": article_id(number)}).decode()
    return text.replace(_BLANK, serial(number))


def fill(database, count):
    with database.writing() as connection:
        topic = Partition(Topics.output, 0)
        messages = [Message(topic, 0, 0, b"k", orjson.dumps(each)) for each in patterns()]
        project(connection, messages, Topics(), is_live=True)
        answers = connection.scalars(select(tables.articles.c.answer).order_by(tables.articles.c.id)).all()
        stored = {table: _by_article(connection, table) for table in _FILLED}
        enter_phase(connection, Phase.LIVE)
    database.close()
    copies = {
        tables.articles: _articles(stored[tables.articles], count),
        tables.outcomes: _outcomes(stored[tables.outcomes], count),
        tables.terms: _terms(stored[tables.terms], answers, count),
        tables.tasks: ((number + 1, *row[1:]) for number, row in _each(stored[tables.tasks], count)),
        tables.outbox: (),
    }
    is_sqlite = database.engine.dialect.name == "sqlite"
    with database.engine.begin() as connection:
        for setting in _FOR_SQLITE if is_sqlite else _FOR_POSTGRESQL:
            connection.exec_driver_sql(setting)
        for table, rows in copies.items():
            connection.exec_driver_sql(f"{'DELETE FROM' if is_sqlite else 'TRUNCATE'} {table.name}")
            for index in table.indexes:
                index.drop(connection)
            _insert(connection, table, rows)
            for index in table.indexes:
                index.create(connection)
        if not is_sqlite:
            for name in ("articles", "outcomes"):
                connection.exec_driver_sql(f"SELECT setval('{name}_id_seq', {count})")
            connection.exec_driver_sql("ANALYZE")  # as autovacuum would have done along the way
    database.close()


def _by_article(connection, table):
    rows, owner = [[] for _ in range(PATTERNS)], "id" if table is tables.articles else "article"
    for row in connection.exec_driver_sql(f"SELECT {_names(table)} FROM {table.name}"):
        rows[getattr(row, owner) - 1].append(tuple(row))
    return rows


def _each(stored, count):
    return ((number, row) for number in range(count) for row in stored[number % PATTERNS])


def _articles(stored, count):
    for number, (_, _, old_id, *columns, answer) in _each(stored, count):
        name = article_id(number)
        yield (
            number + 1,
            _digest(name, None),
            name,
            *columns,
            answer.replace(old_id, name).replace(_BLANK, serial(number)),
        )


def _outcomes(stored, count):
    """Without their records, which no look-up reads."""
    return ((number + 1, number + 1, *row[2:-1], None) for number, row in _each(stored, count))


def _terms(stored, answers, count):
    numbered = {_digest(term, None): term for answer in answers for term in terms_of(answer) if _BLANK in term}
    for number, (term, _, publisher, state) in _each(stored, count):
        if text := numbered.get(term):
            term = _digest(text.replace(_BLANK, serial(number)), None)
        yield term, number + 1, publisher, state


def _names(table):
    return ", ".join(f'"{column.name}"' for column in table.c)


def _insert(connection, table, rows):
    cursor, names = connection.connection.cursor(), _names(table)
    if connection.dialect.name == "sqlite":
        cursor.executemany(f"INSERT INTO {table.name} ({names}) VALUES ({', '.join('?' * len(table.c))})", rows)
    else:
        with cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
