"""`grantline topics` on a cluster that refuses settings."""

import kafka
import pytest

from grantline.errors import UsageError
from grantline.stream.kafka.settings import DAY_MS, MIB
from grantline.stream.kafka.topics import Topics, create_topics
from tests.stream.real_kafka import RealCluster
from tests.support.names import unique


def test_refused_settings_are_lowered_and_each_is_reported(bootstrap, monkeypatch):
    """A managed cluster's policy is a Java class. Here the real broker refuses, because such values are spoilt."""
    create = kafka.KafkaAdminClient.create_topics

    def with_a_policy(admin, wanted, **options):
        ((name, topic),) = wanted.items()
        config = topic["configs"]
        allowed = int(config.get("max.message.bytes", 0)) <= 5 * MIB and 0 <= int(config.get("retention.ms", 0)) < 1e10
        return create(admin, {name: topic | {"configs": config if allowed else {"retention.ms": "no"}}}, **options)

    monkeypatch.setattr(kafka.KafkaAdminClient, "create_topics", with_a_policy)
    cluster, topics = RealCluster(bootstrap), Topics(**{name: unique(name) for name in Topics.__dataclass_fields__})
    done = create_topics(cluster.connection, topics, partitions=1)

    smaller = f"; max.message.bytes={16 * MIB} was refused, so it has {4 * MIB} and larger messages are refused"
    shorter = f"; retention.ms=-1 was refused, so it has {90 * DAY_MS} and Kafka deletes older messages"
    assert (done[topics.input], done[topics.output]) == ("created" + smaller, "created" + shorter + smaller)
    assert set(cluster.message_limits(done).values()) == {4 * MIB}
    assert set(create_topics(cluster.connection, topics).values()) == {"exists"}


def test_a_refusal_that_no_setting_mends_is_named(bootstrap):
    with pytest.raises(UsageError, match=r"refused to create the topic .*replication factor"):
        RealCluster(bootstrap).create_topics({unique(): {"retention.ms": "1"}}, 1, replicas=9)
