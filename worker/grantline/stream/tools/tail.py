"""Reads topics as a downstream reader should: committed messages only. It joins no group and commits nothing."""

import contextlib
import time
from collections.abc import Callable, Collection, Generator, Mapping

from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.kafka.topics import require_topics

_POLL_SECONDS = 0.2
_PROBE_SECONDS = 10.0


def read_topics(
    connection: Connection,
    topics: Collection[str],
    *,
    follow: bool = False,
    starts: Mapping[Partition, int] | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> Generator[Message, None, None]:
    """Reads up to the present end, or with `follow` until `stop()`, which is asked several times a second.

    With `starts`, only those partitions are read, each from its offset.
    """
    cluster = KafkaCluster(connection)
    partitions = _partitions(cluster, topics)
    wanted = dict.fromkeys(partitions) if starts is None else {p: starts[p] for p in partitions if p in starts}
    if not wanted:
        return
    with contextlib.closing(cluster.reader(wanted)) as reader:
        ends = reader.end_offsets(wanted)
        heard = time.monotonic()
        while not stop():
            message = reader.next_fetched()
            if message is None:
                # By position, since the last offsets may belong to transaction markers and not to messages.
                if not follow and all((reader.position(partition) or 0) >= end for partition, end in ends.items()):
                    return
                message = reader.poll(_POLL_SECONDS)
            if message:
                if follow or message.offset < ends[message.partition]:
                    yield message
                heard = time.monotonic()
            elif not follow and time.monotonic() - heard > _PROBE_SECONDS:
                reader.end_offsets(wanted)  # raises in an outage, in which a poll just returns nothing
                heard = time.monotonic()


def end_offsets(connection: Connection, topics: Collection[str]) -> dict[Partition, int]:
    """Pass these as `starts` to read only what is written from now on."""
    cluster = KafkaCluster(connection)
    with contextlib.closing(cluster.reader(dict.fromkeys(_partitions(cluster, topics)))) as reader:
        return reader.end_offsets(reader.assignment())


def _partitions(cluster: KafkaCluster, topics: Collection[str]) -> list[Partition]:
    partitions = cluster.partitions(topics)
    require_topics(topics, {partition.topic for partition in partitions})
    return partitions
