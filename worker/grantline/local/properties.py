"""The settings of a local broker, the same from jars and in a container."""

from collections.abc import Mapping


def broker_properties(node_id: int, controllers: Mapping[int, str]) -> dict[str, str]:
    """Everything but listeners and storage. `controllers` has the address of each node's controller."""
    replicas = min(len(controllers), 3)
    in_sync = replicas // 2 + 1
    properties = {
        "process.roles": "broker,controller",
        "node.id": node_id,
        "controller.quorum.voters": ",".join(f"{node}@{address}" for node, address in controllers.items()),
        "controller.listener.names": "CONTROLLER",
        "inter.broker.listener.name": "PLAINTEXT",
        "auto.create.topics.enable": "false",
        "default.replication.factor": replicas,
        "min.insync.replicas": in_sync,
        "offsets.topic.replication.factor": replicas,
        "transaction.state.log.replication.factor": replicas,
        "transaction.state.log.min.isr": in_sync,
        # The rest only makes a small broker start sooner and take less memory.
        "offsets.topic.num.partitions": 3,
        "transaction.state.log.num.partitions": 3,
        "group.initial.rebalance.delay.ms": 0,
        "group.min.session.timeout.ms": 1000,
        "log.cleaner.dedupe.buffer.size": 8 << 20,
        "log.index.size.max.bytes": 1 << 20,
    }
    return {name: str(value) for name, value in properties.items()}
