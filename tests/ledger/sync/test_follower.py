"""The follower on a real broker."""

import sqlite3
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import timedelta

import orjson
import pytest
from sqlalchemy import select, update

from grantline.errors import Unavailable, UsageError
from grantline.ledger.metrics import LedgerMetrics
from grantline.ledger.store import status, tables
from grantline.ledger.sync import session
from grantline.ledger.sync.follower import Follower
from grantline.ledger.sync.session import Ended, Session
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.kafka.topics import create_topics
from tests.answers.examples import feedback_fields, grant, label, record
from tests.ledger.site import Site, numbers
from tests.stream.deployment import Deployment
from tests.support.waiting import wait_for

PUBLISHED = record(grant("AB-1", status="review"))


class Scene:
    """Sessions that a test steps by hand, so that it can end one at any point."""

    def __init__(self, bootstrap, stack):
        self.deployment, self._stack = Deployment(bootstrap), stack
        self.cluster, self.topics = self.deployment.cluster, self.deployment.topics

    def send(self, topic, *values, key=None):
        messages = [Outgoing(topic, key or each["article_id"].encode(), each and orjson.dumps(each)) for each in values]
        with closing(self.cluster.producer(1 << 20)) as producer:
            producer.deliver(messages, 60)

    def lead(self, site, server="first"):
        with site.database.writing() as connection:
            assert status.take_lease(connection, server)
        leader = Session(site.ledger, self.cluster, self.topics, server, LedgerMetrics())
        self._stack.callback(leader.close)
        return leader

    def versions(self):
        return [
            (each.key_text, int(each.header("grantline-version"))) for each in self.cluster.read(self.topics.funding)
        ]


@pytest.fixture
def scene(bootstrap, monkeypatch):
    monkeypatch.setattr(status, "LEASE", timedelta(seconds=-1))  # free for the taking
    with ExitStack() as stack:
        yield Scene(bootstrap, stack)


def run_until(leader, condition):
    wait_for(lambda: leader.step() or condition())


def drain(leader, site, outcomes):
    run_until(
        leader, lambda: site.ledger.is_usable() and len(site.rows("outcomes")) == outcomes and not site.rows("outbox")
    )


def test_each_message_counts_once_and_is_sent_once_whenever_a_leader_dies(site, scene, monkeypatch):
    scene.send(scene.topics.output, PUBLISHED)
    first = scene.lead(site)
    drain(first, site, 1)

    # It dies while it stores a batch.
    scene.send(scene.topics.output, record(article_id="a2"))
    real = session.project
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(session, "project", lambda *given, **named: real(*given, **named) and 1 / 0)
        run_until(first, lambda: False)
    second = scene.lead(site, "second")
    drain(second, site, 2)

    # It freezes once Kafka has a verdict, before the database knows.
    site.judge(PUBLISHED, label("AB-2"))
    second.step()
    assert len(site.rows("outbox")) == 2 and len(scene.cluster.wait_for_messages(scene.topics.feedback, 1)) == 1
    third = scene.lead(site, "third")
    drain(third, site, 2)

    # It wakes up, and tries to go on.
    site.judge(PUBLISHED, label("AB-3"))
    with pytest.raises((Ended, Unavailable)):
        run_until(second, lambda: False)
    drain(third, site, 2)
    assert len(scene.cluster.read(scene.topics.feedback)) == len(site.rows("verdicts")) == 2
    assert [version for key, version in scene.versions() if key == "a1"] == [1, 2, 3]


