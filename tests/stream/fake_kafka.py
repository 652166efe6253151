"""Kafka in memory, for one consumer at a time. test_contract.py holds it and the real client to the same tests."""

from collections import defaultdict

from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.kafka.ports import BrokerError, OutOfRange, Reassigned, TooLarge, TopicState


class FakeClock:
    def __init__(self):
        self.now = 1_700_000_000.0

    def monotonic(self):
        return self.now

    time = monotonic

    def sleep(self, seconds):
        self.now += seconds


class FakeCluster:
    """Every topic has one partition."""

    def __init__(self, clock=None):
        self.clock = clock or FakeClock()
        self.limits = {}
        self.told_limits = {}  # where the broker does not tell the truth, as when it may not describe a topic
        self.logs = defaultdict(list)
        self.firsts = defaultdict(int)
        self.remakes = defaultdict(int)
        self.offsets = defaultdict(dict)
        self.generations = defaultdict(int)
        self.producers = {}
        self.commits = []
        self.down = False
        self.transaction_hangs = False
        self.rejoin_asked = False
        self.commit_seconds = 0
        self.bytes_a_second = float("inf")
        self.commit_faults = []  # for each coming commit: None, "lost" or "unacknowledged"

    def create(self, topic, limit=1 << 20):
        self.limits[topic] = limit

    def append(self, topic, key, value, headers=()):
        log = self.logs[topic]
        log.append(Message(Partition(topic, 0), len(log), int(self.clock.time() * 1000), key, value, list(headers)))

    def read(self, topic):
        return self.logs[topic][self.firsts[topic] :]

    def delete_before(self, topic, offset):
        self.firsts[topic] = offset

    def remake(self, topic):
        """Like Kafka, it forgets the groups' offsets there."""
        self.logs[topic], self.firsts[topic] = [], 0
        self.remakes[topic] += 1
        for offsets in self.offsets.values():
            offsets.pop(Partition(topic, 0), None)

    def rebalance(self, group):
        self.generations[group] += 1

    def reach(self):
        if self.down:
            raise BrokerError("cannot reach Kafka")

    def message_limits(self, topics):
        self.reach()
        return {topic: limit for topic, limit in (self.limits | self.told_limits).items() if topic in topics}

    def group_consumer(self, group, topics):
        self.reach()
        return FakeConsumer(self, group, topics)

    def inspector(self):
        self.reach()
        return FakeInspector(self)

    def transactional_producer(self, transactional_id, batch_bytes, seconds=8):
        self.reach()
        self.producers[transactional_id] = FakeProducer(self, seconds)
        return self.producers[transactional_id]


class FakeInspector:
    """Its transactions end at once, so none is ever open. Those that hang are tested on a real broker."""

    def __init__(self, cluster):
        self.cluster = cluster

    def topics(self, names, seconds=10):
        found = self.cluster.message_limits(names)
        return {name: TopicState(f"id-{self.cluster.remakes[name]}", {Partition(name, 0): 0}) for name in found}

    def first_offsets(self, partitions):
        self.cluster.reach()
        return {partition: self.cluster.firsts[partition.topic] for partition in partitions}

    def end_offsets(self, partitions, seconds=10, committed=True):
        self.cluster.reach()
        return {partition: len(self.cluster.logs[partition.topic]) for partition in partitions}

    def is_ending(self, transactional_id):
        return False

    def producers(self, partitions):
        return set(), set()

    def close(self):
        pass


class FakeConsumer:
    def __init__(self, cluster, group, topics):
        self.cluster, self.group = cluster, group
        self.partitions = sorted(Partition(topic, 0) for topic in topics)
        self.positions = {}
        self.paused = set()
        self.generation = None

    def poll(self, seconds):
        if not self.cluster.down:
            if self.generation is None or self.cluster.rejoin_asked:
                self.cluster.rejoin_asked = False
                self.cluster.rebalance(self.group)
            if self.generation != self.cluster.generations[self.group]:
                self.generation = self.cluster.generations[self.group]
                raise Reassigned
            for partition, offset in self.positions.items():
                if not self.cluster.firsts[partition.topic] <= offset <= len(self.cluster.logs[partition.topic]):
                    raise OutOfRange({partition: offset})
            if message := self.next_fetched():
                return message
        self.cluster.clock.sleep(seconds)
        return None

    def next_fetched(self):
        for partition in self._behind():
            self.positions[partition] += 1
            return self.cluster.logs[partition.topic][self.positions[partition] - 1]
        return None

    def _behind(self):
        return [
            partition
            for partition, offset in self.positions.items()
            if self.cluster.firsts[partition.topic] <= offset < len(self.cluster.logs[partition.topic])
            if partition not in self.paused
        ]

    def is_behind(self):
        return bool(self._behind())

    def is_downloading(self):
        return False

    def pause(self, partitions):
        self.paused |= set(partitions)

    def resume(self, partitions):
        self.paused -= set(partitions)

    def membership(self):
        return None if self.generation is None else (self.group, self.generation)

    def must_rejoin(self):
        return self.cluster.rejoin_asked

    def assignment(self):
        return self.partitions if self.generation else []

    def committed(self, partitions):
        self.cluster.reach()
        if self.cluster.transaction_hangs:
            raise BrokerError("could not read the group's offsets")
        return {partition: at for partition, at in self.cluster.offsets[self.group].items() if partition in partitions}

    def position(self, partition):
        return self.positions.get(partition)

    def seek(self, partition, offset):
        self.positions[partition] = offset

    def close(self):
        if self.generation is not None:
            self.cluster.rebalance(self.group)
        self.generation = None


class FakeProducer:
    def __init__(self, cluster, seconds):
        self.cluster, self.seconds = cluster, seconds
        self.spent = False

    def commit(self, messages, offsets, membership):
        cluster, (group, generation) = self.cluster, membership
        spent, self.spent = self.spent, True
        fault = cluster.commit_faults.pop(0) if cluster.commit_faults else None
        cluster.reach()
        cluster.clock.sleep(cluster.commit_seconds)
        if spent or self not in cluster.producers.values() or generation != cluster.generations[group]:
            raise BrokerError("fenced")
        for message in messages:
            if len(message.key or b"") + len(message.value or b"") > cluster.limits[message.topic]:
                raise TooLarge(message)
        if sum(message.size for message in messages) > cluster.bytes_a_second * self.seconds:
            fault = "lost"
        if fault != "lost":
            for message in messages:
                cluster.append(message.topic, message.key, message.value, message.headers)
            cluster.offsets[group] |= offsets
            cluster.commits.append(len(messages))
        if fault:
            raise BrokerError("the transaction coordinator did not answer in time")
        self.spent = False

    def close(self):
        self.spent = True
