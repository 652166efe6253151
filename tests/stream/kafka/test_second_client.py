"""Events as librdkafka writes them."""

import contextlib

import confluent_kafka
import pytest

from grantline.stream.kafka import headers
from grantline.stream.kafka.patches import unpacking
from grantline.stream.kafka.settings import MAX_MESSAGE_BYTES
from tests.stream.articles import FUNDED, event, keys, records

CODECS = ("none", "gzip", "snappy", "lz4", "zstd")


@contextlib.contextmanager
def publisher(deployment, **config):
    failures = []
    config = {
        "bootstrap.servers": deployment.cluster.bootstrap,
        "message.max.bytes": 200 << 20,
        "linger.ms": 200,
        **config,
    }
    producer = confluent_kafka.Producer(config | {"on_delivery": lambda error, _: error and failures.append(error)})
    yield producer
    assert (producer.flush(60), failures) == (0, [])


def produce(producer, deployment, key, value, **fields):
    producer.produce(deployment.topics.input, value, key, **fields)


def test_every_codec_is_read_and_an_aborted_event_is_not(deployment):
    padded = "The birds sang. " * 500 + FUNDED  # librdkafka compresses only what shrinks
    for codec in CODECS:
        with publisher(deployment, **{"compression.type": codec}) as producer:
            for number in range(3):
                produce(producer, deployment, *event(f"{codec}-{number}", padded), partition=0)
    with publisher(deployment, **{"transactional.id": deployment.group}) as producer:
        producer.init_transactions(60)
        for article, finish in (("aborted", producer.abort_transaction), ("committed", producer.commit_transaction)):
            producer.begin_transaction()
            produce(producer, deployment, *event(article), partition=0)
            producer.flush(60)
            finish(60)

    with deployment.worker() as replica:
        replica.wait_for_metric(16, "articles_total")
        replica.wait_for_metric(0, "lag_messages")
    output = deployment.output(16)
    assert sorted(keys(output)) == sorted([*(f"{codec}-{n}" for codec in CODECS for n in range(3)), "committed"])
    assert {record["grants"][0]["number"] for record in records(output)} == {"R01GM123456"}


def test_what_would_break_the_client_library_blocks_no_partition(deployment):
    class Latin1(str):
        def encode(self, *_):
            return super().encode("latin-1")

    deployment.cluster.append(deployment.topics.input, b"latin", b"{", [(Latin1("café"), b"1")])
    bomb = b"a" * (MAX_MESSAGE_BYTES + 1)
    with publisher(deployment, **{"compression.type": "zstd"}) as producer:
        produce(producer, deployment, b"odd", b"{", headers=[("null", None)], partition=0)
        produce(producer, deployment, b"bomb", bomb, partition=0)
        produce(producer, deployment, *event("a"), partition=0)

    with deployment.worker():
        assert keys(deployment.output(1)) == ["a"]
    letters = {letter.key: letter for letter in deployment.letters(3)}
    assert (letters[b"odd"].header("null"), letters[b"latin"].header("caf\ufffd")) == ("", "1")
    assert letters[b"bomb"].header(headers.REASON) == "over_limit"
    assert int(letters[b"bomb"].header(headers.TRUNCATED_FROM)) > len(bomb)


@pytest.mark.parametrize("codec", CODECS)
def test_a_message_that_is_cut_short_spares_its_neighbours_in_the_batch(deployment, monkeypatch, codec):
    monkeypatch.setattr(unpacking, "MAX_MESSAGE_BYTES", 5000)
    monkeypatch.setattr(unpacking, "MIB", 1000)
    with publisher(deployment, **{"compression.type": codec}) as producer:
        for key, value in ((b"before", None), (b"large", b"a" * 9500), (None, b"after")):
            produce(producer, deployment, key, value, partition=0, timestamp=len(value or b"") + 1_900_000_000)

    before, large, after = deployment.cluster.read(deployment.topics.input)
    assert (before.key, before.value, after.key, after.value, after.offset) == (b"before", None, None, b"after", 2)
    assert after.timestamp_ms == 1_900_000_005
    assert (large.key, len(large.value) < 1000, large.value.message_bytes > 9500) == (b"large", True, True)


def test_we_choose_partitions_as_the_java_client_does(deployment):
    events = [event(f"10.5555/article-{number}") for number in range(20)]
    deployment.send(*events)
    with publisher(deployment, partitioner="murmur2") as producer:
        for each in events:
            produce(producer, deployment, *each)
    places = {(message.key, message.partition) for message in deployment.cluster.read(deployment.topics.input)}
    assert (len(places), len({partition for _, partition in places})) == (20, 2)
