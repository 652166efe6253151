"""Faults of kafka-python on a real broker. Each test shows the fault in the bare library, then our defence.

When an upgrade makes the first half of a test fail, the library is mended and that defence can go.
"""

import contextlib
import ctypes
import os
import shlex
import signal
import sys
import threading
import time

import kafka
import pytest
from kafka import errors
from kafka.future import Future
from kafka.protocol.producer import ProduceRequest
from kafka.record import util
from kafka.structs import OffsetAndMetadata, TopicPartition

from grantline.stream.kafka.messages import Checkpoint, Outgoing, Partition
from grantline.stream.kafka.ports import BrokerError, Reassigned
from tests.stream.real_kafka import RealCluster, join
from tests.support.names import unique
from tests.support.waiting import wait_for

SHORT_SESSION = {"session_timeout_ms": 2000, "heartbeat_interval_ms": 300}


class Lab:
    """A topic, a group, and clients that are closed afterwards."""

    def __init__(self, bootstrap, stack):
        self.bootstrap, self.stack = bootstrap, stack
        self.cluster, self.topic, self.group = RealCluster(bootstrap), unique("trap"), unique("group")
        self.cluster.create(self.topic, partitions=2)
        self.first, self.second = Partition(self.topic, 0), Partition(self.topic, 1)

    def consumer(self, **settings):
        consumer = RealCluster(self.bootstrap, **settings).group_consumer(self.group, [self.topic])
        self.stack.callback(consumer.close)
        return consumer

    def producer(self, **settings):
        producer = RealCluster(self.bootstrap, **settings).transactional_producer(self.group, 1000)
        self.stack.callback(producer.close)
        return producer

    def bare_consumer(self, listener=None, **settings):
        settings = {"enable_auto_commit": False, "auto_offset_reset": "earliest", "group_id": self.group, **settings}
        consumer = kafka.KafkaConsumer(bootstrap_servers=self.bootstrap, **settings)
        self.stack.callback(consumer.close, timeout_ms=1000)
        consumer.subscribe([self.topic], listener=listener)
        wait_for(lambda: consumer.partitions_for_topic(self.topic))  # or, as the leader, it may deal out nothing
        return consumer

    def committed(self):
        self.producer()  # settles any open transaction
        with self.cluster.admin() as admin:
            offsets = admin.list_group_offsets(self.group)[self.group]
        return {partition.partition: at.offset for partition, at in offsets.items()}

    def message(self):
        return Outgoing(self.topic, b"key", b"value", partition=0)

    def textbook(self, bare, membership, partition=0):
        bare.begin_transaction()
        future = bare.send(self.topic, b"value", partition=0)
        bare.flush()
        bare.send_offsets_to_transaction({TopicPartition(self.topic, partition): OffsetAndMetadata(1)}, membership)
        bare.commit_transaction()
        return future


@pytest.fixture
def lab(own_broker):
    with contextlib.ExitStack() as stack:
        yield Lab(own_broker.bootstrap, stack)


def poll_until(consumer, condition):
    wait_for(lambda: (consumer.poll(100), condition())[1])


def test_commit_succeeds_after_a_delivery_timeout(lab):
    def lossy_producer():
        producer = lab.producer(delivery_timeout_ms=3000, request_timeout_ms=2900, linger_ms=0)
        network = producer._client._sender._client
        send = network.send
        network.send = lambda node, request, **_: (
            Future() if isinstance(request, ProduceRequest) else send(node, request)
        )
        return producer

    membership = join(lab.consumer())
    future = lab.textbook(lossy_producer()._client, membership)
    assert isinstance(future.exception, errors.KafkaTimeoutError)
    assert (lab.committed(), lab.cluster.read(lab.topic)) == ({0: 1}, [])

    with pytest.raises(BrokerError):
        lossy_producer().commit([lab.message()], {lab.first: Checkpoint(2)}, membership)
    assert lab.committed() == {0: 1}


def test_commit_returns_uncommitted_after_a_sequence_error(lab):
    def skipping_producer():
        producer = lab.producer()
        producer.commit([lab.message()], {}, None)
        producer._client._transaction_manager.increment_sequence_number(TopicPartition(*lab.first), 5)
        return producer

    membership = join(lab.consumer())
    bare = skipping_producer()._client
    bare.begin_transaction()
    future = bare.send(lab.topic, b"value", partition=0)
    bare.commit_transaction()
    assert isinstance(future.exception, errors.OutOfOrderSequenceNumberError)

    with pytest.raises(BrokerError):
        skipping_producer().commit([lab.message()], {lab.first: Checkpoint(1)}, membership)
    assert lab.committed() == {}


