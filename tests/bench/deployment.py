"""New replicas on new topics, with a publisher before them and a reader of committed records behind them."""

import re
import signal
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from grantline.local.replica import Replica
from grantline.local.web import http_get
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.consumer import Consumer
from grantline.stream.kafka.messages import Outgoing
from grantline.stream.kafka.producer import Producer
from grantline.stream.kafka.settings import MIB
from grantline.stream.kafka.topics import PARTITIONS, Topics, create_topics
from tests.bench.sample import Message

_PATIENCE_SECONDS = 180
_TOPIC_OPTIONS = ("input", "output", "dead-letter", "triage", "feedback", "funding")  # in the order of Topics


@dataclass
class Deployment:
    replicas: list[Replica]
    topics: Topics
    producer: Producer
    reader: Consumer
    sent: int = 0

    def send(self, messages: Sequence[Message]) -> None:
        """Each replica gets every message, so that its caches are as warm as a lone replica's, and no warmer."""
        share = PARTITIONS // len(self.replicas)  # The group deals each replica a range of partitions.
        copies = [
            Outgoing(self.topics.input, *message, partition=first + number % share)
            for number, message in enumerate(messages, self.sent)
            for first in range(0, PARTITIONS, share)
        ]
        self.sent += len(messages)
        self.producer.deliver(copies, _PATIENCE_SECONDS)

    @contextmanager
    def paused(self) -> Iterator[None]:
        for replica in self.replicas:
            replica.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            for replica in self.replicas:
                replica.process.send_signal(signal.SIGCONT)

    def receive(self, articles: int) -> dict[bytes | None, float]:
        """Waits for every replica's answer to so many articles, and tells when each could be read."""
        arrivals = {}
        for _ in range(articles * len(self.replicas)):
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while not (message := self.reader.next_fetched() or self.reader.poll(0.2)):
                self._check(deadline, "a record")
            arrivals[message.key] = time.monotonic()
        return arrivals

    def cpu_seconds(self) -> float:
        return sum(self._readings("process_cpu_seconds_total"))

    def peak_megabytes(self) -> float:
        pages = (Path(f"/proc/{replica.process.pid}/status").read_text() for replica in self.replicas)
        return max(_number_after("VmHWM:", page) for page in pages) * 1024 / 1e6

    def settle(self) -> None:
        for replica in self.replicas:
            replica.wait_until_ready()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while set(self._readings("grantline_assigned_partitions")) != {PARTITIONS // len(self.replicas)}:
            self._check(deadline, "the replicas to share the partitions")
            time.sleep(0.2)

    def _readings(self, metric: str) -> list[float]:
        return [_number_after(metric, http_get(replica.port, "/metrics")[1]) for replica in self.replicas]

    def _check(self, deadline: float, awaited: str) -> None:
        for replica in self.replicas:
            replica.require_running()
        if time.monotonic() > deadline:
            raise click.ClickException(f"waited {_PATIENCE_SECONDS} s for {awaited}")


@contextmanager
def deployed(bootstrap: str, replicas: int, warm_up: Sequence[Message], logs: Path) -> Iterator[Deployment]:
    name = f"bench-{uuid.uuid4().hex[:8]}"
    names = {option: f"{name}-{option}" for option in _TOPIC_OPTIONS}
    topics = Topics(*names.values())
    options = [f"--bootstrap={bootstrap}", f"--group={name}", *(f"--{each}-topic={names[each]}" for each in names)]
    options.append("--kafka-setting=session_timeout_ms=60000")  # so that the group waits out a pause
    connection = Connection(bootstrap)
    create_topics(connection, topics)
    cluster = KafkaCluster(connection)
    with ExitStack() as stack:
        started = []
        for number in range(replicas):
            started.append(Replica(options, logs / f"{name}-{number}.log"))
            stack.callback(started[-1].stop)
        producer = stack.enter_context(closing(cluster.producer(MIB)))
        answers = dict.fromkeys(cluster.partitions([topics.output, topics.dead_letters]))
        deployment = Deployment(started, topics, producer, stack.enter_context(closing(cluster.reader(answers))))
        deployment.settle()
        deployment.send(warm_up)
        deployment.receive(len(warm_up))
        yield deployment


def _number_after(name: str, page: str) -> float:
    found = re.search(rf"^{name}\s+(\S+)", page, re.MULTILINE)
    if not found:
        raise click.ClickException(f"a replica does not report {name}")
    return float(found[1])
