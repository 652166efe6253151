"""One suite for the fake and for real Kafka, so that what the worker's tests show on the fake holds on both."""

import contextlib
import os
from types import SimpleNamespace

import pytest

from grantline.stream.kafka.messages import Checkpoint, Outgoing, Partition
from grantline.stream.kafka.ports import BrokerError, OutOfRange, TooLarge
from tests.stream.fake_kafka import FakeCluster
from tests.stream.real_kafka import RealCluster, join
from tests.support.names import unique
from tests.support.waiting import wait_for


@pytest.fixture(params=["fake", pytest.param("real", marks=pytest.mark.kafka)])
def kafka(request):
    cluster = FakeCluster() if request.param == "fake" else RealCluster(request.getfixturevalue("bootstrap"))
    source, target, group = unique("in"), unique("out"), unique("group")
    cluster.create(source)
    cluster.create(target, limit=10_000)
    with contextlib.ExitStack() as stack:

        def consumer():
            return stack.enter_context(contextlib.closing(cluster.group_consumer(group, [source])))

        def producer():
            return stack.enter_context(contextlib.closing(cluster.transactional_producer(group, 10_000)))

        yield SimpleNamespace(
            cluster=cluster,
            source=source,
            target=target,
            partition=Partition(source, 0),
            consumer=consumer,
            producer=producer,
            inspector=stack.enter_context(contextlib.closing(cluster.inspector())),
        )


def next_message(consumer):
    return wait_for(lambda: consumer.poll(0.2), "a message")


def test_messages_offsets_and_notes_commit_together(kafka):
    consumer = kafka.consumer()
    assert consumer.membership() is None
    membership = join(consumer)
    assert consumer.assignment() == [kafka.partition]
    assert consumer.committed([kafka.partition]) == {}

    sent = [Outgoing(kafka.target, b"a", b"1", [("h", b"v")]), Outgoing(kafka.target, b"b", None, [])]
    kafka.producer().commit(sent, {kafka.partition: Checkpoint(7, "note", "id")}, membership)

    assert consumer.committed([kafka.partition]) == {kafka.partition: Checkpoint(7, "note", "id")}
    read = wait_for(lambda: kafka.cluster.read(kafka.target))
    assert [(m.key, m.value, m.headers) for m in read] == [(m.key, m.value, m.headers) for m in sent]
    assert kafka.cluster.message_limits([kafka.target, unique("absent")]) == {kafka.target: 10_000}


def test_messages_come_in_order_and_again_after_a_seek(kafka):
    for key in (b"a", b"b", b"c"):
        kafka.cluster.append(kafka.source, key, b"")
    consumer = kafka.consumer()
    join(consumer)
    consumer.seek(kafka.partition, 0)

    assert [next_message(consumer).key, consumer.next_fetched().key, consumer.next_fetched().key] == [b"a", b"b", b"c"]
    assert consumer.next_fetched() is None
    assert consumer.position(kafka.partition) == kafka.inspector.end_offsets([kafka.partition])[kafka.partition] == 3
    consumer.seek(kafka.partition, 1)
    assert next_message(consumer).key == b"b"


def test_a_former_member_commits_nothing(kafka):
    former = kafka.consumer()
    stale = join(former)
    former.close()
    successor = kafka.consumer()
    join(successor)

    with pytest.raises(BrokerError):
        kafka.producer().commit([Outgoing(kafka.target, b"a", b"1")], {kafka.partition: Checkpoint(1)}, stale)

    kafka.producer()
    assert successor.committed([kafka.partition]) == {}
    assert kafka.cluster.read(kafka.target) == []


def test_a_member_can_still_commit_when_it_is_asked_to_rejoin(kafka):
    consumer = kafka.consumer()
    membership = join(consumer)
    assert not consumer.must_rejoin()
    if isinstance(kafka.cluster, FakeCluster):
        kafka.cluster.rejoin_asked = True
    else:
        newcomer = kafka.consumer()
        wait_for(lambda: newcomer.poll(0.2) or consumer.must_rejoin())

    kafka.producer().commit([], {kafka.partition: Checkpoint(0)}, membership)
    assert join(consumer) != membership


def test_a_new_producer_fences_the_old_one(kafka):
    membership = join(kafka.consumer())
    old = kafka.producer()
    kafka.producer()
    with pytest.raises(BrokerError):
        old.commit([Outgoing(kafka.target, b"a", b"1")], {kafka.partition: Checkpoint(1)}, membership)
    assert kafka.cluster.read(kafka.target) == []


def test_a_message_too_large_fails_the_whole_transaction_and_spends_the_producer(kafka):
    consumer, producer = kafka.consumer(), kafka.producer()
    membership = join(consumer)
    small, large = Outgoing(kafka.target, b"a", b"1"), Outgoing(kafka.target, b"b", os.urandom(20_000))

    with pytest.raises(TooLarge) as refused:
        producer.commit([small, large], {kafka.partition: Checkpoint(2)}, membership)
    assert refused.value.message == large
    with pytest.raises(BrokerError):
        producer.commit([small], {kafka.partition: Checkpoint(1)}, membership)

    kafka.producer()
    assert consumer.committed([kafka.partition]) == {}
    assert kafka.cluster.read(kafka.target) == []


@pytest.mark.parametrize("offset", [0, 9], ids=["expired", "past the end"])
def test_an_offset_out_of_range_is_never_reset_in_silence(kafka, offset):
    for key in (b"a", b"b"):
        kafka.cluster.append(kafka.source, key, b"")
    kafka.cluster.delete_before(kafka.source, 1)
    consumer = kafka.consumer()
    join(consumer)
    consumer.seek(kafka.partition, offset)

    with pytest.raises(OutOfRange) as error:
        next_message(consumer)
    assert error.value.offsets == {kafka.partition: offset}
    assert kafka.inspector.first_offsets([kafka.partition]) == {kafka.partition: 1}


def test_a_paused_partition_keeps_its_place(kafka):
    for key in (b"a", b"b", b"c"):
        kafka.cluster.append(kafka.source, key, b"")
    consumer = kafka.consumer()
    join(consumer)
    consumer.seek(kafka.partition, 0)
    assert (next_message(consumer).key, consumer.is_behind()) == (b"a", True)

    consumer.pause([kafka.partition])
    assert (consumer.poll(0), consumer.next_fetched(), consumer.is_behind()) == (None, None, False)
    consumer.resume([kafka.partition])
    assert [consumer.poll(0).key, consumer.next_fetched().key, consumer.is_behind()] == [b"b", b"c", False]


def test_a_topic_made_anew_has_another_id(kafka):
    before = kafka.inspector.topics([kafka.source, unique("absent")])
    assert {name: topic.leader_epochs for name, topic in before.items()} == {kafka.source: {kafka.partition: 0}}
    kafka.cluster.remake(kafka.source)
    assert kafka.inspector.topics([kafka.source])[kafka.source].id != before[kafka.source].id
