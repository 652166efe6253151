"""Which record stands, through a real broker and a real worker."""

import zlib

import orjson
import pytest
from confluent_kafka import Producer
from lxml import etree

from grantline.stream.kafka.cluster import KafkaCluster
from tests.stream.articles import event
from tests.stream.deployment import Deployment
from tests.support.waiting import wait_for

WITHDRAWN = [f"withdrawn-{n}" for n in range(40)]


def revision(article_id, revision, number):
    return event(article_id, f"This work was supported by NIH grant {number}.", revision=revision)


@pytest.fixture(scope="module")
def deployment(bootstrap):
    """All is sent before the worker starts, so that it meets the partitions in its own order."""
    deployment = Deployment(bootstrap, partitions=4)
    deployment.send(
        revision("late", 10, "R01GM101010"),
        revision("late", 9, "R01GM909090"),
        revision("kept", "v10", "R01GM111111"),
        event("kept", None, deleted=True, revision="v2"),
        event("gone", None, deleted=True, revision=3),
        revision("gone", 2, "R01GM222222"),
        event("listed", None, title="A title"),
        *(event(name) for name in WITHDRAWN),
        *(event(name, None, title="A title") for name in WITHDRAWN),
    )
    librdkafka = Producer({"bootstrap.servers": bootstrap})
    for name in WITHDRAWN:
        key, value = event(name, None, deleted=True)
        librdkafka.produce(deployment.topics.input, value, key)
    assert librdkafka.flush(60) == 0
    with deployment.worker():
        deployment.output(6 + 2 * len(WITHDRAWN))
        deployment.cluster.wait_for_messages(deployment.topics.triage, 1 + len(WITHDRAWN))
    return deployment


def test_the_two_clients_disagree_on_partitions(deployment):
    sent = deployment.cluster.wait_for_messages(deployment.topics.input, 1)
    assert any(message.partition.number != zlib.crc32(message.key) % 4 for message in sent)


def test_latest_gives_the_highest_revision_and_no_withdrawn_article(deployment):
    records = map(orjson.loads, deployment.command("tail", "--latest").stdout.splitlines())
    assert {record["article_id"]: record["revision"] for record in records} == {"late": 10, "kept": "v10"}


def test_a_withdrawal_ends_the_triage_record_too(deployment):
    [line] = deployment.command("tail", "--latest", "--triage").stdout.splitlines()
    assert orjson.loads(line)["article_id"] == "listed"


def test_a_deposit_has_only_what_stands(deployment):
    deposit = etree.fromstring(deployment.command("tail", "--to=medline").stdout.encode())
    assert sorted(deposit.xpath("//GrantID/text()")) == ["R01 GM101010", "R01 GM111111"]


def test_topics_ends_the_compaction_of_the_records(deployment):
    cluster, topic = KafkaCluster(deployment.cluster.connection), deployment.topics.output
    assert not cluster.is_compacted(topic)
    cluster.configure(topic, {"cleanup.policy": "compact", "max.message.bytes": "5000000"})
    wait_for(lambda: cluster.is_compacted(topic), "the setting")
    assert f"{topic}\texists, and is no longer compacted" in deployment.command("topics").stdout
    wait_for(lambda: not cluster.is_compacted(topic), "the setting")
    assert cluster.message_limits([topic]) == {topic: 5000000}
