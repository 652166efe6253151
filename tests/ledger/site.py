"""A ledger with lists for its topics. The real worker's code reads its events, and a test decides when."""

import functools
import itertools
from collections import defaultdict

import orjson
from sqlalchemy import select

from grantline.ledger import accounts, articles, verdicts
from grantline.ledger.accounts import Role
from grantline.ledger.ledger import Ledger
from grantline.ledger.store import tables
from grantline.ledger.store.database import Database
from grantline.ledger.sync.projection import project
from grantline.ledger.sync.relay import Relay
from grantline.ledger.sync.sender import Sender
from grantline.loading import load_pipeline
from grantline.pipeline import Settings
from grantline.stream.kafka import headers
from grantline.stream.kafka.messages import Message, Outgoing, Partition
from grantline.stream.kafka.ports import BrokerError
from grantline.stream.kafka.topics import Topics
from grantline.stream.processor import Processor
from grantline.stream.worker.routing import Router
from tests.answers.examples import feedback_fields

TOPICS = Topics()
PEOPLE = {"acme": Role.PUBLISHER, "rival": Role.PUBLISHER, "ida": Role.INDEXER, "ivo": Role.INDEXER, "root": Role.ADMIN}


@functools.cache
def _processor():
    return Processor(load_pipeline(None, None, Settings(audit_share=0)))


class Lists:
    """As much of a cluster and of its producer as the sender uses."""

    def __init__(self):
        self.topics, self.is_down, self.limit = defaultdict(list), False, 1 << 20
        self._clock = itertools.count(1_700_000_000_000)

    def message_limits(self, topics):
        return dict.fromkeys(topics, self.limit)

    def producer(self, *_):
        return self

    def deliver(self, messages, _seconds=None):
        if self.is_down:
            raise BrokerError("the broker at secret-host is down")
        return [self.append(message)[:2] for message in messages]

    def append(self, outgoing):
        topic, key, value, marks, _ = outgoing
        message = Message(Partition(topic, 0), len(self.topics[topic]), next(self._clock), key, value, marks)
        self.topics[topic].append(message)
        return message

    def close(self):
        pass


class Site:
    def __init__(self, url):
        self.database = Database(url)
        self.ledger, self.kafka = Ledger(self.database, patience_seconds=0), Lists()
        self.sender = Sender(self.kafka, TOPICS.input)
        self.people = {name: accounts.add_account(self.database, name, role) for name, role in PEOPLE.items()}
        self._read = defaultdict(int)

    def publish(self, *records):
        for record in records:
            topic = TOPICS.output if record["coverage"] == "full" else TOPICS.triage
            self.kafka.append(Outgoing(topic, record["article_id"].encode(), orjson.dumps(record)))
        return self.follow()

    def withdraw(self, article_id="a1", **facts):
        self.kafka.append(Outgoing(TOPICS.output, article_id.encode(), None, _marks(facts)))
        self.follow()

    def refuse(self, article_id="a1", reason="scanned_pdf", publisher="acme", detail="only pictures"):
        facts = {"reason": reason, "detail": detail, "publisher": publisher}
        self.kafka.append(Outgoing(TOPICS.dead_letters, article_id.encode(), b"%PDF-", _marks(facts)))
        self.follow()

    def send_feedback(self, judged, *labels, **fields):
        value = orjson.dumps(feedback_fields(judged, *labels, **fields))
        self.kafka.append(Outgoing(TOPICS.feedback, judged["article_id"].encode(), value))
        self.follow()

    def judge(self, judged, *labels, by="ida", version=None, **fields):
        subject = (self.people[by], judged["article_id"], judged["record_id"])
        return verdicts.give_verdict(self.ledger, *subject, {"grants": list(labels), **fields}, version=version)

    def work(self):
        router = Router(TOPICS, lambda _topic: 1 << 24, lambda: None)
        for event in self._unread(TOPICS.input):
            self.kafka.deliver(router.route(event, _processor()(event), 0)[1])
        self.follow()

    def follow(self):
        names = (TOPICS.output, TOPICS.triage, TOPICS.dead_letters, TOPICS.feedback, TOPICS.funding)
        messages = [message for name in names for message in self._unread(name)]
        with self.database.writing() as connection:
            return project(connection, messages, TOPICS, is_live=True)

    def relay(self):
        Relay(self.database, TOPICS, self.kafka.message_limits(TOPICS.configs()), self.kafka.deliver).send()
        self.follow()

    def answer(self, article_id="a1", who="root"):
        return articles.get_answer(self.ledger, self.people[who], article_id)

    def found(self, who="root", **wanted):
        page = articles.search(self.ledger, self.people[who], articles.Search(**wanted))
        return [answer["article_id"] for answer in page.answers]

    def rows(self, table):
        with self.database.reading() as connection:
            return connection.execute(select(getattr(tables, table))).all()

    def _unread(self, topic):
        start, self._read[topic] = self._read[topic], len(self.kafka.topics[topic])
        return self.kafka.topics[topic][start:]


def _marks(facts):
    return [(headers.PREFIX + name, text.encode()) for name, text in facts.items() if text is not None]


def numbers(answer):
    return [grant["number"] for grant in answer["grants"]]