def test_a_rebuilt_ledger_is_the_same_and_publishes_only_what_is_new(site, scene, tmp_path):
    leader = scene.lead(site)
    scene.send(scene.topics.output, PUBLISHED, record(article_id="gone"))
    drain(leader, site, 2)
    site.judge(PUBLISHED, label("AB-2"))
    scene.send(scene.topics.output, None, key=b"gone")
    drain(leader, site, 3)
    before = scene.versions()
    scene.send(scene.topics.output, late := record(grant("AB-8"), article_id="late"))
    scene.send(scene.topics.feedback, feedback_fields(late, label("AB-9")), key=b"late")

    rebuilt = Site(f"sqlite:///{tmp_path}/rebuilt.db")
    rebuilder = scene.lead(rebuilt)
    with pytest.raises(Unavailable, match="being built"):
        rebuilt.found()
    drain(rebuilder, rebuilt, 4)
    assert [rebuilt.answer(name) for name in ("a1", "gone")] == [site.answer(name) for name in ("a1", "gone")]
    assert numbers(rebuilt.answer("late")) == ["AB-9"]
    assert sorted(scene.versions()) == sorted([*before, ("late", 1)])


def test_a_rebuild_in_place_keeps_accounts_versions_and_a_verdict_that_is_not_yet_sent(site, scene):
    scene.send(scene.topics.output, PUBLISHED)
    leader = scene.lead(site)
    drain(leader, site, 1)
    before = site.judge(PUBLISHED, label("AB-2")).answer
    with site.database.writing() as connection:
        connection.execute(update(tables.outcomes).values(body=record(grant("DAMAGED-1"))))
    follower = Follower(site.ledger, scene.cluster, scene.topics, LedgerMetrics())
    follower.start(rebuild=True)
    try:
        wait_for(lambda: site.ledger.is_usable() and not site.rows("outbox"))
    finally:
        follower.stop()
    assert (site.answer(), site.rows("outcomes")[0].body) == (before, PUBLISHED)
    assert len(site.rows("accounts")) == len(site.people) and scene.versions() == [("a1", 1), ("a1", 2)]


def test_a_restored_backup_rebuilds_itself_and_gives_no_version_twice(scene, tmp_path):
    site = Site(f"sqlite:///{tmp_path}/ledger.db")
    scene.send(scene.topics.output, PUBLISHED)
    drain(leader := scene.lead(site), site, 1)
    with closing(sqlite3.connect(tmp_path / "ledger.db")) as live, closing(sqlite3.connect(":memory:")) as backup:
        live.backup(backup)
        for number in ("AB-2", "AB-3"):
            site.judge(PUBLISHED, label(number))
            drain(leader, site, 1)
        backup.backup(live)
    with pytest.raises(Ended, match="rebuilt"):
        run_until(scene.lead(site, "restored"), lambda: False)
    drain(rebuilder := scene.lead(site), site, 1)
    assert numbers(site.answer()) == ["AB-3"]
    site.judge(PUBLISHED, label("AB-4"))
    drain(rebuilder, site, 1)
    assert [version for _, version in scene.versions()] == [1, 2, 3, 4]


def test_a_topic_that_is_made_anew_is_read_from_its_start(site, scene):
    scene.send(scene.topics.output, PUBLISHED)
    drain(scene.lead(site), site, 1)
    with scene.cluster.admin() as admin:
        admin.delete_topics([scene.topics.output])
    wait_for(lambda: create_topics(scene.cluster.connection, scene.topics, 2)[scene.topics.output] == "created")
    scene.send(scene.topics.output, record(grant("AB-2"), content="second"))
    drain(scene.lead(site), site, 2)
    assert numbers(site.answer()) == ["AB-2"]


def test_one_server_leads_and_another_takes_over(site, bootstrap):
    def leaders():
        with site.database.reading() as connection:
            return connection.scalar(select(tables.status.c.leader))

    scene = Scene(bootstrap, None)
    with pytest.raises(UsageError, match="grantline topics"):
        Follower(site.ledger, scene.cluster, replace(scene.topics, funding="no-such-topic"), LedgerMetrics()).start()
    first, second = (Follower(site.ledger, scene.cluster, scene.topics, LedgerMetrics()) for _ in range(2))
    first.start()
    try:
        wait_for(leaders)
        second.start()
        first.stop()
        scene.send(scene.topics.output, PUBLISHED)
        wait_for(lambda: scene.versions() == [("a1", 1)])
        assert second.is_alive() and not first.is_alive()
    finally:
        second.stop()
    assert leaders() is None
