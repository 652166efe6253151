"""What must hold once everything has settled. Each function yields what does not."""

from collections import Counter, defaultdict

import orjson
from sqlalchemy import func, select

from grantline.ledger.settling.facts import load_facts
from grantline.ledger.store import tables
from grantline.stream.tools.tail import read_topics


def answers_in(database):
    query = select(tables.articles.c.answer).where(tables.articles.c.state.is_not(None))
    with database.reading() as connection:
        return {answer["article_id"]: answer for answer in connection.scalars(query)}


def count(database, table):
    with database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def messages(deployment, *topics):
    return read_topics(deployment.cluster.connection, topics)


def highest_revisions_stand(events, answers):
    """Worked out from the events alone."""
    deciding = [each for each in events if "content" in each or "deleted" in each]
    highest = {each["article_id"]: each for each in sorted(deciding, key=lambda each: each["revision"])}
    if answers.keys() != {each["article_id"] for each in events}:
        yield "the ledger's articles are not those of the events"
    for article_id, event in highest.items():
        record = answers[article_id]["record"]
        if (record and record["revision"]) != (None if "deleted" in event else event["revision"]):
            yield f"{article_id}: revision {event['revision']} should stand"


def verdicts_arrived_once(load, deployment, database):
    sent = Counter(orjson.loads(each.value)["feedback_id"] for each in messages(deployment, deployment.topics.feedback))
    yield from (f"{name} is {sent[name]} times in the topic" for name in {*sent, *load.acknowledged} if sent[name] != 1)
    with database.reading() as connection:
        rows = connection.execute(select(tables.verdicts.c.feedback_id, tables.verdicts.c.article)).all()
        facts = load_facts(connection, {article for _, article in rows})
    if Counter(name for name, _ in rows) != sent:
        yield "the ledger's verdicts are not those of the topic"
    in_force = {verdict.feedback_id for each in facts.values() for verdict in each.verdicts}
    yield from (f"{name} is not in force" for name in {*load.acknowledged, *load.by_topic} - load.undone - in_force)
    yield from (f"{name} was undone and is in force" for name in load.undone & in_force)


def answers_arrived_once(deployment, answers):
    versions, last = defaultdict(list), {}
    for message in messages(deployment, deployment.topics.funding):
        versions[message.key_text].append(int(message.header("grantline-version")))
        last[message.key_text] = message.value
    for article_id, answer in answers.items():
        if versions[article_id] != list(range(1, answer["version"] + 1)):
            yield f"{article_id}: the topic has the versions {versions[article_id]}, of {answer['version']}"
        elif answer["version"] and orjson.loads(last[article_id] or "null") != (
            None if answer["state"] == "withdrawn" else answer
        ):
            yield f"{article_id}: the topic's last answer is not the ledger's"


def same_ledger(database, rebuilt):
    def derived(each, table):
        columns = [column for column in table.c if column.name not in ("id", "article")]
        query = select(tables.articles.c.article_id, *columns).join(table, table.c.article == tables.articles.c.id)
        with each.reading() as connection:
            return Counter(hash(repr(row)) for row in connection.execute(query))

    ours, theirs = answers_in(database), answers_in(rebuilt)
    yield from (f"{name} differs when rebuilt" for name in {*ours, *theirs} if ours.get(name) != theirs.get(name))
    for table in (tables.outcomes, tables.verdicts, tables.terms, tables.tasks):
        if derived(database, table) != derived(rebuilt, table):
            yield f"the table {table.name} differs when rebuilt"
