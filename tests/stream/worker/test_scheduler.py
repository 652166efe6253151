"""A replica's time is shared among its partitions."""

import time

from grantline.stream.kafka.messages import Outgoing, Partition
from grantline.stream.worker.scheduler import Scheduler
from tests.stream.articles import event
from tests.stream.deployment import Deployment
from tests.stream.fake_kafka import FakeCluster
from tests.stream.real_kafka import join
from tests.stream.rig import before_processing


def test_partitions_get_equal_time_whatever_their_events_cost():
    cluster, costs = FakeCluster(), {"a pdf": 0.5, "b docx": 0.03, "c jats": 0.002}
    consumer = cluster.group_consumer("group", costs)
    join(consumer)
    for topic in costs:
        consumer.seek(Partition(topic, 0), 0)
        for _ in range(3000):
            cluster.append(topic, b"", b"")
    scheduler, spent = Scheduler(consumer), dict.fromkeys(costs, 0)
    while sum(spent.values()) < 12:
        partition = (scheduler.next_fetched() or scheduler.poll()).partition
        scheduler.charge(partition, costs[partition.topic])
        spent[partition.topic] += costs[partition.topic]
        assert max(spent.values()) - min(spent.values()) < 0.6


def test_events_that_arrive_during_a_burst_in_another_partition_pass_it(bootstrap, monkeypatch):
    deployment, done = Deployment(bootstrap), []

    def send(partition, names):
        producer = deployment.cluster.producer(1 << 20)
        producer.deliver([Outgoing(deployment.topics.input, *event(name), partition=partition) for name in names], 60)
        producer.close()

    def process(event):
        done.append(event.article_id)
        time.sleep(0.3 if event.article_id.startswith("slow") else 0)

    slow, quick = [f"slow-{n}" for n in range(100)], [f"quick-{n}" for n in range(20)]
    send(0, slow)
    with deployment.in_process() as rig:
        before_processing(monkeypatch, process)
        rig.process(1)
        send(1, quick)
        rig.run_until(lambda: quick[-1] in done)
    passed = [name for name in done if name in slow]
    assert len(set(passed)) < 50
    assert list(dict.fromkeys(passed)) == slow[: len(set(passed))]
