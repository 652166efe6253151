"""Hanging transactions on a real broker.

The fault of Kafka 4.3 and 4.4 is a race, so it is staged: a producer writes to a partition of which it has not told the
coordinator. That leaves the same state behind, a transaction that has ended and lacks its marker there.
"""

import contextlib

import pytest
from kafka.producer.transaction_manager import TransactionalRequestResult, TxnOffsetCommitHandler
from kafka.structs import ConsumerGroupMetadata, OffsetAndMetadata, TopicPartition

from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.transactions import markers
from grantline.stream.worker import loop
from tests.stream.articles import event, keys
from tests.stream.deployment import Deployment
from tests.stream.kafka.rights import as_guest
from tests.support.names import unique
from tests.support.waiting import wait_for


@pytest.fixture
def deployment(own_broker, monkeypatch):
    monkeypatch.setattr(loop, "PROBE_EVERY_SECONDS", 0)
    monkeypatch.setattr(loop, "WATCH_EVERY_SECONDS", 0)
    return Deployment(own_broker.bootstrap, partitions=1)


def lose_next_marker(producer, topic):
    client = producer._client
    begin = client.begin_transaction

    def begin_as_if_registered():
        begin()
        client._transaction_manager._partitions_in_transaction.add(TopicPartition(topic, 0))
        client.begin_transaction = begin

    client.begin_transaction = begin_as_if_registered


def leave_hanging(deployment, transactional_id, ending):
    """A replica writes the record "held" and is gone."""
    topics = deployment.topics
    with contextlib.closing(deployment.cluster.transactional_producer(transactional_id, 1000)) as producer:
        lose_next_marker(producer, topics.output)
        producer._client.begin_transaction()
        producer.deliver([Outgoing(topic, b"held", b"{}") for topic in (topics.output, topics.dead_letters)], 60)
        getattr(producer._client, f"{ending}_transaction")()
    with contextlib.closing(deployment.cluster.inspector()) as inspector:
        wait_for(lambda: not inspector.is_ending(transactional_id))


@pytest.mark.parametrize(("ending", "visible"), [("commit", ["a", "held", "b"]), ("abort", ["a", "b"])])
def test_what_another_replica_left_hanging_ends_as_its_coordinator_decided(deployment, ending, visible):
    deployment.send(event("a"))
    with deployment.in_process() as rig:
        rig.process(1)
        leave_hanging(deployment, unique("gone"), ending)
        deployment.send(event("b"))
        assert keys(deployment.output(1)) == ["a"]
        rig.run_until(lambda: rig.metric("hanging_transactions_total", result="repaired"))
        rig.process(2)
    assert keys(deployment.output(len(visible))) == visible


@pytest.mark.parametrize(("ending", "visible"), [("commit", ["held", "a"]), ("abort", ["a"])])
def test_a_replicas_own_is_ended_before_its_next_transaction_can_decide_it(deployment, ending, visible):
    leave_hanging(deployment, deployment.group, ending)
    deployment.send(event("a"))
    with deployment.in_process() as rig:
        rig.process(1)
    assert keys(deployment.output(len(visible))) == visible


def test_where_the_outcome_is_forgotten_the_results_are_kept(deployment):
    leave_hanging(deployment, gone := unique("gone"), "commit")
    deployment.cluster.transactional_producer(gone, 1000).close()
    with deployment.in_process() as rig:
        rig.run_until(lambda: rig.metric("hanging_transactions_total", result="repaired"))
    assert keys(deployment.output(1)) == ["held"]


def test_a_transaction_under_way_is_left_alone(deployment):
    with contextlib.closing(deployment.cluster.transactional_producer(unique("busy"), 1000, 128)) as busy:
        busy._client.begin_transaction()
        busy.deliver([Outgoing(deployment.topics.output, b"early", b"{}")], 60)
        deployment.send(event("a"))
        with deployment.in_process() as rig:
            rig.process(1)
            rig.run(3)
            assert rig.metric("hanging_transactions_total", result="repaired") == 0
        assert deployment.cluster.read(deployment.topics.output) == []
        busy._client.commit_transaction()
    assert keys(deployment.output(2)) == ["early", "a"]