def test_offsets_of_an_aborted_transaction_ride_along_with_the_next(lab):
    membership = join(lab.consumer())
    stale = membership._replace(generation_id=membership.generation_id + 1)
    producer = lab.producer()
    with pytest.raises(BrokerError):
        producer.commit([], {lab.first: Checkpoint(1)}, stale)
    with pytest.raises(BrokerError):
        producer.commit([], {lab.second: Checkpoint(1)}, membership)
    assert lab.committed() == {}

    bare = lab.producer()._client
    with pytest.raises(errors.KafkaError):
        lab.textbook(bare, stale, partition=0)
    bare.abort_transaction()
    lab.textbook(bare, membership, partition=1)
    assert lab.committed() == {0: 1, 1: 1}


def test_commit_has_no_timeout_and_poll_hides_an_outage(lab, own_broker):
    consumer = lab.consumer()
    membership = join(consumer)
    for partition in (lab.first, lab.second):
        consumer.seek(partition, 0)
    ours = lab.producer()
    ours._commit_seconds = 1
    impatient = RealCluster(lab.bootstrap, request_timeout_ms=2000, delivery_timeout_ms=3000, max_block_ms=3000)
    bare = impatient.transactional_producer(unique("bare"), 1000)
    lab.stack.callback(bare.close)
    bare._client.begin_transaction()
    bare.deliver([lab.message()], 60)

    with own_broker.down():
        committing = threading.Thread(target=bare._client.commit_transaction, daemon=True)
        committing.start()
        with pytest.raises(BrokerError, match="did not answer in time"):
            ours.commit([], {lab.first: Checkpoint(1)}, membership)
        assert consumer.poll(0.5) is None
        with pytest.raises(BrokerError):
            consumer.end_offsets([lab.first], 0.5)
        committing.join(2)  # by now every timeout that the library has is past
        assert committing.is_alive()
        wait_for(lambda: not ours._client._sender.is_alive(), "the spent producer's thread to end")
    lab.producer(max_block_ms=60_000)
    assert committing.is_alive()  # although the coordinator is back


def test_the_broker_does_not_fence_an_evicted_member(lab):
    evicted = lab.consumer(max_poll_interval_ms=2000, **SHORT_SESSION)
    join(evicted)
    wait_for(lambda: evicted._client.group_metadata().generation_id == -1, "the eviction")
    join(lab.consumer())

    lab.textbook(lab.producer()._client, evicted._client.group_metadata())
    assert lab.committed() == {0: 1}
    assert evicted.membership() is None


def test_a_partition_kept_through_a_rebalance_keeps_its_position(lab):
    lab.producer().commit([lab.message()], {}, None)
    bare = lab.bare_consumer()
    wait_for(lambda: bare.poll(200))
    generation = bare.group_metadata().generation_id
    bare._coordinator.request_rejoin()
    poll_until(bare, lambda: bare.group_metadata().generation_id > generation)
    assert lab.committed() == {}
    assert bare.position(TopicPartition(*lab.first)) > 0
    bare.close()

    ours = lab.consumer()
    join(ours)
    ours.seek(lab.first, 1)
    ours.seek(lab.second, 0)
    ours._client._coordinator.request_rejoin()
    join(ours)  # waits for Reassigned, on which the session seeks


def test_a_timed_out_request_for_offsets_answers_a_later_one(lab, own_broker):
    consumer = lab.consumer()
    membership = join(consumer)
    first = TopicPartition(*lab.first)

    def commit_after_a_timeout(offset):
        with own_broker.frozen(), pytest.raises(errors.KafkaTimeoutError):
            consumer._client.committed(first, timeout_ms=100)
        wait_for(lambda: all(each.is_done for each in consumer._client._coordinator._offset_fetch_futures.values()))
        lab.producer().commit([], {lab.first: Checkpoint(offset)}, membership)
        assert lab.committed() == {0: offset}

    commit_after_a_timeout(1)
    assert consumer._client.committed(first) is None
    commit_after_a_timeout(2)
    assert consumer.committed([lab.first]) == {lab.first: Checkpoint(2)}


