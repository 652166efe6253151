"""A data folder opens on the Kafka that made it."""

import json

import pytest

from grantline.errors import UsageError
from grantline.local import versions
from grantline.local.cluster import local_cluster
from grantline.local.jars import KAFKA_VERSION
from grantline.local.ports import LOOPBACK, free_port
from grantline.stream.kafka.connection import Connection
from grantline.stream.tools.tail import read_topics
from tests.support.commands import grantline, running


@pytest.mark.kafka
def test_a_folder_from_before_the_mark_opens_with_all_its_messages(tmp_path):
    def messages(bootstrap):
        found = read_topics(Connection(bootstrap), ["article-events"])
        return sorted((each.partition, each.offset, each.key, each.value) for each in found)

    events = "\n".join(json.dumps({"article_id": str(number), "title": "Bees"}) for number in range(50))
    with local_cluster(tmp_path, version="4.4.0") as cluster:
        grantline("topics", f"--bootstrap={cluster.bootstrap}", "--partitions=2")
        grantline("submit", f"--bootstrap={cluster.bootstrap}", "--events=-", input=events)
        stored = messages(cluster.bootstrap)
    assert len(stored) == 50
    (tmp_path / versions.MARK).unlink()

    port = free_port()
    with running("broker", "--port", port, "--data", tmp_path) as broker:
        broker.wait_for_output("Kafka is ready")
        assert messages(f"{LOOPBACK}:{port}") == stored
        assert "stays on Kafka 4.4.0, which made it and can leave a transaction hanging" in broker.output
    assert versions.version_of(tmp_path) == "4.4.0"


def test_a_folder_keeps_its_kafka_when_the_default_changes(tmp_path):
    assert versions.version_of(tmp_path) == KAFKA_VERSION
    versions.remember(tmp_path, "4.1.0")
    versions.remember(tmp_path, KAFKA_VERSION)
    assert versions.version_of(tmp_path) == "4.1.0"


@pytest.mark.parametrize("mark", [b"", b"../4.2.2", b"\xff"])
def test_a_damaged_mark_is_named(tmp_path, mark):
    (tmp_path / versions.MARK).write_bytes(mark)
    with pytest.raises(UsageError, match="kafka-version must name the Kafka"):
        versions.version_of(tmp_path)
