"""Does this Kafka end every transaction across a restart? No code of the worker's runs."""

import itertools
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import click
from confluent_kafka import KafkaException, Producer
from confluent_kafka.admin import AdminClient, NewTopic  # type: ignore[attr-defined]

from grantline.cli.display.progress import notice
from grantline.local import jars
from grantline.local.cluster import local_cluster
from grantline.local.node import Node
from tests.chaos import log
from tests.chaos.options import kafka_version
from tests.chaos.waiting import PATIENCE_SECONDS, Failure, wait_for
from tests.chaos.workspace import workspace

_COMMITS_BEFORE = 20  # of each producer, so that all are busy when the broker goes
_MARKER_SECONDS = 10  # a sound broker takes milliseconds


@click.command(context_settings={"show_default": True})
@click.argument("version", type=kafka_version, default=jars.KAFKA_VERSION)
@click.option("--restarts", type=click.IntRange(1), default=8, help="By SIGTERM and SIGKILL in turn.")
def main(version: str, restarts: int) -> None:
    """Restart one broker of Kafka VERSION under busy transactional producers. Exit 1 if a transaction hangs."""
    notice(jars.starting_notice(version))
    with workspace() as folder:
        failed = 0
        with local_cluster(folder, version=version) as cluster:
            (node,) = cluster.nodes
            ways = itertools.cycle([("SIGTERM", node.stop), ("SIGKILL", node.kill)])
            for number, (name, stop) in enumerate(itertools.islice(ways, restarts), 1):
                hanging = _restart(node, stop, f"restart-{number}")
                click.echo(f"{number:3} {name}: {hanging} of {log.PARTITIONS} transactions hang")
                failed += bool(hanging)
        click.echo(f"Kafka {version}: {failed} of {restarts} restarts left a transaction hanging")
        if failed:
            sys.exit(1)


def _restart(node: Node, stop: Callable[[], None], topic: str) -> int:
    admin = AdminClient(log.client_settings(node.address))
    admin.create_topics([NewTopic(topic, log.PARTITIONS)])[topic].result()
    _interrupt_transactions(node.address, topic, stop)
    node.launch()
    node.wait_until_ready()
    with ThreadPoolExecutor(log.PARTITIONS) as pool:
        # Once a producer with the same id has started, the broker holds the old transaction to be ended.
        list(pool.map(partial(_producer, node.address, topic), range(log.PARTITIONS)))
    deadline = time.monotonic() + _MARKER_SECONDS
    while (hanging := held_back(node.address, topic)) and time.monotonic() < deadline:
        time.sleep(0.5)
    return hanging


def _interrupt_transactions(bootstrap: str, topic: str, stop: Callable[[], None]) -> None:
    """One producer to a partition, since a later marker of the same producer would hide a missing one."""
    commits = [0] * log.PARTITIONS
    stopped = threading.Event()

    def keep_committing(partition: int) -> None:
        producer = _producer(bootstrap, topic, partition)
        producer.list_topics(topic, PATIENCE_SECONDS)
        try:
            while not stopped.is_set():
                producer.begin_transaction()
                producer.produce(topic, b"x", partition=partition)
                producer.commit_transaction(2 if commits[partition] else 60)  # a new broker's first is slow
                commits[partition] += 1
        except KafkaException as error:
            producer.purge()
            if commits[partition] < _COMMITS_BEFORE:
                raise Failure(f"a transaction failed before the restart: {error}") from error

    with ThreadPoolExecutor(log.PARTITIONS) as pool:
        jobs = [pool.submit(keep_committing, partition) for partition in range(log.PARTITIONS)]
        try:
            wait_for(lambda: min(commits) >= _COMMITS_BEFORE or any(job.done() for job in jobs), "the first commits")
            stop()
        finally:
            stopped.set()
    for job in jobs:
        job.result()


def _producer(bootstrap: str, topic: str, partition: int) -> Producer:
    settings = {"transactional.id": f"{topic}-{partition}", "linger.ms": 0, "retry.backoff.ms": 5}
    producer = Producer(log.client_settings(bootstrap) | settings)
    producer.init_transactions(PATIENCE_SECONDS)
    return producer


def held_back(bootstrap: str, topic: str) -> int:
    """The number of partitions in which a read_committed reader cannot reach the end."""

    def ends(committed: bool) -> list[int]:
        with closing(log.reader(bootstrap, [topic], committed=committed)) as reader:
            partitions = sorted(reader.assignment(), key=lambda each: each.partition)
            return [reader.get_watermark_offsets(each, PATIENCE_SECONDS)[1] for each in partitions]

    return sum(stable < end for stable, end in zip(ends(committed=True), ends(committed=False), strict=True))


if __name__ == "__main__":
    main()
