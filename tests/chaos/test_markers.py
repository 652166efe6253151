"""The trial of a Kafka release. `python -m tests.chaos.markers` runs it at full length."""

import pytest
from click.testing import CliRunner
from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, NewTopic

from tests.chaos import log, markers
from tests.support.names import unique
from tests.support.waiting import wait_for


def test_a_transaction_without_its_marker_is_seen(bootstrap):
    topic, admin = unique("markers"), AdminClient({"bootstrap.servers": bootstrap})
    admin.create_topics([NewTopic(topic, log.PARTITIONS)])[topic].result()
    producer = Producer({"bootstrap.servers": bootstrap, "transactional.id": topic})
    producer.init_transactions(60)
    producer.begin_transaction()
    for partition in (3, 7):
        producer.produce(topic, b"x", partition=partition)
    assert producer.flush(60) == 0
    assert markers.held_back(bootstrap, topic) == 2
    producer.commit_transaction(60)
    wait_for(lambda: markers.held_back(bootstrap, topic) == 0, "the markers")


@pytest.mark.parametrize("version", ["latest", "../4.2.2"])
def test_what_is_no_version_is_refused(version):
    result = CliRunner().invoke(markers.main, [version])
    assert (result.exit_code, "is not a version of Kafka" in result.output) == (2, True)
