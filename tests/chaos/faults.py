"""The faults. Each strikes, times the recovery, and leaves a whole cluster and a live fleet behind."""

import random
import signal
import threading
import time
from collections.abc import Callable, Collection

from tests.chaos import log
from tests.chaos.scene import MOST_REPLICAS, Scene

Fault = Callable[[Scene], None]
_LONGEST_FREEZE_SECONDS = 45


def kill(scene: Scene) -> None:
    _kill(scene, scene.any_replica())


def kill_in_transaction(scene: Scene) -> None:
    victim = scene.any_replica()
    scene.freeze_in_transaction(victim)
    _kill(scene, victim)


def _kill(scene: Scene, victim: str) -> None:
    with scene.timed():
        scene.fleet.kill(victim)
        if scene.chance.random() < 0.5 or not scene.fleet.replicas:  # as a supervisor would, or leave it to the rest
            scene.fleet.add()


def freeze(scene: Scene) -> None:
    """Most often the replica holds events that it has yet to write, and it writes them after it has been replaced."""
    victim = _one_of_several(scene)
    scene.feeder.send(500)
    time.sleep(scene.chance.uniform(0.05, 0.3))
    _freeze(scene, victim)


def freeze_in_transaction(scene: Scene) -> None:
    victim = _one_of_several(scene)
    scene.freeze_in_transaction(victim)
    _freeze(scene, victim)


def _one_of_several(scene: Scene) -> str:
    scene.fleet.scale(max(len(scene.fleet.replicas), 2), scene.chance)
    scene.await_fresh_records()
    return scene.any_replica()


def _freeze(scene: Scene, victim: str) -> None:
    # New records from its partitions mean that the group has given up on it. On a busy machine they can take so long
    # that the replica would rightly end itself as stalled.
    thaw = threading.Timer(_LONGEST_FREEZE_SECONDS, scene.signal, [victim, signal.SIGCONT])
    thaw.start()
    try:
        with scene.timed():
            scene.signal(victim, signal.SIGSTOP)
    finally:
        thaw.cancel()
    scene.signal(victim, signal.SIGCONT)


def replace(scene: Scene) -> None:
    """One step of a rolling update."""
    with scene.timed():
        victim = scene.any_replica()
        scene.fleet.add()
        scene.fleet.stop([victim])
        scene.fleet.settle()


def upgrade(scene: Scene) -> None:
    """A new replica works beside the others, and then the oldest gets SIGTERM."""
    with scene.timed():
        scene.fleet.add()
        scene.fleet.settle()
        scene.await_fresh_records()
        scene.fleet.stop(list(scene.fleet.replicas)[:1])


def scale(scene: Scene) -> None:
    others = [size for size in range(1, MOST_REPLICAS + 1) if size != len(scene.fleet.replicas)]
    with scene.timed():
        scene.fleet.scale(
            scene.sizes_to_visit.pop(0) if scene.sizes_to_visit else scene.chance.choice(others), scene.chance
        )


def good_model(scene: Scene) -> None:
    with scene.timed():
        version = scene.model.publish_new()
        scene.fleet.wait_for(lambda: all(seen.model == version for seen in scene.downstream.newest), "the new model")


def corrupt_model(scene: Scene) -> None:
    with scene.timed():
        scene.model.corrupt(scene.chance)
        scene.fleet.wait_for(scene.fleet.all_refuse_the_model, "the corrupt model to be refused", pause=0.5)
    scene.model.restore()  # a replica that starts has no old model to fall back on
    scene.fleet.wait_for(lambda: scene.fleet.all_serve(scene.model.versions[-1]), "the restored model", pause=0.5)


def remake_input(scene: Scene) -> None:
    """Twice, under frozen replicas: first the new log is shorter than their positions, and then it is longer."""
    with scene.feeder.paused():
        for events in (100, 1000):
            scene.drain()  # events that are deleted unread are nobody's to save
            scene.deleted_events += log.read_to_end(scene.cluster.bootstrap, [log.INPUT], committed=True)
            for name in scene.fleet.replicas:
                scene.signal(name, signal.SIGSTOP)
            scene.fleet.wait_for(scene.fleet.admin.delete_input, "the input topic to go")
            scene.fleet.create_topics()
            scene.feeder.connect()
            scene.feeder.send(events)
            scene.feeder.flush()
            for name in scene.fleet.replicas:
                scene.signal(name, signal.SIGCONT)
    with scene.timed():
        pass


def restart_broker(scene: Scene) -> None:
    (node,) = scene.cluster.nodes
    with scene.timed():
        scene.chance.choice([node.kill, node.stop])()
        node.launch()
        node.wait_until_ready()


def kill_leader(scene: Scene) -> None:
    topic, partition = scene.chance.choice([log.INPUT, log.RECORDS]), scene.chance.randrange(log.PARTITIONS)
    _kill_node(scene, lambda: scene.fleet.admin.leader(topic, partition))


def kill_transaction_coordinator(scene: Scene) -> None:
    replica = scene.any_replica()
    _kill_node(scene, lambda: scene.fleet.admin.transaction_coordinator(replica))


def kill_group_coordinator(scene: Scene) -> None:
    _kill_node(scene, scene.fleet.admin.group_coordinator)


def _kill_node(scene: Scene, find: Callable[[], int | None]) -> None:
    node = scene.cluster.nodes[scene.fleet.wait_for(find, "the node to kill") - 1]
    with scene.timed():  # it stays down until the other two have carried on without it
        node.kill()
    node.launch()
    node.wait_until_ready()
    scene.fleet.wait_for(scene.fleet.admin.is_in_sync, "the node to catch up", pause=0.5)


def name_of(fault: Fault) -> str:
    return fault.__name__.replace("_", "-")


_ANYWHERE = (
    kill_in_transaction,
    freeze_in_transaction,
    remake_input,
    freeze,
    kill,
    scale,
    replace,
    good_model,
    corrupt_model,
)
FOR_CLUSTER_SIZE: dict[int, tuple[Fault, ...]] = {
    1: (restart_broker, *_ANYWHERE),
    3: (kill_leader, kill_transaction_coordinator, kill_group_coordinator, *_ANYWHERE),
}
NAMES = sorted({name_of(fault) for faults in FOR_CLUSTER_SIZE.values() for fault in faults})


def kinds(nodes: int, only: Collection[str]) -> list[Fault]:
    return [fault for fault in FOR_CLUSTER_SIZE[nodes] if not only or name_of(fault) in only]


def plan(choices: list[Fault], count: int, chance: random.Random) -> list[Fault]:
    """As many of each kind as the count allows, in a random order."""
    faults = (choices * count)[:count]
    chance.shuffle(faults)
    return faults