def test_a_slow_rejoin_for_a_new_partition_is_never_finished(lab):
    def grow_during_a_slow_rebalance(leader, poll, partitions):
        wait_for(lambda: (poll(), leader.assignment())[1])
        slow = lab.bare_consumer()
        wait_for(lambda: (slow.poll(100), poll(), slow.assignment() and not leader._coordinator.rejoining)[2])
        with lab.cluster.admin() as admin:
            admin.create_partitions({lab.topic: partitions})
        wait_for(lambda: (poll(), leader._coordinator.rejoining)[1])
        slow.close()
        wait_for(leader._coordinator._join_task.succeeded, "the join to end between two polls")
        for _ in range(5):
            poll()
        return len(leader.assignment())

    bare = lab.bare_consumer(metadata_max_age_ms=200, heartbeat_interval_ms=200)
    poll_until(bare, lambda: len(bare.assignment()) == 2)
    assert grow_during_a_slow_rebalance(bare, lambda: bare.poll(100), 3) < 3
    bare.close()

    def poll():
        with contextlib.suppress(Reassigned):
            ours.poll(0.1)

    lab.group = unique("group")
    ours = lab.consumer(metadata_max_age_ms=200, heartbeat_interval_ms=200)
    assert grow_during_a_slow_rebalance(ours._client, poll, 4) == 4


def test_a_fenced_static_member_goes_on_consuming(lab):
    fenced = lab.bare_consumer(group_instance_id="twin", heartbeat_interval_ms=200)
    poll_until(fenced, fenced.assignment)
    twin = lab.bare_consumer(group_instance_id="twin")
    poll_until(twin, twin.assignment)
    time.sleep(1)  # some heartbeats, each refused
    lab.producer().commit([lab.message()], {}, None)
    assert wait_for(lambda: fenced.poll(200))
    assert wait_for(lambda: twin.poll(200))


def test_our_group_uses_the_range_assignor_and_no_static_members(lab):
    assert join(lab.consumer()).group_instance_id is None
    with lab.cluster.admin() as admin:
        assert admin.describe_groups([lab.group])[lab.group]["protocol_data"] == "range"


def test_a_rebalance_listener_cannot_read_offsets(lab):
    class Listener(kafka.ConsumerRebalanceListener):
        def on_partitions_revoked(self, revoked):
            pass

        def on_partitions_assigned(self, assigned):
            bare.committed(TopicPartition(*lab.first))

    bare = lab.bare_consumer(Listener())
    with pytest.raises(errors.KafkaError) as error:
        poll_until(bare, lambda: False)
    assert "IO thread" in str(error.value.__cause__)


AWAIT_AN_EMPTY_GROUP = """
import kafka, signal, sys, time
signal.alarm(120)
admin, group = kafka.KafkaAdminClient(bootstrap_servers=sys.argv[1]), sys.argv[2]
while admin.describe_groups([group])[group]["members"]:
    time.sleep(0.1)
"""


def test_a_long_c_call_starves_the_heartbeat_and_its_batch_is_fenced(lab):
    consumer = lab.consumer(**SHORT_SESSION)
    membership = join(consumer)
    command = shlex.join([sys.executable, "-c", AWAIT_AN_EMPTY_GROUP, lab.bootstrap, lab.group])
    assert ctypes.PyDLL(None).system(command.encode()) == 0  # holds the interpreter lock until it returns
    with pytest.raises(BrokerError):
        lab.producer().commit([lab.message()], {lab.first: Checkpoint(1)}, membership)
    assert lab.committed() == {}


def test_a_consumer_inherited_through_fork_hangs(lab):
    consumer = lab.consumer()
    if (child := os.fork()) == 0:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(1)
            consumer.poll(0.1)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGALRM


def test_the_size_of_a_message_is_checked_before_compression(lab):
    zeros = Outgoing(lab.topic, b"key", bytes(2 << 20))
    with contextlib.closing(kafka.KafkaProducer(bootstrap_servers=lab.bootstrap, compression_type="zstd")) as bare:
        with pytest.raises(errors.MessageSizeTooLargeError):
            bare.send(lab.topic, zeros.value)
        with pytest.raises(TypeError):
            bare.send(lab.topic, b"value", headers=[("null", None)])
    lab.producer().commit([zeros], {}, None)
    assert lab.cluster.wait_for_messages(lab.topic, 1)[0].value == zeros.value


def test_transaction_markers_take_offsets(lab):
    lab.producer().commit([lab.message()], {}, None)
    consumer = lab.consumer()
    join(consumer)
    for partition in (lab.first, lab.second):
        consumer.seek(partition, 0)
    assert wait_for(lambda: consumer.poll(0.2)).offset == 0
    assert consumer.end_offsets([lab.first]) == {lab.first: 2}
    wait_for(
        lambda: consumer.poll(0.2) or consumer.position(lab.first) == 2, "the position, and so the lag, to pass it"
    )


def test_checksums_are_computed_in_c():
    assert util.crc32c_c is not None
