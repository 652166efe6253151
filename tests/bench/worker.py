"""The worker through Kafka, exactly once: under a backlog, and at a steady rate."""

import random
import time
from bisect import bisect
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from tests.bench.deployment import Deployment
from tests.bench.figures import Cost
from tests.bench.rivals import cpu_seconds, yardstick
from tests.bench.sample import Message, chunks

_DELIVERY_ARTICLES = 50


@dataclass
class Backlog:
    """The events are in the topic before any is read. Each replica reads them all; the cost is the mean one's."""

    deployment: Deployment
    cost: Cost = field(default_factory=Cost)
    wall_seconds: float = 0.0
    peak_megabytes: float = 0.0

    def turn(self, messages: Sequence[Message]) -> None:
        deployment = self.deployment
        cpu = deployment.cpu_seconds()
        with deployment.paused():  # A publisher on these cores is no faster than a worker, and builds no backlog.
            for delivery in chunks(messages, _DELIVERY_ARTICLES):
                deployment.send(delivery)
        started = time.monotonic()
        deployment.receive(len(messages))
        self.wall_seconds += time.monotonic() - started
        self.cost.seconds += (deployment.cpu_seconds() - cpu) / len(deployment.replicas)
        self.peak_megabytes = deployment.peak_megabytes()

    @property
    def articles_a_second(self) -> float:
        return self.cost.articles * len(self.deployment.replicas) / self.wall_seconds


class Steady(NamedTuple):
    cost: Cost
    median_ms: float
    p99_ms: float
    worst_ms: float


def at_rate(deployment: Deployment, messages: list[Message], articles_a_second: float) -> Steady:
    """Poisson arrivals. Latency counts from when an event was due, so a sender that falls behind hides nothing."""
    chance, cpu = random.Random(0), deployment.cpu_seconds()
    due = list(accumulate((chance.expovariate(articles_a_second) for _ in messages[1:]), initial=time.monotonic()))
    with ThreadPoolExecutor(1) as pool:
        receiving = pool.submit(deployment.receive, len(messages))
        sent = 0
        while sent < len(messages):
            time.sleep(max(due[sent] - time.monotonic(), 0))
            ripe = bisect(due, time.monotonic())
            deployment.send(messages[sent:ripe])
            sent = ripe
        arrivals = receiving.result()
    spent = deployment.cpu_seconds() - cpu
    cost = Cost(len(messages), spent, cpu_seconds(yardstick, (message.value for message in messages)))
    latencies = [1000 * (arrivals[message.key] - time_due) for message, time_due in zip(messages, due, strict=True)]
    return Steady(cost, *np.percentile(latencies, [50, 99, 100]))
