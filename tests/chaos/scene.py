"""A cluster with traffic and replicas on it, and the moves that faults are made of."""

import random
import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from confluent_kafka import OFFSET_END

from grantline.local.cluster import Cluster
from tests.chaos import log
from tests.chaos.fleet import Fleet
from tests.chaos.models import WatchedModel
from tests.chaos.traffic import Downstream, Feeder

MOST_REPLICAS = 6
_LANDING_SECONDS = 0.5  # for a commit that was already on its way when the replica froze


@dataclass
class Scene:
    cluster: Cluster
    fleet: Fleet
    model: WatchedModel
    feeder: Feeder
    downstream: Downstream
    chance: random.Random
    recovery_seconds: float = 0.0  # of the latest fault
    deleted_events: list[log.Entry] = field(default_factory=list)  # of input topics since made anew
    sizes_to_visit: list[int] = field(default_factory=lambda: [MOST_REPLICAS, 1])

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Times a fault until the downstream reader has, from every partition, a record of an event sent after it."""
        began = time.monotonic()
        yield
        self.await_fresh_records()
        self.recovery_seconds = time.monotonic() - began

    def await_fresh_records(self) -> None:
        sent = self.feeder.sent
        self.fleet.wait_for(lambda: all(seen.serial >= sent for seen in self.downstream.newest), "new records")

    def drain(self) -> None:
        self.feeder.flush()
        self.fleet.wait_for(self.fleet.admin.is_drained, "the last events", pause=0.5)

    def any_replica(self) -> str:
        return self.chance.choice(list(self.fleet.replicas))

    def signal(self, name: str, number: signal.Signals) -> None:
        self.fleet.replicas[name].process.send_signal(number)

    def freeze_in_transaction(self, name: str) -> None:
        """Freezes a replica at a moment when it has written a record and not committed its event's offset.

        That lasts some milliseconds a batch. So each record of the replica's sets off a try, and a miss is undone.
        """
        partitions = self.fleet.settle()[name]
        with closing(log.reader(self.cluster.bootstrap, [log.RECORDS], committed=False, start=OFFSET_END)) as reader:

            def caught() -> bool:
                written = [entry.source for entry in log.entries([reader.poll(0.1)])]
                if not written or written[0].partition not in partitions:
                    return False
                self.signal(name, signal.SIGSTOP)
                written += (entry.source for entry in log.entries(reader.consume(100_000, _LANDING_SECONDS)))
                committed = self.fleet.admin.committed_offsets()
                if committed and any(
                    at.partition in partitions and at.offset >= committed[at.partition] for at in written
                ):
                    return True
                self.signal(name, signal.SIGCONT)
                return False

            self.fleet.wait_for(caught, f"{name} to be caught in a transaction", pause=0)
