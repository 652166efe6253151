"""`grantline lag`, on a real broker and without a running worker."""

import contextlib
import time

import orjson
import pytest
from click.testing import CliRunner

from grantline.cli.main import main
from grantline.stream.kafka.messages import Outgoing, Partition
from grantline.stream.tools.backlog import UNMEASURED_SECONDS_EACH, Backlog, read_backlog
from grantline.stream.tools.backlog_exporter import BacklogExporter
from tests.stream.articles import event
from tests.stream.rig import before_processing
from tests.support.waiting import wait_for

HOUR_AGO_MS = int(time.time() - 3600) * 1000


def send(deployment, partition, name, count, timestamp_ms=None):
    key, value = event(name)
    with contextlib.closing(deployment.cluster.producer(1 << 20)) as producer:
        client, topic = producer._client, deployment.topics.input
        sent = [client.send(topic, value, key, partition=partition, timestamp_ms=timestamp_ms) for _ in range(count)]
        client.flush()
        sent[-1].get(60)


def backlog(deployment):
    return list(read_backlog(deployment.cluster, deployment.group, deployment.topics.input).values())


def test_events_that_no_worker_has_ever_seen_are_counted_and_aged(deployment):
    send(deployment, 0, "old", 1, HOUR_AGO_MS)
    send(deployment, 0, "new", 2)
    waiting, idle = backlog(deployment)
    assert (waiting.events, waiting.work_seconds, idle) == (3, 3 * UNMEASURED_SECONDS_EACH, Backlog())
    assert 3600 <= waiting.oldest_seconds <= time.time() - HOUR_AGO_MS / 1000

    printed = CliRunner().invoke(main, ["lag"], env={name: str(value) for name, value in deployment.env.items()})
    assert [line.split("\t")[:2] for line in printed.stdout.splitlines()[1:]] == [["0", "3"], ["1", "0"]]


def test_the_time_follows_what_each_partitions_events_cost_the_workers(deployment, monkeypatch):
    spent = []
    before_processing(monkeypatch, lambda event: spent.append({"pdf": 2.0}.get(event.article_id, 0.02)))
    monkeypatch.setattr("grantline.stream.processor.time", type("Clock", (), {"perf_counter": lambda: sum(spent)}))
    send(deployment, 0, "pdf", 2)
    send(deployment, 1, "jats", 2)
    with deployment.in_process() as rig:
        rig.process(4)
    wait_for(lambda: backlog(deployment) == [Backlog(), Backlog()])

    send(deployment, 0, "pdf", 10)
    send(deployment, 1, "jats", 100)
    assert [each.work_seconds for each in backlog(deployment)] == pytest.approx([20, 2])


def test_a_transactions_marker_is_no_waiting_event(deployment):
    with contextlib.closing(deployment.cluster.transactional_producer("replay-" + deployment.group, 1000)) as producer:
        producer.commit([Outgoing(deployment.topics.input, *event("a"), partition=0)], {}, None)
    with deployment.in_process() as rig:
        rig.process(1)
        assert rig.worker._session.consumer.committed([Partition(deployment.topics.input, 0)]).popitem()[1].offset == 1
    assert backlog(deployment) == [Backlog(), Backlog()]


def test_the_exporter_shows_nothing_while_it_cannot_look(deployment):
    send(deployment, 1, "a", 200)
    exporter = BacklogExporter(deployment.cluster, deployment.group, deployment.topics.input)
    labels = {"topic": deployment.topics.input, "partition": "1"}
    exporter.look()
    status, body = exporter.pages["/backlog"]()
    assert (status, orjson.loads(body)) == (200, {"work_seconds": 2})
    assert exporter.registry.get_sample_value("grantline_lag_messages", labels) == 200

    with deployment.cluster.admin() as admin:
        admin.delete_topics([deployment.topics.input])
    wait_for(lambda: exporter.look() or "there is no topic" in exporter.pages["/backlog"]()[1])
    assert exporter.pages["/backlog"]()[0] == 503
    assert exporter.registry.get_sample_value("grantline_lag_messages", labels) is None
