"""One cluster's share of a run: set it up, strike it, drain it and check it."""

import json
import random
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from grantline.cli.display.progress import notice
from grantline.local.cluster import local_cluster
from grantline.local.jars import KAFKA_VERSION
from tests.chaos import log
from tests.chaos.checker import Account, check
from tests.chaos.events import events
from tests.chaos.faults import Fault, freeze_in_transaction, kill_in_transaction, name_of
from tests.chaos.fleet import Fleet, grantline_in
from tests.chaos.models import WatchedModel
from tests.chaos.scene import Scene
from tests.chaos.traffic import Downstream, Feeder
from tests.chaos.waiting import Failure

_SHORT_WORKER_TIMEOUTS = ("--kafka-setting=session_timeout_ms=4000", "--kafka-setting=transaction_timeout_ms=4000")
_SHORT_BROKER_TIMEOUTS = {
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": "500",
    "broker.session.timeout.ms": "3000",
    "broker.heartbeat.interval.ms": "500",
}


@dataclass(frozen=True)
class Stage:
    seed: str
    nodes: int
    events: int
    faults: Sequence[Fault]
    folder: Path
    short_timeouts: bool
    worker_module: str
    kafka: str = KAFKA_VERSION
    earlier_release: Path | None = None  # its Python; the run starts with one replica of it for each fault


@dataclass
class Result:
    recoveries: list[tuple[str, float]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    account: Account = field(default_factory=Account)
    aborted: int = 0
    repaired: int = 0  # markers that Kafka lost and a replica wrote


def run_stage(stage: Stage) -> Result:
    result = Result()
    with _set_up(stage) as scene:
        try:
            _strike(stage, scene, result)
            scene.feeder.close()
            scene.drain()
            scene.fleet.stop(list(scene.fleet.replicas))
        except Failure as failure:
            result.failures.append(str(failure))
            scene.feeder.close()
            scene.fleet.close()
        _audit(stage, scene, result)
    return result


@contextmanager
def _set_up(stage: Stage) -> Iterator[Scene]:
    with ExitStack() as stack:
        properties = _SHORT_BROKER_TIMEOUTS if stage.short_timeouts else {}
        brokers = local_cluster(stage.folder, size=stage.nodes, properties=properties, version=stage.kafka)
        cluster = stack.enter_context(brokers)
        model = WatchedModel(stage.folder / "grants.model")
        options = _SHORT_WORKER_TIMEOUTS if stage.short_timeouts else ()
        fleet = Fleet(cluster.bootstrap, model.path, stage.folder, options, stage.worker_module)
        stack.callback(fleet.close)
        # The first release's tombstones do not say their revision.
        feed = events(stage.seed, numbered_withdrawals=not stage.earlier_release)
        downstream = stack.enter_context(closing(Downstream(cluster.bootstrap)))
        feeder = stack.enter_context(closing(Feeder(cluster.bootstrap, feed, downstream)))
        feeder.start()
        downstream.start()
        yield Scene(cluster, fleet, model, feeder, downstream, random.Random(stage.seed))


def _strike(stage: Stage, scene: Scene, result: Result) -> None:
    if stage.earlier_release:
        info = subprocess.check_output([*grantline_in(stage.earlier_release), "model", "info"])
        scene.model.versions.insert(0, json.loads(info)["version"])
        for _ in stage.faults:
            scene.fleet.add(stage.earlier_release)
    scene.fleet.scale(len(scene.fleet.replicas) or 2, scene.chance)
    scene.await_fresh_records()
    for number, fault in enumerate(stage.faults, 1):
        # On top of the steady flow, so that the fault meets busy replicas and the run reaches its count of events.
        scene.feeder.send(stage.events * number // len(stage.faults) - scene.feeder.sent)
        try:
            fault(scene)
            scene.fleet.settle()
            scene.await_fresh_records()
        except Failure as failure:
            raise Failure(f"fault {number}, {name_of(fault)}: {failure}") from failure
        result.recoveries.append((name_of(fault), scene.recovery_seconds))
        notice(
            f"{number:3}/{len(stage.faults)} {name_of(fault):29} {scene.recovery_seconds:5.1f} s"
            f"   replicas: {len(scene.fleet.replicas)}   events: {scene.feeder.sent:,}"
        )


def _audit(stage: Stage, scene: Scene, result: Result) -> None:
    bootstrap = scene.cluster.bootstrap
    inputs = [*scene.deleted_events, *log.read_to_end(bootstrap, [log.INPUT], committed=True)]
    outputs = log.read_to_end(bootstrap, log.OUTPUTS, committed=True)
    result.account = check(inputs, outputs, scene.fleet.standing_records(), scene.model.versions)
    result.repaired = sum(
        each.read_text().count('"hanging transaction ') for each in stage.folder.glob("replica-*.log")
    )
    written = sum(1 for _ in log.read_to_end(bootstrap, log.OUTPUTS, committed=False))
    result.aborted = written - result.account.outcomes.total()
    if result.account.events != scene.feeder.sent:
        result.failures.append(f"{scene.feeder.sent:,} events were fed, and Kafka holds {result.account.events:,}")
    result.failures += [f"the feeder gave up {count:,} events: {name}" for name, count in scene.feeder.errors.items()]
    if not result.aborted and {kill_in_transaction, freeze_in_transaction} & set(stage.faults):
        result.failures.append("a replica was struck in mid-transaction, yet the log holds no aborted record")
