"""The group's backlog as the brokers know it, so that it shows while no worker runs or a partition has no owner."""

import contextlib
import statistics
import time
from collections.abc import Mapping
from typing import NamedTuple

from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.messages import Checkpoint, Partition
from grantline.stream.kafka.ports import BrokerError
from grantline.stream.kafka.topics import require_topics

UNMEASURED_SECONDS_EACH = 0.01  # until a worker has timed some event
_POLL_SECONDS = 0.2
_SILENCE_SECONDS = 30.0


class Backlog(NamedTuple):
    """What waits in one partition."""

    events: int = 0
    oldest_seconds: float = 0.0  # since the timestamp of the next event
    work_seconds: float = 0.0  # for one replica, if the events cost what the partition's last ones did


def read_backlog(cluster: KafkaCluster, group: str, topic: str) -> dict[Partition, Backlog]:
    with contextlib.closing(cluster.inspector()) as inspector:
        require_topics([topic], found := inspector.topics([topic]))
        partitions = sorted(found[topic].leader_epochs)
        committed = inspector.committed(group, partitions)
        firsts, ends = inspector.first_offsets(partitions), inspector.end_offsets(partitions)
    places = {p: at for p, at in committed.items() if at.counts_in(found[topic].id) and at.offset <= ends[p]}
    nexts = {p: max(places.get(p, Checkpoint(0)).offset, firsts[p]) for p in partitions}
    costs = {partition: at.seconds_each for partition, at in places.items() if at.seconds_each}
    usual_cost = statistics.fmean(costs.values()) if costs else UNMEASURED_SECONDS_EACH
    backlog = dict.fromkeys(partitions, Backlog())
    for partition, (offset, timestamp_ms) in _next_events(cluster, nexts, ends).items():
        events = ends[partition] - offset
        age = max(time.time() - timestamp_ms / 1000, 0) if timestamp_ms > 0 else 0.0
        backlog[partition] = Backlog(events, age, events * costs.get(partition, usual_cost))
    return backlog


def _next_events(
    cluster: KafkaCluster, starts: Mapping[Partition, int], ends: Mapping[Partition, int]
) -> dict[Partition, tuple[int, int]]:
    """The offset and timestamp of each. Where only transaction markers are left, there is none."""
    found: dict[Partition, tuple[int, int]] = {}
    unread = {partition: offset for partition, offset in starts.items() if offset < ends[partition]}
    if not unread:
        return found
    with contextlib.closing(cluster.reader(unread)) as reader:
        heard = time.monotonic()
        while any((reader.position(p) or 0) < ends[p] for p in unread.keys() - found.keys()):
            message = reader.poll(_POLL_SECONDS)
            if message:
                reader.pause([message.partition])
                if message.offset < ends[message.partition]:
                    found[message.partition] = message.offset, message.timestamp_ms
            if message or reader.is_downloading():
                heard = time.monotonic()
            elif time.monotonic() - heard > _SILENCE_SECONDS:
                raise BrokerError("could not read the oldest waiting events: no answer in time")
    return found
