"""A message that takes longer to travel than a request may take to be answered."""

import contextlib
import os
import time

import pytest

from grantline.stream.kafka.messages import Outgoing, Partition
from grantline.stream.kafka.patches import network
from grantline.stream.transactions.committer import commit_seconds
from tests.stream.real_kafka import RealCluster
from tests.support.names import unique
from tests.support.waiting import wait_for


def test_an_answer_is_waited_for_as_long_as_its_bytes_arrive(bootstrap, monkeypatch):
    topic, value = unique("large"), os.urandom(400_000)
    RealCluster(bootstrap).create(topic)
    RealCluster(bootstrap).append(topic, b"key", value)
    receive = network.WatchedNetwork._receive

    def trickle(self, socket):
        time.sleep(0.02)
        return receive(self, OneRead(socket))

    monkeypatch.setattr(network.WatchedNetwork, "_receive", trickle)
    impatient, downloading = RealCluster(bootstrap, request_timeout_ms=1000), []
    with contextlib.closing(impatient.reader({Partition(topic, 0): 0})) as reader:
        message = wait_for(lambda: downloading.append(reader.is_downloading()) or reader.poll(0.2))
        assert (message.value, any(downloading), reader.is_downloading()) == (value, True, False)


class OneRead:
    def __init__(self, socket):
        self.sockets = [socket]

    def recv(self, _):
        if not self.sockets:
            raise BlockingIOError
        return self.sockets.pop().recv(4000)


@pytest.mark.parametrize(
    ("size", "seconds"), [(0, 8), (500_000, 8), (1_000_000, 16), (12_000_000, 256), (64 << 20, 256)]
)
def test_a_commits_deadline_follows_its_largest_message(size, seconds):
    assert commit_seconds([Outgoing("topic", b"", b"small"), Outgoing("topic", b"", bytes(size))]) == seconds


def test_no_timeout_of_the_library_or_the_broker_passes_before_that_deadline(bootstrap):
    cluster, name = RealCluster(bootstrap, transaction_timeout_ms=4000), unique("long")
    with contextlib.closing(cluster.transactional_producer(name, 1000, 256)) as producer, cluster.admin() as admin:
        ours = [producer._client.config[f"{kind}_timeout_ms"] for kind in ("request", "delivery")]
        assert min(*ours, admin.describe_transactions([name])[name].transaction_timeout_ms) > 256_000
