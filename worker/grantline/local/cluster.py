"""A cluster of one or more Kafka nodes that listen on loopback alone."""

import fcntl
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from grantline.errors import UsageError
from grantline.local import versions
from grantline.local.jars import KAFKA_VERSION
from grantline.local.node import Node
from grantline.local.ports import LOOPBACK, free_port, is_free
from grantline.local.properties import broker_properties


@dataclass(frozen=True)
class Listener:
    """A further port, such as one for TLS. Its own settings are properties named `listener.name.<name>.…`."""

    name: str
    protocol: str  # SSL, SASL_PLAINTEXT or SASL_SSL
    port: int  # of the first node; the others count up from it


@dataclass(frozen=True)
class Cluster:
    """Running Kafka nodes that form one cluster."""

    nodes: Sequence[Node]

    @property
    def bootstrap(self) -> str:
        return ",".join(node.address for node in self.nodes)


@contextmanager
def local_cluster(
    data: Path,
    *,
    size: int = 1,
    port: int | None = None,
    listeners: Sequence[Listener] = (),
    properties: Mapping[str, str] | None = None,
    format_arguments: Sequence[str] = (),
    keep_data: bool = False,
    version: str = KAFKA_VERSION,
) -> Iterator[Cluster]:
    """Runs a cluster in `data`, on free ports or on ports counting up from `port`.

    `format_arguments` go to Kafka's storage tool, as `--add-scram` does. Unless `keep_data` is set the nodes are
    killed at the end, which is much quicker than the shutdown that spares the next start a recovery.
    `version` is the Kafka for a new folder. One that has been used runs on the Kafka that made it.
    """
    ports = [_claim(port + index) if port else free_port() for index in range(size)]
    controller_ports = [free_port() for _ in ports]
    controllers = {index + 1: f"{LOOPBACK}:{number}" for index, number in enumerate(controller_ports)}
    with ExitStack() as stack:
        stack.enter_context(_locked(data))
        version = versions.version_of(data, if_new=version)
        versions.remember(data, version)
        nodes = []
        for index, node_id in enumerate(controllers):
            own = [
                Listener("PLAINTEXT", "PLAINTEXT", ports[index]),
                Listener("CONTROLLER", "PLAINTEXT", controller_ports[index]),
                *(Listener(extra.name, extra.protocol, extra.port + index) for extra in listeners),
            ]
            settings = {**broker_properties(node_id, controllers), **_listener_properties(own), **(properties or {})}
            folder = data.absolute() / f"node-{node_id}"
            node = Node(node_id, ports[index], folder, settings, format_arguments, version)
            node.folder.mkdir(exist_ok=True)
            stack.callback(node.stop if keep_data else node.kill)
            node.launch()
            nodes.append(node)
        for node in nodes:
            node.wait_until_ready()
        yield Cluster(nodes)


def _claim(port: int) -> int:
    if not is_free(port):
        raise UsageError(f"cannot listen on port {port}, which is in use or reserved; choose another")
    return port


@contextmanager
def _locked(data: Path) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            data.mkdir(parents=True, exist_ok=True)
            fcntl.flock(stack.enter_context((data / "lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise UsageError(f"another broker is using {data}; stop it, or choose another folder") from error
        except OSError as error:
            raise UsageError(f"cannot keep a broker's data in {data}: {error.strerror}") from error
        yield


def _listener_properties(listeners: Sequence[Listener]) -> dict[str, str]:
    return {
        "listeners": ",".join(f"{listener.name}://{LOOPBACK}:{listener.port}" for listener in listeners),
        "listener.security.protocol.map": ",".join(f"{listener.name}:{listener.protocol}" for listener in listeners),
    }