def test_after_a_change_of_leader_an_abort_cannot_take_the_commit_before_it_along(deployment, monkeypatch):
    monkeypatch.setattr(markers.Markers, "watch", lambda _: None)
    output = deployment.topics.output
    with deployment.in_process() as rig:
        rig.run_until(lambda: rig.health.unready() is None)
        committer = rig.worker._session._committer
        lose_next_marker(committer.prepare(), output)
        deployment.send(event("a"))
        rig.process(1)
        epochs = committer._opened_for[1][output].leader_epochs
        epochs.update(dict.fromkeys(epochs, -1))  # as if the partition had had another leader then

        doomed = committer.prepare()
        doomed._client.begin_transaction()
        doomed.deliver([Outgoing(output, b"aborted", b"{}")], 60)
        doomed._client.abort_transaction()
    assert keys(deployment.output(1)) == ["a"]


def test_a_change_of_leader_among_the_groups_offsets_alone_brings_a_new_producer(deployment):
    deployment.send(event("a"))
    with deployment.in_process() as rig:
        rig.process(1)
        committer = rig.worker._session._committer
        producer = committer.prepare()
        assert committer.prepare() is producer
        epochs = committer._opened_for[1][markers.GROUP_OFFSETS].leader_epochs
        epochs.update(dict.fromkeys(epochs, -1))  # as if they had had other leaders then
        assert committer.prepare() is not producer


def test_offsets_that_hang_are_ended_too(deployment):
    deployment.send(event("done"), event("due"))
    with contextlib.closing(deployment.cluster.transactional_producer(f"{deployment.group}-gone", 1000)) as producer:
        client = producer._client
        client.begin_transaction()
        producer.deliver([Outgoing(deployment.topics.output, b"done", b"{}")], 60)
        commit_offsets_unregistered(client, deployment.group, TopicPartition(deployment.topics.input, 0))
        client.commit_transaction()
    with deployment.in_process() as rig:
        rig.process(1)
        assert rig.metric("hanging_transactions_total", result="repaired") == 1
    assert keys(deployment.output(2)) == ["done", "due"]


def commit_offsets_unregistered(client, group, partition):
    manager, result = client._transaction_manager, TransactionalRequestResult()
    manager._consumer_group_id = group
    offsets = {partition: OffsetAndMetadata(1, "")}
    manager._pending_txn_offset_commits.update(offsets)
    manager._enqueue_request(TxnOffsetCommitHandler(manager, ConsumerGroupMetadata(group), offsets, result))
    client._sender.wakeup()
    assert result.wait(60_000)


def test_without_the_rights_to_repair_it_the_worker_stops_and_says_where(deployment, own_broker, monkeypatch):
    monkeypatch.setattr(markers, "HANGING_SECONDS", 0)
    monkeypatch.setattr(markers, "CALL_SECONDS", 0.2)
    monkeypatch.setattr(loop, "RETRY_SECONDS", 0)
    deployment.send(event("a"))
    with deployment.in_process(KafkaCluster(as_guest(own_broker, deployment))) as rig:
        rig.process(1)
        deployment.output(1)
        leave_hanging(deployment, f"{deployment.group}-gone", "commit")
        rig.run_until(lambda: f"holds readers back at {deployment.topics.output}/0@2" in (rig.health.unready() or ""))
        deployment.send(event("b"))
        rig.run_until(lambda: rig.metric("hanging_transactions_total", result="waiting") >= 3)
        assert (rig.metric("processing_seconds_count"), rig.metric("ready")) == (1, 0)

        as_guest(own_broker, deployment, to_repair=True)
        rig.process(2)
    assert keys(deployment.output(3)) == ["a", "held", "b"]
