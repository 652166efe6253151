"""A real broker, with the fake's controls."""

import contextlib

import kafka
from kafka.structs import TopicPartition

from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.kafka.ports import Reassigned
from grantline.stream.tools.tail import read_topics
from tests.support.waiting import wait_for


class RealCluster(KafkaCluster):
    def __init__(self, bootstrap, **client_settings):
        self.bootstrap = bootstrap
        self.connection = Connection(bootstrap, client_settings=client_settings)
        super().__init__(self.connection)

    def create(self, topic, limit=1 << 20, partitions=1):
        self.create_topics({topic: {"max.message.bytes": str(limit)}}, partitions, None)

    def append(self, topic, key, value, headers=()):
        with contextlib.closing(self.producer(1 << 20)) as producer:
            producer.deliver([Outgoing(topic, key, value, headers)], 60)

    def read(self, topic):
        return list(read_topics(self.connection, [topic]))

    def wait_for_messages(self, topic, count):
        found = []

        def enough():
            found[:] = self.read(topic)
            return len(found) >= count

        wait_for(enough, lambda: f"{count} messages in {topic}, which has {len(found)}")
        return found

    def delete_before(self, topic, offset):
        with self.admin() as admin:
            admin.delete_records({TopicPartition(topic, 0): offset})

    def remake(self, topic, partitions=1):
        with self.admin() as admin:
            admin.delete_topics([topic])
        wait_for(lambda: not self.partitions([topic]), "the topic to go")
        self.create(topic, partitions=partitions)

    def admin(self):
        return contextlib.closing(kafka.KafkaAdminClient(bootstrap_servers=self.bootstrap))


def join(consumer):
    """Polls until the group has dealt its partitions, and returns the membership."""

    def dealt():
        try:
            consumer.poll(0.2)
        except Reassigned:
            return True
        return False

    wait_for(dealt, "an assignment")
    return consumer.membership()
